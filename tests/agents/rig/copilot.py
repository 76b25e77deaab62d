"""GitHub Copilot CLI, as `copilot -p`."""

from . import pins
from .agent import Agent, Launch, add_to_json, write_json
from .run import texts
from .server import URL
from .steps import call


class Tools:
    def shell(self, command, folder=None):
        command = f"(cd {folder} && {command})" if folder else command
        return call("bash", {"command": command, "description": "command"})

    def write(self, path, content):
        return call("create", {"path": path, "file_text": content})

    def edit(self, path, old, new):
        return call("edit", {"path": path, "old_str": old, "new_str": new})

    def read(self, path):
        return call("view", {"path": path})

    def mcp(self, server, tool, arguments):
        return call(f"{server}-{tool}", arguments)

    def search(self, pattern, path, glob, lines):
        mode = "content" if lines else "files_with_matches"
        return call(
            "grep",
            {"pattern": pattern, "paths": [path], "output_mode": mode} | ({"glob": glob} if glob else {}),
        )

    def spawn(self, task):
        kind = {"agent_type": "general-purpose", "mode": "sync"}
        return call("task", {"name": "task", "description": "task", "prompt": task, **kind})


class Copilot(Agent):
    name = "copilot"
    transcripts = ".copilot/session-state/*/events.jsonl"
    tools = Tools()

    def environment(self):
        return {
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": "scripted",
            "COPILOT_OFFLINE": "true",
            # It unpacks 235 MB of itself, which every new HOME would otherwise repeat.
            "COPILOT_PKG_CACHE_HOME": pins.folder(self.name) / "unpacked",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1",
        }

    def configure(self, home, project, trusted):
        write_json(home / ".copilot/config.json", {"trustedFolders": [str(project)] if trusted else []})

    def launch(self, home, prompt, *, args, approve, resume, allow=()):
        """allow: permission rules such as `shell(npm:*)`."""
        argv = ["copilot", "--prompt", prompt, *(f"--allow-tool={rule}" for rule in allow)]
        if approve:
            argv.append("--allow-all-tools")
        if resume:
            argv.append("--continue")
        return Launch([*argv, *args])

    def add_mcp_server(self, home, name, argv):
        server = {"type": "local", "command": argv[0], "args": argv[1:], "tools": ["*"]}
        add_to_json(home / ".copilot/mcp-config.json", mcpServers={name: server})

    def thread_of(self, headers, body):
        if not body.get("tools"):
            return "side"
        # A header marks only a subagent's first request, so go by its system prompt.
        return "sub" if "As a sub-agent, " in "".join(texts(body["messages"][0])) else "main"
