"""All that differs between Windows and the other systems.

`fs` takes the place of `os.path`. Its paths have forward slashes everywhere, so on Windows they read
`C:/Users/a`. The front imports this module, so all that needs a further import is in `native`.
"""

import os
import time

IS_WINDOWS = os.name == "nt"
# For `os.open`. It must not block on a pipe, nor translate line ends.
BINARY = getattr(os, "O_BINARY", 0)
READING = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | BINARY
NO_WINDOW = 0x08000000 if IS_WINDOWS else 0  # For `subprocess`.
PROGRAM_ENDING = ".exe" if IS_WINDOWS else ""
# What an agent's shell tool speaks, where the tool's name does not say.
SHELL_LANGUAGE = "powershell" if IS_WINDOWS else "bash"
# Bytes in one command line, with room to spare. macOS allows a megabyte, and cmd.exe 8,191 characters.
LONGEST_ARGUMENTS = 7000 if IS_WINDOWS else 400_000
HAS_CHANGE_TIMES = not IS_WINDOWS  # There, a file's ctime is when it was made.
HAS_DESKTOP = not IS_WINDOWS  # Notifications and the timer.

XDG_DEFAULTS = {"CONFIG": ".config", "CACHE": ".cache", "STATE": ".local/state"}
TICK, SLOW_TICK = 20_000_000, 2_000_000_000  # Of a file system's clock, in nanoseconds.

TYPE_CHECKING = False
if TYPE_CHECKING or not IS_WINDOWS:
    import posixpath as fs
else:
    from nudges.system import windows_paths as fs

__all__ = ["fs"]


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


def settled_stamp(path: str) -> tuple[int, ...] | None:
    """None if the file has only just changed, since a second change within the same tick would not show."""
    if not (found := stamp(path)):
        return found
    _, _, changed, _ = found
    tick = SLOW_TICK if changed % 10**9 == 0 else TICK
    return None if 0 <= time.time_ns() - changed < tick else found


def find_program(name: str, cwd: str = "", folders: list[str] | None = None) -> str:
    """Where a shell in that folder would find it. It is empty if nowhere."""
    endings = os.environ.get("PATHEXT", ".exe;.cmd;.bat").lower().split(";") if IS_WINDOWS else [""]
    if name.lower().endswith(tuple(endings)):
        endings = [""]
    if fs.dirname(name):
        folders = [""]
    elif folders is None:
        folders = os.get_exec_path()
    paths = (fs.join(cwd, folder, name + ending) for folder in folders for ending in endings)
    return next((path for path in paths if fs.isfile(path) and os.access(path, os.X_OK)), "")


def xdg(kind: str) -> str:
    """Our folder for CONFIG, CACHE or STATE. It may not exist yet."""
    base = os.environ.get(f"XDG_{kind}_HOME", "")
    if not fs.isabs(base):
        home = fs.expanduser("~")
        # With no home, `~` would be a folder in the project. Nothing can be made below the null device.
        base = fs.join(home if fs.isabs(home) else os.devnull, XDG_DEFAULTS[kind])
    return fs.join(base, "nudges")


def is_own(status: os.stat_result) -> bool:
    return not hasattr(os, "geteuid") or status.st_uid == os.geteuid()
