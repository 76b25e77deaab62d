"""What a file contains before and after an edit."""

import json
from typing import NamedTuple

from nudges.model.event import Edit, Hunk, Swap

LOOSENESS = (str, str.rstrip, str.strip)


class Outcome(NamedTuple):
    before: str
    after: str | None  # None: the file is gone.
    whole: bool = True  # If not, these are only the fragments that the call gave.


def unix(text: str) -> str:
    return text.replace("\r\n", "\n") if "\r" in text else text


def is_binary(text: str) -> bool:
    return "\0" in text[:8000]  # Git's own test.


def outcome(edit: Edit, current: str | None) -> Outcome:
    before = current or ""
    if edit.removes:
        return Outcome(before, None)
    if edit.content is not None:
        if edit.cell is not None:
            return Outcome(_cell_source(before, edit.cell), unix(edit.content), whole=False)
        return Outcome(before, unix(edit.content))
    after = _apply(edit.parts, before)
    # Some agents place an edit more loosely than we can, so a failure here does not mean that it fails.
    return fragments(edit) if after is None else Outcome(before, after)


def fragments(edit: Edit) -> Outcome:
    pairs = [
        ("\n".join(part.old), "\n".join(part.new)) if isinstance(part, Hunk) else (part.old, part.new)
        for part in edit.parts
    ]
    old, new = ("\n".join(unix(pair[side]) for pair in pairs) for side in (0, 1))
    return Outcome(old, new, whole=False)


def _apply(parts: tuple[Swap | Hunk, ...], text: str) -> str | None:
    if hunks := [part for part in parts if isinstance(part, Hunk)]:
        return _patch(hunks, text)
    for swap in (part for part in parts if not isinstance(part, Hunk)):
        old = unix(swap.old)
        if old not in text or (text and not old):
            return None
        text = text.replace(old, unix(swap.new), -1 if swap.everywhere else 1)
    return text


def _patch(hunks: list[Hunk], text: str) -> str | None:
    lines = text.removesuffix("\n").split("\n") if text else []
    result: list[str] = []
    appended: list[str] = []
    done = 0
    for hunk in hunks:
        position = done
        for anchor in hunk.anchors:
            if (found := _seek(lines, (anchor,), position)) is None:
                return None
            position = found + 1
        if not hunk.old:
            appended += hunk.new
            continue
        if hunk.at_end:
            position = max(position, len(lines) - len(hunk.old))
        if (start := _seek(lines, hunk.old, position)) is None:
            return None
        result += [*lines[done:start], *hunk.new]
        done = start + len(hunk.old)
    return "".join(f"{line}\n" for line in (*result, *lines[done:], *appended))


def _seek(lines: list[str], wanted: tuple[str, ...], start: int) -> int | None:
    for loosen in LOOSENESS:
        target = [loosen(line) for line in wanted]
        for position in range(start, len(lines) - len(wanted) + 1):
            if all(loosen(lines[position + n]) == line for n, line in enumerate(target)):
                return position
    return None


def _cell_source(notebook: str, cell: str) -> str:
    try:
        return next(unix("".join(c["source"])) for c in json.loads(notebook)["cells"] if c.get("id") == cell)
    except (ValueError, LookupError, TypeError, AttributeError, StopIteration):
        return ""
