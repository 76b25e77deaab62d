"""Whether whoever left a record is still there."""

from __future__ import annotations

import os

# A hook is run by a shell, which may be run by a launcher.
GENERATIONS = 3


def alive(pid: int) -> bool:
    """A record that names no process never outlives it."""
    try:
        if pid > 0:
            os.kill(pid, 0)
    except (OSError, OverflowError):  # Another user's process has only inherited the number.
        return False
    return True


def ancestor(program: str) -> int:
    """The nearest of our ancestors that runs this program or script; 0 if none does, or without /proc."""
    pid = os.getppid()
    try:
        for _ in range(GENERATIONS):
            with open(f"/proc/{pid}/cmdline", "rb") as file:
                words = os.fsdecode(file.read()).split("\0")[:2]
            if any(os.path.basename(word).partition(".")[0] == program for word in words if word):
                return pid
            with open(f"/proc/{pid}/stat", "rb") as file:
                pid = int(file.read().rpartition(b")")[2].split()[1])
    except (OSError, IndexError):
        pass
    return 0
