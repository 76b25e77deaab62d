"""A rule's program may start an agent or a commit, whose hooks must not start that program again."""

import os

from nudges.model.fingerprint import fingerprint

RUNNING = "NUDGES_RUNNING"  # It lists the rules whose programs have started this process.


def is_nested() -> bool:
    """Whether a rule's program has started this process."""
    return bool(os.environ.get(RUNNING))


def is_running(folder: str, rule: str) -> bool:
    return fingerprint(folder, rule) in os.environ.get(RUNNING, "").split()


def variables_for(folder: str, rule: str) -> dict[str, str]:
    return {RUNNING: f"{os.environ.get(RUNNING, '')} {fingerprint(folder, rule)}".strip()}
