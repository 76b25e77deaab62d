"""Reading the journal for people. Unlike a hook, a report never makes, migrates or sets aside a journal."""

import glob
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any

from nudges.model.row import Row
from nudges.state.journal.connection import LONGEST_WAIT, is_corruption, migrate
from nudges.state.journal.schema import COLUMNS, MIGRATIONS, placeholders, row_of
from nudges.state.journal.store import FILE
from nudges.system import fs


class Unreadable(Exception):
    """The message names the journal, the cause and what to do."""


class History:
    """The journal in a folder, which may have none yet."""

    def __init__(self, folder: str) -> None:
        self.path = fs.join(folder, FILE)

    def rows(self) -> Iterator[Row]:
        return map(row_of, self._query(f"SELECT {COLUMNS} FROM rows ORDER BY id"))

    def latest(
        self, whats: Sequence[str], *, rule: str = "", since: float = 0, after: int = 0, most: int = 0
    ) -> list[tuple[int, Row]]:
        """The newest rows of these kinds with their ids, oldest first. `after` is an id."""
        sql = f"""SELECT id, {COLUMNS} FROM rows
            WHERE id > ? AND at >= ? AND what IN ({placeholders(whats)})
                AND ? IN ('', rule)
            ORDER BY id DESC LIMIT ?"""
        found = list(self._query(sql, (after, since, *whats, rule, most or -1)))
        return [(number, row_of(values)) for number, *values in reversed(found)]

    def names(self) -> list[str]:
        """Every rule that has a row."""
        return [
            name
            for (name,) in self._query(
                "SELECT DISTINCT rule FROM rows WHERE rule != '' AND typeof(rule) = 'text' ORDER BY 1"
            )
        ]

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
        if not fs.exists(self.path):
            return
        # WAL needs files beside the journal. Where none can be made, no hook can be writing either.
        frozen = not os.access(fs.dirname(self.path), os.W_OK) and not fs.exists(f"{self.path}-wal")
        uri = f"{Path(self.path).as_uri()}?{'immutable=1' if frozen else 'mode=rw'}"
        try:
            with closing(sqlite3.connect(uri, timeout=LONGEST_WAIT, uri=True)) as db:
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


def iso_time(at: float) -> str:
    """A time as every `--json` gives it."""
    return datetime.fromtimestamp(at).astimezone().isoformat(timespec="seconds")
