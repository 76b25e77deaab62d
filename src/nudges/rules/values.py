"""Reading a YAML value as the kind of thing that a key takes."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

from nudges.rules.document import Node
from nudges.rules.problems import ConfigError, unknown

T = TypeVar("T")

UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}
AMOUNT = r"(\d{1,9}(?:\.\d+)?) ?(ms|s|m|h|d)"


def is_off(node: Node) -> bool:
    return node.plain and isinstance(node.value, str) and node.value.lower() in ("off", "false")


def text(node: Node) -> str:
    value = _sound(node).value
    if isinstance(value, dict):
        raise ConfigError('this has to be text. If it contains ": ", put it in quotes.', node.line)
    if isinstance(value, list):
        raise ConfigError(
            "this has to be text, not a list. If it starts with [, put it in quotes.", node.line
        )
    if value is None or not value.strip():
        raise ConfigError("the value is missing. If it starts with #, put it in quotes.", node.line)
    return value


def any_text(node: Node) -> str:
    """It may be empty."""
    return "" if is_empty(node) else text(node)


def is_empty(node: Node) -> bool:
    """A value with a flaw, such as that of a repeated key, has no text either, but is an error."""
    return _sound(node).value == ""


def items(node: Node) -> list[Node]:
    """A list, or one value that stands for a list of one."""
    value = _sound(node).value
    if value == []:
        raise ConfigError("the list is empty. Fill it or remove it.", node.line)
    return value if isinstance(value, list) else [node]


def optional_items(node: Node | None) -> list[Node]:
    """For a key at the top of a file, which may be absent or empty."""
    if node is None or node.value in (None, []):
        return []
    return node.value if isinstance(node.value, list) else [node]


def each(node: Node | None, key: str, read: Callable[[Node], T]) -> Iterator[T | ConfigError]:
    """For a key at the top of a file: what each item is read as, or else what is wrong with it."""
    for item in optional_items(node):
        try:
            yield read(item)
        except ConfigError as error:
            yield ConfigError(f"{key}: {error.message}", error.line or item.line)


def texts(node: Node) -> tuple[str, ...]:
    return tuple(text(item) for item in items(node))


def mapping(node: Node, keys: Collection[str] | None = None) -> dict[str, Node]:
    value = _sound(node).value
    if not isinstance(value, dict):
        example = f", such as `{next(iter(keys))}: ...`" if keys else ""
        raise ConfigError(
            f"this has to be a mapping of keys to values{example}. Check the indentation.", node.line
        )
    for key, child in value.items():
        if keys is not None and key not in keys:
            message = unknown("key", key, keys)
            if child.value is None:
                message += " If a comma belongs to the text before it, put that in quotes."
            raise ConfigError(message, child.line)
    return value


def choice(node: Node, what: str, known: Collection[str]) -> str:
    if (word := text(node)) not in known:
        raise ConfigError(unknown(what, word, known), node.line)
    return word


def switch(node: Node) -> bool:
    word = node._replace(value=text(node).lower())
    return choice(word, "value", ("on", "off", "true", "false")) in ("on", "true")


def count(node: Node) -> int:
    if not re.fullmatch(r"0*[1-9]\d{0,8}", word := text(node), re.ASCII):
        raise ConfigError(f'"{word}" has to be a whole number from 1 up.', node.line)
    return int(word)


def count_or_unlimited(node: Node) -> float:
    if text(node) == "unlimited":
        return float("inf")
    try:
        return count(node)
    except ConfigError:
        raise ConfigError(
            f'"{text(node)}" has to be a whole number from 1 up, or unlimited.', node.line
        ) from None


def duration(node: Node) -> float:
    try:
        return seconds(text(node))
    except ValueError as error:
        raise ConfigError(str(error), node.line) from None


def seconds(word: str) -> float:
    if re.fullmatch(f"(?:{AMOUNT} ?)+", word) and (
        total := sum(float(number) * UNITS[unit] for number, unit in re.findall(AMOUNT, word))
    ):
        return total
    raise ValueError(f'"{word}" is not a length of time. Write it like 90s, 5m or 1h30m.')


def _sound(node: Node) -> Node:
    if node.flaw:
        raise ConfigError(node.flaw, node.line)
    return node
