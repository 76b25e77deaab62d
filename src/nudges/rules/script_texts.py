"""The text of what a program runs, as far as it is in the project. It is only read."""

import re

from nudges.engine.facts import Unavailable
from nudges.model.rule import Program
from nudges.workspace import files

MOST_FILES = 20
# The ways in which a command says "the project's root".
ROOT = r"\$\{?\w+_PROJECT_DIR(:-[^}]*)?\}?/|\$\(git rev-parse --show-toplevel\)/"


def of(program: Program, folder: str) -> str:
    """Its command, and each file in the folder that it runs by name, without their lines of comment."""
    command = from_root(program.source)
    names = dict.fromkeys(word for word in re.split(r"[\s;|&()<>=]+", command) if "." in word or "/" in word)
    texts = [program.source, *(_text(folder, name) for name in list(names)[:MOST_FILES])]
    return re.sub(r"(?m)^\s*(#|//).*", "", "\n".join(texts))


def from_root(command: str) -> str:
    """Without its quotes, and with `./` wherever it names the project's root."""
    return re.sub(ROOT, "./", re.sub("['\"]", "", command))


def _text(folder: str, name: str) -> str:
    try:
        return files.read_inside(folder, name)
    except Unavailable:
        return ""
