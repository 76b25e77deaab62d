"""Claude Code, as `claude -p`."""

import json
import re

from . import pins
from .agent import Agent, Launch, add_to_json, write_json
from .server import URL
from .steps import call

# An allow-list, because bypassPermissions is refused to root.
EVERY_TOOL = "Bash,Read,Write,Edit,NotebookEdit,Agent,WebFetch"


class Tools:
    def shell(self, command, folder=None):
        command = f"(cd {folder} && {command})" if folder else command
        return call("Bash", {"command": command})

    def write(self, path, content):
        return call("Write", {"file_path": path, "content": content})

    def edit(self, path, old, new):
        return call("Edit", {"file_path": path, "old_string": old, "new_string": new})

    def read(self, path):
        return call("Read", {"file_path": path})

    def mcp(self, server, tool, arguments):
        return call(f"mcp__{server}__{tool}", arguments)

    def search(self, pattern, path, glob, lines):
        mode = "content" if lines else "files_with_matches"
        return call(
            "Grep", {"pattern": pattern, "path": path, "output_mode": mode} | ({"glob": glob} if glob else {})
        )

    def spawn(self, task):
        kind = {"subagent_type": "general-purpose", "run_in_background": False}
        return call("Agent", {"description": "task", "prompt": task, **kind})


def exit_plan_mode(plan):
    """The turns that leave plan mode, for a run with `plan=True`. Repeat the last one to retry."""
    plan_file = {"PLAN_FILE": r"/[^\s\"`]*/plans/[\w-]+\.md"}
    return [
        call("Write", {"file_path": "PLAN_FILE", "content": plan}, find=plan_file),
        call("ExitPlanMode", {}),
    ]


class Claude(Agent):
    name = "claude"
    transcripts = ".claude/projects/**/*.jsonl"
    tools = Tools()

    def environment(self):
        return {
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": URL,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "0",
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_ERROR_REPORTING": "1",
            "DISABLE_TELEMETRY": "1",
        }

    def configure(self, home, project, trusted):
        write_json(home / ".claude.json", {"projects": {str(project): {"hasTrustDialogAccepted": trusted}}})

    def launch(self, home, prompt, *, args, approve, resume, allow=(), plan=False):
        """allow: permission rules such as `Bash(npm *)`. plan: start in plan mode."""
        argv = ["claude", "-p", prompt, "--output-format", "stream-json", "--verbose"]
        # Newer versions also call the default mode "manual", which 2.1.197 refuses.
        argv += ["--permission-mode", "plan" if plan else "default"]
        if plan:
            # Without a prompt handler, `-p` does not offer ExitPlanMode.
            argv += ["--permission-prompt-tool", "stdio"]
        if resume:
            argv.append("--continue")
        if allowed := [*([EVERY_TOOL] if approve else []), *allow]:
            argv += ["--allowedTools", *allowed]
        return Launch([*argv, *args])

    def add_mcp_server(self, home, name, argv):
        add_to_json(home / ".claude.json", mcpServers={name: {"command": argv[0], "args": argv[1:]}})

    def offered(self, run):
        names = {tool["name"] for tool in run.bodies()[0]["tools"]}
        if "ToolSearch" in names:  # Without it, no tool is deferred.
            names.update(re.search(r"before calling them:\n((?:\w+\n)+)", run.seen(0))[1].split())
        return names

    def shown(self, run):
        if pins.version(self.name) == pins.pinned(self.name):
            return super().shown(run)
        # A headless 2.1.197 prints no notes, but its transcript has those that it has accepted.
        lines = [line for path in run.transcripts for line in path.read_bytes().splitlines()]
        attached = [json.loads(line).get("attachment", {}) for line in lines]
        notes = [one["content"] for one in attached if one.get("type") == "hook_system_message"]
        return "\n".join([super().shown(run), *notes])

    def thread_of(self, headers, body):
        if not body.get("tools"):
            return "side"
        return "sub" if "x-claude-code-agent-id" in headers else "main"
