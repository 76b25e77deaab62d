"""What fired and what was seen, in SQLite."""
