"""`changed`, `unchanged` and `needs`: the files that a turn, a commit or a push changes."""

from collections.abc import Iterator, Sequence
from functools import partial

from nudges.engine import changes, needs
from nudges.engine.changes import Pass, Seen
from nudges.engine.context import Context, Observation
from nudges.engine.facts import Unavailable
from nudges.engine.features import Capabilities, Condition, Interest, by_patterns
from nudges.engine.hit import Hit
from nudges.engine.matching.excerpts import clip, printable
from nudges.engine.memory import Session
from nudges.engine.wording import some_of
from nudges.front.literals import AFTER
from nudges.model.area import Place
from nudges.model.event import GIT, STOPS
from nudges.model.row import CHANGED_AFTER_RUN, CHANGED_DURING_RUN, PASSED_FOR_COMMIT
from nudges.model.rule import Rule, Trigger

NAMES_SHOWN = 5
LAST_RUN = {
    "failed": "The last run failed.",
    CHANGED_AFTER_RUN: (
        "They may have changed after the last run, in the same line. Run it last, or by itself."
    ),
    CHANGED_DURING_RUN: "They changed while the last run was going on. Run it again.",
    "elsewhere": "The last run does not count, because it was in another folder or checkout.",
    "hidden": (
        "The last run does not count, because its exit status was hidden. "
        "Run it in the foreground, with no pipe, `;` or `||` after it."
    ),
}

OTHER_CONTENT = (
    "The last run does not count, because the work tree has other content than Git is about to take. "
    "Stage or stash the rest, and run it again."
)


def watches(rule: Rule) -> list[Trigger]:
    """Git knows what a commit changes, so for that alone nothing has to be followed."""
    return changes.followed(rule) if rule.on(*STOPS) or rule.needs else []


def listens(rule: Rule) -> Iterator[Interest]:
    """The needed runs. Edits and commands that write come with watching its files."""
    if rule.needs:
        for bucket, literals in by_patterns(rule, rule.needs):
            yield bucket, literals
            yield AFTER + bucket, literals


def observe(rule: Rule, context: Context) -> Observation | None:
    if not watches(rule):
        return None
    if context.event.kind == "stop":
        return partial(changes.close, rule, len(changes.record(rule, context.session)))
    if context.event.kind == "prompt":
        return partial(changes.carry_over, rule, context.facts.area)
    own = list(changes.of_event(rule, context))
    seen: Sequence[Seen | Pass] = own
    key = ""
    if context.shell and rule.needs and any(context.shell.find(rule.needs, context.facts)):
        seen = needs.with_run(rule, context, context.shell, own)
        key = changes.pass_key(rule, context.facts) if needs.passes_for_commit(rule, context, seen) else ""

    def note(session: Session) -> None:
        if not session.remembers():
            return
        for one in seen:
            if isinstance(one, Pass):
                changes.note_pass(rule, session, one)
            else:
                record = changes.record_key(rule, session) if one.key is None else one.key
                session.add(rule.name, one.what, record, one.value, subject=one.path)
        if key:
            session.add_for_all(rule.written_name, PASSED_FOR_COMMIT, key)

    return note if seen else None


def judge(hit: Hit, context: Context) -> Hit | str:
    rule, facts = hit.rule, context.facts
    if facts.changes() is None and context.event.kind not in GIT:
        return _in_turn(hit, context)
    if rule.unchanged and (reason := _also_changed(rule, facts.changes_for(rule.unchanged), context)):
        return reason
    if rule.changed is None:
        return hit
    places = changes.matching(rule.changed, facts.changes_for(rule.changed), facts)
    if rule.new is not None:
        places = [place for place in places if facts.is_new(place.path) == rule.new]
    if not places:
        return "no matching file is among the changes"
    if (rule.run or rule.needs) and _has_passed(rule, context, context.event.cycle):
        return "it has already passed with these changes"
    hit = _naming(hit, places)
    if (rule.run or rule.needs) and _has_passed(rule, context):
        from nudges.engine import commits  # noqa: PLC0415 - Only Git's hooks get here.

        if not commits.differing(rule, facts):
            return "it has already passed with these changes"
        return hit._replace(detail=f"{hit.detail}\n{OTHER_CONTENT}")
    return hit


def limitation(rule: Rule, kind: str, can: Capabilities) -> str:
    if "if-harmless" in can(kind) and rule.changed and rule.action != "tell":
        return "it has no effect here, where a turn that changed files cannot be held"
    return ""


def _in_turn(hit: Hit, context: Context) -> Hit | str:
    rule, session, facts = hit.rule, context.session, context.facts
    if not session.memory.usable():
        raise Unavailable("the journal cannot be used, so it is not known which files have changed")
    rows = changes.record(rule, session)
    if session.subagent_id:
        rows = [row for row in rows if row.what != "changed" or row.subagent_id == session.subagent_id]
    in_turn = changes.differing(rows, facts)
    if reason := _also_changed(rule, in_turn, context):
        return reason
    if rule.changed is None:
        return hit
    since = changes.since_last_pass(rows)
    places = changes.matching(rule.changed, changes.differing(since, facts), facts)
    if not (places and changes.matching(rule.changed, in_turn, facts)):
        return "no matching file has changed since the last stop without a success since"
    last_run = [LAST_RUN[row.what] for row in since if row.what in LAST_RUN][-1:]
    hit = _naming(hit, places)
    return hit._replace(detail="\n".join([hit.detail, *last_run]))


def _also_changed(rule: Rule, paths: Sequence[str], context: Context) -> str:
    places = changes.matching(rule.unchanged, paths, context.facts) if rule.unchanged else []
    return f"{printable(places[0].label)} has changed too" if places else ""


def _has_passed(rule: Rule, context: Context, *cycle: str) -> bool:
    """In the agent's turn or, with its cycle, at an earlier attempt at this commit or push."""
    key = changes.pass_key(rule, context.facts, *cycle)
    return bool(key and context.session.memory.find("", rule.written_name, (PASSED_FOR_COMMIT,), key))


def _naming(hit: Hit, places: Sequence[Place]) -> Hit:
    detail = f"Changed: {some_of([printable(place.label) for place in places], NAMES_SHOWN)}"
    return hit._replace(detail=detail, summary=clip(detail), files=tuple(places))


CONDITION = Condition(judge, listens, observe, watches, limitation=limitation)
