"""`run`, as far as it is known before the program starts. `engine.programs` runs it, once all else is met."""

from collections.abc import Iterator

from nudges.engine import features, programs
from nudges.engine.context import Context
from nudges.engine.features import Capabilities, Condition, Interest
from nudges.engine.hit import Hit
from nudges.front.literals import AFTER
from nudges.model.event import OPENINGS, STOPS
from nudges.model.rule import Rule


def judge(hit: Hit, context: Context) -> Hit | str:
    if not _is_given_files(hit.rule) or programs.files_of(hit, context):
        return hit
    if unchecked := programs.unchecked_files(hit, context):
        context.faults.append(programs.not_checked(hit.rule, unchecked))
    return "no matching file is left to run it on"


def listens(rule: Rule) -> Iterator[Interest]:
    """A program that is given edited files waits for further edits of them, from their start to their end."""
    edited = list(rule.on("edit"))
    if rule.changed and rule.on(*STOPS) and _is_given_files(rule):
        edited.append(rule.changed._replace(on="edit"))
    for files in edited:
        for _, literals in features.by_patterns(rule, files):
            yield "edit", literals
            yield f"{AFTER}edit", literals


def limitation(rule: Rule, kind: str, can: Capabilities) -> str:
    if rule.has_text or kind in OPENINGS or "block" in can(kind):
        return ""
    return f"a failure cannot hold back {kind} here"


def _is_given_files(rule: Rule) -> bool:
    return bool(rule.run and rule.run.placeholder)


CONDITION = Condition(judge, listens, limitation=limitation)
