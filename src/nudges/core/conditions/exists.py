"""`exists`: paths that have to be in the project."""

from __future__ import annotations

from nudges.core.features import Condition

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nudges.core.context import Context
    from nudges.core.hit import Hit


def judge(hit: Hit, context: Context) -> Hit | str:
    for name in hit.rule.exists:
        if not context.facts.exists(name):
            return f"{name} does not exist"
    return hit


CONDITION = Condition(judge)
