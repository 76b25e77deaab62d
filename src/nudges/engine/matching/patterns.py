"""Trying a trigger's patterns on a subject: a text, a path or a command."""

import math
import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from unicodedata import normalize

from nudges.engine.facts import Match, Unavailable
from nudges.front.literals import fold, present
from nudges.model.area import Place, is_absolute
from nudges.model.rule import Pattern, Trigger

Groups = Mapping[str, str]

REGEX_SECONDS = 1.0
LARGE_TEXT = 2_000_000  # Beyond this, the time grows with the text.
MOST_REPEATS = 100_000  # `regex` unrolls counted repetitions as it compiles, with no timeout.


def choose(trigger: Trigger, attempt: Callable[[Pattern], Groups | None]) -> tuple[Pattern, Groups] | None:
    """The last pattern that matches, with its groups, unless it is one that excludes."""
    for pattern in reversed(trigger.patterns):
        groups = attempt(pattern)
        if groups is None:
            continue
        if pattern.excludes:
            return None
        for further in trigger.also:
            if (more := attempt(further)) is None:
                return None
            groups = {**groups, **more}
        return pattern, groups
    return None


def may_match(trigger: Trigger, folded: str) -> bool:
    for pattern in trigger.patterns:  # noqa: SIM110 (a generator would double the time)
        if present(pattern.literals, folded):
            return True
    return False


def match_text(trigger: Trigger, text: str) -> Groups | None:
    if not trigger.patterns:
        return {}
    chosen = choose(trigger, lambda pattern: try_text(pattern, text))
    return chosen[1] if chosen else None


def match_places(
    trigger: Trigger, places: Sequence[Place], is_it: Callable[[Place], bool] = lambda _: False
) -> tuple[Place, Groups] | None:
    """`is_it` answers for a pattern of the form `{is: ...}`."""
    for place in places:
        if place.is_judged and (groups := _match_place(trigger, place, is_it)) is not None:
            return place, groups
    return None


def match_folder(trigger: Trigger, place: Place) -> bool:
    """Whether the folder matches, or lies below one that does."""
    chain = [place, place.as_folder()]
    while "/" in (inner := chain[-2]).name.lstrip("/"):
        outer = inner._replace(name=inner.name.rpartition("/")[0], path=inner.path.rpartition("/")[0])
        chain += outer, outer.as_folder()
    if not is_absolute(place.name):
        chain.append(place._replace(name="."))

    def attempt(pattern: Pattern) -> Groups | None:
        return {} if any(_try_place(pattern, one) is not None for one in chain) else None

    return place.is_judged and choose(trigger, attempt) is not None


def try_text(pattern: Pattern, text: str, share: float = 1) -> Groups | None:
    if pattern.kind in ("regex", "line"):
        return next((match.groups for match in scan(pattern, text, fold(text), share)), None)
    if pattern.kind == "is":  # No text shows that. Whoever knows it has to answer first.
        found = False
    elif pattern.kind == "name":
        found = text == pattern.source
    elif pattern.kind == "text":
        found = pattern.source in text
    elif pattern.kind == "phrase":
        found = fold(pattern.source) in fold(text)
    elif not present(pattern.literals, fold(text)):
        found = False
    else:
        found = _search(pattern.expression, text)
    return {} if found else None


def scan(pattern: Pattern, text: str, folded: str, share: float = 1, group: str = "") -> Iterator[Match]:
    """Every match of plain text or of a user's regex, which gets this share of its time for it.

    If the regex has a group of that name, a match spans only that.
    """
    if pattern.kind == "text":
        start = text.find(pattern.source)
        while start >= 0:
            yield Match(start, start + len(pattern.source), {})
            start = text.find(pattern.source, start + len(pattern.source))
    elif present(pattern.literals, folded):
        import regex  # noqa: PLC0415

        seconds = REGEX_SECONDS * max(share, len(text) / LARGE_TEXT)
        try:
            for found in regex.finditer(pattern.expression, text, timeout=seconds):
                numbered = {str(n): value for n, value in enumerate((found[0], *found.groups("")))}
                start, end = found.span(group if group in found.re.groupindex else 0)
                yield Match(start, end, numbered | found.groupdict(""))
        except (TimeoutError, MemoryError):
            raise Unavailable(
                f"its regex is too slow for the {max(seconds, REGEX_SECONDS):.0f} s that it has. "
                "Look for a repetition inside a repetition"
            ) from None


def regex_flaw(source: str) -> str:
    """Why a user's regex cannot be run; empty if it can."""
    import regex  # noqa: PLC0415

    of_groups = regex.findall(r"\)\{([0-9]{1,9})", source)
    of_atoms = max(map(int, regex.findall(r"[^)]\{([0-9]{1,9})", source)), default=1)
    if math.prod(max(1, int(count)) for count in (*of_groups, of_atoms)) > MOST_REPEATS:
        return f"the regex repeats its parts over {MOST_REPEATS:,} times. Use + or * instead."
    try:
        with warnings.catch_warnings(action="ignore"):
            regex.compile(source)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        return f"the regex does not compile: {error}. Escape a literal bracket or * with \\."
    return ""


def _match_place(trigger: Trigger, place: Place, is_it: Callable[[Place], bool]) -> Groups | None:
    def attempt(pattern: Pattern) -> Groups | None:
        if pattern.kind == "is":
            return {} if is_it(place) else None
        return _try_place(pattern, place)

    chosen = choose(trigger, attempt)
    return chosen[1] if chosen else None


def _try_place(pattern: Pattern, place: Place) -> Groups | None:
    if pattern.kind not in ("glob", "absolute"):
        return try_text(pattern, place.name)
    if pattern.kind == "glob" and is_absolute(place.name):
        return None
    path = composed(place.name if pattern.kind == "glob" else place.path.lstrip("/"))
    if not present(pattern.literals, fold(path)):
        return None
    return {} if _search(pattern.expression, path, place.ignores_case) else None


def composed(text: str) -> str:
    """An accented letter has two forms in Unicode. They look alike, and to macOS they are one."""
    return normalize("NFC", text)


def _search(expression: str, text: str, ignores_case: bool = False) -> bool:
    return re.search(expression, text, re.DOTALL | (re.IGNORECASE if ignores_case else 0)) is not None
