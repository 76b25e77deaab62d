"""Running a program on Linux and macOS."""

import os
import select
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from nudges.system.posix import SHELL

# It reads the id of a process group, and ends that group if its input closes before a second line comes.
WATCHDOG = [SHELL, "-c", 'trap "" HUP INT TERM; read group && ! read over && kill -s KILL -- "-$group"']
BLOCK = 1 << 16
GLANCE = 0.05  # Seconds between looks at a program whose pipes a child may keep open.
LAST_READS = 16  # After it has ended: enough to empty a pipe, however much a child goes on writing.


def run(
    argv: Sequence[str], given: bytes, cwd: str, timeout: float, env: Mapping[str, str], kept: tuple[int, int]
) -> tuple[int | None, bytes, bytes]:
    """A program's exit status, and so many bytes from the start and from the end of each of its outputs.

    At the timeout it is ended with its children, and has no status. The same happens if this process dies.
    A child that it leaves in the background is not waited for. Raises OSError or ValueError if it cannot be
    started.
    """
    pipe = subprocess.PIPE
    # In a session of its own, so that its children can be ended with it.
    with (
        _watchdog() as watch,
        subprocess.Popen(
            argv, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, cwd=cwd, env=env, start_new_session=True
        ) as process,
    ):
        try:
            watch(process.pid)
            pipes = _Pipes(process, given, kept)
            status = _wait(process, pipes, time.monotonic() + timeout)
        finally:
            if process.returncode is None:
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
    output, errors = map(bytes, pipes.kept.values())
    return status, output, errors


@contextmanager
def _watchdog() -> Iterator[Callable[[int], object]]:
    """It ends a process group if this process dies first, even by a signal that cannot be caught."""
    pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(
        WATCHDOG, stdin=pipe, stdout=nothing, stderr=nothing, bufsize=0, cwd="/", start_new_session=True
    ) as process:
        orders = process.stdin
        assert orders
        yield lambda group: orders.write(b"%d\n" % group)
        with suppress(BrokenPipeError):
            orders.write(b"\n")


class _Pipes:
    """Feeds a program's input and keeps the start and the end of its outputs, without ever blocking."""

    def __init__(self, process: subprocess.Popen[bytes], given: bytes, room: tuple[int, int]) -> None:
        assert process.stdin and process.stdout and process.stderr
        os.set_blocking(process.stdin.fileno(), False)
        self._writing = [process.stdin]
        self._unsent = memoryview(given)
        self._dropped = slice(room[0], -room[1] or None)
        self._reading = [process.stdout, process.stderr]
        self.kept = {stream: bytearray() for stream in self._reading}

    @property
    def is_open(self) -> bool:
        return bool(self._reading or self._writing)

    def pump(self, seconds: float) -> bool:
        """Whether any pipe was ready within that time."""
        readable, writable, _ = select.select(self._reading, self._writing, [], seconds)
        for stream in writable:
            try:
                self._unsent = self._unsent[os.write(stream.fileno(), self._unsent[:BLOCK]) :]
            except BlockingIOError:
                continue
            except BrokenPipeError:  # It does not want its input.
                self._unsent = self._unsent[:0]
            if not self._unsent:
                self._writing.pop().close()
        for stream in readable:
            if data := stream.read(BLOCK):
                self.kept[stream] += data
                del self.kept[stream][self._dropped]
            else:
                self._reading.remove(stream)
        return bool(readable or writable)


def _wait(process: subprocess.Popen[bytes], pipes: _Pipes, deadline: float) -> int | None:
    """The exit status, or None at the deadline."""
    while process.poll() is None:
        if (left := deadline - time.monotonic()) <= 0:
            return None
        if pipes.is_open:
            pipes.pump(min(left, GLANCE))
        else:
            with suppress(subprocess.TimeoutExpired):
                process.wait(left)
    for _ in range(LAST_READS):
        if not (pipes.is_open and pipes.pump(0)):
            break
    return process.returncode
