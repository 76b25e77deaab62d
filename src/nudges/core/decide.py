"""From an event to a verdict."""

from __future__ import annotations

from nudges.core import features, pacing
from nudges.core.facts import Facts
from nudges.core.hit import ROOM, fit, size
from nudges.core.memory import Memory, Session
from nudges.core.survey import Survey
from nudges.core.verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from nudges.core.event import Event
    from nudges.core.features import Stage
    from nudges.core.hit import Hit
    from nudges.core.rule import Rule


def decide(
    event: Event, rules: Sequence[Rule], memory: Memory | None = None, facts: Facts | None = None
) -> Verdict:
    """Nothing is changed: to have the verdict count towards later ones, add its rows to the memory."""
    memory = memory or Memory()
    return settle(Survey(event, rules, memory, facts or Facts()), memory, event.at)


def settle(survey: Survey, memory: Memory, now: float) -> Verdict:
    """The second half of a decision: what is delivered, given what was before. It is quick and asks no facts.

    A hook calls it with the journal locked, and reads the clock only then, so that rows are in time order.
    """
    session = Session(survey.event.replace(at=now), memory)
    _take_note(survey, session)
    verdict = _deliver(features.REFUSING, survey.hits, session, Verdict())
    if not verdict.refusal:
        for observation in survey.observations:
            observation(session)
        verdict = _deliver(features.GOING_ON, survey.hits, session, verdict)
        verdict = _advise(survey, session, verdict)
    faults = tuple(dict.fromkeys((*survey.faults, *verdict.faults)))
    return verdict.replace(faults=faults, rows=tuple(session.added))


def _take_note(survey: Survey, session: Session) -> None:
    event = session.event
    if not session.id:
        return
    if event.kind == "prompt" and any(rule.counts_turns for rule in survey.rules):
        session.note_prompt()
    if event.kind == "pause" and any(rule.counts_turns for rule in survey.rules):
        session.note_pause()
    if pacing.rearms(session):
        for name in dict.fromkeys(rule.name for rule in survey.rules if rule.paced):
            session.add(name, "rearmed")


def _deliver(stages: Sequence[Stage], hits: Sequence[Hit], session: Session, verdict: Verdict) -> Verdict:
    for action, its_hits in features.by_action(hits):
        if action.stage in stages:
            # One rule of another tool's file may be several of ours, and still speaks once.
            distinct = {(hit.reason, hit.prepared): hit for hit in its_hits}
            verdict = action.deliver(list(distinct.values()), session, verdict)
    return verdict


def _advise(survey: Survey, session: Session, verdict: Verdict) -> Verdict:
    """Everything that lets the action go on."""
    event = session.event
    for rule in survey.followed:
        pacing.note_followed(rule, session)
    hints, notes = list(verdict.hints), list(verdict.notes)
    for hit in _hits(survey, "hint") if "context" in event.can else ():
        if hit.rule not in survey.followed:
            hints += _hint(hit, session, hints)
    return verdict.replace(hints=tuple(hints), notes=tuple(notes))


def _hint(hit: Hit, session: Session, earlier: Sequence[str]) -> list[str]:
    rule = hit.rule
    text = fit([f"{hit.message}\n{hit.detail}"]) if rule.adds and rule.on("edit") else hit.message
    if text in earlier or (earlier and sum(size(hint) + 2 for hint in earlier) + size(text) > ROOM):
        return []
    if not pacing.due(rule, session):
        session.add(rule.name, "paced")
        return []
    session.add(rule.name, "hint", session.turn if rule.every == "turn" else "", size=len(text))
    return [text]


def _hits(survey: Survey, *actions: str) -> list[Hit]:
    # One rule of a foreign format may be several of ours, and still speaks once.
    unique = {hit.reason: hit for hit in survey.hits if hit.rule.action in actions}
    return list(unique.values())
