"""All that differs between Windows and the other systems.

`fs` takes the place of `os.path`. Its paths have forward slashes everywhere, so on Windows they read
`C:/Users/a`. What only some calls need is in `native()`, whose two modules have the same functions.
"""

from __future__ import annotations

import os
import time

IS_WINDOWS = os.name == "nt"
# For `os.open`. It must not block on a pipe, nor translate line ends.
READING = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
PROGRAM_ENDING = ".exe" if IS_WINDOWS else ""
# What an agent's shell tool speaks, where the tool's name does not say.
SHELL_LANGUAGE = "powershell" if IS_WINDOWS else "bash"
# Bytes in one command line, with room to spare. macOS allows a megabyte, and cmd.exe 8,191 characters.
LONGEST_ARGUMENTS = 7000 if IS_WINDOWS else 400_000
HAS_CHANGE_TIMES = not IS_WINDOWS  # There, a file's ctime is when it was made.
HAS_DESKTOP = not IS_WINDOWS  # Notifications and the timer.

TYPE_CHECKING = False
if TYPE_CHECKING or not IS_WINDOWS:
    import posixpath as fs
else:
    from nudges.system import windows_paths as fs
if TYPE_CHECKING:
    from nudges.system.interface import Native

__all__ = [
    "HAS_CHANGE_TIMES",
    "HAS_DESKTOP",
    "IS_WINDOWS",
    "LONGEST_ARGUMENTS",
    "PROGRAM_ENDING",
    "READING",
    "SHELL_LANGUAGE",
    "exit_when_signalled",
    "find_program",
    "fs",
    "native",
    "replace",
    "search_path",
    "stamp",
]


def native() -> Native:
    module: Native = __import__(f"nudges.system.{'windows' if IS_WINDOWS else 'posix'}", fromlist=["run"])
    return module


def exit_when_signalled() -> None:
    """Raise SystemExit when asked to end, so that a running program is ended and its files are put back."""
    import signal

    def leave(number: int, _frame: object) -> None:
        raise SystemExit(128 + number)

    for number in (signal.SIGTERM,) if IS_WINDOWS else (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
            signal.signal(number, leave)


def replace(old: str, new: str) -> None:
    """As `os.replace`. Windows refuses that for as long as another hook is reading either file."""
    if IS_WINDOWS:
        for _ in range(50):
            try:
                return os.replace(old, new)
            except PermissionError:
                time.sleep(0.01)
    return os.replace(old, new)


def stamp(path: str) -> tuple[int, ...]:
    """A file's size, when it was written, when it last changed in any way, and its inode.

    The times are in nanoseconds. For a file that is absent, it is empty.
    """
    try:
        status = os.stat(path)
    except OSError:
        return ()
    # On Windows, a file that is copied over another keeps an old time.
    changed = status.st_ctime_ns if HAS_CHANGE_TIMES else max(status.st_ctime_ns, status.st_mtime_ns)
    return status.st_size, status.st_mtime_ns, changed, status.st_ino


def search_path() -> list[str]:
    """As `os.get_exec_path`, which imports `warnings` and so slows every call down."""
    return os.environ.get("PATH", os.defpath).split(os.pathsep)


def find_program(name: str, cwd: str = "", folders: list[str] | None = None) -> str:
    """Where a shell in that folder would find it. It is empty if nowhere."""
    endings = os.environ.get("PATHEXT", ".exe;.cmd;.bat").lower().split(";") if IS_WINDOWS else [""]
    if name.lower().endswith(tuple(endings)):
        endings = [""]
    if fs.dirname(name):
        folders = [""]
    elif folders is None:
        folders = search_path()
    paths = (fs.join(cwd, folder, name + ending) for folder in folders for ending in endings)
    return next((path for path in paths if fs.isfile(path) and os.access(path, os.X_OK)), "")
