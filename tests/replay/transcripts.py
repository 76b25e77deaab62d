"""Transcripts written line by line, in the shapes of those in recorded/."""

import itertools
import json
import re
from datetime import UTC, datetime

START = datetime(2026, 3, 1, 12, tzinfo=UTC).timestamp()


class Written:
    def __init__(self, scratch, session="one"):
        self.scratch, self.session = scratch, session
        self.cwd, self.at = str(scratch.root), START
        self.lines, self.ids = [], (f"{session}-{number}" for number in itertools.count())

    def line(self, **entry):
        self.at += 0.001
        self.lines.append(
            json.dumps({"timestamp": datetime.fromtimestamp(self.at, UTC).isoformat(), **entry})
        )
        return self

    def wait(self, seconds):
        self.at += seconds
        return self

    def save(self, path=None):
        return self.scratch.write(path or self.path, "".join(f"{line}\n" for line in self.lines))


class Claude(Written):
    branch = "main"
    agent = ""

    @property
    def path(self):
        folder = self.scratch.home / ".claude/projects" / re.sub(r"\W|_", "-", self.cwd)
        return folder / f"{self.session}{f'/subagents/agent-{self.agent}' * bool(self.agent)}.jsonl"

    def entry(self, kind, **fields):
        place = {"sessionId": self.session, "cwd": self.cwd, "gitBranch": self.branch}
        return self.line(type=kind, **place, **({"agentId": self.agent} if self.agent else {}), **fields)

    def prompt(self, text):
        return self.entry("user", promptId=next(self.ids), message={"content": text})

    def use(self, tool, **given):
        call = next(self.ids)
        block = {"type": "tool_use", "id": call, "name": tool, "input": given}
        self.entry("assistant", message={"id": call, "content": [block], "stop_reason": "tool_use"})
        return call

    def result(self, call, said="", failed=False, **response):
        block = {"type": "tool_result", "tool_use_id": call, "content": said, "is_error": failed}
        return self.entry("user", message={"content": [block]}, toolUseResult=response)

    def shell(self, command, said="", failed=False):
        return self.result(self.use("Bash", command=command), said, failed)

    def write(self, name, content, before=None):
        path = f"{self.cwd}/{name}"
        call = self.use("Write", file_path=path, content=content)
        return self.result(call, type="update" if before else "create", filePath=path, originalFile=before)

    def progress(self, subagent, spawn):
        """The subagent's calls and results, as the versions that wrote them here did. They lack details."""
        for entry in map(json.loads, subagent.lines):
            if entry["message"]["content"][0]["type"] != "text":
                message = {key: entry[key] for key in ("type", "timestamp", "message")}
                data = {"type": "agent_progress", "agentId": subagent.agent, "message": message}
                self.entry("progress", data=data, parentToolUseID=spawn, timestamp=entry["timestamp"])
        return self

    def say(self, reason="end_turn", message=None):
        content = [{"type": "text", "text": "Done."}]
        message = {"id": message or next(self.ids), "content": content, "stop_reason": reason}
        return self.entry("assistant", message=message)


class Codex(Written):
    @property
    def path(self):
        return self.scratch.home / f".codex/sessions/2026/03/01/rollout-{self.session}.jsonl"

    def begin(self, **meta):
        meta = {"id": self.session, "cwd": self.cwd, "git": {"branch": "main"}, **meta}
        return self.line(type="session_meta", payload=meta)

    def event(self, kind, **fields):
        return self.line(type="event_msg", payload={"type": kind, **fields})

    def item(self, kind, **fields):
        return self.event("item_completed", item={"type": kind, **fields})

    def response(self, kind, **fields):
        return self.line(type="response_item", payload={"type": kind, **fields})

    def prompt(self, text, **turn):
        self.event("task_started", turn_id=next(self.ids), **turn)
        return self.item("UserMessage", content=[{"type": "text", "text": text}])

    def ran(self, command, code=0, output=""):
        fields = {"cwd": f"file://{self.cwd}", "exit_code": code, "aggregated_output": output}
        return self.item("CommandExecution", command=["/bin/bash", "-lc", command], **fields)

    def script(self, source, *ran, said="Script completed"):
        call = next(self.ids)
        self.response("custom_tool_call", call_id=call, name="exec", input=source)
        for command in ran:
            self.ran(command)
        return self.response("custom_tool_call_output", call_id=call, output=[{"text": said}])

    def say(self):
        return self.item("AgentMessage").event("task_complete")
