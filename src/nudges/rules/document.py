"""From a file's bytes to YAML values that keep their line numbers.

Every scalar stays text. `safe_load` would turn `on` into True and `10:00` into 600, and drop a repeated key.
"""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

import yaml

from nudges.rules.cache import LARGEST_FILE
from nudges.rules.problems import ConfigError

DEEPEST = 30
MOST_VALUES = 200_000  # With every alias counted at its full size.
MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
CURLY = "\u201c\u201d\u201e\u2018\u2019\u00ab\u00bb"
# What a line that does not parse may look like, and what to tell its author.
CAUSES = (
    (r"^ *\t", "it is indented with a tab. Use spaces"),
    (r"\u00a0", "it contains a no-break space. Use plain spaces"),
    (r"^```", "it is a Markdown fence. Remove it"),
    (r"^(<{7}|={7}|>{7})", "it contains a merge conflict. Resolve it"),
    (f"[{CURLY}]", "it contains curly quotes. Use straight ones"),
    (r"[:,\[-]\s*[*!&@%`]", "a value that starts with * ! & @ % or ` needs quotes"),
    (r": +>=? *\d", "a value that starts with > needs quotes"),
    (r'"[^"]*\\[^"]*"', "a backslash in double quotes is an escape. Use single quotes"),
    (r"""\w: [^"'{\[]*:( |$)""", 'a value that contains ": " needs quotes'),
    (r"\{\{", "a value that contains {{ needs quotes here"),
)


class Node(NamedTuple):
    value: "str | list[Node] | dict[str, Node] | None"
    line: int  # In a mapping, the line of the key.
    plain: bool = False  # A scalar with no quotes.
    flaw: str = ""  # Why this is surely not what its author meant, though it is YAML.


def decode(data: bytes) -> str:
    if len(data) > LARGEST_FILE:
        raise ConfigError(
            f"the file is larger than {LARGEST_FILE >> 20} MB. Split it, or remove what is not rules."
        )
    encoding = next((name for mark, name in MARKS if data.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and 0 in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ConfigError("this is not UTF-8. Save the file as UTF-8.", line) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse(text: str) -> Node:
    lines = text.split("\n")
    events = yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    try:
        return _Builder(events, lines).document()
    except yaml.MarkedYAMLError as error:
        suspects = [mark.line for mark in (error.problem_mark, error.context_mark) if mark]
        raise _syntax_error(lines, suspects, error.problem or "it does not parse") from None
    except yaml.YAMLError:
        line = next((n for n, one in enumerate(lines, 1) if not one.replace("\t", " ").isprintable()), 1)
        raise ConfigError("this line contains a control character. Remove it.", line) from None


def _syntax_error(lines: list[str], suspects: list[int], problem: str) -> ConfigError:
    for index in (index for index in suspects if index < len(lines)):
        for pattern, cause in CAUSES:
            if re.search(pattern, lines[index][:1000]):
                return ConfigError(f"this line is not valid YAML: {cause}.", index + 1)
    if suspects and 0 < suspects[0] <= len(lines) and "\u00a0" in lines[suspects[0] - 1]:
        return ConfigError("this line contains a no-break space. Use plain spaces.", suspects[0])
    index = next((n for n in suspects if n < len(lines) and lines[n].strip()), len(lines) - 1)
    return ConfigError(
        f"not valid YAML: {problem}. Check the indentation, quotes and brackets here.", index + 1
    )


class _Builder:
    def __init__(self, events: Iterator[yaml.Event], lines: list[str]) -> None:
        self._events = events
        self._lines = lines
        self._anchors: dict[str, tuple[Node, int]] = {}
        self._count = 0

    def document(self) -> Node:
        found = Node(None, 1)
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                node = self._node(event, 0)
                if found.value is not None and node.value is not None:
                    raise ConfigError("a second YAML document starts here. Remove the --- line.", node.line)
                found = found if node.value is None else node
        return found

    def _node(self, event: yaml.Event, depth: int) -> Node:
        line = event.start_mark.line + 1 if event.start_mark else 1
        before = self._count
        self._count += 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise ConfigError("this names no YAML anchor. A value that starts with * needs quotes.", line)
            node, size = self._anchors[event.anchor]
            self._count += size
        elif depth > DEEPEST:
            raise ConfigError(f"the YAML nests more than {DEEPEST} deep. Flatten it.", line)
        elif isinstance(event, yaml.ScalarEvent):
            node = self._scalar(event, line)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Node(list(self._children(depth)), line)
        else:
            node = _mapping(list(self._children(depth)), line)
        if self._count > MOST_VALUES:
            raise ConfigError(
                f"with its aliases the file contains over {MOST_VALUES:,} values. Use fewer.", line
            )
        if (tag := getattr(event, "tag", None)) and not tag.startswith("tag:yaml.org"):
            node = node._replace(value="", flaw="a value that starts with ! needs quotes.")
        if not isinstance(event, yaml.AliasEvent) and (anchor := getattr(event, "anchor", None)):
            self._anchors[anchor] = node, self._count - before
        return node

    def _children(self, depth: int) -> Iterator[Node]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield self._node(event, depth + 1)

    def _scalar(self, event: yaml.ScalarEvent, line: int) -> Node:
        text, end = event.value, event.end_mark
        if event.style:
            escaped = any(control in text for control in "\a\b\f\v\x1b")
            flaw = "in double quotes a backslash is an escape. Use single quotes." if escaped else ""
            return Node(text, line, flaw=flaw)
        flaw = ""
        if text and text[0] in CURLY and text[-1] in CURLY:
            flaw = "curly quotes are not quotes to YAML. Use straight ones."
        elif end and end.line < len(self._lines) and re.match(r" #\w", self._lines[end.line][end.column :]):
            flaw = "YAML drops everything from the # on. Put the value in quotes, or a space after the #."
        return Node(None if text in ("", "~", "null") and not flaw else text, line, True, flaw)


def _mapping(children: list[Node], line: int) -> Node:
    merged: dict[str, Node] = {}
    entries: dict[str, Node] = {}
    for key, node in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key.value, str):
            return Node("", line, flaw="a value that starts with { needs quotes.")
        if key.value.startswith("\u00a0"):
            raise ConfigError("this line is indented with a no-break space. Use plain spaces.", key.line)
        if key.value == "<<":
            for other in node.value if isinstance(node.value, list) else [node]:
                if not isinstance(other.value, dict):
                    raise ConfigError("<< takes an alias of a mapping.", key.line)
                merged = other.value | merged
        elif first := entries.get(key.value):
            flaw = f'"{key.value}" is already given on line {first.line}. Rename or remove one of them.'
            entries[key.value] = Node("", key.line, flaw=flaw)
        else:
            entries[key.value] = node._replace(line=key.line, flaw=key.flaw or node.flaw)
    return Node(merged | entries, line)
