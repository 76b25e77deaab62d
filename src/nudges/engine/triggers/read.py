"""`read`: a file that is read by the agent's own tool or, for a guard, by a command or a search."""

from collections.abc import Iterator, Mapping, Sequence

from nudges.engine import features
from nudges.engine.context import Context
from nudges.engine.features import Interest, TriggerKind, by_patterns, in_package
from nudges.engine.hit import Hit, on_file
from nudges.engine.matching.operands import meanings
from nudges.engine.matching.patterns import match_places
from nudges.front.literals import SHELL_READ
from nudges.model.area import Place
from nudges.model.event import Event
from nudges.model.rule import Rule, Trigger
from nudges.shell.reads import GLOB_MARKS, READ_MARKS, sources


def concerns(rule: Rule, _trigger: Trigger, event: Event) -> bool:
    return not event.after and (
        event.kind == "read" or (event.kind in ("shell", "search") and features.judges_shell_reads(rule))
    )


def listens(rule: Rule, trigger: Trigger) -> Iterator[Interest]:
    yield from by_patterns(rule, trigger)
    if not features.judges_shell_reads(rule):
        return
    for pattern in trigger.including:
        # A regex's literals may span the parts of a path, which a line can give one by one.
        names = () if pattern.kind == "regex" else pattern.literals
        yield SHELL_READ, (*names, *in_package(rule, pattern), READ_MARKS)
        yield SHELL_READ, (GLOB_MARKS, READ_MARKS)


def match(rule: Rule, trigger: Trigger, context: Context) -> Hit | None:
    for places in _files_read(context):
        if matched := match_places(trigger, places):
            place, groups = matched
            return on_file(rule, place, groups)
    return None


def example(event: Event, path: str, _options: Mapping[str, str]) -> Event:
    return event._replace(targets=(path,))


def _files_read(context: Context) -> Iterator[Sequence[Place]]:
    if context.shell is None:
        yield from map(context.facts.places, filter(None, context.event.targets))
        return
    # A link to a file of another name is not followed: the prefilter goes by the names in the line.
    files = (one for named in sources(context.shell.line) for one in meanings(named, context.facts))
    for places in (context.facts.places(file.path) for file in files if file.path):
        yield [place for place in places if _last_name(place) == _last_name(places[0])]


def _last_name(place: Place) -> str:
    return place.path.rstrip("/").rpartition("/")[2]


TRIGGER = TriggerKind(concerns, match, listens, example, has_place=True)
