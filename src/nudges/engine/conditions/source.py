"""`source`: why a session starts."""

from nudges.engine.context import Context
from nudges.engine.features import Capabilities, Condition
from nudges.engine.hit import Hit
from nudges.model.rule import Rule


def judge(hit: Hit, context: Context) -> Hit | str:
    source, wanted = context.event.source, hit.rule.source
    return hit if source in wanted else f"source is {source}, not {' or '.join(wanted)}"


def limitation(rule: Rule, kind: str, can: Capabilities) -> str:
    lacking = [source for source in rule.source if source not in ("startup", *can(kind))]
    return f"no session starts by {' or '.join(lacking)} here" if lacking else ""


CONDITION = Condition(judge, limitation=limitation)
