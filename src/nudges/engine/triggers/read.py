"""`read`: a file that is read by the agent's own tool or, for a guard, by a command or a search."""

from collections.abc import Iterator, Mapping, Sequence

from nudges.engine import features
from nudges.engine.context import Context
from nudges.engine.facts import Facts
from nudges.engine.features import Interest, TriggerKind, by_patterns, in_package
from nudges.engine.hit import Hit, on_file
from nudges.engine.matching.operands import meanings
from nudges.engine.matching.patterns import match_places
from nudges.engine.wording import some_of
from nudges.front.literals import SHELL_READ
from nudges.front.variables import is_env_file, is_secret_name, parse
from nudges.model.area import Place
from nudges.model.event import Event
from nudges.model.rule import Rule, Trigger
from nudges.shell import output
from nudges.shell.reads import GLOB_MARKS, READ_MARKS, sources

SWITCHES = ("true", "false", "yes", "no", "on", "off")
LONGEST_NUMBER, LONGEST_NAME, VARIABLES_SHOWN = 5, 64, 100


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
    goes_by_git = any(pattern.kind == "is" for pattern in trigger.patterns)
    for places, left_out in _files_read(context):
        matched = match_places(trigger, places)
        # Git is asked only if its answer matters.
        if goes_by_git and matched != match_places(trigger, places, lambda _: True):
            matched = match_places(trigger, places, lambda place: context.facts.is_committed(place.path))
        if matched and _meets_conditions(rule, matched[0], left_out, context.facts):
            hit = on_file(rule, *matched)
            if features.action_of(rule).holds_back and is_env_file(_last_name(matched[0])):
                return hit._replace(detail=f"{hit.detail}{_variables(matched[0], context.facts)}")
            return hit
    return None


def example(event: Event, path: str, _options: Mapping[str, str]) -> Event:
    return event._replace(targets=(path,))


def _files_read(context: Context) -> Iterator[tuple[Sequence[Place], int]]:
    """Each with what the model does not get of it."""
    if context.shell is None:
        yield from ((context.facts.places(path), output.NOTHING) for path in context.event.targets if path)
        return
    for named, left_out in sources(context.shell.line).items():
        for places in (
            context.facts.places(file.path) for file in meanings(named, context.facts) if file.path
        ):
            # A link to a file of another name is not followed: the prefilter goes by the names in the line.
            yield [place for place in places if _last_name(place) == _last_name(places[0])], left_out


def _meets_conditions(rule: Rule, place: Place, left_out: int, facts: Facts) -> bool:
    is_shown = left_out < (output.VALUES if is_env_file(_last_name(place)) else output.ALL)
    if rule.shown not in (None, is_shown):
        return False
    return rule.ignored is None or facts.is_ignored(place.path) == rule.ignored


def _variables(place: Place, facts: Facts) -> str:
    """An env file's names, which are often all that the agent wanted, and its plainest values."""
    shown = []
    for name, value in parse(facts.read(place.path) or ""):
        if not (name.isupper() or name.islower()) or len(name) > LONGEST_NAME:
            continue  # It may be the last line of a key, which ends in `=`.
        is_setting = value.lower() in SWITCHES or (value.isdecimal() and len(value) <= LONGEST_NUMBER)
        shown.append(f"{name}={value}" if is_setting and not is_secret_name(name) else name)
    return f"\nIts variables: {some_of(list(dict.fromkeys(shown)), VARIABLES_SHOWN)}" if shown else ""


def _last_name(place: Place) -> str:
    return place.path.rstrip("/").rpartition("/")[2]


TRIGGER = TriggerKind(concerns, match, listens, example, has_place=True)
