"""Reading a payload. No part of one is taken on trust."""

import json
from collections.abc import Iterable
from functools import reduce
from typing import Any, BinaryIO

Payload = dict[str, Any]

LARGEST_PAYLOAD = 32 << 20


class BadInput(Exception):
    """The message quotes nothing of the payload."""


def read_payload(start: bytes, stdin: BinaryIO) -> Payload:
    """`start` is the part that has been read already."""
    data = b"" if stdin.isatty() else start + stdin.read(LARGEST_PAYLOAD + 1 - len(start))
    if len(data) > LARGEST_PAYLOAD:
        while stdin.read(1 << 20):  # The agent may take a pipe closed early for a failure.
            pass
        raise BadInput(f"a call of more than {LARGEST_PAYLOAD >> 20} MB passed without being judged.")
    try:
        payload = parse_json(data)
    except ValueError:
        payload = None
    if not isinstance(payload, dict):
        raise BadInput("a call passed without being judged: the hook's input was not a JSON object.")
    return payload


def parse_json(data: bytes) -> Any:
    """What an agent has written. Raises ValueError for anything but one JSON value."""
    try:
        return json.loads(data.decode("utf-8-sig", "replace"), strict=False)
    except RecursionError:
        raise ValueError("the JSON nests too deeply") from None


def text(source: object, key: str) -> str:
    """A payload's field if it is text, and otherwise empty: no part of a payload is taken on trust."""
    value = source.get(key) if isinstance(source, dict) else None
    return value if isinstance(value, str) else ""


def table(source: object, key: str) -> Payload:
    value = source.get(key) if isinstance(source, dict) else None
    return value if isinstance(value, dict) else {}


def decoded(value: object) -> object:
    """For a field that may be JSON inside a text."""
    try:
        return parse_json(value.encode("utf-8", "replace")) if isinstance(value, str) else value
    except ValueError:
        return value


def tool_input(source: Payload, key: str) -> Payload:
    """A call's arguments. Some versions of some agents send them as JSON inside a text."""
    value = decoded(source.get(key))
    return value if isinstance(value, dict) else {}


def tables(source: object, key: str) -> list[Payload]:
    value = source.get(key) if isinstance(source, dict) else None
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def texts(source: object, key: str) -> list[str]:
    """A field that has one text, or a list of them."""
    value = source.get(key) if isinstance(source, dict) else None
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def text_or_none(source: object, key: str) -> str | None:
    value = source.get(key) if isinstance(source, dict) else None
    return value if isinstance(value, str) else None


def result_text(result: object) -> str:
    """A tool's result as text: as it is, or its blocks of text as MCP has them, or else every text in it."""
    if isinstance(result, str):
        return result
    if isinstance(result, dict) and result.get("type") == "text" and "text" in result:
        return text(result, "text")
    if isinstance(result, dict):
        result = result["content"] if isinstance(result.get("content"), list) else list(result.values())
    return "\n".join(filter(None, map(result_text, result))) if isinstance(result, list) else ""


def first_text(source: object, paths: Iterable[str]) -> str:
    """The first of these fields that has text. A dot in a field's name leads into an object."""
    for *outer, last in (path.split(".") for path in paths):
        if found := text(reduce(table, outer, source), last):
            return found
    return ""
