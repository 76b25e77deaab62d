"""OpenCode, as `opencode run`, alone or attached to a server."""

from .agent import Agent, Launch, add_to_json, write_json
from .server import URL
from .steps import call

SERVER_PORT = "4096"
SETTINGS = {
    "autoupdate": False,
    "share": "disabled",
    "enabled_providers": ["scripted"],
    "model": "scripted/scripted",
    "provider": {
        "scripted": {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{URL}/v1", "apiKey": "dummy"},
            "models": {"scripted": {"name": "scripted"}},
        }
    },
}


class Tools:
    def shell(self, command, folder=None):
        return call(
            "bash", {"command": command, "description": "command"} | ({"workdir": folder} if folder else {})
        )

    def write(self, path, content):
        return call("write", {"filePath": path, "content": content})

    def edit(self, path, old, new):
        return call("edit", {"filePath": path, "oldString": old, "newString": new})

    def read(self, path):
        return call("read", {"filePath": path})

    def mcp(self, server, tool, arguments):
        return call(f"{server}_{tool}", arguments)

    def search(self, pattern, path, glob, lines):
        if not lines:
            return call("glob", {"pattern": glob, "path": path})
        return call("grep", {"pattern": pattern, "path": path} | ({"include": glob} if glob else {}))

    def spawn(self, task):
        return call("task", {"description": "task", "prompt": task, "subagent_type": "general"})


class OpenCode(Agent):
    name = "opencode"
    transcripts = ".local/share/opencode/*.db"
    tools = Tools()

    def environment(self):
        return {
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
            "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            # It installs its plugin SDK at start, and would otherwise wait through npm's retries.
            "npm_config_offline": "true",
            "npm_config_registry": URL,
        }

    def configure(self, home, project, trusted):
        write_json(home / ".config/opencode/opencode.json", SETTINGS)

    def launch(self, home, prompt, *, args, approve, resume, serve=False):
        """serve: run under a lasting server. Without one, it exits before a held stop is continued."""
        argv = ["opencode", "run", *(["--continue"] if resume else []), *args]
        # Its defaults allow everything. `run` rejects whatever would be asked.
        env = {} if approve else {"OPENCODE_PERMISSION": '{"bash": "ask", "edit": "ask"}'}
        if not serve:
            return Launch([*argv, prompt], env=env)
        server = ["opencode", "serve", "--hostname", "127.0.0.1", "--port", SERVER_PORT]
        attach = ["--attach", f"http://127.0.0.1:{SERVER_PORT}"]
        return Launch([*argv, *attach, prompt], service={"argv": server, "ready": "listening on"}, env=env)

    def add_mcp_server(self, home, name, argv):
        add_to_json(home / ".config/opencode/opencode.json", mcp={name: {"type": "local", "command": argv}})

    def thread_of(self, headers, body):
        if not body.get("tools"):
            return "side"
        return "sub" if "x-parent-session-id" in headers else "main"
