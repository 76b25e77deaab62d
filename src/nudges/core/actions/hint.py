"""`hint`: text for the model, as often as the rule's pacing allows."""

from __future__ import annotations

from nudges.core import pacing
from nudges.core.features import Action
from nudges.core.hit import ROOM, fit, size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from nudges.core.context import Context
    from nudges.core.features import Capabilities
    from nudges.core.hit import Hit
    from nudges.core.memory import Session
    from nudges.core.rule import Rule
    from nudges.core.verdict import Verdict

LATER = "the hint arrives with the tool's result"


def prepare(hits: Sequence[Hit], context: Context) -> list[Hit]:
    """A call that does what a hint `wants` has no need of it."""
    return context.each(hits, lambda hit, _: None if pacing.is_followed(hit.rule, context) else hit)


def deliver(hits: Sequence[Hit], session: Session, verdict: Verdict) -> Verdict:
    if "context" not in session.event.can:
        return verdict
    for hit in hits:
        rule = hit.rule
        text = fit([f"{hit.message}\n{hit.detail}"]) if rule.adds and rule.on("edit") else hit.message
        if text in verdict.hints or (verdict.hints and size(f"{verdict.context}\n\n{text}") > ROOM):
            continue
        if pacing.is_due(rule, session):
            session.add(rule.name, "hint", session.turn if rule.every == "turn" else "", size=len(text))
            verdict = verdict.adding(hints=[text])
        else:
            session.add(rule.name, "paced")
    return verdict


def shortfall(_rule: Rule, kind: str, can: Capabilities) -> str:
    return LATER if "later" in can(kind) else ""


ACTION = Action(
    "advise",
    deliver,
    prepare,
    needs="context",
    shortfall=shortfall,
    listens=pacing.listens,
    observe=pacing.observe,
    counts_turns=pacing.counts_turns,
)
