"""Running a program by the system's own means. It is apart from `native`, since few hooks start one."""

import subprocess
import sys
from collections.abc import Mapping, Sequence

from nudges.system import NO_WINDOW

if sys.platform == "win32":
    from nudges.system.windows import run
else:
    from nudges.system.posix_programs import run

__all__ = ["detach", "run"]


def detach(argv: Sequence[str], given: bytes, env: Mapping[str, str]) -> None:
    """Start a process that outlives this one. An agent waits for a hook's pipes, so it gets none of them."""
    nothing = subprocess.DEVNULL
    process = subprocess.Popen(
        argv,
        stdin=subprocess.PIPE,
        stdout=nothing,
        stderr=nothing,
        env=env,
        cwd="/",
        start_new_session=True,
        creationflags=NO_WINDOW,
    )
    assert process.stdin
    with process.stdin:
        process.stdin.write(given)
