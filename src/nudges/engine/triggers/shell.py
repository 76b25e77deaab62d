"""`shell`: a command that the line would really run."""

from collections.abc import Mapping

from nudges.engine.context import Context
from nudges.engine.features import NO_MATCH, TriggerKind, action_of, by_patterns
from nudges.engine.folders import commands_for
from nudges.engine.hit import Hit
from nudges.engine.matching.excerpts import clip
from nudges.model.event import Event
from nudges.model.rule import Rule, Trigger


def concerns(_rule: Rule, _trigger: Trigger, event: Event) -> bool:
    return event.kind == "shell" and not event.after


def match(rule: Rule, trigger: Trigger, context: Context) -> Hit | None:
    if not trigger.patterns:
        return Hit(rule, {})
    # A dry run of the old command says nothing of the new one, so it is rewritten too.
    rehearsals = action_of(rule).stage == "transform"
    if context.shell and (found := next(commands_for(rule, trigger, context, rehearsals=rehearsals), None)):
        command = clip(context.shell.quote(found))
        return Hit(rule, found.groups, f"  {command}", summary=command)
    return None


def no_match(rule: Rule) -> str:
    if rule.folders:
        return "no matching command runs in a folder that `in` names"
    return f"no matching command runs in {rule.area.package}" if rule.area.package else NO_MATCH


def example(event: Event, command: str, options: Mapping[str, str]) -> Event:
    return event._replace(text=command, language="powershell" if options.get("powershell") else "bash")


TRIGGER = TriggerKind(concerns, match, by_patterns, example, no_match=no_match, has_place=True)
