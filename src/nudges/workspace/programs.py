"""Running a program that we did not write, in bounded time and memory.

It is started by hand, since importing `subprocess` and `tempfile` costs more than a formatter does.
"""

from __future__ import annotations

import os
import select
import time

from nudges.core.facts import Unavailable
from nudges.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from nudges.core.rule import Invocation

SHELL = "/bin/sh"
# `posix_spawn` cannot change folder, so a shell does that and then becomes the program.
IN_FOLDER = (SHELL, "-c", 'cd -- "$0" && exec "$@"')
# The same on every Unix. Importing `signal` for their names would bring in `enum`.
SIGKILL, SIGPIPE, SIGXFSZ = 9, 13, 25
KEPT_OF_START, KEPT_OF_END, BLOCK = 1 << 20, 1 << 16, 1 << 16
GLANCE = 0.05  # Seconds between looks at a program whose pipes a child may keep open.
LAST_READS = 16  # After it has ended: enough to empty a pipe, however much a child goes on writing.


class Finished(Record):
    status: int  # Negative for a signal.
    output: str
    errors: str


def argv_of(invocation: Invocation, names: Sequence[str]) -> list[str]:
    """With these files in it, each as one argument that cannot pass for an option."""
    names = [name if name[:1].isalnum() or name[:1] in "._/" else f"./{name}" for name in names]
    if isinstance(invocation, str):
        return [SHELL, "-c", invocation, "sh", *names]
    argv = [invocation[0]]
    for word in invocation[1:]:
        if names and word == "{files}":
            argv += names
        else:
            argv.append(word.replace("{file}", names[0]) if names else word)
    return argv


def run(argv: Sequence[str], given: str, cwd: str, timeout: float, env: Mapping[str, str | None]) -> Finished:
    """Raises `Unavailable` if the program does not start or does not finish.

    A timeout of 0 is none, and a variable that `env` sets to None is removed.
    A child that it leaves in the background is not waited for, and is ended only by a timeout.
    """
    name = os.path.basename(argv[0])
    variables = {key: value for key, value in {**os.environ, **env}.items() if value is not None}
    (stdin, feed), (output, stdout), (errors, stderr) = os.pipe(), os.pipe(), os.pipe()
    pipes = _Pipes(feed, given.encode("utf-8", "replace"), (output, errors))
    try:
        try:
            _require_program(argv[0], cwd)
            process = _spawn([*IN_FOLDER, cwd, *argv], variables, (stdin, stdout, stderr))
        except (OSError, ValueError) as error:
            raise Unavailable(f"{name} could not be started ({getattr(error, 'strerror', error)})") from None
        finally:
            for descriptor in (stdin, stdout, stderr):
                os.close(descriptor)
        status = _wait(process, pipes, time.monotonic() + timeout if timeout else float("inf"))
    finally:
        pipes.close()
    if status is None:
        raise Unavailable(f"{name} was still running after {timeout:g} s, and was ended")
    return Finished(status, pipes.text(output), pipes.text(errors))


def _require_program(program: str, cwd: str) -> None:
    """The shell in between would report a missing program only by an exit status."""
    folders = [""] if "/" in program else os.get_exec_path()
    paths = [path for folder in folders if os.path.isfile(path := os.path.join(cwd, folder, program))]
    if not paths:
        raise FileNotFoundError(0, "No such file or directory")
    if not any(os.access(path, os.X_OK) for path in paths):
        raise PermissionError(0, "Permission denied")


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


class _Pipes:
    """Feeds a program's input and keeps the start and the end of its outputs, without ever blocking."""

    def __init__(self, feed: int, given: bytes, outputs: Sequence[int]) -> None:
        os.set_blocking(feed, False)
        self._writing = [feed]
        self._unsent = memoryview(given)
        self._reading = list(outputs)
        self._kept = {descriptor: bytearray() for descriptor in outputs}

    @property
    def is_open(self) -> bool:
        return bool(self._reading or self._writing)

    def pump(self, seconds: float) -> bool:
        """Whether any pipe was ready within that time."""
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
                del kept[KEPT_OF_START:-KEPT_OF_END]
            else:
                self._reading.remove(descriptor)
                os.close(descriptor)
        return bool(readable or writable)

    def text(self, descriptor: int) -> str:
        return self._kept[descriptor].decode("utf-8", "replace")

    def close(self) -> None:
        for descriptor in (*self._reading, *self._writing):
            os.close(descriptor)
