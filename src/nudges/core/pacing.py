"""How often a hint may be given, per rule and per agent."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nudges.core.memory import Row, Session
    from nudges.core.rule import Rule


def rearms(session: Session) -> bool:
    """Compaction drops earlier hints from the model's context."""
    return session.event.kind == "compact" or session.event.origin == "compacted"


def note_followed(rule: Rule, session: Session) -> None:
    if session.remembers() and not any(row.what == "followed" for row in _history(rule, session)):
        session.add(rule.name, "followed")


def due(rule: Rule, session: Session) -> bool:
    if not rule.paced:
        return True
    if not session.remembers():
        return False
    history = _history(rule, session)
    if any(row.what == "followed" for row in history) or 0 < rule.max <= len(history):
        return False
    if not history:
        return True
    if isinstance(rule.every, str):
        return rule.every == "turn" and history[-1].key != session.turn
    # A stamp in the future means the clock was set back; waiting for it could take days.
    return not 0 <= session.event.at - history[-1].at < rule.every


def _history(rule: Rule, session: Session) -> list[Row]:
    if rearms(session):
        return []
    rows = session.own(rule.name, "hint", "followed", "rearmed")
    start = max((n + 1 for n, row in enumerate(rows) if row.what == "rearmed"), default=0)
    return rows[start:]
