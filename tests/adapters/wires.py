"""For each agent: its recorded payloads, filled in for one moment, and what it takes from a reply.

A wire reads only what its agent was seen to read, so a reply in the wrong place is lost here too.
"""

# ruff: noqa: RUF012

import json
import re
from dataclasses import dataclass

from tests.agents.rig import AGENTS

SESSION, WORKER = "the-session", "the-worker"


@dataclass
class Heard:
    context: str = ""
    refusal: str = ""
    asks: bool = False
    approves: bool = False
    arguments: dict | None = None
    shown: str = ""
    result: object = None  # In place of the call's own.


def nested(reply):
    specific = reply.get("hookSpecificOutput", {})
    decision = specific.get("permissionDecision")
    denial = specific["permissionDecisionReason"] if decision == "deny" else ""
    return Heard(
        specific.get("additionalContext", ""),
        reply["reason"] if reply.get("decision") == "block" else denial,
        decision == "ask",
        decision == "allow",
        specific.get("updatedInput"),
        reply.get("systemMessage", ""),
        specific.get("updatedToolOutput"),
    )


class Wire:
    """Moments: start, prompt, before, after, stop, worker-start, worker-prompt and worker-stop."""

    name: str
    recordings: dict
    folder = ""
    reprompts = True  # A held stop comes back as a prompt.

    def __init__(self, scratch):
        self.scratch = scratch

    def tool(self, step):
        arguments = {key: value for key, value in step.items() if key != "neutral"}
        made = getattr(AGENTS[self.name].tools, step["neutral"])(**arguments)
        return made["tool"], made["input"]

    def send(self, moment, *, text="", tool="", arguments=None, code=0, output="", again=False):
        if moment not in self.recordings:
            return Heard()
        recording = self.recordings[moment]
        payload = self.scratch.payload(f"{self.folder or self.name}/{recording}")
        self.fill(payload, moment, text, tool, arguments, code, output)
        for field in payload.keys() & {"last_assistant_message", "prompt_response", "response"}:
            payload[field] = output
        if "stop_hook_active" in payload:
            payload["stop_hook_active"] = again
        return self.hear(self.scratch.hook(payload, *self.command(recording.partition("-")[0])), moment)

    def command(self, hook):
        return self.name, hook


class Claude(Wire):
    name, reprompts = "claude", False
    recordings = {
        "start": "SessionStart-startup",
        "prompt": "UserPromptSubmit",
        "before": "PreToolUse-Bash",
        "after": "PostToolUse-Bash",
        "stop": "Stop",
        "worker-start": "SubagentStart",
        "worker-stop": "SubagentStop",
    }

    def command(self, hook):
        return (self.name,)

    def fill(self, payload, moment, text, tool, arguments, code, output):
        payload.update(session_id=SESSION, prompt_id="turn", turn_id="turn", prompt=text)
        payload.update({"tool_name": tool, "tool_input": arguments, "tool_use_id": "call"} if tool else {})
        if moment == "after":
            payload["tool_response"] = {"stdout": output} if self.name == "claude" else output
        if code and self.name == "claude":
            payload.update(hook_event_name="PostToolUseFailure", error=f"Exit code {code}\n{output}")

    def hear(self, reply, moment):
        return nested(reply)


class Codex(Claude):
    name = "codex"

    def tool(self, step):
        if step["neutral"] == "spawn":
            return "collaborationspawn_agent", {"task_name": "task", "message": step["task"]}
        if step["neutral"] in ("shell", "read"):
            return "Bash", {"command": step.get("command") or f"cat {step['path']}"}
        # The hook gets the patch that the model's JavaScript passes on.
        script = Wire.tool(self, step)[1]
        return "apply_patch", {"command": json.loads(script[script.index('"') : script.rindex('"') + 1])}

    def fill(self, payload, moment, text, tool, arguments, code, output):
        super().fill(payload, moment, text, tool, arguments, code, output)
        ended = {"type": "item_completed", "item": {"id": "call", "exit_code": code}}
        transcript = self.scratch.write(self.scratch.home / "rollout.jsonl", json.dumps({"payload": ended}))
        payload["transcript_path"] = str(transcript)

    def hear(self, reply, moment):
        heard = nested(reply)
        heard.arguments, heard.approves = heard.arguments if heard.approves else None, False
        return heard


class Gemini(Wire):
    name, command = "gemini", Claude.command
    recordings = {
        "start": "SessionStart",
        "prompt": "BeforeAgent",
        "before": "BeforeTool-run_shell_command",
        "after": "AfterTool-run_shell_command",
        "stop": "AfterAgent",
        "worker-stop": "BeforeTool-complete_task",
    }

    def fill(self, payload, moment, text, tool, arguments, code, output):
        payload.update(session_id=SESSION, prompt=text)
        payload.update({"tool_name": tool, "tool_input": arguments} if tool else {})
        if moment == "worker-stop":
            payload["tool_input"]["result"]["response"] = output
        if moment == "after":
            response, status = payload["tool_response"], f"\nExit Code: {code}" if code else ""
            response["llmContent"] = response["llmContent"].replace("plain", output + status)
            response["returnDisplay"] = output

    def hear(self, reply, moment):
        specific = reply.get("hookSpecificOutput", {})
        return Heard(
            "" if moment == "before" else specific.get("additionalContext", ""),
            reply["reason"] if reply.get("decision") == "deny" else "",
            arguments=specific.get("tool_input"),
            shown=reply.get("systemMessage", ""),
        )


