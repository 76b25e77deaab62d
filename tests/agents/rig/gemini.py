"""Gemini CLI, as `gemini -p`."""

from .agent import Agent, Launch, add_to_json, write_json
from .server import URL
from .steps import call

SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
}


class Tools:
    def shell(self, command, folder=None):
        return call("run_shell_command", {"command": command} | ({"dir_path": folder} if folder else {}))

    def write(self, path, content):
        return call("write_file", {"file_path": path, "content": content})

    def edit(self, path, old, new):
        return call(
            "replace", {"file_path": path, "old_string": old, "new_string": new, "instruction": "edit"}
        )

    def read(self, path):
        return call("read_file", {"file_path": path})

    def mcp(self, server, tool, arguments):
        return call(f"mcp_{server}_{tool}", arguments)

    def search(self, pattern, path, glob, lines):
        return call(
            "grep_search",
            {"pattern": pattern, "dir_path": path, "names_only": not lines}
            | ({"include_pattern": glob} if glob else {}),
        )

    def spawn(self, task):
        return call("invoke_agent", {"agent_name": "generalist", "prompt": task})


class Gemini(Agent):
    name = "gemini"
    transcripts = ".gemini/tmp/*/chats/**/*.jsonl"
    tools = Tools()

    def environment(self):
        return {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": URL}

    def configure(self, home, project, trusted):
        write_json(home / ".gemini/settings.json", SETTINGS)
        write_json(home / ".gemini/trustedFolders.json", {str(project): "TRUST_FOLDER"} if trusted else {})

    def launch(self, home, prompt, *, args, approve, resume):
        # Naming a model spares the request that would choose one.
        argv = ["gemini", "--model", "gemini-2.5-pro", "--prompt", prompt]
        if approve:
            argv.append("--yolo")
        if resume:
            argv += ["--resume", "latest"]
        return Launch([*argv, *args])

    def add_mcp_server(self, home, name, argv):
        add_to_json(home / ".gemini/settings.json", mcpServers={name: {"command": argv[0], "args": argv[1:]}})

    def offered(self, run):
        return {tool["name"] for group in run.bodies()[0]["tools"] for tool in group["functionDeclarations"]}

    def thread_of(self, headers, body):
        groups = body.get("tools", [])
        offered = [tool["name"] for group in groups for tool in group.get("functionDeclarations", [])]
        if not offered:
            return "side"
        return "sub" if "complete_task" in offered else "main"

    def subagent_answer(self, step):
        # A subagent that merely speaks has failed; it has to hand its answer to this tool.
        answer = {"result": {"response": step["text"]}}
        return call("complete_task", answer, delay=step["delay"], tokens=step["tokens"])
