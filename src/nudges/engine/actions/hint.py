"""`hint`: text for the model, as often as the rule's pacing allows."""

from collections.abc import Sequence

from nudges.engine import features, pacing
from nudges.engine.context import Context
from nudges.engine.features import Action, Capabilities
from nudges.engine.hit import ROOM, Hit, fit, size
from nudges.engine.memory import Session
from nudges.model.rule import Rule
from nudges.model.verdict import Verdict

LATER = "the hint arrives with the tool's result"
NO_ROOM = "These instructions apply too, and are too long to give here. Read them now:"
# Bytes. An agent cuts a reply that is too long, and with it every other hint in there.
LONGEST = 8000


def prepare(hits: Sequence[Hit], context: Context) -> list[Hit]:
    needed = pacing.unless_followed(hits, context)
    return _with_one_note(context.each(needed, _with_text), context)


def _with_one_note(hits: list[Hit], context: Context) -> list[Hit]:
    """Of the learned notes, one is enough. If the best fit has been shown, a worse one is likely wrong."""
    notes = [hit for hit in hits if hit.rule.note]
    if len(notes) < 2:
        return hits
    due = [hit for hit in notes if pacing.is_due(hit.rule, context.session)]
    best = max(hit.score for hit in notes)
    chosen = next((hit for hit in due if hit.score == best), None)
    passed_over = [hit for hit in due if hit is not chosen]
    context.quiet |= {
        hit.rule.name: "it matches, but only one note is shown at a time" for hit in passed_over
    }
    return [hit for hit in hits if not any(hit is other for other in passed_over)]


def _with_text(hit: Hit, context: Context) -> Hit:
    return hit.saying(context.facts.own_text(hit.rule.text_file).strip()) if hit.rule.text_file else hit


def deliver(hits: Sequence[Hit], session: Session, verdict: Verdict) -> Verdict:
    if "context" not in session.event.can:
        return verdict
    # An instruction file may not fire again for a long time, so those that do not fit are named.
    room = LONGEST if any(hit.rule.instruction for hit in hits) else ROOM
    left_out = []
    for hit in hits:
        rule = hit.rule
        text = fit(
            [f"{hit.message}\n{hit.detail}" if rule.adds and rule.on("edit") else hit.message], LONGEST
        )
        if not text or text in verdict.hints:
            continue
        if verdict.hints and size(f"{verdict.context}\n\n{text}") > room:
            if rule.instruction and pacing.is_due(rule, session):
                left_out.append(rule.name)
        elif pacing.spend(rule, session, "hint", len(text)):
            verdict = verdict.adding(hints=[text])
    if left_out:
        return verdict.adding(hints=[fit([f"{NO_ROOM} {', '.join(left_out)}"], ROOM - room)])
    return verdict


def limitation(rule: Rule, kind: str, can: Capabilities) -> str:
    return LATER if "later" in can(kind) and not features.is_after(rule, rule.triggers[0]) else ""


ACTION = Action(
    "advise",
    deliver,
    prepare,
    needs="context",
    limitation=limitation,
    listens=pacing.listens,
    observe=pacing.observe,
    counts_turns=pacing.counts_turns,
)
