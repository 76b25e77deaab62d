"""Showing the offending place, the way a compiler does."""

from collections.abc import Sequence

from nudges.engine.facts import Match
from nudges.engine.matching import secrets

WIDTH = 160
SHOWN = 3
FILES_SHOWN = 5
MARGIN = 1000  # Secrets are looked for this far past a cut, so that no part of one is left.
REMARKS_SHOWN = 12


def clip(text: str, width: int = WIDTH) -> str:
    first, more, _ = text.strip().partition("\n")
    first = secrets.masked(first[: width + MARGIN])
    return f"{first[:width]}…" if more or len(first) > width else first


def printable(name: str) -> str:
    return name if name.isprintable() else ascii(name)


def position(text: str, offset: int) -> tuple[int, int]:
    """Line and column, from 1."""
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)


def excerpt(name: str, text: str, match: Match, *, numbered: bool = True) -> str:
    line, _ = position(text, match.start)
    number = str(line) if numbered else ""
    source, carets = _source(text, match)
    return f"{_place(name, text, match, numbered)}\n  {number} | {source}\n  {' ' * len(number)} | {carets}"


def headline(name: str, text: str, match: Match, *, numbered: bool = True) -> str:
    """The same in one line."""
    if match.remark is not None:
        return printable(name)
    return f"{_place(name, text, match, numbered)}  {_source(text, match)[0].strip()}".rstrip()


def excerpts(name: str, text: str, matches: Sequence[Match], *, numbered: bool = True) -> str:
    spans = [match for match in matches if match.remark is None]
    remarks = [match.remark for match in matches if match.remark]
    parts = [excerpt(name, text, match, numbered=numbered) for match in spans[:SHOWN]]
    if remarks or not spans:
        parts += [printable(name), *(f"  {clip(remark)}" for remark in remarks[:REMARKS_SHOWN])]
    if len(spans) > SHOWN or len(remarks) > REMARKS_SHOWN:
        parts.append("  … and more in this file")
    return "\n".join(parts)


def redacted(text: str, matches: Sequence[Match]) -> tuple[str, list[Match]]:
    """What to show in their place. It is all stars, since the rest of a line may be secret too."""
    stars = "\n".join("*" * len(line) for line in text.split("\n"))
    return stars, [match._replace(groups={}, remark=match.remark and "") for match in matches]


def _place(name: str, text: str, match: Match, numbered: bool) -> str:
    if not numbered:
        return f"{printable(name)}, in the new text"
    line, column = position(text, match.start)
    return f"{printable(name)}:{line}:{column}"


def _source(text: str, match: Match) -> tuple[str, str]:
    """The match's line, or as much as fits, and the carets that go below it."""
    lead = min(match.start - text.rfind("\n", 0, match.start) - 1, WIDTH // 2)
    start = match.start - lead
    before = min(start, MARGIN)
    around = secrets.starred(text[start - before : start + WIDTH + MARGIN])
    shown = around[before : before + WIDTH].partition("\n")[0]
    indent = len(shown[:lead].expandtabs(4))
    carets = max(1, len(shown[: lead + match.end - match.start].expandtabs(4)) - indent)
    return "".join(c if c.isprintable() else "?" for c in shown.expandtabs(4)), " " * indent + "^" * carets
