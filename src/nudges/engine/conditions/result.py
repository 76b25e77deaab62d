"""`failed` and `output`: how a call ended, and what it gave back."""

from nudges.engine.context import Context
from nudges.engine.facts import Unavailable
from nudges.engine.features import Capabilities, Condition
from nudges.engine.hit import Hit
from nudges.engine.matching.patterns import match_text
from nudges.engine.matching.secrets import masked
from nudges.model.rule import Rule


def judge(hit: Hit, context: Context) -> Hit | str:
    rule, event = hit.rule, context.event
    if rule.failed is not None:
        if event.succeeded is None:
            return "it is not known how the call ended"
        if rule.failed == event.succeeded:
            return "the call succeeded" if event.succeeded else "the call failed"
    if rule.output is None:
        return hit
    if event.output is None:
        raise Unavailable("the agent did not send the call's output")
    groups = match_text(rule.output, event.output)
    if groups is None:
        return "the output does not match"
    return hit.with_groups({name: masked(text, context.facts) for name, text in groups.items()})


def limitation(rule: Rule, kind: str, can: Capabilities) -> str:
    if kind == "tool" and rule.failed is not False and "failures" not in can("after-tool"):
        return "a tool that fails is not seen here, unless it is the shell"
    return ""


CONDITION = Condition(judge, waits=lambda _: True, limitation=limitation)
