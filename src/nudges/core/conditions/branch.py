"""`branch`: the branch that is checked out where the call runs."""

from __future__ import annotations

from nudges.core.features import Condition
from nudges.core.matching.patterns import match_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nudges.core.context import Context
    from nudges.core.hit import Hit
    from nudges.core.matching.commands import Shell
    from nudges.core.rule import Rule


def judge(hit: Hit, context: Context) -> Hit | str:
    """If the matching commands run in several checkouts, the branch of any one will do."""
    folders = _folders(hit.rule, context.shell) if context.shell else []
    branches = [branch for branch in map(context.facts.branch, folders or [""]) if branch is not None]
    if not branches:
        return "no branch is checked out"
    if any(all(match_text(one, branch) is not None for one in hit.rule.branch) for branch in branches):
        return hit
    return f"branch is {branches[0]}, which does not match"


def _folders(rule: Rule, shell: Shell) -> list[str]:
    """Where the rule's commands run, which after `cd` or `git -C` may be another checkout."""
    commands = (found.command for trigger in rule.on("shell") for found in shell.find(trigger))
    return list(dict.fromkeys(command.layers[-1].directory or "." for command in commands if command))


CONDITION = Condition(judge)
