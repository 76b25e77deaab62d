"""What is wrong with a rule file: where, what, and what to do."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from nudges.model.rule import Rule


class Problem(NamedTuple):
    file: str
    line: int
    message: str
    rule: str = ""
    holds: bool = False  # Git's action waits until it is put right.

    def __str__(self) -> str:
        about = f'rule "{self.rule}": ' if self.rule else ""
        place = f"{self.file}:{self.line}" if self.line else self.file
        return f"{place}: {about}{self.message}"


class Loaded(NamedTuple):
    rules: tuple[Rule, ...] = ()
    problems: tuple[Problem, ...] = ()
    presets: tuple[str, ...] = ()
    # Where another source uses one of those presets too, a "sole" one ousts it and a "fallback" gives way.
    rank: str = ""
    wrappers: tuple[str, ...] = ()  # They serve other files' rules too, and this one may have none.
    packages: tuple[tuple[str, int], ...] = ()  # The globs under `packages`, each with its line.
    files: tuple[str, ...] = ()  # The paths of all the files that were read, shared ones included.
    package_folders: tuple[str, ...] = ()  # All that `packages` lists, with a rule file or without.
    instructions: tuple[str, ...] = ()  # The formats that it turns on.
    notes: tuple[str, ...] = ()  # Its further folders of notes, or that it turns them off.
    hooks: tuple[str, ...] = ()  # The agents whose hooks it turns on.
    remarks: tuple[Problem, ...] = ()  # What `validate` and `doctor` name, though it is no fault.
    undo: bool | None = None  # As the key of that name has it. `off` in any file wins.


class ConfigError(Exception):
    """One value cannot be used. A reader lets it escape only if the whole file cannot."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.message = message
        self.line = line


@contextmanager
def at_line(line: int) -> Iterator[None]:
    """An error inside that knows no line of its own gets this one."""
    try:
        yield
    except ConfigError as error:
        raise ConfigError(error.message, error.line or line) from None


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    choices = list(known)
    close = difflib.get_close_matches(word.strip().lower().replace("_", "-"), choices, n=1)
    shown = word if word.isascii() else ascii(word)[1:-1]
    advice = f'Did you mean "{close[0]}"?' if close else f"Choose from: {', '.join(choices)}."
    return f'unknown {what} "{shown}". {advice if choices else "There are none here."}'


def undo_of(settings: Iterable[bool | None]) -> bool | None:
    """What several files make of the key `undo` together."""
    return min((one for one in settings if one is not None), default=None)
