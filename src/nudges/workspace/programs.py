"""Running a program that we did not write, with a deadline that ends its children too."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence

from nudges.core.facts import Unavailable
from nudges.record import Record

MOST_OUTPUT = 1 << 20


class Finished(Record):
    status: int
    output: str
    errors: str


def with_files(argv: Sequence[str], files: Sequence[str]) -> list[str]:
    if not files:
        return list(argv)
    # A file must not be able to pass for an option by its name.
    name = f"./{files[0]}" if files[0].startswith("-") else files[0]
    return [argv[0], *(word.replace("{file}", name) for word in argv[1:])]


def run(argv: Sequence[str], given: str, cwd: str, timeout: float, env: Mapping[str, str]) -> Finished:
    """A timeout of 0 is none. Raises `Unavailable` if the program does not start or does not finish."""
    name = os.path.basename(argv[0])
    with contextlib.ExitStack() as stack:
        try:
            # Files, not pipes: a child that outlives the program must not keep us waiting.
            stdin, stdout, stderr = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(3))
            stdin.write(given.encode("utf-8", "replace"))
            stdin.seek(0)
            process = subprocess.Popen(
                argv,
                cwd=cwd,
                env={**os.environ, **env},
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise Unavailable(f"{name} could not be started ({getattr(error, 'strerror', error)})") from None
        try:
            status = process.wait(timeout or None)
        except subprocess.TimeoutExpired:
            raise Unavailable(f"{name} was still running after {timeout:g} s, and was ended") from None
        finally:
            if process.returncode is None:
                with contextlib.suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        printed = (os.pread(stream.fileno(), MOST_OUTPUT, 0) for stream in (stdout, stderr))
        return Finished(status, *(data.decode("utf-8", "replace") for data in printed))
