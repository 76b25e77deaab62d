"""What is wrong with a rule file: where, what, and what to do."""

from __future__ import annotations

import difflib
from collections.abc import Iterable

from nudges.core.rule import Rule
from nudges.record import Record


class Problem(Record):
    file: str
    line: int
    message: str
    rule: str = ""
    holds: bool = False  # Git's action waits until it is put right.

    def __str__(self) -> str:
        about = f'rule "{self.rule}": ' if self.rule else ""
        place = f"{self.file}:{self.line}" if self.line else self.file
        return f"{place}: {about}{self.message}"


class Loaded(Record):
    rules: tuple[Rule, ...] = ()
    problems: tuple[Problem, ...] = ()
    presets: tuple[str, ...] = ()
    # Where another source uses one of those presets too, a "sole" one ousts it and a "fallback" gives way.
    rank: str = ""


class ConfigError(Exception):
    """One value cannot be used. A reader lets it escape only if the whole file cannot."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.message = message
        self.line = line


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    choices = list(known)
    close = difflib.get_close_matches(word.strip().lower().replace("_", "-"), choices, n=1)
    shown = word if word.isascii() else ascii(word)[1:-1]
    advice = f'Did you mean "{close[0]}"?' if close else f"Choose from: {', '.join(choices)}."
    return f'unknown {what} "{shown}". {advice if choices else "There are none here."}'
