"""The journal's tables. `user_version` counts the migrations that a file has had; only ever add to them."""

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
)
COLUMNS = "at, harness, session, agent, rule, what, key, value, size"
