"""`tell`: a note for the user, which holds nothing back and never reaches the model."""

from collections.abc import Sequence

from nudges.core import pacing
from nudges.core.features import Action, Capabilities
from nudges.core.hit import Hit, fit
from nudges.core.memory import Session
from nudges.core.rule import Rule
from nudges.core.verdict import Verdict

LONGEST = 2000


def deliver(hits: Sequence[Hit], session: Session, verdict: Verdict) -> Verdict:
    for hit in hits:
        if pacing.spend(hit.rule, session, "tell"):
            text = f'rule "{hit.rule.name}": {hit.message}\n{hit.detail}'.rstrip()
            verdict = verdict.adding(notes=[fit([text], LONGEST)])
    return verdict


def shortfall(_rule: Rule, kind: str, can: Capabilities) -> str:
    if "note" in can(kind):
        return ""
    if "toast" in can(kind):
        return "only the terminal interface shows what it tells"
    return "this agent shows the user no note, so only `nudges log` has it"


ACTION = Action(
    "advise",
    deliver,
    pacing.unless_followed,
    shortfall=shortfall,
    listens=pacing.listens,
    observe=pacing.observe,
    counts_turns=pacing.counts_turns,
)
