"""Which of a line's commands count for a rule, by the folder in which each runs.

Where the line does not show that folder, as after `cd "$dir"`, it is taken to be where the line starts.
"""

from collections.abc import Iterator

from nudges.engine.context import Context
from nudges.engine.facts import Facts
from nudges.engine.matching.commands import Found
from nudges.engine.matching.patterns import match_folder
from nudges.model.area import Place, below
from nudges.model.rule import Rule, Trigger


def commands_for(
    rule: Rule, trigger: Trigger, context: Context, *, rehearsals: bool = False
) -> Iterator[Found]:
    """Those that match a shell trigger of the rule."""
    facts, area = context.facts, context.facts.area
    folders = rule.folders if trigger in rule.triggers else None

    def counts(folder: str) -> bool:
        places = _places(folder, facts)
        if folders:
            return any(match_folder(folders, place) for place in places)
        return area.has(places[-1].path) if area.package else area.covers(places[-1].path)

    is_everywhere = area.takes_the_rest and not (folders or area.package or area.other_roots)
    if context.shell:
        yield from context.shell.find(
            trigger, facts, None if is_everywhere else counts, rehearsals=rehearsals
        )


def matching_commands(rule: Rule, context: Context) -> Iterator[Found]:
    """Those that match any of the rule's shell triggers."""
    for trigger in rule.on("shell"):
        yield from commands_for(rule, trigger, context)


def needed_runs(rule: Rule, context: Context) -> Iterator[Found]:
    """Those that match its `needs`. A run above the rule's folder, in its checkout, includes it."""
    facts, area = context.facts, context.facts.area

    def counts(folder: str) -> bool:
        places = _places(folder, facts)
        if rule.folders:
            return any(match_folder(rule.folders, place) for place in places)
        path = places[-1].path
        if area.has(path):
            return True
        is_above = below(area.folder, path) is not None
        return is_above and (area.contains(path) or _in_one_checkout(path, area.folder, facts))

    if context.shell and rule.needs:
        yield from context.shell.find(rule.needs, facts, counts)


def _in_one_checkout(path: str, other: str, facts: Facts) -> bool:
    checkout = facts.checkout_of(path)
    return bool(checkout) and checkout == facts.checkout_of(other)


def _places(folder: str, facts: Facts) -> list[Place]:
    """As it was written, and last where it really is."""
    places = facts.places("~/" if folder == "~" else folder)
    return [place for place in places if place.path == "/" or not place.path.endswith("/")]
