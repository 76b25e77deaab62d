"""For the rules that follow changes: recording an edit, and seeing that a command has changed nothing."""

import marshal
import os
import time

from nudges import system
from nudges.system import fs

LARGEST_FILE = 1 << 20
LARGEST_RECORDS = 64_000  # Bytes, for the edits of one file.
PREFIX = "edit-"  # Of the files in a session's folder that the engine has yet to take into the journal.
TOOL_ENDED = "tool-ended"  # A file there, whose time is that at which a tool of unknown effect last ended.


def before_and_after(path: str, role: str, values: list[str], is_everywhere: bool) -> tuple[str | None, str]:
    """A file's text around a `write` or a `swap`. Raises ValueError unless both are plain and certain."""
    before = None
    if fs.lexists(path):
        with open(os.open(path, system.READING), "rb") as file:
            before = file.read(LARGEST_FILE).decode()
            if file.read(1) or not fs.isfile(path):
                raise ValueError("the file is too large, or no plain file")
    if role == "write":
        after = values[0]
    elif before and values[0] and values[0] in before:
        after = before.replace(values[0], values[1], -1 if is_everywhere else 1)
    else:
        raise ValueError("the edit may be placed loosely")
    if any("\r" in text or "\ufeff" in text for text in (before or "", after)):
        raise ValueError("the engine would see another text")
    return before, after


def record(path: str, before: str | None, after: str, orders: tuple[str, str, bytes], folder: str) -> None:
    """`orders` come from the skip list, and `folder` is the session's."""
    # Only a call that gets here pays for hashlib.
    from nudges.model.fingerprint import digest, fingerprint  # noqa: PLC0415

    records, editor, followers = orders
    now = time.time_ns()
    if records:
        append(fs.join(records, fingerprint(path)), (now, editor, digest(before), digest(after), False))
    if followers:
        name = f"{now}-{os.getpid()}"
        with open(draft := fs.join(folder, f"draft-{name}"), "wb") as file:
            marshal.dump((now, path, digest(before), followers), file)
        os.replace(draft, fs.join(folder, PREFIX + name))


def append(path: str, fields: tuple[int | str, ...]) -> None:
    """Add the fields of a `RecordedEdit` to those of one file."""
    with open(path, "ab", 0) as file:
        if file.tell() > LARGEST_RECORDS:
            file.truncate(0)
        file.write(marshal.dumps(fields))


def note_tool(folder: str) -> None:
    """`folder` is the session's."""
    with open(fs.join(folder, TOOL_ENDED), "wb") as file:
        file.write(b".")


def ends_unchanged(baseline_file: str, written: float) -> bool:
    """If the checkout is as it was when a command began, that command is marked as over.

    The file has a `Baseline`, and the time at which the skip list that goes with it was written.
    """
    with open(baseline_file, "rb") as file:
        (argv, status, stamps, running), list_written = marshal.load(file)
    if list_written != written or any(system.stamp(path) != stamp for path, stamp in stamps.items()):
        return False
    import subprocess  # noqa: PLC0415 - Only a call that gets here pays for it.

    nothing = subprocess.DEVNULL
    now = subprocess.check_output(argv, stdin=nothing, stderr=nothing, creationflags=system.NO_WINDOW)
    if now != status:
        return False
    os.unlink(running)
    os.unlink(baseline_file)
    return True
