"""Small things that sentences for people need."""

from collections.abc import Sequence


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def some_of(names: Sequence[str], most: int) -> str:
    """The first few, and how many more there are."""
    shown = ", ".join(names[:most])
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown


def one_or_another(words: tuple[str, ...]) -> str:
    *others, last = words
    return f"{', '.join(others)} or {last}" if others else last


def ending(status: int) -> str:
    """How a program has ended. A negative status is a signal."""
    return f"exit status {status}" if status > 0 else f"signal {-status}"
