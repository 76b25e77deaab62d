"""The backslash escapes of `$'...'`."""

_SIMPLE = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))
_HEX_DIGITS = {"x": 2, "u": 4, "U": 8}  # At most so many.
_OCTAL = "01234567"
_HEX = "0123456789abcdefABCDEF"


def decode(text: str) -> str:
    data, at = bytearray(), 0
    while (found := text.find("\\", at)) >= 0:
        piece, size = _escape(text[found + 1 : found + 10])
        data += _bytes(text[at:found]) + piece
        at = found + 1 + size
    data += _bytes(text[at:])
    return data.partition(b"\0")[0].decode("utf-8", "replace")  # A word cannot contain NUL, so it ends there.


def _escape(text: str) -> tuple[bytes, int]:
    """What a backslash before this text stands for, and how many of its characters that takes."""
    kind = text[:1]
    if kind in _SIMPLE:
        return _bytes(_SIMPLE[kind]), 1
    if digits := _leading(text[:3], _OCTAL):
        return bytes([int(digits, 8) % 256]), len(digits)
    if kind in _HEX_DIGITS and (digits := _leading(text[1 : 1 + _HEX_DIGITS[kind]], _HEX)):
        code = int(digits, 16)
        return bytes([code]) if kind == "x" else _bytes(chr(min(code, 0x10FFFF))), 1 + len(digits)
    if kind == "c" and text[1:2].isalpha():
        return bytes([ord(text[1]) % 32]), 2
    return b"\\", 0


def _leading(text: str, digits: str) -> str:
    return text[: len(text) - len(text.lstrip(digits))]


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "replace")
