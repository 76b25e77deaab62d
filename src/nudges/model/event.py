"""What is about to happen or just did, in words that belong to no agent."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

ToolKind = Literal["shell", "edit", "read", "fetch", "search", "spawn", "tool"]
AgentKind = Literal[
    "session-start", "prompt", "stop", "subagent-stop", "exit-plan-mode", "pre-compact", "session-end"
]
WrapperKind = Literal["pre-commit", "pre-push", "event"]
DeskKind = Literal["away-from-timer", "timer-ended", "morning-triage", "steps-idle", "agent-waiting"]
# No trigger names these. At `waiting` the agent needs the person, since it has a question or its turn has
# died of an error. `pause` is a stop that is not the end.
InnerKind = Literal["subagent-start", "compact", "waiting", "pause", "unknown"]
Kind = ToolKind | AgentKind | WrapperKind | DeskKind | InnerKind

TOOLS: tuple[Kind, ...] = ("shell", "edit", "read", "fetch", "search", "spawn", "tool")
ENDINGS: tuple[Kind, ...] = ("stop", "subagent-stop", "exit-plan-mode")
STOPS: tuple[Kind, ...] = ("stop", "subagent-stop")
OPENINGS: tuple[Kind, ...] = ("session-start", "prompt")
UNANSWERED: tuple[Kind, ...] = ("pre-compact", "session-end")  # No reply to these carries anything.
GIT: tuple[Kind, ...] = ("pre-commit", "pre-push")
DESK: tuple[Kind, ...] = ("away-from-timer", "timer-ended", "morning-triage", "steps-idle", "agent-waiting")

SOURCES = {"": "startup", "resumed": "resume", "cleared": "clear", "compacted": "compact"}  # By origin.
NO_SERVER = "?__"  # Begins an event's `mcp` if the agent has not said which server the tool belongs to.


class Swap(NamedTuple):
    """Replace text by text."""

    old: str
    new: str
    everywhere: bool = False


class Hunk(NamedTuple):
    """Replace lines by lines, looking for them after each of the anchor lines in turn."""

    old: tuple[str, ...]
    new: tuple[str, ...]
    anchors: tuple[str, ...] = ()
    at_end: bool = False


class Edit(NamedTuple):
    """One file's part in a call: new `content`, or `parts` of the old one replaced, or its removal."""

    path: str
    content: str | None = None
    parts: tuple[Swap | Hunk, ...] = ()
    removes: bool = False
    moved_from: str = ""
    cell: str | None = None  # In a notebook, `content` is the source of this cell; "" is a new cell.


class Event(NamedTuple):
    kind: Kind
    agent: str = ""
    cwd: str = ""
    at: float = 0.0

    session: str = ""
    subagent_id: str = ""  # Empty for the main agent.
    turn: str = ""  # The agent's own id, where it has one.
    chat: str | None = None  # "dm:<id>", "dm:" with no id, "" for any other; None where there are no chats.
    by: str = "agent"

    tool: str = ""
    call: str = ""  # Pairs the events before and after one call, where the agent has an id for it.
    text: str = ""  # The command, prompt or task, or the name of an `event`.
    targets: tuple[str, ...] = ()  # The paths read, those whose lines a search shows, or the URLs fetched.
    edits: tuple[Edit, ...] = ()
    limit: object = None  # A spawn's run limit in seconds, as the model gave it.
    after: bool = False
    succeeded: bool | None = None  # None: it is not known how the call ended.

    origin: str = ""  # For a session start: "resumed", "cleared" or "compacted"; see `source`.
    automatic: bool = False  # A prompt that no person typed, or a stop that follows a held one.
    headless: bool = False
    waits: bool = False  # The agent cannot go on until the person answers.
    cycle: str = ""  # For Git and `event`: what a checklist's progress belongs to.
    # For those too: each agent in whose shell it runs, with its session's id if that is known.
    started_by: Mapping[str, str] = {}
    fault: str = ""  # Why some of the call could not be read.

    # What the reply can carry; `Adapter.delivers` explains the words.
    can: frozenset[str] = frozenset({"context", "block", "ask", "input", "limit", "note"})
    cannot: frozenset[str] = frozenset()  # What this one lacks, though others of its kind have it.
    holds: int = 0  # How many times in a row the agent lets a stop be held; 0 is no limit.

    arguments: Mapping[str, Any] | None = None  # A tool's, by the agent's own names for them.
    output: str | None = None  # What a tool gave back. None: it is not known.
    message: str | None = None  # At a stop, the last thing that the model said. None: it is not known.
    mcp: str = ""  # For an MCP tool: its server's name and its own, without the agent's prefix.
    spawn_seen: bool = False  # For a subagent's start: its task has already been judged, at a spawn.
    launch: str = ""  # The folder in which the agent was started.
    # The instruction files that the agent loads by itself; see `Adapter.loads`.
    loads: tuple[tuple[str, str], ...] = ()

    language: str = "bash"  # That of a command: "bash" or "powershell".
    in_last_folder: bool = False  # A command starts where the one before it ended, and not in `cwd`.
    in_background: bool = False  # At a stop: a command of the agent's is still running.
    # After a call: all that the model is about to get, as JSON in the agent's own shape. It is None if the
    # reply cannot replace it.
    result: object = None
    status: int | None = None  # A command's exit status, if the agent gives it.
    # The names in `arguments` of those that its kind goes by, in the order of `agents.tools.tool_event`.
    parameters: tuple[str, ...] = ()
    counterpart: str = ""  # For a tool of no other kind: that of Claude Code which does the same.
    payload: Mapping[str, Any] | None = None  # As the agent has sent it.
    sought: tuple[str, ...] = ()  # The paths to which a search is limited, with a name that fits each glob.

    def replace(self, **changes: Any) -> "Event":
        """The API's name for `_replace`."""
        return self._replace(**changes)

    @property
    def edited_paths(self) -> list[str]:
        """A file that is moved is there under both of its names."""
        return [path for edit in self.edits for path in (edit.path, edit.moved_from) if path]

    @property
    def role(self) -> str:
        return "worker" if self.subagent_id else "main"

    @property
    def source(self) -> str:
        """How a session has started, as a rule says it."""
        return SOURCES[self.origin]


def is_persons_prompt(event: Event) -> bool:
    """As opposed to one that the agent made up, or that a subagent was given."""
    return event.kind == "prompt" and not (event.automatic or event.subagent_id)
