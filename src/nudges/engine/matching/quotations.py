"""Whether a line of a prompt is the writer's own, or stands in something that they quote."""

import re
from collections.abc import Sequence

FENCE = re.compile(r"[\s>*+\-\d.)]*(`{3,}(?!.*`)|~{3,})(.*)")
# A mark that touches a word on its outer side is an apostrophe, or stands for inches.
SPAN = re.compile(r"""(?<!\w)(?:"[^"]*"|'(?:[^']|'(?=\w))*')|“[^“”]*”|«[^«»]*»|<!--.*?-->""", re.DOTALL)
OPENING_TAG = re.compile(r"<([A-Za-z][\w:-]*)[^<>]*>")


def is_quoted(lines: Sequence[str], index: int) -> bool:
    """In a block of code, in a block quotation, between quotation marks, or between two tags."""
    before, after = "\n".join(lines[:index]), "\n".join(lines[index + 1 :])
    start = sum(len(line) + 1 for line in lines[:index])
    paragraph = re.split(r"\n\s*\n", f"{before}\n")[-1]
    return (
        lines[index].expandtabs(4).startswith("    ")
        or _is_in_a_fence(lines[:index])
        or re.search(r"(?m)^\s*>", paragraph) is not None
        or any(one.start() <= start < one.end() for one in SPAN.finditer("\n".join(lines)))
        or any(_is_in_a_tag(name, before, after) for name in set(OPENING_TAG.findall(before)))
    )


def _is_in_a_fence(earlier: Sequence[str]) -> bool:
    opening = ""
    for found in filter(None, map(FENCE.match, earlier)):
        if not opening:
            opening = found[1]
        elif found[1].startswith(opening) and not found[2].strip():
            opening = ""
    return bool(opening)


def _is_in_a_tag(name: str, before: str, after: str) -> bool:
    return OPENING_TAG.findall(before).count(name) > before.count(f"</{name}>") and f"</{name}>" in after
