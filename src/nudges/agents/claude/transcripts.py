"""Claude Code's transcripts: one for a session, and beside it one for each subagent."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from nudges.agents.payloads import table, tables, text
from nudges.agents.transcripts.moments import MOST_WAITING, Entry, Moment, Reader, Transcript

BOOKKEEPING = """
    agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route
    api-request-shape atis-latch call-started custom-title file-history-snapshot last-prompt mode
    permission-mode pr-link progress summary tag tools-used worktree-state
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
    return path.with_suffix("").rglob("*.jsonl")


def identify(entry: Entry) -> tuple[str, str, str] | None:
    """The session, the agent and the directory, if this entry tells them."""
    session, cwd = text(entry, "sessionId"), text(entry, "cwd")
    return (session, text(entry, "agentId"), cwd) if session and cwd else None


class Claude(Reader):
    turn_field = "prompt_id"

    def __init__(self, transcript: Transcript) -> None:
        super().__init__(transcript)
        self._born = 0.0
        self._begun = False
        self._recorded: tuple[str, object] | None = None  # The turn and the branch of the last line.
        self._calls: dict[str, Moment] = {}
        self._stop: tuple[str, Moment] | None = None  # A message's id, and the stop that it may be.
        self._held = False
        self._running: list[str] = []  # Subagents in the background.

    def take(self, entry: Entry) -> bool:
        kind = text(entry, "type")
        if kind not in STEPS:
            return kind in BOOKKEEPING
        # A fork begins with a copy of its parent's lines, marked as such or older than its own first prompt.
        if "forkedFrom" in entry or (not self._begun and self.at < self._born):
            return True
        if "cwd" in entry:
            self._locate(entry)
        STEPS[kind](self, entry)
        return True

    def forget(self, moment: Moment) -> None:
        self._calls.pop(text(moment.payload, "tool_use_id"), None)

    def _locate(self, entry: Entry) -> None:
        self.cwd, self.turn = text(entry, "cwd") or self.cwd, text(entry, "promptId") or self.turn
        branch = entry.get("gitBranch")
        if (self.turn, branch) != self._recorded:
            self._recorded = self.turn, branch
            self.branch = {"HEAD": ""}.get(branch, branch) if isinstance(branch, str) else None
        if not self._begun:
            self._begun = True
            self.hook("SubagentStart" if self.agent else "SessionStart", source="startup")

    def _assistant(self, entry: Entry) -> None:
        message = table(entry, "message")
        uses = [block for block in tables(message, "content") if block.get("type") == "tool_use"]
        # Each block of a message has a line, and only the last can be the end of the turn.
        self._settle_stop(happened=self._stop is not None and self._stop[0] != text(message, "id"))
        for use in uses:
            call = text(use, "id")
            self._calls[call] = self.call(text(use, "name"), table(use, "input"), tool_use_id=call)
        ends = message.get("stop_reason") in (None, "end_turn", "stop_sequence")
        if ends and not uses and message.get("model") != "<synthetic>":
            tasks = [{"type": "subagent", "status": "running"}] if self._running else []
            name = "SubagentStop" if self.agent else "Stop"
            stop = self.hook(name, stop_hook_active=self._held, background_tasks=tasks)
            stop.waiting = True
            self._stop = (text(message, "id"), stop)

    def _user(self, entry: Entry) -> None:
        message = table(entry, "message")
        blocks = tables(message, "content")
        results = [block for block in blocks if block.get("type") == "tool_result"]
        said = _text_of(message, "content")
        self._settle_stop(happened=not results and not said.startswith("[Request interrupted"))
        for result in results:
            if call := self._calls.pop(text(result, "tool_use_id"), None):
                self._result(call, result, entry)
        if said.startswith("Stop hook feedback:"):
            self._held = True
        elif not (results or entry.get("isMeta") or entry.get("isCompactSummary")):
            self._prompt(said)

    def _result(self, call: Moment, result: Entry, entry: Entry) -> None:
        said, response = _text_of(result, "content"), table(entry, "toolUseResult")
        failed = result.get("is_error") is True
        call.waiting, call.applied = False, not failed
        call.hooked = not said.startswith("<tool_use_error>")  # Input that failed validation.
        call.files = _earlier(response)
        if response.get("status") == "async_launched":
            self._running = [*self._running[-MOST_WAITING:], text(response, "agentId")]
        if call.payload["tool_name"] in SHELLS and (not failed or said.startswith("Exit code")):
            self.end(call, "PostToolUseFailure" if failed else "PostToolUse", tool_response=response)
            self.follow_checkout(text(call.payload["tool_input"], "command"), said, succeeded=not failed)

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
    "system": Claude._system,
    "attachment": Claude._attachment,
    "queue-operation": Claude._queued,
    "cost-state": Claude._exit,
}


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
