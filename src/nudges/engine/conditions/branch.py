"""`branch`: the branch that is checked out where the call runs."""

from nudges.engine import branches
from nudges.engine.context import Context
from nudges.engine.features import Condition
from nudges.engine.hit import Hit


def judge(hit: Hit, context: Context) -> Hit | str:
    """If the matching commands may run on several branches, any one will do."""
    facts = context.facts
    found = [(folder, branch) for _, folder, branch in branches.of_commands(hit.rule, context)]
    known = [
        (folder, branch) for folder, branch in dict.fromkeys(found or [("", facts.branch(""))]) if branch
    ]
    if not known:
        return "no branch is checked out"
    for folder, branch in known:
        if all(branches.matches(one, branch, folder, facts) for one in hit.rule.branch):
            return hit
    return f"branch is {known[0][1]}, which does not match"


CONDITION = Condition(judge)
