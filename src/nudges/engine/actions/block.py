"""`block`: the action is refused, with the reason and the offending place."""

from collections.abc import Sequence

from nudges.engine import stops
from nudges.engine.features import Action
from nudges.engine.hit import Hit, fit
from nudges.engine.memory import Session
from nudges.model.event import ENDINGS
from nudges.model.verdict import Verdict

MOST_HOLDS = 3  # Of one stop.


def deliver(hits: Sequence[Hit], session: Session, verdict: Verdict) -> Verdict:
    event = session.event
    if event.after:
        return _report(hits, session, verdict)
    if "block" in event.can and event.kind not in ENDINGS:
        return _refuse(hits, session, verdict)
    if "block" not in event.can:
        return verdict.adding(faults=stops.undeliverable(hits, session))
    if not stops.can_count(session):
        # The only bound left is the agent's word that this stop was held back before.
        if event.automatic or event.tool:
            return verdict.adding(faults=stops.uncounted(hits, session))
        return verdict._replace(refusal=fit([hit.reason for hit in hits]))
    if sum(row.value == "block" for row in stops.earlier_holds(session)) >= MOST_HOLDS:
        return _release(hits, stops.identity(session), session, verdict)
    stops.note_hold(session, "block")
    return _refuse(hits, session, verdict)


def _refuse(hits: Sequence[Hit], session: Session, verdict: Verdict) -> Verdict:
    for hit in hits:
        session.add(hit.rule.name, "block", size=len(hit.reason))
    return verdict._replace(refusal=fit([hit.reason for hit in hits]))


def _report(hits: Sequence[Hit], session: Session, verdict: Verdict) -> Verdict:
    """The call is over and cannot be refused, so the model is told."""
    for hit in hits:
        session.add(hit.rule.name, "report", size=len(hit.reason))
        for name, earlier, now in hit.blames:
            session.add(hit.rule.name, "blamed", now, earlier, subject=name)
    return verdict.adding(hints=[fit([hit.reason for hit in hits])])


def _release(hits: Sequence[Hit], stop: str, session: Session, verdict: Verdict) -> Verdict:
    """Let the stop through, and tell the user once of each rule that is still not met."""
    for hit in hits:
        name = hit.rule.name
        if not session.own(name, "released", key=stop):
            session.add(name, "released", stop)
            note = f'the agent was held {MOST_HOLDS} times, and rule "{name}" is still not met: '
            verdict = verdict.adding(notes=[note + hit.message])
    return verdict


ACTION = Action("refuse", deliver, needs="block", guards=True, holds_back=True)
