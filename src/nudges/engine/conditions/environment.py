"""`env` and `installed`: what the hook's environment has."""

from nudges.engine.context import Context
from nudges.engine.features import Condition
from nudges.engine.hit import Hit
from nudges.engine.matching.patterns import match_text


def judge(hit: Hit, context: Context) -> Hit | str:
    """A value may be a secret, so it fills no text and is in no reason."""
    for name, patterns in hit.rule.env:
        value = context.facts.variable(name)
        if not patterns.patterns:
            if value:
                return f"the variable {name} is set"
        elif value is None:
            return f"the variable {name} is not set"
        elif match_text(patterns, value) is None:
            return f"the variable {name} does not match"
    absent = (program for program in hit.rule.installed if not context.facts.is_installed(program))
    return next((f"{program} is not installed" for program in absent), hit)


CONDITION = Condition(judge)
