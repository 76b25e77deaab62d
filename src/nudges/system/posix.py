"""Linux and macOS."""

import fcntl
import os
import resource
import sys
import time
from collections.abc import Callable
from contextlib import suppress

SHELL = "/bin/sh"
LOCK_PAUSE = 0.02


def shell() -> str:
    """The path of `sh`. It is empty if there is none."""
    return SHELL


def lock(folder: str, seconds: float) -> Callable[[], None] | None:
    """Wait that long at most for the folder's lock. Returns what releases it, or None if it is taken.

    No file is left in the folder.
    """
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
    """Give a new file the owner and permissions of the one that it is to replace."""
    status = os.stat(old)
    with suppress(PermissionError):
        os.chown(new, status.st_uid, status.st_gid)
    os.chmod(new, status.st_mode & 0o7777)


def resident_bytes() -> int:
    """The memory that this process has, or at least has had."""
    try:
        with open("/proc/self/statm", "rb") as file:
            return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    except OSError:
        # Only the peak is to be had. On Linux that would start from the agent's own.
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
