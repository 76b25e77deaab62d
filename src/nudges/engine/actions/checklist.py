"""`checklist`: each attempt is held back with the next message, and after the last the action passes."""

from collections.abc import Sequence

from nudges.engine import stops
from nudges.engine.features import Action
from nudges.engine.hit import Hit, message_of
from nudges.engine.memory import Session
from nudges.model.event import ENDINGS
from nudges.model.fingerprint import fingerprint
from nudges.model.rule import Rule
from nudges.model.verdict import Verdict

AGAIN = {
    "pre-commit": "Then run the commit again; if what is staged changes, this list starts anew.",
    "pre-push": "Then run the push again.",
    "stop": "Then try to stop again.",
    "subagent-stop": "Then try to stop again.",
    "exit-plan-mode": "Then present the plan again.",
}


def deliver(hits: Sequence[Hit], session: Session, verdict: Verdict) -> Verdict:
    event = session.event
    if "block" not in event.can:
        return verdict.adding(faults=stops.undeliverable(hits, session))
    if not stops.can_count(session):
        return verdict if verdict.refusal else verdict.adding(faults=stops.uncounted(hits, session))
    # If the agent will not let the stop be held back again, this time has to carry every message left.
    is_last = event.kind in ENDINGS and 0 < event.holds <= len(stops.earlier_holds(session)) + 1
    texts = [verdict.refusal] if verdict.refusal else []
    for hit in hits:
        if is_last or not texts:
            texts += _advance(hit, session, to_the_end=is_last)
    if texts and not verdict.refusal:
        stops.note_hold(session, "checklist")
    return verdict._replace(refusal="\n\n".join(texts))


def progress(rule: Rule, session: Session) -> int:
    """How many messages have been given in the cycle that this event belongs to."""
    return len(session.own(rule.name, "checklist", key=_cycle(rule, session)))


def _advance(hit: Hit, session: Session, *, to_the_end: bool) -> list[str]:
    rule, title, cycle = hit.rule, _title(hit.rule, session), _cycle(hit.rule, session)
    done, total = progress(rule, session), len(rule.texts)
    last = total if to_the_end else min(total, done + 1)
    again = AGAIN.get(session.event.kind, "Then run the same command again.")
    texts = []
    for number in range(done + 1, last + 1):
        text = f"NUDGE {title} {number}/{total}\n\n{message_of(rule, hit.groups, number - 1)}\n\n{again}"
        session.add(rule.name, "checklist", cycle, size=len(text), subject=title, number=number, total=total)
        texts.append(text)
    return texts


def _cycle(rule: Rule, session: Session) -> str:
    """What a checklist's progress belongs to."""
    return fingerprint(rule.version, _title(rule, session), session.event.cycle or session.turn)


def _title(rule: Rule, session: Session) -> str:
    """What the messages and `nudges status` call the action that is held back."""
    event = session.event
    return {"event": event.text, "shell": rule.name}.get(event.kind, event.kind)


ACTION = Action("delay", deliver, needs="block", holds_back=True)