class Copilot(Wire):
    name = "copilot"
    recordings = {
        "start": "sessionStart",
        "prompt": "userPromptSubmitted",
        "before": "preToolUse-bash",
        "after": "postToolUse-bash",
        "stop": "agentStop",
        "worker-start": "subagentStart",
        "worker-prompt": "userPromptSubmitted-in_subagent",
        "worker-stop": "subagentStop",
    }

    def fill(self, payload, moment, text, tool, arguments, code, output):
        payload.update({"prompt": text, "parentAgentId" if "agentId" in payload else "sessionId": SESSION})
        payload.update({"toolName": tool, "toolArgs": arguments} if tool else {})
        if moment == "after":
            payload["toolResult"]["textResultForLlm"] = (
                f"{output}\n<shellId: 0 completed with exit code {code}>"
            )

    def hear(self, reply, moment):
        heard = nested({**reply, "hookSpecificOutput": {**reply, "updatedInput": reply.get("modifiedArgs")}})
        heard.shown = re.sub(r"\\(\W|_)", r"\1", reply.get("message", ""))
        return heard


class VSCode(Wire):
    """It has not been run. This reads what its source reads, through the entries of Copilot CLI."""

    name, folder, reprompts = "vscode", "vscode-unrecorded", False
    recordings = {
        "start": "SessionStart",
        "prompt": "UserPromptSubmit",
        "before": "PreToolUse",
        "after": "PostToolUse",
        "stop": "Stop",
        "worker-prompt": "UserPromptSubmit",
        "worker-stop": "SubagentStop",
    }

    def command(self, hook):
        renamed = {"UserPromptSubmit": "userPromptSubmitted", "Stop": "agentStop"}
        return "copilot", renamed.get(hook, hook[0].lower() + hook[1:])

    def tool(self, step):
        tool, names = {
            "shell": ("run_in_terminal", {"command": "command"}),
            "write": ("create_file", {"path": "filePath", "content": "content"}),
            "edit": ("replace_string_in_file", {"path": "filePath", "old": "oldString", "new": "newString"}),
            "read": ("read_file", {"path": "filePath"}),
            "spawn": ("runSubagent", {"task": "prompt"}),
        }[step["neutral"]]
        return tool, {name: step[key] for key, name in names.items()}

    def fill(self, payload, moment, text, tool, arguments, code, output):
        payload.update({"prompt": text} if text else {}, session_id=SESSION)
        payload.update({"tool_name": tool, "tool_input": arguments} if tool else {})
        if moment == "after":
            payload["tool_response"] = output + (f"\n\nCommand exited with code {code}" if code else "")

    def hear(self, reply, moment):
        heard = nested(reply)
        if moment.endswith("stop"):
            specific = reply.get("hookSpecificOutput", {})
            heard.refusal = specific["reason"] if specific.get("decision") == "block" else ""
        return heard


class OpenCode(Wire):
    name = "opencode"
    recordings = {
        "start": "session.created",
        "prompt": "chat.message",
        "before": "tool.execute.before-bash",
        "after": "tool.execute.after-bash",
        "stop": "session.idle",
        "worker-start": "session.created-in_subagent",
        "worker-prompt": "chat.message",
        "worker-stop": "session.idle",
    }

    def fill(self, payload, moment, text, tool, arguments, code, output):
        about = payload.get("input") or payload["event"]["properties"]
        about["sessionID"] = WORKER if "worker" in moment else SESSION
        payload.update({"parent": SESSION} if "worker" in moment else {})
        if text:
            payload["output"]["parts"][0]["text"] = text
        if tool:
            about["tool"] = tool
            self.arguments = payload["output" if moment == "before" else "input"]["args"] = arguments
        if moment == "after":
            payload["output"].update(output=output, metadata={"exit": code})
        if moment.endswith("stop"):
            payload["message"] = output

    def hear(self, reply, moment):
        return Heard(
            "" if moment == "before" else reply.get("context", ""),
            reply.get("refusal", ""),
            arguments=reply.get("args") and self.arguments | reply["args"],
        )


class OpenClaw(Wire):
    name = "openclaw"
    recordings = {
        "start": "session_start",
        "prompt": "before_prompt_build",
        "before": "before_tool_call-exec",
        "after": "tool_result_middleware-exec",
        "stop": "before_agent_finalize",
        "worker-prompt": "before_prompt_build-in_subagent",
        "worker-stop": "before_agent_finalize-in_subagent",
    }

    def tool(self, step):
        return ("sessions_spawn", {"task": step["task"]}) if "task" in step else super().tool(step)

    def fill(self, payload, moment, text, tool, arguments, code, output):
        payload["ctx"]["sessionId"] = WORKER if "worker" in moment else SESSION
        payload.update({"parent": SESSION} if "worker" in moment else {})
        payload["event"].update(
            {"prompt": text, "toolName": tool, "args" if moment == "after" else "params": arguments}
        )
        if moment == "after":
            payload["event"]["result"]["details"]["exitCode"] = code
            payload["event"]["result"]["content"][0]["text"] = output
        if moment.endswith("stop"):
            payload["event"]["lastAssistantMessage"] = output

    def hear(self, reply, moment):
        added = [block["text"] for block in reply.get("result", {}).get("content", [])[1:]]
        added += [reply.get("prependContext", ""), reply.get("appendSystemContext", "")]
        refusals = {
            "before": reply.get("block") and reply["blockReason"],
            "prompt": reply.get("outcome") == "block" and reply["message"],
        }
        refusal = refusals.get(moment, reply.get("action") == "revise" and reply["reason"]) or ""
        return Heard("".join(added), refusal, "requireApproval" in reply, arguments=reply.get("params"))


WIRES = {wire.name: wire for wire in (Claude, Codex, Gemini, Copilot, OpenCode, OpenClaw, VSCode)}
