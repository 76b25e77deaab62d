"""Holding an action back a bounded number of times: checklists, and blocks on a stop."""

from __future__ import annotations

from nudges.core.event import ENDINGS
from nudges.core.fingerprint import fingerprint
from nudges.core.hit import fit
from nudges.core.rule import fill
from nudges.core.verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from nudges.core.hit import Hit
    from nudges.core.memory import Session
    from nudges.core.rule import Rule

STOP_HOLDS = 3
AGAIN = {
    "pre-commit": "Then run the commit again; if what is staged changes, this list starts anew.",
    "pre-push": "Then run the push again.",
    "stop": "Then try to stop again.",
    "subagent-stop": "Then try to stop again.",
    "exit-plan-mode": "Then present the plan again.",
}


def cycle(rule: Rule, session: Session) -> str:
    """What a checklist's progress belongs to."""
    event = session.event
    return fingerprint(rule.version, moment(rule, session), event.cycle or session.turn)


def moment(rule: Rule, session: Session) -> str:
    event = session.event
    return {"event": event.text, "shell": rule.name}.get(event.kind, event.kind)


def hold(blocks: Sequence[Hit], checklists: Sequence[Hit], session: Session) -> Verdict:
    """One hold, if any is left to give: the blocks on a stop together, or else a checklist's next message."""
    event = session.event
    if not (session.memory.usable() and (session.id or event.cycle)):
        return _without_memory(blocks, checklists, session)
    stop = fingerprint(event.kind, event.cycle or session.turn) if event.kind in ENDINGS else ""
    held = session.own("", "held", key=stop) if stop else []
    texts: list[str] = []
    notes: tuple[str, ...] = ()
    if blocks and sum(row.value == "block" for row in held) < STOP_HOLDS:
        texts.append(fit([hit.reason for hit in blocks]))
        for hit in blocks:
            session.add(hit.rule.name, "block", size=len(hit.reason))
    elif blocks:
        notes = _release(blocks, stop, session)
    cause = "block" if texts else "checklist"
    # The harness will not honour another hold, so this one has to carry every message that is left.
    last = bool(stop) and 0 < event.holds <= len(held) + 1
    for hit in checklists:
        if last or not texts:
            texts += _advance(hit, session, everything=last)
    if texts and stop:
        session.add("", "held", stop, cause)
    return Verdict(refusal="\n\n".join(texts), notes=notes)


def _advance(hit: Hit, session: Session, *, everything: bool) -> list[str]:
    rule, key, name = hit.rule, cycle(hit.rule, session), moment(hit.rule, session)
    done, total = len(session.own(rule.name, "checklist", key=key)), len(rule.texts)
    again = AGAIN.get(session.event.kind, "Then run the same command again.")
    texts = []
    for number in range(done + 1, (total if everything else min(total, done + 1)) + 1):
        message = fill(rule.texts[number - 1], hit.groups)
        texts.append(f"NUDGE {name} {number}/{total}\n\n{message}\n\n{again}")
        session.add(rule.name, "checklist", key, f"{number}/{total} {name}", len(texts[-1]))
    return texts


def _release(blocks: Sequence[Hit], stop: str, session: Session) -> tuple[str, ...]:
    unsaid = [hit for hit in blocks if not session.own(hit.rule.name, "released", key=stop)]
    for hit in unsaid:
        session.add(hit.rule.name, "released", stop)
    return tuple(
        f'the agent was held {STOP_HOLDS} times, and rule "{hit.rule.name}" is still not met: {hit.message}'
        for hit in unsaid
    )


def _without_memory(blocks: Sequence[Hit], checklists: Sequence[Hit], session: Session) -> Verdict:
    """Nothing can be counted, so the only bound is the harness's word that this stop was held before."""
    event = session.event
    why = "the journal cannot be used" if session.id or event.cycle else "the agent gave no session id"
    if blocks and not event.automatic and not event.tool:
        return Verdict(refusal=fit([hit.reason for hit in blocks]))
    skipped = (*blocks, *checklists)
    return Verdict(faults=tuple(f'rule "{hit.rule.name}" let the action pass: {why}.' for hit in skipped))
