"""The journal as the core sees it: rows to look up, and rows to add."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from nudges.core.event import ENDINGS, Event
from nudges.core.fingerprint import fingerprint, masked


class Row(NamedTuple):
    """`what` is the action that was delivered, or something that was seen:

    paced                             a hint held back; for `seconds` it need not be judged again
    followed, rearmed                 its `wants` met; the conversation compacted
    turn                              a prompt; `value` is the turn that it begins or continues
    changed                           a file that `changed` follows; `value` is its earlier digest
    merged                            that file's untested change has gone on to another checkout
    started                           a run that `needs` names; `value` stands for its call
    passed, and `changes.NO_PASS`     how it ended
    vouched                           a pass that counts for a commit; `key` is the content that passed
    run                               a program; `value` is passed, failed or fault, and empty if not started
    report                            a shell write that broke a rule
    blamed                            a guarded file that it changed; `value` is its old digest, `key` its new
    held, released                    a stop held back by any rule; one let through at our bound
    allowed, spent                    see `allowances`; a use of one that is for a single call
    overridden                        a rule that a person let something past; `value` says how
    unapproved                        a file to which a command added a waiver
    prompted, offered, resubmitted    the optimiser's progress
    fault                             a problem; `value` is what the user was told
    """

    at: float
    harness: str
    session: str
    agent: str
    rule: str
    what: str
    key: str = ""  # What the row belongs to, such as a turn or a checklist's cycle.
    value: str = ""
    size: int = 0  # Characters that the model was given.
    subject: str = ""  # The file's path, or the action that a checklist held back.
    number: int = 0  # Of a checklist's message,
    total: int = 0  # and of all its messages.
    seconds: float = 0  # How long a program ran, or a hint may rest.


# Rows of these kinds belong to no session. They are about a checkout, and Git's hooks there look for them.
FOR_ALL = ("vouched",)


class Memory:
    """Rows that last as long as the process. The journal on disk is a subclass."""

    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self._rows: dict[tuple[str, str], list[Row]] = {}
        self.add(rows)

    def usable(self) -> bool:
        return True

    def find(self, session: str, rule: str, whats: tuple[str, ...], key: str | None = None) -> list[Row]:
        """The matching rows, oldest first."""
        rows = self._rows.get((session, rule), ())
        return [row for row in rows if row.what in whats and key in (None, row.key)]

    def add(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self._rows.setdefault((row.session, row.rule), []).append(row)


class Session:
    """One event's view of the journal: its agent session's past, and the rows that it is about to add."""

    def __init__(self, event: Event, memory: Memory) -> None:
        self.event = event
        self.memory = memory
        self.id = masked(event.session)
        self.agent = masked(event.agent)
        self.added: list[Row] = []
        self._turn: str | None = None

    def remembers(self) -> bool:
        return bool(self.id) and self.memory.usable()

    def find(self, rule: str, *whats: str, key: str | None = None) -> list[Row]:
        return self.memory.find(self.id, rule, whats, key)

    def own(self, rule: str, *whats: str, key: str | None = None) -> list[Row]:
        return [row for row in self.find(rule, *whats, key=key) if row.agent == self.agent]

    def add(self, rule: str, what: str, key: str = "", value: str = "", **more: Any) -> None:
        """`more` are the row's further fields."""
        event = self.event
        self.added.append(Row(event.at, event.harness, self.id, self.agent, rule, what, key, value, **more))

    def add_for_all(self, rule: str, what: str, key: str, value: str = "", subject: str = "") -> None:
        """A row that belongs to no session, so that any can find it."""
        event = self.event
        self.added.append(Row(event.at, event.harness, "", "", rule, what, key, value, subject=subject))

    @property
    def turn(self) -> str:
        """The person's turn: it begins with a prompt that they typed, and takes in all that follows from it.

        Harnesses have no id for this. Some have none at all; others issue a new one to a subagent, or
        when a background task reports back.
        """
        if self._turn is None:
            self._turn = self._find_turn()
        return self._turn

    def note_turn(self) -> None:
        """Note what a prompt or a pause says about the turn."""
        event, own_id = self.event, masked(self.event.turn)
        if not self.id:
            return
        if event.kind == "pause":
            # The turn is not over while its subagents work, so a prompt typed meanwhile belongs to it.
            self.add("", "turn", "pause", self.turn)
        elif not event.agent:
            latest = self.find("", "turn")[-1:]
            goes_on = latest and (event.automatic or latest[0].key == "pause")
            self._turn = latest[0].value if goes_on else own_id or fingerprint(repr(event.at))
            self.add("", "turn", own_id, self._turn)

    def _find_turn(self) -> str:
        event, own_id = self.event, masked(self.event.turn)
        if own_id and not event.agent:
            return next((row.value for row in self.find("", "turn", key=own_id)), own_id)
        latest = self.find("", "turn")[-1:]
        unprompted = not latest or latest[0].key == "stop"
        if unprompted and not own_id and not event.agent and event.kind in ENDINGS and not event.automatic:
            # No id, and no prompt hook either: a first stop is the only sign of a new turn.
            # The very first ends the nameless turn in which the rules came into force.
            turn = fingerprint(repr(event.at)) if latest else ""
            self.add("", "turn", "stop", turn)
            return turn
        return latest[0].value if latest else own_id
