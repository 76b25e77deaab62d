"""The journal as the core sees it: rows to look up, and rows to add."""

from collections.abc import Iterable
from typing import Any

from nudges.model.event import ENDINGS, Event
from nudges.model.fingerprint import fingerprint, masked
from nudges.model.row import Row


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
        self.subagent_id = masked(event.subagent_id)
        self.added: list[Row] = []
        self._turn: str | None = None

    def remembers(self) -> bool:
        return bool(self.id) and self.memory.usable()

    def find(self, rule: str, *whats: str, key: str | None = None) -> list[Row]:
        return self.memory.find(self.id, rule, whats, key)

    def own(self, rule: str, *whats: str, key: str | None = None) -> list[Row]:
        return [row for row in self.find(rule, *whats, key=key) if row.subagent_id == self.subagent_id]

    def row(self, rule: str, what: str, key: str = "", value: str = "", **more: Any) -> Row:
        """`more` are the row's further fields."""
        event = self.event
        return Row(event.at, event.agent, self.id, self.subagent_id, rule, what, key, value, **more)

    def add(self, rule: str, what: str, key: str = "", value: str = "", **more: Any) -> None:
        self.added.append(self.row(rule, what, key, value, **more))

    def add_for_all(self, rule: str, what: str, key: str, value: str = "", subject: str = "") -> None:
        """A row that belongs to no session, so that any can find it."""
        event = self.event
        self.added.append(Row(event.at, event.agent, "", "", rule, what, key, value, subject=subject))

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
        elif not event.subagent_id:
            latest = self.find("", "turn")[-1:]
            goes_on = latest and (event.automatic or latest[0].key == "pause")
            self._turn = latest[0].value if goes_on else own_id or fingerprint(repr(event.at))
            self.add("", "turn", own_id, self._turn)

    def _find_turn(self) -> str:
        event, own_id = self.event, masked(self.event.turn)
        if own_id and not event.subagent_id:
            return next((row.value for row in self.find("", "turn", key=own_id)), own_id)
        latest = self.find("", "turn")[-1:]
        unprompted = not latest or latest[0].key == "stop"
        if (
            unprompted
            and not own_id
            and not event.subagent_id
            and event.kind in ENDINGS
            and not event.automatic
        ):
            # No id, and no prompt hook either: a first stop is the only sign of a new turn.
            # The very first ends the nameless turn in which the rules came into force.
            turn = fingerprint(repr(event.at)) if latest else ""
            self.add("", "turn", "stop", turn)
            return turn
        return latest[0].value if latest else own_id
