"""Roots, worktrees and packages: which rules apply where."""
