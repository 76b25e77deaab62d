"""`block`: the action is refused, with the reason and the offending place."""

from collections.abc import Sequence

from nudges.engine import stops
from nudges.engine.context import Context
from nudges.engine.features import Action
from nudges.engine.hit import Hit, fit
from nudges.engine.memory import Session
from nudges.model.event import ENDINGS, STOPS
from nudges.model.verdict import Verdict

MOST_HOLDS = 3  # Of one stop.


def prepare(hits: Sequence[Hit], context: Context) -> Sequence[Hit]:
    if context.event.kind not in STOPS:
        return hits
    return context.each(hits, lambda hit, view: hit._replace(grounds=stops.grounds(hit, view, hit.reason)))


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
        return _release(hits, f"the agent was held {MOST_HOLDS} times, and ", session, verdict)
    if not (news := [hit for hit in hits if stops.is_news(hit, session)]):
        return _release(hits, "the agent has stopped, and ", session, verdict)
    stops.note_hold(session, "block")
    return _refuse(news, session, verdict)


def _refuse(hits: Sequence[Hit], session: Session, verdict: Verdict) -> Verdict:
    for hit in hits:
        session.add(hit.rule.name, "block", stops.key_of(hit, session), size=len(hit.reason))
    return verdict._replace(refusal=fit([hit.reason for hit in hits]))


def _report(hits: Sequence[Hit], session: Session, verdict: Verdict) -> Verdict:
    """The call is over and cannot be refused, so the model is told."""
    for hit in hits:
        session.add(hit.rule.name, "report", size=len(hit.reason))
        for name, earlier, now in hit.blames:
            session.add(hit.rule.name, "blamed", now, earlier, subject=name)
    return verdict.adding(hints=[fit([hit.reason for hit in hits])])


def _release(hits: Sequence[Hit], start: str, session: Session, verdict: Verdict) -> Verdict:
    """Let the stop through, and tell the user once of each rule that is still not met."""
    for hit in hits:
        name, stop = hit.rule.name, stops.identity(session)
        if not session.own(name, "released", key=stop):
            session.add(name, "released", stop)
            first_line = hit.message.partition("\n")[0]
            verdict = verdict.adding(notes=[f'{start}rule "{name}" is still not met: {first_line}'])
    return verdict


ACTION = Action("refuse", deliver, prepare, needs="block", guards=True, holds_back=True)
