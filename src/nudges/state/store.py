"""The one file in which hooks keep what they have to know of sessions. It is a cache, and safe to delete.

If it cannot be used, a call goes on with one in memory, and so remembers nothing.
"""

import glob
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from nudges import system
from nudges.front import skipping
from nudges.state.journal.schema import storable, value_of
from nudges.system import folders, fs

FILE = "sessions-1.sqlite"  # Another schema takes another name.
TIMEOUT = 2.0
KEPT_SECONDS = 30 * 86400
CLAIM_SECONDS = 1200  # An agent may run its hooks one after another, and each for ten minutes.
TABLES = {
    "sessions": "session, kind, key, value, at, UNIQUE (session, kind, key)",
    "outbox": "project, addressee, text, rule, at, UNIQUE (project, addressee, text)",
    "reported": "project, session, fault, at, UNIQUE (project, session, fault)",
    "claims": "call, at",
    "last_seen": "project, agent, at, UNIQUE (project, agent)",
}


class Store:
    """A project is given by its root."""

    def __init__(self) -> None:
        self._path = fs.join(system.xdg("CACHE"), FILE)
        self.is_lasting = True
        try:
            folders.private(fs.dirname(self._path))
            folders.require_own(self._path)
            self._db = _connect(self._path)
        except (OSError, sqlite3.Error) as error:
            self._give_up(error)

    def close(self) -> None:
        self._db.close()

    def query(self, sql: str, *arguments: object) -> list[tuple[Any, ...]]:
        return [tuple(map(value_of, row)) for row in self._execute(sql, arguments)[0]]

    def change(self, sql: str, *arguments: object) -> bool:
        """Whether that changed a row."""
        return self._execute(sql, arguments)[1] > 0

    @contextmanager
    def locked(self) -> Iterator[None]:
        """No other hook changes the store meanwhile."""
        self.change("BEGIN IMMEDIATE")
        try:
            yield
        finally:
            if self._db.in_transaction:
                self.change("COMMIT")

    def put(self, project: str, addressee: str, text: str, rule: str = "") -> None:
        """Keep a message until a reply can carry it."""
        sql = "INSERT OR IGNORE INTO outbox VALUES (?, ?, ?, ?, ?)"
        self.change(sql, project, addressee, text, rule, time.time())

    def waiting(self, project: str, addressee: str) -> list[tuple[Any, ...]]:
        """Each message's id, text and rule, the oldest first."""
        sql = "SELECT rowid, text, rule FROM outbox WHERE project = ? AND addressee = ? ORDER BY rowid"
        return self.query(sql, project, addressee)

    def take(self, project: str, addressee: str) -> list[tuple[str, str]]:
        """Each message's text and rule. Of hooks that run side by side, only one gets it."""
        sql = "DELETE FROM outbox WHERE rowid = ? AND text = ?"
        found = self.waiting(project, addressee)
        return [(text, rule) for number, text, rule in found if self.change(sql, number, text)]

    def report(self, project: str, session: str, fault: str) -> bool:
        """Record that a session has been told of a fault. Returns whether that is the first time."""
        sql = "INSERT OR IGNORE INTO reported VALUES (?, ?, ?, ?)"
        return self.change(sql, project, session, fault, time.time())

    def was_reported(self, project: str, session: str, fault: str) -> bool:
        sql = "SELECT 1 FROM reported WHERE project = ? AND session = ? AND fault = ?"
        return bool(self.query(sql, project, session, fault))

    def claim(self, call: str) -> int:
        """Returns how many hooks have had this same call before."""
        with self.locked():
            ((earlier,),) = self.query("SELECT count(*) FROM claims WHERE call = ?", call)
            self.change("INSERT INTO claims VALUES (?, ?)", call, time.time())
            self.change("DELETE FROM claims WHERE at < ?", time.time() - CLAIM_SECONDS)
        return int(earlier)

    def see(self, project: str, agent: str) -> None:
        self.change("INSERT OR REPLACE INTO last_seen VALUES (?, ?, ?)", project, agent, time.time())

    def last_seen(self, project: str, agent: str) -> float | None:
        found = self.query("SELECT at FROM last_seen WHERE project = ? AND agent = ?", project, agent)
        return found[0][0] if found else None

    def remove_skip_lists(self, session: str | None = None) -> None:
        """Those of one session, or of all. A hook that is writing one from older state finishes first."""
        folder = skipping.session_folder(session or "")
        pattern = glob.escape(folder) if session else f"{glob.escape(fs.dirname(folder))}/*"
        with self.locked():
            for path in glob.glob(f"{pattern}/{skipping.PREFIX}*"):
                folders.discard(path)

    def prune(self) -> None:
        before = time.time() - KEPT_SECONDS
        active = "SELECT session FROM sessions WHERE at >= ?"
        self.change(f"DELETE FROM sessions WHERE session NOT IN ({active})", before)
        for table in ("outbox", "reported"):
            self.change(f"DELETE FROM {table} WHERE at < ?", before)
        folders.sweep_folders(fs.dirname(skipping.session_folder("")), before)

    def _execute(self, sql: str, arguments: tuple[object, ...]) -> tuple[list[Any], int]:
        try:
            cursor = self._db.execute(sql, list(map(storable, arguments)))
            return cursor.fetchall(), cursor.rowcount
        except sqlite3.Error as error:
            if not self.is_lasting:
                raise
            self._db.close()
            self._give_up(error)
            return ([], 0) if sql == "COMMIT" else self._execute(sql, arguments)

    def _give_up(self, error: Exception) -> None:
        if isinstance(error, sqlite3.DatabaseError) and not isinstance(error, sqlite3.OperationalError):
            folders.discard(self._path)  # It is corrupt, and the next call makes a new one.
        self._db, self.is_lasting = _connect(":memory:"), False


def _connect(path: str) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=TIMEOUT, isolation_level=None)
    db.execute("PRAGMA synchronous = OFF")
    for name, columns in TABLES.items():
        db.execute(f"CREATE TABLE IF NOT EXISTS {name} ({columns})")
    return db
