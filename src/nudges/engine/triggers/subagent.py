"""A subagent's start, or any call of its own, since not every agent takes text at the start.

Only instruction files have this trigger.
"""

from nudges.engine.features import TriggerKind
from nudges.engine.hit import Hit
from nudges.front.literals import SUBAGENT
from nudges.model.event import Event
from nudges.model.rule import Rule, Trigger


def concerns(_rule: Rule, _trigger: Trigger, event: Event) -> bool:
    return (
        bool(event.subagent_id) and not event.after and (event.kind == "subagent-start" or bool(event.tool))
    )


TRIGGER = TriggerKind(
    concerns,
    match=lambda rule, _trigger, _context: Hit(rule, {}),
    listens=lambda _rule, _trigger: [(SUBAGENT, ())],
    example=lambda event, _subject, _options: event,
)
