"""`shown`: whether what a command prints would reach the model. For a file, triggers/read.py decides that."""

from nudges.engine.context import Context
from nudges.engine.features import Condition
from nudges.engine.folders import matching_commands
from nudges.engine.hit import Hit
from nudges.engine.matching.excerpts import clip
from nudges.shell.output import ALL


def judge(hit: Hit, context: Context) -> Hit | str:
    rule, shell = hit.rule, context.shell
    if hit.files or shell is None:
        return hit
    for found in matching_commands(rule, context):
        is_shown = found.command is None or shell.line.left_out.get(found.command.node) != ALL
        if is_shown == rule.shown:
            command = clip(shell.quote(found))
            return Hit(rule, found.groups, f"  {command}", summary=command)
    return "the model would not see what it prints" if rule.shown else "the model would see what it prints"


CONDITION = Condition(judge)
