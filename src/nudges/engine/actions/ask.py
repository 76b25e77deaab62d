"""`ask`: the user decides."""

from collections.abc import Sequence

from nudges.engine.context import Context
from nudges.engine.features import Action
from nudges.engine.hit import Hit, fit
from nudges.engine.memory import Session
from nudges.model.verdict import Verdict

CANNOT_ASK = "This needs the user's approval, which a hook cannot ask for here. Ask them to do it themselves."


def prepare(hits: Sequence[Hit], context: Context) -> Sequence[Hit]:
    if context.event.after:  # It is too late to ask, so the model is told as it is of a block.
        return [hit.handed_to("block") for hit in hits]
    if "ask" in context.event.can:
        return hits
    return [
        hit.handed_to("block")._replace(detail=f"{hit.detail}\n{CANNOT_ASK}".lstrip("\n")) for hit in hits
    ]


def deliver(hits: Sequence[Hit], session: Session, verdict: Verdict) -> Verdict:
    for hit in hits:
        session.add(hit.rule.name, "ask")
    return verdict._replace(question=fit([hit.reason for hit in hits]))


ACTION = Action(
    "advise",
    deliver,
    prepare,
    needs="ask",
    fallback="it blocks instead of asking",
    guards=True,
    holds_back=True,
)
