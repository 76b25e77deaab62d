"""Telling new matches from old ones, by a mark for each that has none of its text."""

from collections.abc import Iterable, Sequence
from operator import itemgetter
from zlib import crc32

from nudges.engine.facts import Match
from nudges.engine.matching.content import REACH
from nudges.engine.matching.pairing import pair_off

# Checksums of a match's text, of its line, and of the lines above and below; then its line's number.
Mark = tuple[int, int, int, int, int]

# Ever looser ways in which a match can be an old one, as the parts of its mark that must agree: it stayed
# where it was, its line moved, or its line was edited in place.
LIKENESSES = ((0, 1, 2, 3), (0, 1, 2), (0, 1, 3), (0, 1), (0, 2), (0, 3), (0, 4))


def marks(text: str, matches: Iterable[Match]) -> list[Mark]:
    found, line, counted = [], 0, 0
    for match in matches:  # They are in order of position.
        line, counted = line + text.count("\n", counted, match.start), match.start
        found.append(_mark(text, match, line))
    return found


def fresh(text: str, matches: Sequence[Match], old: Sequence[Mark]) -> list[Match]:
    """The matches that are left when each old one has claimed the match most like it."""
    known = pair_off(old, marks(text, matches), (itemgetter(*parts) for parts in LIKENESSES))
    return [match for position, match in enumerate(matches) if position not in known]


def _mark(text: str, match: Match, line: int) -> Mark:
    if match.remark is not None:
        # Line numbers and totals in a checker's output shift with every edit.
        return 0, _checksum("".join(c for c in match.remark if not c.isdigit())), 0, 0, 0
    above, _, before = text[max(0, match.start - REACH) : match.start].rpartition("\n")
    rest, _, below = text[match.start : match.start + REACH].partition("\n")
    return (
        # A match of several lines, such as a function, is still the same one when its text is edited.
        0 if text.find("\n", match.start, match.end - 1) >= 0 else _checksum(rest[: match.end - match.start]),
        _checksum(before + rest),
        _checksum(above.rstrip().rpartition("\n")[2][-REACH // 4 :]),
        _checksum(below.lstrip().partition("\n")[0][: REACH // 4]),
        line,
    )


def _checksum(text: str) -> int:
    return crc32(text.strip().encode("utf-8", "surrogatepass"))
