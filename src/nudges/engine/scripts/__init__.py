"""Hook scripts that were written for Claude Code: what they are given, and what their answers mean."""
