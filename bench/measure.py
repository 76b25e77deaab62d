"""Running commands in turn, and reading what each one cost from the kernel."""

import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from bench.setup import PYTHON

# What was measured, the figure, and its budget if it has one.
Figure = tuple[str, float, float | None]

# A child's peak memory starts from its parent's, so a small parent has to do the measuring.
PEAK = """
import os, sys
process = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ)
print(os.wait4(process, 0)[2].ru_maxrss * (1 if sys.platform == "darwin" else 1024), file=sys.stderr)
"""


@dataclass
class Case:
    argv: Sequence[str]
    folder: Path
    stdin: str = ""
    reply: str | None = ""  # What its output has to hold; if empty, there has to be none. None is anything.
    is_new_session: bool = False  # Each run is then the first call of a session.
    status: int = 0  # The exit status that it has to end with.
    cpu_times: list[float] = field(default_factory=list)
    wall_times: list[float] = field(default_factory=list)

    @property
    def cpu(self) -> float:
        return _typical(self.cpu_times)

    @property
    def wall(self) -> float:
        return _typical(self.wall_times)

    def run(self) -> tuple[float, float]:
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output:
            session = f'"{time.time_ns()}"' if self.is_new_session else '"bench"'
            given.write(self.stdin.replace('"bench"', session).encode())
            given.seek(0)
            started = time.perf_counter()
            process = subprocess.Popen(self.argv, stdin=given, stdout=output, stderr=output, **self._where())
            _, ending, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(ending)
            wall = time.perf_counter() - started
            output.seek(0)
            reply = output.read().decode()
        is_wrong = self.reply is not None and (self.reply not in reply or bool(reply) != bool(self.reply))
        if process.returncode != self.status or is_wrong or (self.reply is None and "systemMessage" in reply):
            raise SystemExit(f"{' '.join(self.argv)}: expected {self.reply!r}, got {reply[:500]!r}")
        return usage.ru_utime + usage.ru_stime, wall

    def megabytes(self) -> float:
        """The peak resident memory of its largest process."""
        argv = [PYTHON, "-I", "-S", "-c", PEAK, *self.argv]
        done = subprocess.run(
            argv, input=self.stdin, capture_output=True, text=True, check=True, **self._where()
        )
        return int(done.stderr.split()[-1]) / 1e6

    def _where(self) -> dict[str, object]:
        return {
            "cwd": self.folder,
            "env": {"HOME": str(self.folder.parent), "PATH": f"{Path(PYTHON).parent}:{os.environ['PATH']}"},
        }


def _typical(times: list[float]) -> float:
    """The mean of the middle half. Times fall into clusters, and a median would jump between them."""
    return statistics.mean(sorted(times)[len(times) // 4 : len(times) - len(times) // 4])


def interleave(folder: Path, cases: Sequence[Case | list[Case]], rounds: int) -> Case:
    """Time each case once a round, so that a busy moment falls on all alike. Returns the baseline.

    The cases of a list are run one after another.
    """
    baseline = Case([PYTHON, "-I", "-S", "-c", "pass"], folder)
    series = [[baseline], *(one if isinstance(one, list) else [one] for one in cases)]
    for case in chain(*series):
        case.run()  # Checks the reply, and fills the caches.
    order = random.Random(0)  # A process runs slower after a large one, so no case has a fixed place.
    for _ in range(rounds):
        for case in chain(*order.sample(series, len(series))):
            cpu, wall = case.run()
            case.cpu_times.append(cpu)
            case.wall_times.append(wall)
    return baseline
