"""Which file the name `nudges` leads to."""

from __future__ import annotations

import os
import sys

NAME = "nudges"


def own() -> str:
    """The command that is running. A link to it is kept, since links outlive upgrades."""
    started = os.path.abspath(sys.argv[0])
    beside = os.path.join(os.path.dirname(sys.executable), NAME)
    return started if os.path.basename(started) == NAME else beside


def find(program: str = NAME) -> str:
    """Where the shell would find it; empty if nowhere."""
    folders = os.environ.get("PATH", os.defpath).split(os.pathsep)
    paths = [program] if "/" in program else (os.path.join(folder, program) for folder in folders)
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), "")


def is_ours(path: str) -> bool:
    """Other programs have the same name, and a deleted environment leaves our script without its Python."""
    try:
        with open(path, "rb") as file:
            head = file.read(4096)
    except OSError:
        return False
    if os.path.basename(os.path.dirname(path)) == "shims":  # pyenv, asdf and mise hide the real script.
        return True
    interpreter = head.partition(b"\n")[0].removeprefix(b"#!").strip()
    runs = os.path.exists(interpreter) or os.path.exists(interpreter.partition(b" ")[0])
    return runs and b"nudges.__main__" in head


def works(program: str = NAME) -> bool:
    return is_ours(find(program))
