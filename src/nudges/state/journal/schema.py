"""The journal's tables. `user_version` counts the migrations that a file has had; only ever add to them."""

from collections.abc import Iterable, Sized
from typing import Any

from nudges.model.row import Row

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE rows (
            id INTEGER PRIMARY KEY,
            at REAL NOT NULL,
            harness TEXT NOT NULL,
            session TEXT NOT NULL,
            agent TEXT NOT NULL,
            rule TEXT NOT NULL,
            what TEXT NOT NULL,
            key TEXT NOT NULL,
            value TEXT NOT NULL,
            size INTEGER NOT NULL
        )""",
        "CREATE INDEX lookup ON rows (session, rule, what, key)",
    ),
    # Version 1 packed several things into `value`. Each gets a column or a row of its own.
    # It had no programs to time.
    (
        "ALTER TABLE rows ADD COLUMN subject TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE rows ADD COLUMN number INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE rows ADD COLUMN total INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE rows ADD COLUMN seconds REAL NOT NULL DEFAULT 0",
        # "<digest> <path>"
        """UPDATE rows SET subject = substr(value, instr(value, ' ') + 1),
            value = substr(value, 1, instr(value, ' ') - 1)
        WHERE what IN ('changed', 'blamed')""",
        # "<number>/<total> <event>"
        """UPDATE rows SET subject = substr(value, instr(value, ' ') + 1), value = '',
            number = CAST(value AS INTEGER), total = CAST(substr(value, instr(value, '/') + 1) AS INTEGER)
        WHERE what = 'checklist'""",
        # Up to four fingerprints of 32 characters, with spaces between them
        """INSERT INTO rows (at, harness, session, agent, rule, what, key, value, size)
        SELECT at, harness, session, agent, rule, what, key, substr(value, start, 32), size
        FROM rows, (SELECT 34 AS start UNION SELECT 67 UNION SELECT 100)
        WHERE what = 'offered' AND length(value) >= start""",
        "UPDATE rows SET value = substr(value, 1, 32) WHERE what = 'offered'",
        # A sentence with `rule "<name>"`, and then a space or a colon
        """UPDATE rows SET subject = substr(value, instr(value, 'rule "') + 6)
        WHERE what = 'fault' AND rule = '' AND instr(' ' || value, ' rule "')""",
        """UPDATE rows SET rule = substr(subject, 1, instr(replace(subject, '":', '" '), '" ') - 1),
            subject = ''
        WHERE what = 'fault' AND subject != ''""",
    ),
)
COLUMNS = "at, harness, session, agent, rule, what, key, value, size, subject, number, total, seconds"


def placeholders(values: Sized) -> str:
    return ", ".join(["?"] * len(values))


def storable(value: object) -> object:
    """SQLite's text cannot hold a file name that is not UTF-8, so such a name is stored as bytes."""
    if isinstance(value, str) and not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:
            return value.encode("utf-8", "surrogatepass")
    return value


def value_of(stored: Any) -> Any:
    return stored.decode("utf-8", "surrogatepass") if isinstance(stored, bytes) else stored


def row_of(values: Iterable[Any]) -> Row:
    return Row._make(map(value_of, values))
