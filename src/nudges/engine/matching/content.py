"""Finding what `adds` describes in a text."""

from collections.abc import Iterable, Iterator
from itertools import islice

from nudges.engine.facts import MOST_MATCHES, TOO_MANY, Facts, Match, Unavailable
from nudges.engine.matching import secrets, tokens
from nudges.engine.matching.patterns import scan
from nudges.front.literals import fold, present
from nudges.model.rule import Adds, CodePattern, Finder, Program, Query

# How far a match's surroundings reach, so that many matches in one huge line stay cheap.
REACH = 200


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
        matches = list(islice(_run(finder, text, facts), most or MOST_MATCHES + 1))
        if len(found) + len(matches) > MOST_MATCHES:
            raise Unavailable(TOO_MANY)
        if adds.all_of:
            if not matches:
                return []
            groups |= matches[0].groups
        found += matches
    if groups:
        found = [match._replace(groups={**groups, **match.groups}) for match in found]
    return sorted(found, key=lambda match: match.start)


def may_match(adds: Adds, text: Text) -> bool:
    """Going by its literals alone."""

    def is_possible(finder: Finder) -> bool:
        if isinstance(finder, Query | Program):
            return True
        if isinstance(finder, CodePattern):
            return present(finder.literals, text.folded)
        return finder.source in text.text if finder.kind == "text" else present(finder.literals, text.folded)

    return any(map(is_possible, adds.finders))


def _run(finder: Finder, text: Text, facts: Facts) -> Iterable[Match]:
    if isinstance(finder, Query):
        return facts.query(finder, text.name, text.text)
    if isinstance(finder, CodePattern):
        is_possible = text.text and present(finder.literals, text.folded)
        return facts.find_code(finder, text.name, text.text) if is_possible else ()
    if isinstance(finder, Program):
        return facts.check(finder, text.name, text.text)
    if finder.kind == "is":
        return (Match(one.start, one.end, {}) for one in secrets.apart(tokens.find(text.text)))
    matches = scan(finder, text.text, "" if finder.kind == "text" else text.folded)
    return (_without_blank_lines(match, text.text) for match in matches)


def _without_blank_lines(match: Match, text: str) -> Match:
    r"""`^\s*` takes in the blank lines above what its author meant."""
    start = text[match.start : min(match.end, match.start + REACH)]
    blank = start[: len(start) - len(start.lstrip())].rfind("\n") + 1
    return match._replace(start=match.start + blank) if blank and start.strip() else match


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
        for match in find(adds._replace(fence=""), inner, facts, most):
            start, end = fence.start + match.start, fence.start + match.end
            yield match._replace(start=start, end=end, groups={**about, **match.groups})
