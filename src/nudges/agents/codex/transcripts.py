"""Codex's transcripts, one for each thread.

A call is recorded twice: as the model asked for it, and as an item once it has run. The first lacks what a
script computes, and the second lacks what was refused or rewritten, so the two are paired.
"""

import os
import re
import shlex
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from nudges.agents.codex import code_mode, rollout
from nudges.agents.payloads import table, tables, text
from nudges.agents.transcripts.lines import parsed, time_of
from nudges.agents.transcripts.moments import LONGEST_COMMAND, Entry, Moment, Reader, Session, Transcript
from nudges.system import fs

# These lines have no call, or repeat one that another line has.
BOOKKEEPING = """
    inter_agent_communication inter_agent_communication_metadata token_usage_record world_state
    additional_tools agent_message compaction context_compaction ghost_snapshot message reasoning
    tool_search_output
    agent_reasoning agent_reasoning_raw_content context_compacted entered_review_mode exec_command_end
    exited_review_mode image_generation_end mcp_tool_call_end patch_apply_end sub_agent_activity
    thread_goal_updated thread_name_updated thread_rolled_back thread_settings_applied token_count
    turn_aborted view_image_tool_call web_search_end
    CollabAgentToolCall ContextCompaction DynamicToolCall EnteredReviewMode ExitedReviewMode Extension
    ImageGeneration ImageView Reasoning SubAgentActivity WebSearch
""".split()  # noqa: SIM905
SHELLS = ("exec_command", "shell_command", "shell")
UNHOOKED = ("exec", "wait", "write_stdin")
EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (\d{1,9})$", re.MULTILINE)
MOST_UNFINISHED = 8


def home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")


def candidates(_root: str) -> Iterator[Path]:
    for folder in ("sessions", "archived_sessions"):
        yield from (home() / folder).rglob("*.jsonl")


def relatives(path: Path) -> Iterator[Path]:
    """Threads are filed by their own day, so a subagent may be anywhere in the same store."""
    store = next((folder for folder in path.parents if folder.name == "sessions"), None)
    return store.rglob("*.jsonl") if store else path.parent.glob("*.jsonl")


def identify(entry: Entry) -> tuple[str, str, str] | None:
    """The session, the agent and the directory, if this entry tells them."""
    meta = table(entry, "payload")
    if entry.get("type") != "session_meta" or not (thread := text(meta, "id")):
        return None
    spawn = table(table(table(meta, "source"), "subagent"), "thread_spawn")
    session = text(meta, "session_id") or text(spawn, "parent_thread_id") or thread
    return session, thread if spawn or meta.get("thread_source") == "subagent" else "", text(meta, "cwd")


