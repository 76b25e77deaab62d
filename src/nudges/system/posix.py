"""Linux and macOS; see `interface`.

Programs are started by hand, since importing `subprocess` takes longer than most of them run.
"""

from __future__ import annotations

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from io import BufferedReader
    from typing import IO

SHELL = "/bin/sh"
# `posix_spawn` cannot change folder, so a shell does that and then becomes the program.
IN_FOLDER = (SHELL, "-c", 'cd -- "$0" && exec "$@"')
# It reads the id of a process group, and ends that group if its input closes before a second line comes.
WATCHDOG = [SHELL, "-c", 'trap "" HUP INT TERM; read group && ! read over && kill -s KILL -- "-$group"']
# The same on every Unix. Importing `signal` for their names would bring in `enum`.
SIGKILL, SIGPIPE, SIGXFSZ = 9, 13, 25
BLOCK = 1 << 16
GLANCE = 0.05  # Seconds between looks at a program whose pipes a child may keep open.
LAST_READS = 16  # After it has ended: enough to empty a pipe, however much a child goes on writing.
LOCK_PAUSE = 0.02


def run(
    argv: Sequence[str], given: bytes, cwd: str, timeout: float, env: Mapping[str, str], kept: tuple[int, int]
) -> tuple[int | None, bytes, bytes]:
    (stdin, feed), (output, stdout), (errors, stderr) = os.pipe(), os.pipe(), os.pipe()
    pipes = _Pipes(feed, given, (output, errors), kept)
    watchdog = _Watchdog()
    try:
        try:
            process = _spawn([*IN_FOLDER, cwd, *argv], env, (stdin, stdout, stderr))
            watchdog.watch(process)
        finally:
            for descriptor in (stdin, stdout, stderr):
                os.close(descriptor)
        status = _wait(process, pipes, time.monotonic() + timeout)
        watchdog.release()
    finally:
        watchdog.close()
        pipes.close()
    return status, pipes.kept(output), pipes.kept(errors)


def converse(argv: Sequence[str]) -> tuple[IO[bytes], BufferedReader, Callable[[], int]]:
    (reader, their_output), (their_input, writer) = os.pipe(), os.pipe()
    streams = [
        (os.POSIX_SPAWN_DUP2, their_input, 0),
        (os.POSIX_SPAWN_DUP2, their_output, 1),
        (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
    ]
    try:
        process = os.posix_spawnp(argv[0], list(argv), os.environ, file_actions=streams)
    except OSError:
        os.close(reader)
        os.close(writer)
        raise
    finally:
        os.close(their_input)
        os.close(their_output)
    return os.fdopen(writer, "wb", 0), os.fdopen(reader, "rb"), lambda: os.waitpid(process, 0)[1]


def shell() -> str:
    return SHELL


def lock(folder: str, seconds: float) -> Callable[[], None] | None:
    import fcntl

    descriptor, deadline = os.open(folder, os.O_RDONLY), time.monotonic() + seconds
    while True:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            break
        except BlockingIOError:
            if time.monotonic() >= deadline:
                os.close(descriptor)
                return None
            time.sleep(LOCK_PAUSE)
        except OSError:  # Some network file systems lock nothing.
            break
    return lambda: os.close(descriptor)


def copy_access(old: str, new: str) -> None:
    status = os.stat(old)
    try:
        os.chown(new, status.st_uid, status.st_gid)
    except PermissionError:
        pass
    os.chmod(new, status.st_mode & 0o7777)


def resident_bytes() -> int:
    try:
        with open("/proc/self/statm", "rb") as file:
            return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    except OSError:
        import resource

        # Only the peak is to be had. On Linux that would start from the agent's own.
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _spawn(argv: list[str], env: Mapping[str, str], streams: Sequence[int]) -> int:
    """In a process group of its own, so that its children can be ended with it."""
    actions = [(os.POSIX_SPAWN_DUP2, descriptor, number) for number, descriptor in enumerate(streams)]
    ignored_by_python = (SIGPIPE, SIGXFSZ)
    try:
        return os.posix_spawn(
            argv[0], argv, env, file_actions=actions, setsid=True, setsigdef=ignored_by_python
        )
    except NotImplementedError:  # This Python was built against an old C library.
        return os.posix_spawn(
            argv[0], argv, env, file_actions=actions, setpgroup=0, setsigdef=ignored_by_python
        )


def _wait(process: int, pipes: _Pipes, deadline: float) -> int | None:
    """The exit status, or None at the deadline. Unless the program has ended, its whole group is ended."""
    ended, pause = 0, 0.0002
    try:
        while (left := deadline - time.monotonic()) > 0:
            if pipes.is_open:
                pipes.pump(min(left, GLANCE))
            else:  # It is about to end, unless it has only closed its output.
                time.sleep(min(left, pause := min(pause * 2, GLANCE)))
            ended, status = os.waitpid(process, os.WNOHANG)
            if ended:
                for _ in range(LAST_READS):
                    if not (pipes.is_open and pipes.pump(0)):
                        break
                return os.waitstatus_to_exitcode(status)
        return None
    finally:
        if not ended:
            try:
                os.killpg(process, SIGKILL)
            except OSError:
                pass
            os.waitpid(process, 0)


class _Watchdog:
    """Ends a program if this process dies first, even by a signal that cannot be caught."""

    def __init__(self) -> None:
        self._theirs, self._ours = os.pipe()
        nothing = os.open(os.devnull, os.O_WRONLY)
        self._process = _spawn(WATCHDOG, {}, (self._theirs, nothing, nothing))
        os.close(nothing)

    def watch(self, group: int) -> None:
        os.write(self._ours, b"%d\n" % group)

    def release(self) -> None:
        os.write(self._ours, b"\n")

    def close(self) -> None:
        os.close(self._ours)
        os.close(self._theirs)
        os.waitpid(self._process, 0)


class _Pipes:
    """Feeds a program's input and keeps the start and the end of its outputs, without ever blocking."""

    def __init__(self, feed: int, given: bytes, outputs: Sequence[int], room: tuple[int, int]) -> None:
        os.set_blocking(feed, False)
        self._writing = [feed]
        self._unsent = memoryview(given)
        self._dropped = slice(room[0], -room[1])
        self._reading = list(outputs)
        self._kept = {descriptor: bytearray() for descriptor in outputs}

    @property
    def is_open(self) -> bool:
        return bool(self._reading or self._writing)

    def pump(self, seconds: float) -> bool:
        """Whether any pipe was ready within that time."""
        import select

        readable, writable, _ = select.select(self._reading, self._writing, [], seconds)
        for descriptor in writable:
            try:
                self._unsent = self._unsent[os.write(descriptor, self._unsent[:BLOCK]) :]
            except BlockingIOError:
                continue
            except BrokenPipeError:  # It does not want its input.
                self._unsent = self._unsent[:0]
            if not self._unsent:
                os.close(self._writing.pop())
        for descriptor in readable:
            if data := os.read(descriptor, BLOCK):
                kept = self._kept[descriptor]
                kept += data
                del kept[self._dropped]
            else:
                self._reading.remove(descriptor)
                os.close(descriptor)
        return bool(readable or writable)

    def kept(self, descriptor: int) -> bytes:
        return bytes(self._kept[descriptor])

    def close(self) -> None:
        for descriptor in (*self._reading, *self._writing):
            os.close(descriptor)
