"""Codex, as `codex exec`."""

import itertools
import json
import re
import shlex

from .agent import Agent, Launch
from .server import URL
from .steps import call

CONFIG = f"""\
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
features.apps = false
features.plugins = false
features.daemon_auto_start = false
features.unbounded_connection_retries = false
model_providers.scripted.name = "scripted"
model_providers.scripted.base_url = "{URL}/v1"
model_providers.scripted.env_key = "SCRIPTED_API_KEY"
model_providers.scripted.wire_api = "responses"
model_providers.scripted.request_max_retries = 0
model_providers.scripted.stream_max_retries = 0
"""
LIST_TOOLS = call("exec", "text(ALL_TOOLS.map((tool) => `TOOL=${tool.name}`).join(' '))")


class Tools:
    """The default model calls its tools from JavaScript."""

    def __init__(self):
        self._tasks = itertools.count(1)  # A task name can be used only once in a session.

    def shell(self, command, folder=None):
        return _from_javascript("exec_command", {"cmd": command} | ({"workdir": folder} if folder else {}))

    def write(self, path, content):
        return _patch(f"*** Add File: {path}", *_marked("+", content))

    def edit(self, path, old, new):
        return _patch(f"*** Update File: {path}", "@@", *_marked("-", old), *_marked("+", new))

    def read(self, path):
        # Codex has no tool for reading.
        return self.shell(f"cat {shlex.quote(path)}")

    def mcp(self, server, tool, arguments):
        return _from_javascript(f"mcp__{server}__{tool}".replace("-", "_"), arguments)

    def spawn(self, task):
        arguments = {"task_name": f"task_{next(self._tasks)}", "message": task, "fork_turns": "none"}
        return [
            call("collaboration.spawn_agent", arguments),
            call("collaboration.wait_agent", {"timeout_ms": 30_000}),
        ]


def _from_javascript(tool, argument):
    return call("exec", f"text(await tools.{tool}({json.dumps(argument)}))")


def _patch(*lines):
    return _from_javascript("apply_patch", "\n".join(["*** Begin Patch", *lines, "*** End Patch"]))


def _marked(mark, text):
    return [mark + line for line in text.splitlines()]


class Codex(Agent):
    name = "codex"
    transcripts = ".codex/sessions/**/*.jsonl"
    tools = Tools()
    prints_notes = False

    def environment(self):
        return {"SCRIPTED_API_KEY": "dummy"}

    def configure(self, home, project, trusted):
        trust = f'projects.{json.dumps(str(project))}.trust_level = "trusted"\n' if trusted else ""
        (home / ".codex").mkdir(exist_ok=True)
        (home / ".codex" / "config.toml").write_text(CONFIG + trust)

    def launch(self, home, prompt, *, args, approve, resume, sandbox=None, trust_hooks=True):
        """`exec` never asks, so approval is a matter of the sandbox. `.git` is read-only in both of these."""
        sandbox = sandbox or ("workspace-write" if approve else "read-only")
        argv = ["codex", "exec", "--json", "--skip-git-repo-check", "--sandbox", sandbox, *args]
        if trust_hooks:
            argv.append("--dangerously-bypass-hook-trust")
        return Launch([*argv, *(["resume", "--last"] if resume else []), prompt])

    def add_mcp_server(self, home, name, argv):
        with (home / ".codex/config.toml").open("a") as config:
            server = f"command = {json.dumps(argv[0])}, args = {json.dumps(argv[1:])}, required = true"
            config.write(f"mcp_servers.{name} = {{{server}}}\n")

    def offered(self, run):
        """The run has to begin with `LIST_TOOLS`. The names are joined as a hook gets them."""
        spaces = [space for item in run.bodies()[0]["input"] for space in item.get("tools", ())]
        direct = {
            space["name"].removeprefix("functions") + tool["name"]
            for space in spaces
            for tool in space["tools"]
        }
        return direct | {name.replace("__", "") for name in re.findall(r"TOOL=(\w+)", run.seen(1))}

    def thread_of(self, headers, body):
        metadata = json.loads(headers.get("x-codex-turn-metadata", "{}"))
        is_turn = metadata.get("request_kind", "turn") == "turn"
        if not is_turn or metadata.get("thread_source", "user") not in ("user", "subagent"):
            return "side"
        if "x-openai-subagent" in headers:
            return "sub"
        return "main" if body.get("tools") or any(item.get("tools") for item in body["input"]) else "side"