class Codex(Reader):
    turn_field = "turn_id"

    def __init__(self, transcript: Transcript, session: Session) -> None:
        super().__init__(transcript, session)
        self._meta: Entry | None = None
        self._inherited = self._planning = self._worked = self._held = False
        self._prompted: str | None = None
        self._asked: dict[Moment, str] = {}  # Calls that have not run yet, each with the model's call id.
        self._computed = False  # The latest script makes calls that its source does not show.
        self._hidden = 0  # How many of those have left no item so far.
        self._unfinished: deque[Moment] = deque(maxlen=MOST_UNFINISHED)  # Commands that outlast their call.

    def take(self, entry: Entry) -> str | None:
        name, body = text(entry, "type"), table(entry, "payload")
        if name in ("event_msg", "response_item"):
            name = text(body, "type")
            if name == "item_completed":
                body = table(body, "item")
                name = text(body, "type")
        if name not in STEPS:
            return None if name in BOOKKEEPING else name
        if name == "task_started":
            self._inherited = self._is_copy(entry)
        if self._inherited:
            self.left_out["copied"] += 1
        else:
            STEPS[name](self, body)
        return None

    def forget(self, moment: Moment) -> None:
        self._asked.pop(moment, None)

    def _is_copy(self, entry: Entry) -> bool:
        """A fork begins with its parent's turns, stamped with the time of copying."""
        meta = self._meta or {}
        number, own = entry.get("ordinal"), meta.get("subagent_history_start_ordinal")
        if isinstance(number, int) and isinstance(own, int):
            return number < own
        began, born = table(entry, "payload").get("started_at"), time_of(text(meta, "timestamp")) or 0
        return "forked_from_id" in meta and isinstance(began, int) and began < int(born)

    def _begin(self, meta: Entry) -> None:
        if self._meta is not None:
            return
        self._meta, self.branch = meta, text(meta.get("git"), "branch") or None
        if not self.agent:
            self.hook("SessionStart", source="fork" if "forked_from_id" in meta else "startup")
            return
        thread = rollout.thread(self.transcript.path)
        self.hook("SubagentStart").refined = {"subagent_id": thread.parent if thread.depth > 1 else ""}

    def _begin_turn(self, body: Entry) -> None:
        self.turn, self._planning = text(body, "turn_id"), body.get("collaboration_mode_kind") == "plan"
        self._worked, self._held, self._prompted = False, False, None
        self._release(list(self._asked))

    def _move(self, context: Entry) -> None:
        self.cwd = text(context, "cwd") or self.cwd

    def _prompt(self, body: Entry) -> None:
        said = text(body, "message") or "\n".join(text(part, "text") for part in tables(body, "content"))
        if said != self._prompted:  # Some versions record a prompt in both forms.
            self.hook("UserPromptSubmit", prompt=said)
        self._worked, self._prompted = True, said

    def _speak(self, _item: Entry) -> None:
        self._worked = True

    def _stop(self, body: Entry) -> None:
        if self._worked and not body.get("error"):
            stop = self.hook("SubagentStop" if self.agent else "Stop", stop_hook_active=self._held)
            stop.refined = {"kind": "exit-plan-mode"} if self._planning and not self.agent else {}
        self._held = True  # If this turn stops again.

    def _compact(self, _body: Entry) -> None:
        self.compact()

    def _ask(self, body: Entry) -> None:
        self._worked, name, space = True, text(body, "name"), text(body, "namespace")
        if name == "exec":
            written = code_mode.calls(text(body, "input"))
            calls = [(call.tool, call.argument) for call in written if call.certain and _is_known(call)]
            self._computed = not written or len(calls) < len(written)
            # A script that is too long or does not parse shows none of its calls.
            self._hidden = len(written) - len(calls) if written else int("tools." in text(body, "input"))
        else:
            tool = f"{space.rstrip('_')}__{name}" if space.startswith("mcp__") else name
            given = parsed(text(body, "arguments").encode("utf-8", "replace")) or text(body, "input")
            calls, self._computed = [(space + name if space == "collaboration" else tool, given)], False
        for tool, argument in calls:
            if tool in UNHOOKED:
                self.left_out["unhooked"] += 1
            else:
                self._asked[self._call(tool, argument)] = text(body, "call_id")

    def _ask_local_shell(self, body: Entry) -> None:
        action = table(body, "action")
        call = self._call("shell", action | {"workdir": text(action, "working_directory")})
        self._worked, self._asked[call] = True, text(body, "call_id")

    def _ask_provider(self, _body: Entry) -> None:
        self.left_out["unhooked"] += 1

    def _computed_call(self, tool: str, argument: object) -> Moment:
        """One that only its item shows."""
        self._hidden -= 1
        return self._call(tool, argument)

    def _call(self, tool: str, argument: object) -> Moment:
        if tool in SHELLS:
            cwd = fs.join(self.cwd, text(argument, "workdir"))
            return self.call("Bash", {"command": _command(argument)}, cwd=cwd)
        if tool == "apply_patch":
            return self.call(tool, {"command": text(argument, "input") or argument})
        return self.call(tool, argument)

    def _answer(self, body: Entry) -> None:
        """The model's call is over, and these parts of it have left no item."""
        left = [call for call, asker in self._asked.items() if asker == text(body, "call_id")]
        said = text(body, "output") or "\n".join(text(part, "text") for part in tables(body, "output"))
        self._release(left)
        if self._hidden > 0:
            self.left_out["unrecorded"] += self._hidden
        self._hidden = 0
        if said.startswith("Script failed"):
            for call in left[1:]:
                call.hooked = False
                self.left_out["unrecorded"] += 1
        elif not said.startswith("Command blocked"):
            code = EXIT_CODE.search(said.partition("\nOutput:")[0])
            for call in left:
                call.applied = "Success. Updated the following files" in said
                if call.payload["tool_name"] == "Bash" and code:
                    self._finish(call, int(code[1]), said)
                elif call.payload["tool_name"] == "Bash" and len(_input(call)) <= LONGEST_COMMAND:
                    self._unfinished.append(call)

    def _command_ran(self, item: Entry) -> None:
        command = _command(item)
        same = (call for call in (*self._asked, *self._unfinished) if _input(call) == command)
        if call := next(same, None) or self._claim("Bash"):  # The latter, if a hook rewrote it.
            if call in self._unfinished:
                self._unfinished.remove(call)
        else:
            cwd = unquote(text(item, "cwd").removeprefix("file://"))
            call = self._computed_call("shell", {"command": command, "workdir": cwd})
        self._release([call])
        self._finish(call, item.get("exit_code"), text(item, "aggregated_output"))

    def _finish(self, call: Moment, code: object, output: str) -> None:
        self.end(call).refined = {"succeeded": code == 0 if isinstance(code, int) else None}
        self.follow_checkout(call, output, succeeded=code == 0)

    def _patch_ran(self, item: Entry) -> None:
        changes = {path: table(item["changes"], path) for path in table(item, "changes")}
        names = [fs.basename(path) for path in changes]
        patches = (call for call in self._asked if call.payload["tool_name"] == "apply_patch")
        call = next((call for call in patches if all(name in _input(call) for name in names)), None)
        call = call or self._computed_call("apply_patch", _patch(changes))
        call.applied = item.get("status") == "completed"
        call.files = {
            path: text(one, "content") for path, one in changes.items() if one.get("type") == "delete"
        }
        self._release([call])

    def _mcp_ran(self, item: Entry) -> None:
        tool = f"mcp__{text(item, 'server')}__{text(item, 'tool')}".replace("-", "_")
        same = (call for call in self._asked if call.payload["tool_name"] == tool)
        self._release([next(same, None) or self._computed_call(tool, table(item, "arguments"))])

    def _claim(self, tool: str) -> Moment | None:
        calls = (call for call in self._asked if call.payload["tool_name"] == tool)
        return None if self._computed else next(calls, None)

    def _release(self, calls: list[Moment]) -> None:
        for call in calls:
            call.waiting = False
            self.forget(call)


