"""`says`: the last thing that the model said before a stop."""

from nudges.engine.context import Context
from nudges.engine.facts import Unavailable
from nudges.engine.features import Capabilities, Condition
from nudges.engine.hit import Hit
from nudges.engine.matching.patterns import match_text
from nudges.model.rule import Rule


def judge(hit: Hit, context: Context) -> Hit | str:
    if context.event.message is None:
        raise Unavailable("the agent did not send the model's last message")
    groups = match_text(hit.rule.says, context.event.message) if hit.rule.says else {}
    return "the last message does not match" if groups is None else hit.with_groups(groups)


def limitation(_rule: Rule, kind: str, can: Capabilities) -> str:
    return "" if "message" in can(kind) else f"says on {kind} has no effect here, where no message is sent"


CONDITION = Condition(judge, limitation=limitation)
