"""A script has changed a call's input or its result. No rule has this action as a key."""

from collections.abc import Sequence

from nudges.engine.features import Action
from nudges.engine.hit import Hit
from nudges.engine.memory import Session
from nudges.model.verdict import Verdict


def deliver(hits: Sequence[Hit], session: Session, verdict: Verdict) -> Verdict:
    """The session's event is the changed one. As in Claude Code, the model is not told."""
    event = session.event
    for hit in hits:
        session.add(hit.rule.name, "replace")
    if event.after:
        return verdict._replace(result=event.result)
    return verdict._replace(
        arguments=event.arguments, text=event.text if event.kind == "shell" else verdict.text
    )


ACTION = Action("advise", deliver)  # After a rewrite, whose command the script has seen.
