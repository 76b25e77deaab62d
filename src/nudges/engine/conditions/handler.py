"""For a hook from Claude Code's settings: its event, its matcher and its `if`."""

from collections.abc import Iterator

from nudges.engine.context import Context
from nudges.engine.features import Condition, Interest
from nudges.engine.hit import Hit
from nudges.engine.matching.patterns import match_text
from nudges.engine.scripts import inputs, selection
from nudges.model.event import Event
from nudges.model.rule import Handler, Rule


def judge(hit: Hit, context: Context) -> Hit | str:
    handler, event = hit.rule.handler, context.event
    assert handler
    if event.agent in handler.native_to or _is_ported(handler, event):
        return "this agent runs the hook by itself"
    if (name := inputs.name_of(event, context)) != handler.event:
        return f"it is for {handler.event}, and this is {name}"
    if handler.matcher and match_text(handler.matcher, inputs.subject(event, context)) is None:
        return "its matcher does not match"
    if handler.only and not selection.for_rule(hit.rule, inputs.seen_by(hit, context), context):
        return "its `if` does not match"
    return hit


def _is_ported(handler: Handler, event: Event) -> bool:
    """To Codex's matchers, a patch is also an Edit and a Write."""
    names = (event.tool, "Edit", "Write") if event.tool == "apply_patch" else (event.tool,)
    matchers = (matcher for agent, matcher in handler.ported if agent == event.agent)
    return any(match_text(matcher, name) is not None for matcher in matchers for name in names)


def listens(rule: Rule) -> Iterator[Interest]:
    """One that follows an edit may format the file, and so has to know of the edits that are under way."""
    if waits(rule) and ("edit", ()) in selection.buckets(rule.triggers[0]):
        yield "edit", ()


def waits(rule: Rule) -> bool:
    return bool(rule.handler and rule.handler.is_after)


CONDITION = Condition(judge, listens, waits=waits)
