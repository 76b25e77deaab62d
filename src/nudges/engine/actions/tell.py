"""`tell`: a note for the user, which holds nothing back and never reaches the model."""

from collections.abc import Sequence

from nudges.engine import pacing
from nudges.engine.features import Action, Capabilities
from nudges.engine.hit import Hit, fit
from nudges.engine.memory import Session
from nudges.model.rule import Rule
from nudges.model.verdict import Verdict

LONGEST = 2000


def deliver(hits: Sequence[Hit], session: Session, verdict: Verdict) -> Verdict:
    for hit in hits:
        if pacing.spend(hit.rule, session, "tell"):
            text = f'rule "{hit.rule.name}": {hit.message}\n{hit.detail}'.rstrip()
            verdict = verdict.adding(notes=[fit([text], LONGEST)])
    return verdict


def limitation(_rule: Rule, kind: str, can: Capabilities) -> str:
    if "note" in can(kind):
        return ""
    if "toast" in can(kind):
        return "only the terminal interface shows what it tells"
    return "this agent shows the user no note, so only `nudges log` has it"


ACTION = Action(
    "advise",
    deliver,
    pacing.unless_followed,
    limitation=limitation,
    listens=pacing.listens,
    observe=pacing.observe,
    counts_turns=pacing.counts_turns,
)