STEPS = {
    "session_meta": Codex._begin,
    "turn_context": Codex._move,
    "compacted": Codex._compact,
    "task_started": Codex._begin_turn,
    **dict.fromkeys(("UserMessage", "user_message"), Codex._prompt),
    **dict.fromkeys(("AgentMessage", "Plan"), Codex._speak),
    **dict.fromkeys(("HookPrompt", "task_complete"), Codex._stop),
    **dict.fromkeys(("function_call", "custom_tool_call"), Codex._ask),
    **dict.fromkeys(("function_call_output", "custom_tool_call_output"), Codex._answer),
    "local_shell_call": Codex._ask_local_shell,
    **dict.fromkeys(("web_search_call", "image_generation_call", "tool_search_call"), Codex._ask_provider),
    "CommandExecution": Codex._command_ran,
    "FileChange": Codex._patch_ran,
    "McpToolCall": Codex._mcp_ran,
}


def _is_known(call: code_mode.Call) -> bool:
    """Whether the source shows all that a rule could ask about."""
    if call.tool in SHELLS:
        return (
            isinstance(call.argument, dict)
            and bool(_command(call.argument))
            and call.argument.get("workdir", "") is not None
        )
    return call.tool != "apply_patch" or isinstance(call.argument, str)


def _command(source: object) -> str:
    words = source.get("command") if isinstance(source, dict) else None
    if not isinstance(words, list):
        return text(source, "cmd") or text(source, "command")
    words = [word for word in words if isinstance(word, str)]
    return words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else shlex.join(words)


def _input(call: Moment) -> str:
    return text(call.payload["tool_input"], "command")


def _patch(changes: dict[str, Entry]) -> str:
    """A patch that makes these changes, for one that the transcript does not spell out."""
    lines = ["*** Begin Patch"]
    for path, change in changes.items():
        if change.get("type") == "add":
            content = text(change, "content").removesuffix("\n")
            lines += [f"*** Add File: {path}", "+" + content.replace("\n", "\n+")]
        elif change.get("type") == "delete":
            lines.append(f"*** Delete File: {path}")
        else:
            lines.append(f"*** Update File: {path}")
            if target := text(change, "move_path"):
                lines.append(f"*** Move to: {target}")
            lines.append(re.sub(r"(?m)^(?:(@@).*|\\.*\n?)", r"\1", text(change, "unified_diff")))
    return "\n".join([*lines, "*** End Patch"])
