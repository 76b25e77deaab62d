"""Reading what a rule says of a command beyond its words: its paths, its input and its options."""

import re
from collections.abc import Callable, Iterator, Mapping

from nudges.model.rule import Pattern, Rule, Trigger
from nudges.model.words import OptionRow
from nudges.rules import patterns, values
from nudges.rules.document import Node
from nudges.rules.problems import ConfigError

KEYS = ("command", "paths", "input")
PRINTING_MARKS = (("echo", "print"), ("$", "printenv"))
_OPTION = re.compile(r"(--|--?\w[\w.-]*)(?:[ =](\S+))?")


def with_details(given: Mapping[str, Node], read: Callable[[str, Node], Trigger]) -> list[Pattern]:
    """A pattern for each of the commands."""
    if "command" not in given or len(given) < 2 or given.keys() - KEYS:
        raise ConfigError(
            "command and paths go together, as in {command: rm -r, paths: [src/]}. So does input."
        )
    sources = [source.strip() for source in values.texts(given["command"])]
    if any(source.startswith("!") for source in sources):
        raise ConfigError("to exclude a command with paths, write {not: {command: ..., paths: ...}}.")
    paths, texts = (read(key, given[key]) if key in given else None for key in ("paths", "input"))
    return [patterns.words(source)._replace(paths=paths, texts=texts) for source in sources]


def printing(names: Trigger) -> Pattern:
    """For a command that prints one of these variables."""
    source = ", ".join(pattern.source for pattern in names.patterns)
    return Pattern("variable", source, literals=PRINTING_MARKS, texts=names)


def options(node: Node) -> tuple[OptionRow, ...]:
    return tuple(row for item in values.items(node) for row in _rows(item))


def options_conflict(rule: Rule) -> str:
    wanted = (pattern for trigger in rule.triggers for pattern in trigger.including)
    if any(pattern.words is None for pattern in wanted):
        return "options go with a pattern of shell words, not a regex. Write the command's words."
    return ""


def _rows(item: Node) -> Iterator[OptionRow]:
    if not isinstance(item.value, dict):
        yield _row(values.text(item), None, item.line)
        return
    for old, new in values.mapping(item).items():
        if new.value is None:
            raise ConfigError(f'say what "{old}" becomes. To leave it out, write "".', new.line)
        yield _row(old, values.any_text(new).strip(), new.line)


def _row(old: str, new: str | None, line: int) -> OptionRow:
    found = _OPTION.fullmatch(" ".join(old.split()))
    if not found:
        raise ConfigError(
            f'"{old}" is not one option. Write it like --silent, or --prefix * with a value.', line
        )
    name, value = found[1], found[2] or ""
    if new and "*" in new and not value:
        raise ConfigError(
            f'the * in "{new}" stands for a value, and {name} has none. Write "{name} *".', line
        )
    return name, value, new
