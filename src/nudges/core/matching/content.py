"""Finding what `adds` describes in a text, and telling new matches from old ones."""

from __future__ import annotations

from itertools import islice
from operator import itemgetter
from zlib import crc32

from nudges.core.facts import Match
from nudges.core.matching.pairing import pair_off
from nudges.core.matching.patterns import scan
from nudges.core.prefilter import fold
from nudges.core.rule import Checker, Query

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from nudges.core.facts import Facts, Mark
    from nudges.core.rule import Adds, Pattern

# How far a match's surroundings reach, so that many matches in one huge line stay cheap.
REACH = 200
# Ever looser ways in which a match can be an old one, as the parts of its mark that must agree: it stayed
# where it was, its line moved, or its line was edited in place.
LIKENESSES = ((0, 1, 2, 3), (0, 1, 2), (0, 1, 3), (0, 1), (0, 2), (0, 3), (0, 4))


class Text:
    """A file's text, folded at most once however many rules look for their literals in it."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text
        self._folded: str | None = None

    @property
    def folded(self) -> str:
        if self._folded is None:
            self._folded = fold(self.text)
        return self._folded


def find(adds: Adds, text: Text, facts: Facts, most: int | None = None) -> list[Match]:
    """The matches in order of position; with `most`, no more than that many for each finder."""
    if adds.fence:
        return list(_find_in_fences(adds, text, facts, most))
    found: list[Match] = []
    groups: dict[str, str] = {}
    for finder in adds.finders:
        matches = list(islice(_run(finder, text, facts), most))
        if adds.all_of:
            if not matches:
                return []
            groups |= matches[0].groups
        found += matches
    if groups:
        found = [match.replace(groups={**groups, **match.groups}) for match in found]
    return sorted(found, key=lambda match: match.start)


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


def _run(finder: Pattern | Query | Checker, text: Text, facts: Facts) -> Iterable[Match]:
    if isinstance(finder, Query):
        return facts.query(finder, text.name, text.text)
    if isinstance(finder, Checker):
        return facts.check(finder, text.name, text.text)
    matches = scan(finder, text.text, "" if finder.kind == "text" else text.folded)
    return (_without_blank_lines(match, text.text) for match in matches)


def _without_blank_lines(match: Match, text: str) -> Match:
    r"""`^\s*` takes in the blank lines above what its author meant."""
    start = text[match.start : min(match.end, match.start + REACH)]
    blank = start[: len(start) - len(start.lstrip())].rfind("\n") + 1
    return match.replace(start=match.start + blank) if blank and start.strip() else match


def _find_in_fences(adds: Adds, text: Text, facts: Facts, most: int | None) -> Iterator[Match]:
    for number, fence in enumerate(fence for fence in facts.fences(text.text) if fence.language):
        if fence.language != adds.fence:
            continue
        about = {
            "fence_language": fence.language,
            "fence_info": fence.info,
            "fence_line": str(text.text.count("\n", 0, fence.start)),
            "fence_number": str(number),
        }
        inner = Text(text.name, text.text[fence.start : fence.end])
        for match in find(adds.replace(fence=""), inner, facts, most):
            start, end = fence.start + match.start, fence.start + match.end
            yield match.replace(start=start, end=end, groups={**about, **match.groups})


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
