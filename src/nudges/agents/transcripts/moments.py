"""What every reader makes of a transcript: the moments at which a hook would have been called."""

import re
from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from nudges.agents.payloads import text
from nudges.agents.transcripts.lines import LONGEST, Line, Reading, lines, time_of

Entry = dict[str, Any]

MOST_WAITING = 256
MOST_KINDS = 20  # Of the unknown kinds of line, so many are named.
LONGEST_COMMAND = 1 << 16  # Parsed, a command can take a thousand times its size.
CHECKOUT = re.compile(r"\bgit (?:checkout|switch)\b(?![^\n;&|]{0,200} -- )")
SWITCHED = re.compile(r"^(?:Switched to (?:a new |and reset )?branch|Already on) '(.+)'$", re.MULTILINE)


@dataclass(frozen=True)
class Transcript:
    path: str
    agent: str
    session: str
    subagent_id: str  # Empty for the main agent.
    cwd: str
    started: float
    size: int


@dataclass
class Session:
    """What the readers of one session's transcripts share."""

    transcripts: Sequence[Transcript]
    calls: dict[str, set[str]] = field(default_factory=dict)  # By subagent, the ids that are accounted for.


@dataclass(eq=False)
class Moment:
    transcript: Transcript
    line: int
    at: float
    payload: Entry
    branch: str | None  # Empty: none was checked out. None: not recorded.
    branch_folder: str  # Where that branch was seen. It says nothing of another checkout.
    # The event's fields that `Adapter.refine` would look up, one search of the transcript at a time.
    refined: Entry = field(default_factory=dict)
    before: "Moment | None" = None  # For a call's end, its beginning.

    # Only later lines tell these, so a moment waits for them.
    waiting: bool = False
    hooked: bool = True  # False if it turns out that no hook was called.
    applied: bool = False  # Its edits were made.
    files: dict[str, str | None] = field(default_factory=dict)  # Their texts; None if they did not exist.

    # What the replay made of it, which decides how the call ends.
    refused: bool = False
    rewritten: str | None = None


class Reader(ABC):
    """Reads one transcript. A subclass takes each entry, and calls `hook` where its agent would have."""

    turn_field: ClassVar[str]

    def __init__(self, transcript: Transcript, session: Session) -> None:
        self.transcript, self.session = transcript, session
        self.at = transcript.started
        self.agent = transcript.subagent_id
        self.cwd = transcript.cwd
        self.turn = ""
        self.branch: str | None = None
        self.branch_folder = transcript.cwd
        self.left_out: Counter[str] = Counter()
        self._line = 0
        self._made: list[Moment] = []

    @abstractmethod
    def take(self, entry: Entry) -> str | None:
        """If the entry is of an unknown kind, it returns the name of that kind."""

    def hook(self, name: str, **fields: object) -> Moment:
        payload = {
            "hook_event_name": name,
            "session_id": self.transcript.session,
            "agent_id": self.agent,
            "cwd": self.cwd,
            self.turn_field: self.turn,
            **fields,
        }
        moment = Moment(self.transcript, self._line, self.at, payload, self.branch, self.branch_folder)
        self._made.append(moment)
        return moment

    def call(self, tool: str, given: object, **fields: object) -> Moment:
        moment = self.hook("PreToolUse", tool_name=tool, tool_input=given, **fields)
        moment.waiting = True
        return moment

    def end(self, call: Moment, name: str = "PostToolUse", **fields: object) -> Moment:
        moment = self.hook(name)
        moment.payload, moment.before = call.payload | {"hook_event_name": name, **fields}, call
        return moment

    def compact(self) -> None:
        self.hook("PostCompact")
        if not self.agent:
            self.hook("SessionStart", source="compact")

    def follow_checkout(self, call: Moment, output: str, *, succeeded: bool) -> None:
        """Codex records the branch only at the start, and Claude Code notices a change late."""
        if CHECKOUT.search(text(call.payload["tool_input"], "command")):
            if switches := SWITCHED.findall(output):
                self.branch, self.branch_folder = switches[-1], call.payload["cwd"]
            elif succeeded:
                self.branch = None

    def moments(self, reading: Reading) -> Iterator[Moment]:
        try:
            with open(self.transcript.path, "rb") as file:
                yield from (
                    moment for moment in self._in_order(lines(file, reading), reading) if moment.hooked
                )
        except OSError as error:
            reading.unreadable.append(f"{self.transcript.path}: {error.strerror}")
        reading.left_out += self.left_out

    def _in_order(self, source: Iterator[Line], reading: Reading) -> Iterator[Moment]:
        queue: deque[tuple[Moment, int]] = deque()  # Each with the bytes that had been read before its line.
        position = 0
        for line in source:
            self._line, self.at = line.number, time_of(text(line.entry, "timestamp")) or self.at
            if (kind := self.take(line.entry)) is not None:
                reading.skipped["unknown"] += 1
                if kind in reading.unknown_kinds or len(reading.unknown_kinds) < MOST_KINDS:
                    reading.unknown_kinds[kind] += 1
            queue += ((moment, position) for moment in self._made)
            self._made.clear()
            position += line.size
            while queue:
                moment, start = queue[0]
                # An answer may never come, and what follows must not pile up behind it.
                if moment.waiting and position - start <= LONGEST and len(queue) <= MOST_WAITING:
                    break
                queue.popleft()
                self.forget(moment)
                yield moment
        yield from (moment for moment, _ in queue)

    @abstractmethod
    def forget(self, moment: Moment) -> None:
        """The moment is being judged, so whatever else is learnt of it comes too late."""
