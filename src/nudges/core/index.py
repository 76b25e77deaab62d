"""Builds the prefilter's table: for each rule, every event at which it speaks or takes note."""

from __future__ import annotations

from nudges.core import features

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from nudges.core.prefilter import Entry
    from nudges.core.rule import Literals, Rule


def index(rules: Sequence[Rule]) -> dict[str, list[Entry]]:
    table: dict[str, list[Entry]] = {}
    for position, rule in enumerate(rules):
        for bucket, literals in dict.fromkeys(_concerns(rule)):
            table.setdefault(bucket, []).append((position, literals, _inserts(rule)))
    if "shell-read" in table:  # A rewrite may make a command read a file.
        table["shell-read"] += (entry for entry in table.get("shell", ()) if entry[2] != "")
    return table


def _concerns(rule: Rule) -> Iterator[tuple[str, Literals]]:
    for trigger in (*rule.triggers, *rule.wants):
        yield from features.trigger_kind(trigger.on).listens(rule, trigger)
    if rule.watches_tree:
        yield from (("shell", ()), ("after-shell", ()))
    if rule.counts_turns:
        yield from (("prompt", ()), ("pause", ()))
    if rule.paced:
        yield from (("compact", ()), ("session-start", ()))
    for feature in (features.action_of(rule), *features.conditions_of(rule)):
        if feature and feature.listens:
            yield from feature.listens(rule)


def _inserts(rule: Rule) -> str | None:
    action = features.action_of(rule)
    return action.inserts(rule) if action and action.inserts else ""
