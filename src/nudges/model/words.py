"""A pattern of shell words, such as `git push --force`, once it is compiled."""

from typing import NamedTuple

# For a rewrite: an option, a wildcard for its value or else "", and what it becomes. With None it stays.
OptionRow = tuple[str, str, str | None]


class Flag(NamedTuple):
    name: str
    value: str = "*"
    early: bool = False
    operand: int = -1  # The step's operand that comes right after it, if that may be its value.


class Step(NamedTuple):
    """What one layer must have. The first `subcommands` operands have fixed places."""

    program: str = "*"
    path: str = ""
    scope: str = ""
    assignments: tuple[str, ...] = ()
    operands: tuple[str, ...] = ()
    subcommands: int = 0
    flags: tuple[Flag, ...] = ()


class Words(NamedTuple):
    source: str
    steps: tuple[Step, ...]
