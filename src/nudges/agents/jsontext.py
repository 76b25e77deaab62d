"""JSON and JSON5, read so that every character can be written back."""

import json
import re
from typing import Any, NamedTuple

COMMENT = re.compile(r"//[^\r\n]*|/\*.*?\*/", re.S)
BLANK = re.compile(rf"(?:[\s\ufeff]+|{COMMENT.pattern})*+", re.S)
STRING = re.compile(r""""(?:[^"\\\n]|\\\r\n|\\.)*+"|'(?:[^'\\\n]|\\\r\n|\\.)*+'""", re.S)
WORD = re.compile(r"[\w$.+-]+")
ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|\r\n|.)", re.S)
ESCAPES = {**dict(zip("bfnrtv0", "\b\f\n\r\t\v\0", strict=True)), "\n": "", "\r\n": ""}
CONSTANTS = {"true": True, "false": False, "null": None}
CLOSERS = {"{": "}", "[": "]"}


class BadJson(Exception):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


class Node(NamedTuple):
    value: Any
    start: int
    end: int
    items: "tuple[Item, ...]" = ()
    tail: str = ""  # Blanks and comments before the closing bracket.
    comma: bool = False  # After the last item.


class Item(NamedTuple):
    lead: str
    key: str
    label: str  # The key as it is written, up to the value; empty in a list.
    node: Node
    trail: str = ""  # Between the value and its comma.


def parse(text: str, *, comments: bool = True) -> Node:
    """Without `comments`, only plain JSON passes."""
    reader = _Reader(text)
    try:
        if not comments:
            json.loads(text.removeprefix("\ufeff"))
        reader.take(BLANK)
        node = reader.value()
    except json.JSONDecodeError as error:
        raise BadJson(f"not valid JSON: {error.msg} at column {error.colno}", error.lineno) from None
    except RecursionError:
        raise BadJson("nested too deeply", 1) from None
    reader.take(BLANK)
    if reader.at < len(text):
        raise reader.error("text follows the closing bracket")
    return node


def comments_in(text: str) -> list[str]:
    tokens = re.findall(f"{STRING.pattern}|{COMMENT.pattern}", text, re.S)
    return [token.rstrip() for token in tokens if token.startswith("/")]


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0

    def take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self.text, self.at)
        self.at = match.end() if match else self.at
        return match[0] if match else ""

    def skip(self, character: str) -> bool:
        if found := self.text.startswith(character, self.at):
            self.at += 1
        return found

    def error(self, message: str) -> BadJson:
        return BadJson(message, self.text.count("\n", 0, self.at) + 1)

    def value(self) -> Node:
        start = self.at
        for opener, closer in CLOSERS.items():
            if self.skip(opener):
                return self._container(start, closer)
        if quoted := self.take(STRING):
            return Node(_unquote(quoted), start, self.at)
        word = self.take(WORD)
        try:
            return Node(CONSTANTS[word] if word in CONSTANTS else _number(word), start, self.at)
        except ValueError:
            raise self.error("not valid JSON: a value is expected") from None

    def _container(self, start: int, closer: str) -> Node:
        items: list[Item] = []
        blank, comma = self.take(BLANK), False
        while not self.skip(closer):
            if items and not comma:
                raise self.error(f'not valid JSON: a comma or "{closer}" is expected')
            item = Item(blank, *(self._label(items) if closer == "}" else ("", "")), self.value())
            blank, comma = self.take(BLANK), self.skip(",")
            items.append(item._replace(trail=blank) if comma else item)
            blank = self.take(BLANK) if comma else blank
        values = [item.node.value for item in items]
        value = dict(zip((item.key for item in items), values, strict=True)) if closer == "}" else values
        return Node(value, start, self.at, tuple(items), blank, comma)

    def _label(self, earlier: list[Item]) -> tuple[str, str]:
        start = self.at
        quoted = self.take(STRING)
        key = _unquote(quoted) if quoted else self.take(WORD)
        self.take(BLANK)
        if not ((quoted or key) and self.skip(":")):
            raise self.error("not valid JSON: a key and a colon are expected")
        if any(item.key == key for item in earlier):
            raise self.error(f'"{key}" is given twice')
        self.take(BLANK)
        return key, self.text[start : self.at]


def _unquote(quoted: str) -> str:
    def plain(match: re.Match[str]) -> str:
        code = match[1]
        return chr(int(code[1:], 16)) if len(code) > 2 else ESCAPES.get(code, code)

    halves = ESCAPE.sub(plain, quoted[1:-1])
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _number(word: str) -> float:
    try:
        return int(word, 0)
    except ValueError:
        return float(word)
