"""`run`, as far as it is known before the program starts. `engine.programs` runs it, once all else is met."""

from collections.abc import Iterator

from nudges.engine import features, programs
from nudges.engine.context import Context, Observation
from nudges.engine.features import Capabilities, Condition, Interest
from nudges.engine.hit import Hit
from nudges.engine.memory import Session
from nudges.front.literals import AFTER
from nudges.model.event import ENDINGS, OPENINGS, STOPS, TOOLS, UNANSWERED
from nudges.model.row import FOUND, KNOWN, TOO_SLOW
from nudges.model.rule import Rule


def judge(hit: Hit, context: Context) -> Hit | str:
    rule, event = hit.rule, context.event
    if event.kind in ENDINGS and context.session.find(rule.name, TOO_SLOW, key=programs.slowness_key(rule)):
        return "its program has run out of time earlier in this session"
    if not _is_given_files(rule) or context.facts.versions() or programs.files_of(hit, context):
        return hit
    return "no matching file is left to run it on"


def observe(rule: Rule, context: Context) -> Observation | None:
    """When a stop passes, all that the program has last found becomes known."""

    def note(session: Session) -> None:
        rows = [
            *session.find(rule.name, FOUND, KNOWN),
            *(row for row in session.added if row.rule == rule.name),
        ]
        kinds = [row.what for row in rows if row.what == FOUND or (row.what == KNOWN and not row.subagent_id)]
        if kinds[-1:] == [FOUND]:
            session.add(rule.name, KNOWN)

    is_its_stop = context.event.kind == "stop" or rule.on(context.event.kind)
    return note if context.event.kind in STOPS and is_its_stop and context.session.id else None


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
    if not (can(kind) or rule.handler):
        return f"this agent has no {kind}"
    if rule.has_text or rule.background or kind in (*OPENINGS, *UNANSWERED) or "block" in can(kind):
        return ""
    return f"a failure cannot hold back {kind} here"


def inserts(rule: Rule) -> str | None:
    """A script can change a call into any other."""
    return None if rule.protocol and rule.on(*TOOLS) and not rule.background else ""


def _is_given_files(rule: Rule) -> bool:
    return bool(rule.run and rule.run.placeholder)


CONDITION = Condition(judge, listens, observe, limitation=limitation, inserts=inserts)
