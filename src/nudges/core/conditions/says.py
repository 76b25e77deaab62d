"""`says`: the last thing that the model said before a stop."""

from nudges.core.context import Context
from nudges.core.facts import Unavailable
from nudges.core.features import Capabilities, Condition
from nudges.core.hit import Hit
from nudges.core.matching.patterns import match_text
from nudges.core.rule import Rule


def judge(hit: Hit, context: Context) -> Hit | str:
    if context.event.message is None:
        raise Unavailable("the agent did not send the model's last message")
    groups = match_text(hit.rule.says, context.event.message) if hit.rule.says else {}
    return "the last message does not match" if groups is None else hit.with_groups(groups)


def shortfall(_rule: Rule, kind: str, can: Capabilities) -> str:
    return "" if "message" in can(kind) else f"says on {kind} has no effect here, where no message is sent"


CONDITION = Condition(judge, shortfall=shortfall)
