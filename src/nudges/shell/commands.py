"""The commands that a line of shell would really run."""

from functools import lru_cache

from nudges.shell.line import Command, Line, Text
from nudges.shell.walk import walk

__all__ = ["MAX_DEPTH", "Command", "Line", "Text", "first_word", "read"]

# Levels of substitutions, groups, loops, quoted scripts and wrappers, all counted together.
MAX_DEPTH = 32

_MOST_ASSIGNMENTS = 64
_DOUBTFUL = "'\"`$\\;&|<>()#"


def read(
    text: str, wrappers: tuple[str, ...] = (), language: str = "bash", missing: frozenset[str] = frozenset()
) -> Line:
    """Never raises, and takes time in proportion to the text. Broken shell is read as far as it goes.

    `wrappers` are further commands that run the command after them, such as "doppler run".
    `missing` are those of the line's `unchecked_folders` that are known not to be there.
    """
    return _read(text, wrappers, language, missing)


@lru_cache(maxsize=2)  # The prefilter, the rules and the watch each ask for the same line.
def _read(text: str, wrappers: tuple[str, ...], language: str, missing: frozenset[str]) -> Line:
    return walk(text, MAX_DEPTH, wrappers, language, missing)


def first_word(text: str) -> str:
    """The first word after plain NAME=value assignments, or "" on any doubt."""
    first_line = text.lstrip(" \t\n").partition("\n")[0]
    for word in first_line.replace("\t", " ").split(" ", _MOST_ASSIGNMENTS)[:_MOST_ASSIGNMENTS]:
        if any(char in word for char in _DOUBTFUL):
            return ""
        name, equals, _ = word.partition("=")
        if word and not equals:
            return word
        if word and not (name.isascii() and name.isidentifier()):
            return ""
    return ""
