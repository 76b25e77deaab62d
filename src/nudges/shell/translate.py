"""Carrying a command's options over to the command that replaces it, by a rule's `options`."""

from typing import NamedTuple

from nudges.model.words import OptionRow
from nudges.shell.arguments import Option, options_of
from nudges.shell.layers import Layer
from nudges.shell.syntax import Word
from nudges.shell.words import Match, fits, value_of


class Carried(NamedTuple):
    """What is to stand in place of each word that changes, and the options that no row covers."""

    changes: dict[Word, str]
    moved: tuple[str, ...]  # Taken from their places, to go with the new words.
    unknown: tuple[str, ...]


def carry_over(
    source: str, layer: Layer, match: Match, table: tuple[OptionRow, ...], move_before: int
) -> Carried:
    """Options that begin before the offset `move_before` are moved. The others stay where they are."""
    clusters: dict[Word, list[Option]] = {}
    for option in layer.options:
        if option not in match.options:
            clusters.setdefault(option.word, []).append(option)
    changes: dict[Word, str] = {}
    moved: list[str] = []
    unknown: list[str] = []
    written: set[str] = set()
    for word, options in clusters.items():
        rows = [next((row for row in table if _covers(row, one, layer)), None) for one in options]
        value = _value(options[-1], rows[-1])
        as_typed = source[word.start : (value or word).end]
        if None in rows:
            unknown.append(as_typed)
            new = ""
        elif all(row and row[2] is None for row in rows):
            new = as_typed
        else:
            parts = (
                _spelled(source, one, row, written) for one, row in zip(options, rows, strict=True) if row
            )
            new = " ".join(filter(None, parts))
        if word.start < move_before and new != "--":
            moved.append(new)
            new = ""
        if new != as_typed:
            changes[word] = new
            if value and value.start >= word.end:
                changes[value] = ""
    return Carried(changes, tuple(filter(None, moved)), tuple(unknown))


def _covers(row: OptionRow, option: Option, layer: Layer) -> bool:
    name, wanted, _ = row
    if name not in option.names:
        return False
    takes_value = option.declared and options_of(layer.scope).get(option.name, ((), "="))[1]
    if not wanted:
        return bool(takes_value) or option.value is None  # `--silent=false` is not `--silent`.
    if option.declared and not takes_value:
        # As in a pattern, the word after an option that takes no value is an operand.
        operands = layer.operands[layer.subcommands :]
        return option.value is None and any(fits(wanted, operand.text) for operand in operands)
    value = value_of(option)
    return value is not None and fits(wanted, value.text)


def _value(option: Option, row: OptionRow | None) -> Word | None:
    """Where our tables lack the option, only the row can say that the next word is its value."""
    return value_of(option) if row and row[1] else option.value


def _spelled(source: str, option: Option, row: OptionRow, written: set[str]) -> str:
    value = _value(option, row)
    typed = _typed(source, option, value) if value else ""
    if row[2] is None:
        return f"{option.text} {typed}".rstrip()
    return _without_repeats(row[2], written).replace("*", typed)


def _without_repeats(new: str, written: set[str]) -> str:
    """Two translations may bring the same flag, and many programs refuse one that is given twice."""
    words = new.split(" ")
    following = [*words[1:], "-"]
    flags = {a for a, b in zip(words, following, strict=True) if a[:1] == b[:1] == "-" and "*" not in a}
    repeated = flags & written
    written.update(flags)
    return " ".join(word for word in words if word not in repeated)


def _typed(source: str, option: Option, value: Word) -> str:
    """The value with its own quotes, so that the shell makes of it what it did before."""
    typed = source[value.start : value.end]
    if value.start != option.word.start:
        return typed or "''"
    # It is attached, and some of the word is quoted.
    name = option.word.text.removesuffix(value.text)
    if typed.startswith(name):
        return typed.removeprefix(name)
    if typed[1:].startswith(name) and typed[0] in "'\"":
        return typed[0] + typed[1:].removeprefix(name)
    return "'" + value.text.replace("'", "'\\''") + "'"
