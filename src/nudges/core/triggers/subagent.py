"""A subagent's start, or any call of its own, since not every agent takes text at the start.

Only instruction files have this trigger.
"""

from nudges.core.event import Event
from nudges.core.features import TriggerKind
from nudges.core.hit import Hit
from nudges.core.prefilter import WORKER
from nudges.core.rule import Rule, Trigger


def concerns(_rule: Rule, _trigger: Trigger, event: Event) -> bool:
    return bool(event.agent) and not event.after and (event.kind == "subagent-start" or bool(event.tool))


TRIGGER = TriggerKind(
    concerns,
    match=lambda rule, _trigger, _context: Hit(rule, {}),
    listens=lambda _rule, _trigger: [(WORKER, ())],
    example=lambda event, _subject, _options: event,
)
