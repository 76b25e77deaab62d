"""Claude Code's transcripts: one for a session, and beside it one for each subagent.

Some versions also write a subagent's calls into its parent's transcript, in `progress` lines or marked as a
sidechain. The subagent's own file tells more about a call, so those lines count only for the calls it lacks.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from nudges.agents.payloads import table, tables, text
from nudges.agents.transcripts.lines import Reading, lines
from nudges.agents.transcripts.moments import MOST_WAITING, Entry, Moment, Reader, Session, Transcript

BOOKKEEPING = """
    agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route
    api-request-shape atis-latch call-started custom-title file-history-snapshot last-prompt mode
    permission-mode pr-link summary tag tools-used worktree-state
    progress/bash_progress progress/hook_progress progress/mcp_progress progress/powershell_progress
    progress/query_update progress/search_results_received progress/waiting_for_task
""".split()  # noqa: SIM905
# What is filed as the user's words, though it reaches no prompt hook.
NOT_PROMPTS = ("<command-name>", "<local-command-", "<bash-", "[Request interrupted")
BLOCKED_PROMPT = re.compile(
    r"UserPromptSubmit operation blocked by hook:.*?\nOriginal prompt: (.*)", re.DOTALL
)
LONGEST_FOLDER_NAME = 200
SHELLS = ("Bash", "PowerShell")


def home() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude") / "projects"


def candidates(root: str) -> Iterator[Path]:
    """A folder is named after where the agent was launched, but different paths can give one name."""
    name = re.sub(r"[^a-zA-Z0-9]+", "-", root)[: LONGEST_FOLDER_NAME // 2]
    for folder in home().glob("*/"):
        if re.sub("-+", "-", folder.name).startswith(name.rstrip("-")):
            yield from folder.rglob("*.jsonl")


def relatives(path: Path) -> Iterator[Path]:
    yield from path.with_suffix("").rglob("*.jsonl")
    yield from path.parent.glob("agent-*.jsonl")  # Where earlier versions put them.


def identify(entry: Entry) -> tuple[str, str, str] | None:
    """The session, the agent and the directory, if this entry tells them."""
    session, cwd = text(entry, "sessionId"), text(entry, "cwd")
    return (session, text(entry, "agentId"), cwd) if session and cwd else None


class Claude(Reader):
    turn_field = "prompt_id"

    def __init__(self, transcript: Transcript, session: Session) -> None:
        super().__init__(transcript, session)
        self._born = 0.0
        self._begun = False
        self._recorded: tuple[str, object] | None = None  # The turn and the branch of the last line.
        self._calls: dict[str, Moment] = {}
        self._stop: tuple[str, Moment] | None = None  # A message's id, and the stop that it may be.
        self._held = False
        self._running: list[str] = []  # Subagents in the background.
        self._filed = {one.subagent_id: one.path for one in session.transcripts}
        self._spawned: dict[str, str] = {}  # Subagents with no file, by the id of the call that began each.

    def take(self, entry: Entry) -> str | None:
        kind, data = text(entry, "type"), table(entry, "data")
        if kind == "progress" and not table(table(data, "message"), "message"):
            kind = f"progress/{text(data, 'type')}"
        if kind not in STEPS:
            return None if kind in BOOKKEEPING else kind
        # A fork begins with a copy of its parent's lines, marked as such or older than its own first prompt.
        if "forkedFrom" in entry or (not self._begun and self.at < self._born):
            self.left_out["copied"] += 1
            return None
        if "cwd" in entry:
            self._locate(entry)
        if entry.get("isSidechain") is True and not self.agent and kind != "progress":
            self._of_subagent(text(entry, "agentId") or "sidechain", entry)
        else:
            STEPS[kind](self, entry)
        return None

    def forget(self, moment: Moment) -> None:
        self._calls.pop(text(moment.payload, "tool_use_id"), None)

    def _locate(self, entry: Entry) -> None:
        self.cwd, self.turn = text(entry, "cwd") or self.cwd, text(entry, "promptId") or self.turn
        branch = entry.get("gitBranch")
        if (self.turn, branch) != self._recorded:
            self._recorded = self.turn, branch
            self.branch = {"HEAD": ""}.get(branch, branch) if isinstance(branch, str) else None
        self.branch_folder = self.cwd
        if not self._begun:
            self._begun = True
            self.hook("SubagentStart" if self.agent else "SessionStart", source="startup")

    def _assistant(self, entry: Entry) -> None:
        message = table(entry, "message")
        uses = _blocks(entry, "tool_use")
        # Each block of a message has a line, and only the last can be the end of the turn.
        self._settle_stop(happened=self._stop is not None and self._stop[0] != text(message, "id"))
        for use in uses:
            self._use(use)
        for block in tables(message, "content"):
            if text(block, "type").endswith("_tool_use"):  # The model's provider runs these.
                self.left_out["unhooked"] += 1
        ends = message.get("stop_reason") in (None, "end_turn", "stop_sequence")
        if ends and not uses and message.get("model") != "<synthetic>":
            tasks = [{"type": "subagent", "status": "running"}] if self._running else []
            name = "SubagentStop" if self.agent else "Stop"
            stop = self.hook(name, stop_hook_active=self._held, background_tasks=tasks)
            stop.waiting = True
            self._stop = (text(message, "id"), stop)

    def _use(self, use: Entry) -> None:
        call = text(use, "id")
        self._calls[call] = self.call(text(use, "name"), table(use, "input"), tool_use_id=call)

    def _progress(self, entry: Entry) -> None:
        data, spawn = table(entry, "data"), text(entry, "parentToolUseID")
        subagent = text(data, "agentId") or spawn or "sidechain"
        if subagent not in self._filed:
            self._spawned[spawn] = subagent
        self._of_subagent(subagent, table(data, "message"))

    def _of_subagent(self, subagent: str, entry: Entry) -> None:
        parent, self.agent = self.agent, subagent
        if subagent not in self.session.calls:
            path = self._filed.get(subagent)
            self.session.calls[subagent] = set(_call_ids(path)) if path else set()
            if not path:
                self.hook("SubagentStart", source="startup")
        for use in _blocks(entry, "tool_use"):
            if text(use, "id") not in self.session.calls[subagent]:
                self.session.calls[subagent].add(text(use, "id"))
                self._use(use)
        self._take_results(entry)
        self.agent = parent

    def _take_results(self, entry: Entry) -> None:
        for result in _blocks(entry, "tool_result"):
            subagent = self._spawned.pop(text(result, "tool_use_id"), "")
            # Its last message is in no progress line, so only its parent's result shows that it stopped.
            if subagent and table(entry, "toolUseResult").get("status") == "completed":
                self.hook("SubagentStop", agent_id=subagent)
            if call := self._calls.pop(text(result, "tool_use_id"), None):
                self._result(call, result, entry)

    def _user(self, entry: Entry) -> None:
        results, said = _blocks(entry, "tool_result"), _text_of(table(entry, "message"), "content")
        self._settle_stop(happened=not results and not said.startswith("[Request interrupted"))
        self._take_results(entry)
        if said.startswith("Stop hook feedback:"):
            self._held = True
        elif not (results or entry.get("isMeta") or entry.get("isCompactSummary")):
            self._prompt(said)

    def _result(self, call: Moment, result: Entry, entry: Entry) -> None:
        said, response = _text_of(result, "content"), table(entry, "toolUseResult")
        failed = result.get("is_error") is True
        call.waiting, call.applied = False, not failed
        if said.startswith("<tool_use_error>"):  # Input that failed validation.
            call.hooked = False
            self.left_out["unhooked"] += 1
        call.files = _earlier(response)
        if response.get("status") == "async_launched":
            self._running = [*self._running[-MOST_WAITING:], text(response, "agentId")]
        if call.payload["tool_name"] in SHELLS and (not failed or said.startswith("Exit code")):
            self.end(call, "PostToolUseFailure" if failed else "PostToolUse", tool_response=response)
            self.follow_checkout(call, said, succeeded=not failed)

    def _prompt(self, said: str) -> None:
        self._note_finished(said)
        if said.startswith("<command-message>"):
            said = f"{_tagged(said, 'command-name')} {_tagged(said, 'command-args')}".strip()
        if not (self.agent or said.startswith(NOT_PROMPTS)):
            self._held = False
            self.hook("UserPromptSubmit", prompt=said)

    def _system(self, entry: Entry) -> None:
        if entry.get("subtype") == "compact_boundary":
            self.compact()
        elif blocked := BLOCKED_PROMPT.match(text(entry, "content")):
            self._prompt(blocked[1])
        elif entry.get("subtype") in ("stop_hook_summary", "turn_duration"):
            self._settle_stop(happened=True)

    def _attachment(self, entry: Entry) -> None:
        attachment = table(entry, "attachment")
        if attachment.get("type") == "queued_command" and attachment.get("commandMode") == "prompt":
            self._prompt(_text_of(attachment, "prompt"))  # Typed while the agent was at work.

    def _queued(self, entry: Entry) -> None:
        self._born = self._born or self.at
        self._note_finished(text(entry, "content"))

    def _exit(self, _entry: Entry) -> None:
        self._running = []

    def _note_finished(self, said: str) -> None:
        if said.startswith("<task-notification>"):
            self._running = [agent for agent in self._running if agent != _tagged(said, "task-id")]

    def _settle_stop(self, *, happened: bool) -> None:
        if self._stop:
            self._stop[1].waiting, self._stop[1].hooked = False, happened
            self._stop = None


STEPS = {
    "assistant": Claude._assistant,
    "user": Claude._user,
    "progress": Claude._progress,
    "system": Claude._system,
    "attachment": Claude._attachment,
    "queue-operation": Claude._queued,
    "cost-state": Claude._exit,
}


def _blocks(entry: Entry, kind: str) -> list[Entry]:
    return [block for block in tables(table(entry, "message"), "content") if block.get("type") == kind]


def _call_ids(path: str) -> Iterator[str]:
    # The file's own reader reports what cannot be read.
    with suppress(OSError), open(path, "rb") as file:
        for line in lines(file, Reading()):
            yield from (text(use, "id") for use in _blocks(line.entry, "tool_use"))


def _text_of(source: Entry, key: str) -> str:
    return text(source, key) or "\n".join(text(block, "text") for block in tables(source, key)).strip()


def _tagged(said: str, tag: str) -> str:
    return said.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


def _earlier(response: Entry) -> dict[str, str | None]:
    """What a tool's result shows of a file as the call found it."""
    file = table(response, "file")
    if isinstance(response.get("originalFile"), str):
        return {text(response, "filePath"): response["originalFile"]}
    if isinstance(response.get("original_file"), str):
        return {text(response, "notebook_path"): response["original_file"]}
    if response.get("type") == "create":
        return {text(response, "filePath"): None}
    if file.get("startLine") == 1 and file.get("numLines") == file.get("totalLines"):
        return {text(file, "filePath"): text(file, "content")}
    return {}
