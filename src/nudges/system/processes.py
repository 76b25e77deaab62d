"""Other processes: whether one is still there, how an agent was started, and what it is running."""

import os
from functools import cache
from typing import NamedTuple

from nudges.system import fs

# A hook is run by a shell, which may be run by a launcher.
GENERATIONS = 3
TIMEOUT = 5.0


class Process(NamedTuple):
    parent: int
    line: str  # Its arguments, joined by spaces.
    has_terminal: bool = True

    def runs(self, program: str) -> bool:
        """As its program or its script, whose paths may have spaces in them."""
        words = self.line.partition(" -")[0].split()
        words = [*self.line.split()[:2], *(word for word in words if "/" in word)]
        return any(fs.basename(word).partition(".")[0] == program for word in words)


def alive(pid: int) -> bool:
    """A record that names no process never outlives it."""
    try:
        if pid > 0:
            os.kill(pid, 0)
    except (OSError, OverflowError):  # Another user's process has only inherited the number.
        return False
    return True


def table() -> dict[int, Process]:
    """Every process by its id, from `ps`, which Linux and macOS share. It is empty if that fails."""
    import subprocess  # noqa: PLC0415 - It is slow to import, and most hooks start no process.

    command = ("ps", "-A", "-ww", "-o", "pid=", "-o", "ppid=", "-o", "tty=", "-o", "args=")
    try:
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as ps:
            try:
                output, _ = ps.communicate(timeout=TIMEOUT)
            finally:
                ps.kill()
    except (OSError, subprocess.TimeoutExpired):
        return {}
    rows = (line.split(None, 3) for line in output.splitlines())
    return {
        int(row[0]): Process(int(row[1]), os.fsdecode(row[3]), not row[2].startswith(b"?"))
        for row in rows
        if len(row) == 4 and row[0].isdigit() and row[1].isdigit() and int(row[0]) != ps.pid
    }


def ancestor(program: str, processes: dict[int, Process]) -> int:
    """The nearest of our ancestors that runs this program or script, or 0 if none does."""
    pid = os.getppid()
    for _ in range(GENERATIONS):
        if pid not in processes:
            break
        if processes[pid].runs(program):
            return pid
        pid = processes[pid].parent
    return 0


@cache
def nearest(program: str) -> Process:
    """The nearest ancestor that runs this program. If none does, one with an empty command line."""
    processes = table()
    return processes.get(ancestor(program, processes) or -1, Process(0, ""))


def line_of(program: str) -> str:
    return nearest(program).line


def children(pid: int, processes: dict[int, Process]) -> list[int]:
    return [child for child, process in processes.items() if pid and process.parent == pid]
