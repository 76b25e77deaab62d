"""What the actions that hold back a stop share, so that no stop is held back for ever."""

from collections.abc import Iterable

from nudges.engine.context import Context
from nudges.engine.hit import Hit
from nudges.engine.memory import Session
from nudges.model.event import ENDINGS
from nudges.model.fingerprint import fingerprint
from nudges.model.row import Row
from nudges.model.verdict import Fault


def can_count(session: Session) -> bool:
    return session.memory.usable() and bool(session.id or session.event.cycle)


def uncounted(hits: Iterable[Hit], session: Session) -> list[Fault]:
    """What to tell the user of rules that let an action pass because nothing can be counted."""
    has_id = session.id or session.event.cycle
    why = "the journal cannot be used" if has_id else "the agent gave no session id"
    return [Fault.of(hit.rule.name, f"let the action pass: {why}.") for hit in hits]


def undeliverable(hits: Iterable[Hit], session: Session) -> list[Fault]:
    """What to tell the user where the agent takes no refusal."""
    return [Fault.of(hit.rule.name, f"cannot hold a {session.event.kind} in this agent.") for hit in hits]


def identity(session: Session) -> str:
    """What all the attempts at one stop have in common. It is empty for an event that is no stop."""
    event = session.event
    return fingerprint(event.kind, event.cycle or session.turn) if event.kind in ENDINGS else ""


def earlier_holds(session: Session) -> list[Row]:
    """A row for each time that this stop was held back. Its value is the action that did it."""
    stop = identity(session)
    return session.own("", "held", key=stop) if stop else []


def note_hold(session: Session, action: str) -> None:
    if stop := identity(session):
        session.add("", "held", stop, action)


def grounds(hit: Hit, context: Context, reason: str) -> str:
    """A rule with no `changed` does not say which files matter, so any does."""
    facts = context.facts
    if hit.rule.changed:
        return fingerprint(reason, *(fingerprint(one.path, facts.digest_of(one.path)) for one in hit.files))
    return fingerprint(reason, facts.content_id(None))


def key_of(hit: Hit, session: Session) -> str:
    """For the row of a hold."""
    return hit.grounds and fingerprint(identity(session), hit.grounds)


def is_news(hit: Hit, session: Session) -> bool:
    """Whether the rule has yet to hold this stop on these grounds. If it has, the agent has had its say."""
    return not (hit.grounds and session.own(hit.rule.name, "block", key=key_of(hit, session)))
