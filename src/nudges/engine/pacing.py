"""`every`, `max` and `wants`: how often a rule may speak, for each rule and each agent."""

from collections.abc import Iterator, Sequence

from nudges.engine import features
from nudges.engine.context import Context, Observation
from nudges.engine.features import Interest
from nudges.engine.hit import Hit
from nudges.engine.memory import Session
from nudges.model.event import ENDINGS, Event
from nudges.model.row import Row
from nudges.model.rule import Rule

# So many times in a row a rule is paced away and counted. Then it is muted: the skip list leaves it out.
COUNTED_IN_A_ROW = 3
COMPACTING = ("pre-compact", "compact")  # Some agents have only the one, and some only the other.
LONGEST_MUTE = 86400.0  # Seconds. Any prompt, stop or compaction ends it sooner.


def listens(rule: Rule) -> Iterator[Interest]:
    for trigger in rule.wants:
        yield from features.trigger_kind(trigger.on).listens(rule, trigger)
    if rule.paced:
        yield from ((kind, ()) for kind in (*COMPACTING, "session-start"))


def counts_turns(rule: Rule) -> bool:
    """Also at a stop, where the holds and the changed files are counted by the turn."""
    return rule.every == "turn" or bool(rule.on(*ENDINGS))


def observe(rule: Rule, context: Context) -> Observation | None:
    rearmed, followed = rule.paced and _rearms(context.event), is_followed(rule, context)

    def note(session: Session) -> None:
        if rearmed and session.id:
            session.add(rule.name, "rearmed")
        if followed and session.remembers() and not _was_followed(_history(rule, session)):
            session.add(rule.name, "followed")

    return note if rearmed or followed else None


def is_followed(rule: Rule, context: Context) -> bool:
    """Whether this event is what the rule `wants`."""
    if not rule.wants or context.event.after:
        return False
    triggers = features.concerned(rule, rule.wants, context.event)
    # The conditions on a file are for the rule's own `edit`, and not for one that it wants.
    plain = rule._replace(adds=None, new=None, ignored=None, made_by=None)
    return features.first_match(plain, triggers, context) is not None


def unless_followed(hits: Sequence[Hit], context: Context) -> list[Hit]:
    """A call that does what a rule `wants` has no need of that rule's text."""
    return context.each(hits, lambda hit, view: None if is_followed(hit.rule, view) else hit)


def spend(rule: Rule, session: Session, action: str, size: int = 0) -> bool:
    """Whether the rule may speak now. Either way, the journal gets a row."""
    if not is_due(rule, session):
        session.add(rule.name, "paced", seconds=_seconds_muted(rule, session))
        return False
    session.add(rule.name, action, session.turn if rule.every == "turn" else "", size=size)
    return True


def is_due(rule: Rule, session: Session) -> bool:
    if not rule.paced:
        return True
    if not session.remembers():
        return False
    history = _history(rule, session)
    if _is_spent(rule, history):
        return False
    if not history:
        return True
    if isinstance(rule.every, str):
        return rule.every == "turn" and history[-1].key != session.turn
    # A stamp in the future means the clock was set back; waiting for it could take days.
    return not 0 <= session.event.at - history[-1].at < rule.every


def _seconds_muted(rule: Rule, session: Session) -> float:
    """The seconds for which a rule that is paced away now is sure to be so again."""
    history = _history(rule, session) if session.remembers() and not rule.run else []
    if not history:
        return 0
    in_a_row = 1 + sum(row.at >= history[-1].at for row in session.own(rule.name, "paced"))
    if in_a_row < COUNTED_IN_A_ROW:
        return 0
    if isinstance(rule.every, str) or _is_spent(rule, history):
        return LONGEST_MUTE
    return min(LONGEST_MUTE, history[-1].at + rule.every - session.event.at)


def _is_spent(rule: Rule, history: list[Row]) -> bool:
    return _was_followed(history) or 0 < rule.max <= len(history)


def _rearms(event: Event) -> bool:
    """Compaction drops earlier hints from the model's context."""
    return event.kind in COMPACTING or event.origin == "compacted"


def _was_followed(history: list[Row]) -> bool:
    return any(row.what == "followed" for row in history)


def _history(rule: Rule, session: Session) -> list[Row]:
    if _rearms(session.event):
        return []
    rows = session.own(rule.name, "hint", "tell", "followed", "rearmed")
    start = max((n + 1 for n, row in enumerate(rows) if row.what == "rearmed"), default=0)
    return rows[start:]
