"""`args`: the arguments of a tool, by the agent's own names for them."""

import json

from nudges.engine.context import Context
from nudges.engine.features import Condition
from nudges.engine.hit import Hit
from nudges.engine.matching.patterns import match_text


def judge(hit: Hit, context: Context) -> Hit | str:
    given = context.event.arguments or {}
    for name, patterns in hit.rule.args:
        if name not in given:
            return f"the call has no argument {name}"
        matches = (match_text(patterns, text) for text in _texts(given[name]))
        groups = next((groups for groups in matches if groups is not None), None)
        if groups is None:
            return f"the argument {name} does not match"
        hit = hit.with_groups(groups)
    return hit


def _texts(value: object) -> list[str]:
    """Any one item of a list will do. What is not text is matched as JSON."""
    items = value if isinstance(value, list) else [value]
    return [item if isinstance(item, str) else json.dumps(item, ensure_ascii=False) for item in items]


CONDITION = Condition(judge)
