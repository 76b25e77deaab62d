"""Opening the journal's file and waiting for it."""

import os
import sqlite3
import time
from collections.abc import Callable
from typing import TypeVar

from nudges.state.journal.schema import MIGRATIONS

T = TypeVar("T")

Error = sqlite3.Error
# Seconds to wait for a lock: behind one holder that writes nothing, and in all behind hooks that take turns.
TIMEOUT, LONGEST_WAIT = 1.0, 10.0
WITHOUT_SHARED_MEMORY = (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PROTOCOL)
CORRUPT = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def connect(path: str) -> sqlite3.Connection:
    try:
        return _open(path, "PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in WITHOUT_SHARED_MEMORY:
            raise
    # WAL needs memory that processes share, which some mounts lack. With the file to itself, one can leave
    # WAL.
    db = sqlite3.connect(path, timeout=TIMEOUT, isolation_level=None)
    try:
        db.execute("PRAGMA locking_mode = EXCLUSIVE")
        patiently(path, lambda: db.execute("PRAGMA journal_mode = DELETE").fetchall())
    finally:
        db.close()
    return _open(path, "PRAGMA journal_mode = DELETE")


def _open(path: str, mode: str) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=TIMEOUT, isolation_level=None)
    try:
        if patiently(path, lambda: _version(db)) < len(MIGRATIONS):
            patiently(path, lambda: db.execute(mode).fetchall())
            patiently(path, lambda: migrate(db))
        db.execute("PRAGMA synchronous = NORMAL")
    except sqlite3.Error:
        db.close()
        raise
    return db


def patiently(path: str, step: Callable[[], T]) -> T:
    """Take the step, and try again for as long as the lock passes from one hook to another."""
    started = moved = time.monotonic()
    seen = _activity(path)
    while True:
        try:
            return step()
        except sqlite3.OperationalError as error:
            now = time.monotonic()
            if seen != (seen := _activity(path)):
                moved = now
            is_busy = error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
            if not is_busy or now - moved >= TIMEOUT or now - started > LONGEST_WAIT:
                raise
            time.sleep(0.01)  # When many processes open a new file, SQLite may give up without waiting.


def migrate(db: sqlite3.Connection) -> None:
    if not db.in_transaction:
        db.execute("BEGIN IMMEDIATE")
    for migration in MIGRATIONS[_version(db) :]:
        for statement in migration:
            db.execute(statement)
    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
    db.execute("COMMIT")


def is_corruption(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in CORRUPT or "no such table" in str(error)


def _version(db: sqlite3.Connection) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise sqlite3.NotSupportedError("a newer version of nudges wrote it, so upgrade this one")
    return version


def _activity(path: str) -> list[tuple[int, int]]:
    """It changes whenever a hook writes."""
    found = []
    for file in (path, f"{path}-wal"):
        try:
            status = os.stat(file)
        except OSError:
            continue
        found.append((status.st_size, status.st_mtime_ns))
    return found
