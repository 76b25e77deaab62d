"""`hint`: text for the model, as often as the rule's pacing allows."""

from __future__ import annotations

from nudges.core import features, pacing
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
# Bytes. An agent cuts a reply that is too long, and with it every other hint in there.
LONGEST = 8000


def prepare(hits: Sequence[Hit], context: Context) -> list[Hit]:
    return context.each(hits, _with_text)


def _with_text(hit: Hit, context: Context) -> Hit | None:
    if pacing.is_followed(hit.rule, context):  # A call that does what the hint `wants` has no need of it.
        return None
    return hit.saying(context.facts.own_text(hit.rule.text_file).strip()) if hit.rule.text_file else hit


def deliver(hits: Sequence[Hit], session: Session, verdict: Verdict) -> Verdict:
    if "context" not in session.event.can:
        return verdict
    for hit in hits:
        rule = hit.rule
        text = fit(
            [f"{hit.message}\n{hit.detail}" if rule.adds and rule.on("edit") else hit.message], LONGEST
        )
        if (
            not text
            or text in verdict.hints
            or (verdict.hints and size(f"{verdict.context}\n\n{text}") > ROOM)
        ):
            continue
        if pacing.spend(rule, session, "hint", len(text)):
            verdict = verdict.adding(hints=[text])
    return verdict


def shortfall(rule: Rule, kind: str, can: Capabilities) -> str:
    return LATER if "later" in can(kind) and not features.is_after(rule, rule.triggers[0]) else ""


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
