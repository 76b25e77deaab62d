"""OpenClaw, as `openclaw agent`, alone or through a gateway."""

import json
import re

from .agent import Agent, Launch, add_to_json, write_json
from .run import texts
from .server import URL
from .steps import call

CONFIG = ".openclaw/openclaw.json"
PROVIDER = {
    "baseUrl": f"{URL}/v1",
    "apiKey": "dummy",
    "api": "openai-completions",
    "models": [{"id": "scripted", "name": "scripted", "contextWindow": 200_000, "maxTokens": 4096}],
}
SETTINGS = {
    "update": {"checkOnStart": False},
    "telemetry": {"enabled": False},
    "discovery": {"mdns": {"mode": "off"}},
    "browser": {"enabled": False},
    "gateway": {"mode": "local", "bind": "loopback", "auth": {"mode": "token", "token": "dummy-token"}},
    "models": {"catalogRefresh": {"enabled": False}, "providers": {"scripted": PROVIDER}},
    "plugins": {"slots": {"memory": "none"}},
}


class Tools:
    def direct(self, tool, arguments):
        return call(tool, arguments)

    def indirect(self, tool, arguments):
        return call("tool_call", {"id": tool, "args": arguments})

    def shell(self, command, folder=None):
        # Otherwise Code Mode moves a command to the background after a second, as a busy machine may take.
        arguments = {"command": command, "yieldMs": 60_000}
        return self.direct("exec", arguments | ({"workdir": folder} if folder else {}))

    def write(self, path, content):
        return self.direct("write", {"path": path, "content": content})

    def edit(self, path, old, new):
        return self.direct("edit", {"path": path, "edits": [{"oldText": old, "newText": new}]})

    def read(self, path):
        return self.direct("read", {"path": path})

    def mcp(self, server, tool, arguments):
        return self.indirect(f"{server}__{tool}", arguments)

    def spawn(self, task):
        return [self.indirect("sessions_spawn", {"task": task}), call("sessions_yield", {})]


class CodeModeTools(Tools):
    def direct(self, tool, arguments):
        return call("exec", {"title": tool, "code": f"return await {tool}({json.dumps(arguments)})"})

    indirect = direct


class OpenClaw(Agent):
    name = "openclaw"
    transcripts = ".openclaw/agents/**/*.sqlite"
    tools = Tools()

    def environment(self):
        return {
            "OPENCLAW_DISABLE_BONJOUR": "1",
            "OPENCLAW_NO_AUTO_UPDATE": "1",
            "OPENCLAW_SKIP_CHANNELS": "1",
            "OPENCLAW_SKIP_CRON": "1",
        }

    def configure(self, home, project, trusted):
        defaults = {
            "model": {"primary": "scripted/scripted"},
            "workspace": str(project),
            "skipBootstrap": True,
            "heartbeat": {"every": "0m"},
        }
        write_json(home / CONFIG, {**SETTINGS, "agents": {"defaults": defaults}})

    def launch(self, home, prompt, *, args, approve, resume, gateway=False, code_mode=False, session=None):
        """A second run in one home always resumes, unless it names another `session` key.

        gateway: run under a lasting gateway, which `spawn` needs.
        code_mode: call tools from JavaScript. It stays on in this home, as does `approve=False`.
        """
        changed = {} if approve else {"exec": {"security": "allowlist", "ask": "on-miss"}}
        if code_mode:
            changed["codeMode"] = True
        if changed:
            settings = json.loads((home / CONFIG).read_text())
            settings.setdefault("tools", {}).update(changed)
            write_json(home / CONFIG, settings)
        target = ["--session-key", session] if session else ["--agent", "main"]
        argv = ["openclaw", "agent", *([] if gateway else ["--local"]), *target, "--message", prompt, *args]
        service = {"argv": ["openclaw", "gateway", "run"], "ready": "[gateway] ready"} if gateway else None
        return Launch(argv, service, CodeModeTools() if code_mode else None)

    def add_mcp_server(self, home, name, argv):
        add_to_json(home / CONFIG, mcp={"servers": {name: {"command": argv[0], "args": argv[1:]}}})

    def offered(self, run):
        listed = run.seen(0).partition("Available deferred-schema tools:")[2].partition("\n\n")[0]
        assert listed
        return super().offered(run) | set(re.findall(r"(?m)^- (\w+) \(", listed))

    def thread_of(self, headers, body):
        if not body.get("tools"):
            return "side"
        return "sub" if ":subagent:" in "".join(texts(body["messages"][0])) else "main"
