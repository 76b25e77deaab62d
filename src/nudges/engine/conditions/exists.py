"""`exists`: paths that have to be in the project."""

from nudges.engine.context import Context
from nudges.engine.features import Condition
from nudges.engine.hit import Hit


def judge(hit: Hit, context: Context) -> Hit | str:
    for name in hit.rule.exists:
        if not context.facts.exists(name):
            return f"{name} does not exist"
    return hit


CONDITION = Condition(judge)
