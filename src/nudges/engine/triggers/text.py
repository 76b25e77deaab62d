"""`prompt`, `fetch`, `event` and `on`: triggers that compare one text of the event, or none."""

from collections.abc import Mapping

from nudges.engine import features
from nudges.engine.context import Context
from nudges.engine.features import TriggerKind, by_patterns
from nudges.engine.hit import Hit
from nudges.engine.matching.excerpts import clip
from nudges.engine.matching.patterns import match_text
from nudges.model.event import SOURCES, Event, is_persons_prompt
from nudges.model.rule import Rule, Trigger


def concerns(rule: Rule, trigger: Trigger, event: Event) -> bool:
    if event.after or (event.kind == "prompt" and not is_persons_prompt(event)):
        return False
    return trigger.on == features.action_of(rule).counts_as.get(event.kind, event.kind)


def match(rule: Rule, trigger: Trigger, context: Context) -> Hit | None:
    event = context.event
    if trigger.on == "fetch":
        for url in event.targets:
            if (groups := match_text(trigger, url)) is not None:
                return Hit(rule, groups, clip(url), summary=clip(url))
        return None
    groups = match_text(trigger, event.text)
    return None if groups is None else Hit(rule, groups)


def example(event: Event, subject: str, options: Mapping[str, str]) -> Event:
    if "fetch" in options:
        return event._replace(targets=(subject,))
    if "source" in options:
        return event._replace(
            origin=next(key for key, source in SOURCES.items() if source == options["source"])
        )
    return event if "on" in options else event._replace(text=subject)


TRIGGER = TriggerKind(concerns, match, by_patterns, example)
