"""Which file the name `nudges` leads to."""

import sys

from nudges import system
from nudges.system import fs

NAME = "nudges"
FILE = NAME + system.PROGRAM_ENDING


def own() -> str:
    """The command that is running. A link to it is kept, since links outlive upgrades."""
    started = fs.abspath(sys.argv[0]).removesuffix(system.PROGRAM_ENDING) + system.PROGRAM_ENDING
    return started if fs.basename(started) == FILE else fs.join(fs.dirname(sys.executable), FILE)


def find(program: str = NAME) -> str:
    """Where the shell would find it; empty if nowhere."""
    return system.find_program(program)


def is_ours(path: str) -> bool:
    """Other programs have the same name, and a deleted environment leaves our script without its Python."""
    try:
        with open(path, "rb") as file:
            head = file.read(4096)
            if head.startswith(b"MZ"):  # On Windows, the script is inside a program that starts Python.
                return b"nudges.__main__" in file.read()
    except OSError:
        return False
    if fs.basename(fs.dirname(path)) == "shims":  # pyenv, asdf and mise hide the real script.
        return True
    interpreter = head.partition(b"\n")[0].removeprefix(b"#!").strip()
    runs = fs.exists(interpreter) or fs.exists(interpreter.partition(b" ")[0])
    return runs and b"nudges.__main__" in head


def works(program: str) -> bool:
    return is_ours(find(program))
