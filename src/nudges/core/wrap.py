"""Putting a brief around a subagent's task."""

from __future__ import annotations

from nudges.core.fingerprint import fingerprint


def wrap(brief: str, task: str) -> str:
    """The brief, then the task between two delimiter lines. A task that is just that is returned as it is."""
    inner = task[len(brief) + 2 :].partition("\n")[2].rpartition("\n")[0]
    if task.startswith(brief) and _wrapped(brief, inner) == task:
        return task
    return _wrapped(brief, task)


def capped(requested: object, limit: int) -> int | None:
    """The run limit to set, or None if the requested one can stand."""
    if isinstance(requested, int | float) and not isinstance(requested, bool) and 0 < requested <= limit:
        return None
    return limit


def _wrapped(brief: str, task: str) -> str:
    # The tag is made from what it encloses, so any process can check a wrapper and no edit goes unseen.
    tag = fingerprint(brief, task)[:12]
    while tag in task or tag in brief:
        tag = fingerprint(tag)[:12]
    return f"{brief}\n\n===== BEGIN TASK {tag} =====\n{task}\n===== END TASK {tag} ====="
