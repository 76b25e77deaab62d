"""JSON for the hook path.

Importing `json` brings in `re`, which takes longer than a whole quiet hook. So the standard library's private
C module is tried first. It changes between versions of Python, and on any surprise `json` does the work.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# How the C module fails when it is absent or has changed, and also how it reports a syntax error.
SURPRISES = (ImportError, AttributeError, TypeError, ValueError, SystemError, StopIteration, RecursionError)


class _Options:
    strict = False
    object_hook = object_pairs_hook = array_hook = None
    parse_int = int
    parse_float = parse_constant = float


def loads(data: bytes) -> Any:
    """Raises ValueError for anything but one JSON value."""
    text = data.decode("utf-8", "replace").lstrip("\ufeff \t\r\n")
    try:
        from _json import make_scanner

        value, end = make_scanner(_Options)(text, 0)  # type: ignore[arg-type]
        if not text[end:].strip():
            return value
    except SURPRISES:
        pass
    import json

    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise ValueError("the JSON nests too deeply") from None


def dumps(value: object) -> str:
    try:
        from _json import encode_basestring_ascii, make_encoder

        encode = make_encoder(None, str, encode_basestring_ascii, None, ": ", ", ", False, False, True)
        return "".join(encode(value, 0))
    except SURPRISES:
        import json

        return json.dumps(value, default=str)
