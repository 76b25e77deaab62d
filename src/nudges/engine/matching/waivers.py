"""A comment `nudges: allow RULE`, which lets the match on its line or on the next one stand.

Waivers are found together with a rule's matches, so that new ones are told from old ones in the same way.
"""

from collections.abc import Callable, Iterator, Sequence

from nudges.engine.facts import Facts, Match
from nudges.engine.matching import content
from nudges.engine.matching.content import Text
from nudges.model.rule import Adds, Rule

PHRASE = "nudges: allow "


def with_matches(rule: Rule, adds: Adds, text: Text, facts: Facts, most: int | None = None) -> list[Match]:
    """The rule's matches and its waivers, in order of position."""
    waivers = list(_find(rule, text.text))
    matches = content.find(adds, text, facts, None if waivers else most)
    return sorted([*matches, *waivers], key=lambda match: match.start)


def covering(text: str, found: Sequence[Match]) -> Callable[[Match], bool]:
    """Says whether the waivers among these let a match stand. A checker's objection is on no line."""
    waivers = [_line(text, one.start) for one in found if one.is_waiver]
    matches = [one for one in found if waivers and not one.is_waiver and one.remark is None]
    # A formatter that wraps a call moves the comment to its last line, so any of a match's lines will do.
    spans = {one.start: range(_line(text, one.start), max(one.start + 1, one.end)) for one in matches}
    waived: set[int] = set()
    for line in waivers:
        own = [start for start, span in spans.items() if line in span]
        next_line = text.find("\n", line) + 1  # It is 0 after the last.
        waived.update(
            own or (start for start, span in spans.items() if next_line and span.start == next_line)
        )
    return lambda one: not one.is_waiver and one.remark is None and one.start in waived


def _find(rule: Rule, text: str) -> Iterator[Match]:
    """A project's file cannot waive the person's own rule. Another tool's rules keep their own meaning."""
    if rule.personal or not (rule.adds and rule.adds.counts == "new"):
        return
    wanted = PHRASE + rule.written_name
    start = text.find(wanted)
    while start >= 0:
        end = start + len(wanted)
        following = text[end : end + 2]
        if not (following[:1].isalnum() or (following[:1] in "-_." and following[1:].isalnum())):
            yield Match(start, end, {}, is_waiver=True)
        start = text.find(wanted, end)


def _line(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1
