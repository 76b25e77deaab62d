"""The journal on disk. No fault of its own escapes: it is noted in `faults`, and nothing is remembered."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from nudges.engine.memory import Memory
from nudges.model.row import Row
from nudges.model.verdict import Verdict
from nudges.state.journal import connection
from nudges.state.journal.connection import is_corruption
from nudges.state.journal.schema import COLUMNS, placeholders, row_of, storable
from nudges.system import folders, fs

FILE = "journal.sqlite"
MOST_ROWS = 100_000
PRUNED_AT_ONCE = 64


class Journal(Memory):
    """It is opened, and made if need be, when it is first asked something."""

    def __init__(self, folder: str) -> None:
        self.path = fs.join(folder, FILE)
        self.faults: list[str] = []
        self._db: sqlite3.Connection | None = None
        self._failed = False
        self._inode = 0

    def usable(self) -> bool:
        return self._connection() is not None

    def find(self, session: str, rule: str, whats: tuple[str, ...], key: str | None = None) -> list[Row]:
        where = f"session = ? AND rule = ? AND what IN ({placeholders(whats)})"
        if key is None:
            return self._rows_where(where, session, rule, *whats)
        return self._rows_where(f"{where} AND key = ?", session, rule, *whats, key)

    def since(self, what: str, at: float = 0) -> list[Row]:
        """The rows of one kind in every session, oldest first."""
        return self._rows_where("what = ? AND at > ?", what, at)

    def latest(self) -> Row | None:
        return next(iter(self._rows_where("id = (SELECT max(id) FROM rows)")), None)

    def relabel(self, row: Row, what: str, value: str) -> None:
        """Correct a row that was added before its outcome was known."""
        sql = "UPDATE rows SET what = ?, value = ? WHERE session = ? AND rule = ? AND what = ? AND key = ?"
        self._query(sql, (what, value, row.session, row.rule, row.what, row.key))

    def detach(self, what: str, subjects: Sequence[str]) -> None:
        """The rows stay for the reports, but belong to no key any more."""
        for subject in subjects:
            self._query("UPDATE rows SET key = '' WHERE what = ? AND subject = ?", (what, subject))

    def add(self, rows: Iterable[Row]) -> None:
        rows = list(rows)
        for row in rows:
            self._query(f"INSERT INTO rows ({COLUMNS}) VALUES ({placeholders(row)})", row)
        if rows:
            # A few at a time, by primary key, so that no hook ever pays for a backlog.
            oldest = "SELECT id FROM rows WHERE id <= last_insert_rowid() - ? ORDER BY id LIMIT ?"
            self._query(f"DELETE FROM rows WHERE id IN ({oldest})", (MOST_ROWS, len(rows) + PRUNED_AT_ONCE))

    def add_at_once(self, rows: Sequence[Row]) -> None:
        self.record(lambda: Verdict(rows=tuple(rows)))

    def record(self, decide: Callable[[], Verdict]) -> Verdict:
        """Reach a verdict and add its rows, with no other process in between."""
        for _ in range(2):  # The second time with a new file, if the first turned out to be corrupt.
            self._query("BEGIN IMMEDIATE")
            if (db := self._db) is None:
                continue
            verdict = decide()
            if self._db is db:
                self.add(verdict.rows)
            if self._db is db:
                self._query("COMMIT")
            if self._db is db:
                return verdict
        # A verdict that counts on rows which were not stored could hold an action back for ever.
        self._failed = True
        self.close()
        return decide()

    def _rows_where(self, condition: str, *arguments: object) -> list[Row]:
        sql = f"SELECT {COLUMNS} FROM rows WHERE {condition} ORDER BY id"
        return list(map(row_of, self._query(sql, arguments)))

    def _query(self, sql: str, arguments: Sequence[object] = ()) -> list[Any]:
        if (db := self._connection()) is None:
            return []
        stored = list(map(storable, arguments))
        try:
            return connection.patiently(self.path, lambda: db.execute(sql, stored).fetchall())
        except connection.Error as error:
            self._fail(error)
            return []

    def close(self) -> None:
        if self._db:
            self._db.close()
            self._db = None

    def _connection(self) -> sqlite3.Connection | None:
        while self._db is None and not self._failed:
            try:
                self._prepare()
                self._db = connection.connect(self.path)
            except (connection.Error, OSError) as error:
                self._fail(error)
        return self._db

    def _prepare(self) -> None:
        folders.private(fs.dirname(self.path))
        folders.require_own(self.path)
        if not fs.exists(self.path):
            os.close(os.open(self.path, os.O_CREAT | os.O_RDONLY, 0o600))
        self._inode = os.stat(self.path).st_ino

    def _fail(self, error: Exception) -> None:
        self.close()
        if is_corruption(error) and len(self.faults) < 2 and self._set_aside():
            self.faults.append(f"the journal was corrupt. It is kept beside the new one, {self.path}.")
            return
        self._failed = True
        self.faults.append(
            f"the journal {self.path} cannot be used: {error}. "
            "Until it can, paced hints are silent and checklists let the action pass."
        )

    def _set_aside(self) -> bool:
        aside = f"{self.path}.corrupt-{time.time_ns()}"
        try:
            if os.stat(self.path).st_ino == self._inode:  # Or another hook has just done it.
                for suffix in ("-wal", "-shm", ""):
                    if fs.exists(self.path + suffix):
                        os.rename(self.path + suffix, aside + suffix)
        except OSError as error:
            return isinstance(error, FileNotFoundError)
        return True
