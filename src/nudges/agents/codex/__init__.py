"""All that is particular to Codex CLI."""
