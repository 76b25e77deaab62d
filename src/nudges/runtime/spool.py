"""Texts that wait for a later hook, each in a private file outside the journal.

A folder exists only while something waits in it, so a quiet call can tell with one look.
"""

import os
from contextlib import suppress

from nudges.system import folders, fs


def put(folder: str, name: str, text: str) -> None:
    for _ in range(2):  # Another hook may remove the empty folder just as we make it.
        try:
            folders.write_whole(fs.join(folder, f"{name}.txt"), text.encode("utf-8", "replace"))
            return
        except OSError:
            continue


def take(folder: str, prefix: str = "") -> list[str]:
    """The texts whose names start so, in the order of their names. Each is handed out once."""
    texts = []
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return []
    for name in (name for name in names if name.startswith(prefix) and name.endswith(".txt")):
        try:
            with open(fs.join(folder, name), encoding="utf-8", errors="replace") as file:
                text = file.read()
            # Of hooks that run side by side, only one gets past this. Windows removes no open file.
            os.unlink(file.name)
        except OSError:
            continue
        texts.append(text)
    with suppress(OSError):
        os.rmdir(folder)
    return texts
