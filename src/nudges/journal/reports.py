"""Reading the journal for people. Unlike a hook, a report never makes, migrates or sets aside a journal."""

from __future__ import annotations

import glob
import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from nudges.core import features
from nudges.core.memory import Row
from nudges.journal.schema import COLUMNS, MIGRATIONS, placeholders
from nudges.journal.store import FILE, PATIENCE, is_corruption, migrate

FIRED = (*features.action_names(), "report")
CHARACTERS_PER_TOKEN = 4


class Unreadable(Exception):
    """The message names the journal, the cause and what to do."""


class History:
    """The journal in a folder, which may have none yet."""

    def __init__(self, folder: str) -> None:
        self.path = os.path.join(folder, FILE)

    def rows(self) -> Iterator[Row]:
        return (Row(*values) for values in self._query(f"SELECT {COLUMNS} FROM rows ORDER BY id"))

    def latest(
        self, whats: Sequence[str], *, rule: str = "", since: float = 0, after: int = 0, most: int = 0
    ) -> list[tuple[int, Row]]:
        """The newest rows of these kinds with their ids, oldest first. `after` is an id."""
        sql = f"""SELECT id, {COLUMNS} FROM rows
            WHERE id > ? AND at >= ? AND what IN ({placeholders(whats)})
                AND ? IN ('', rule)
            ORDER BY id DESC LIMIT ?"""
        found = list(self._query(sql, (after, since, *whats, rule, most or -1)))
        return [(number, Row(*values)) for number, *values in reversed(found)]

    def names(self) -> list[str]:
        """Every rule that has a row."""
        return [name for (name,) in self._query("SELECT DISTINCT rule FROM rows WHERE rule != '' ORDER BY 1")]

    def origin(self) -> tuple[int, int]:
        """The file's identity, which changes when a hook begins a new journal, and with it new ids."""
        try:
            return os.stat(self.path).st_ino, len(self.casualties())
        except OSError:
            return 0, 0

    def casualties(self) -> list[str]:
        """Earlier journals that hooks found corrupt and set aside."""
        return sorted(glob.glob(f"{glob.escape(self.path)}.corrupt-*[0-9]"))

    def _query(self, sql: str, arguments: Sequence[object] = ()) -> Iterator[Any]:
        if not os.path.exists(self.path):
            return
        # WAL needs files beside the journal. Where none can be made, no hook can be writing either.
        frozen = not os.access(os.path.dirname(self.path), os.W_OK) and not os.path.exists(f"{self.path}-wal")
        uri = f"{Path(self.path).as_uri()}?{'immutable=1' if frozen else 'mode=rw'}"
        try:
            with closing(sqlite3.connect(uri, timeout=PATIENCE, uri=True)) as db:
                db.execute("PRAGMA query_only = ON")
                (version,) = db.execute("PRAGMA user_version").fetchone()
                if version > len(MIGRATIONS):
                    raise Unreadable(f"a newer version of nudges wrote {self.path}. Upgrade to read it.")
                if version == len(MIGRATIONS):
                    yield from db.execute(sql, arguments)
                elif version:  # An earlier release wrote it, so a copy is brought up to date and read.
                    with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
                        db.backup(copy)
                        migrate(copy)
                        yield from copy.execute(sql, arguments)
        except sqlite3.Error as error:
            if is_corruption(error):
                advice = "is corrupt. The next hook that needs it will set it aside and begin a new one."
            else:
                advice = f"cannot be read: {error}. Check its permissions."
            raise Unreadable(f"the journal {self.path} {advice}") from None


def stamp(at: float) -> str:
    """A time as every `--json` gives it."""
    return datetime.fromtimestamp(at).astimezone().isoformat(timespec="seconds")


@dataclass
class Figures:
    """One rule's record.

    A stretch is what one agent of one session has in its context: it ends with a compaction. A hint can
    only be followed in the stretch that contains it, and repeating it there gives no second chance to count.
    """

    action: str = ""
    fired: int = 0
    paced: int = 0
    characters: int = 0
    rewrites: int = 0
    hinted: int = 0  # Stretches with a hint.
    followed: int = 0  # Those of them in which `wants` was met afterwards.
    unprompted: int = 0  # Stretches in which `wants` was met with no hint before.
    runs: int = 0  # Of its program.
    failures: int = 0
    seconds: float = 0
    released: int = 0
    faults: int = 0
    last: float | None = None

    @property
    def tokens(self) -> int:
        return -(-self.characters // CHARACTERS_PER_TOKEN)

    def follow_rate(self, wants: bool) -> float | None:
        return self.followed / self.hinted if wants and self.hinted else None


class Tally:
    """Figures by rule, from rows in the order in which they were added.

    Rows before `since` do not count, but still show where a stretch began.
    """

    def __init__(self, rows: Iterable[Row] = (), since: float = 0) -> None:
        self.rules: defaultdict[str, Figures] = defaultdict(Figures)
        self.first: float | None = None
        self._since = since
        self._first_hints: dict[tuple[str, str, str], float] = {}
        self.add(rows)

    def add(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self._follow(row)
            if row.at >= self._since:
                self.first = min(row.at, self.first or row.at)
                self._count(row)

    def _count(self, row: Row) -> None:
        if row.what == "run":  # Whatever came of it has a row of its own.
            figures = self.rules[row.rule]
            figures.action, figures.last = "run", max(row.at, figures.last or row.at)
            figures.runs += 1
            figures.characters += row.size
            figures.seconds += row.seconds
            if row.value == "failed":
                figures.failures += 1
        elif row.what in FIRED:
            figures = self.rules[row.rule]
            figures.action = figures.action if row.what == "report" or figures.runs else row.what
            figures.fired += 1
            figures.characters += row.size
            if row.what == "rewrite":
                figures.rewrites += 1
            figures.last = max(row.at, figures.last or row.at)
        elif row.what == "paced":
            self.rules[row.rule].paced += 1
        elif row.what == "released":
            self.rules[row.rule].released += 1
        elif row.what == "fault":
            self.rules[row.rule].faults += 1

    def _follow(self, row: Row) -> None:
        stretch = (row.session, row.agent, row.rule)
        if row.what == "rearmed":
            self._first_hints.pop(stretch, None)
        elif row.what == "hint" and stretch not in self._first_hints:
            self._first_hints[stretch] = row.at
            if row.at >= self._since:
                self.rules[row.rule].hinted += 1
        elif row.what == "followed":
            hinted = self._first_hints.pop(stretch, None)
            if hinted is None and row.at >= self._since:
                self.rules[row.rule].unprompted += 1
            elif hinted is not None and hinted >= self._since:
                self.rules[row.rule].followed += 1
