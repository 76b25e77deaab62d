"""From an event to a verdict."""

from __future__ import annotations

from nudges.core import features, pacing
from nudges.core.event import ENDINGS
from nudges.core.facts import Facts
from nudges.core.hit import ROOM, fit, size
from nudges.core.matching.excerpts import clip
from nudges.core.memory import Memory, Session
from nudges.core.survey import Survey
from nudges.core.verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from nudges.core.event import Event
    from nudges.core.hit import Hit
    from nudges.core.rule import Rule

CANNOT_ASK = "This needs the user's approval, which a hook cannot ask for here. Ask them to do it themselves."


def decide(
    event: Event, rules: Sequence[Rule], memory: Memory | None = None, facts: Facts | None = None
) -> Verdict:
    """Nothing is changed: to have the verdict count towards later ones, add its rows to the memory."""
    memory = memory or Memory()
    return settle(Survey(event, rules, memory, facts or Facts()), memory, event.at)


def settle(survey: Survey, memory: Memory, now: float) -> Verdict:
    """The second half of a decision: what is delivered, given what was before. It is quick and asks no facts.

    A hook calls it with the journal locked, and reads the clock only then, so that rows are in time order.
    """
    session = Session(survey.event.replace(at=now), memory)
    _take_note(survey, session)
    verdict = _refuse(survey, session)
    if not verdict.refusal:
        for observation in survey.observations:
            observation(session)
        verdict = _advise(survey, session, verdict)
    faults = tuple(dict.fromkeys((*survey.faults, *verdict.faults)))
    return verdict.replace(faults=faults, rows=tuple(session.added))


def _take_note(survey: Survey, session: Session) -> None:
    event = session.event
    if not session.id:
        return
    if event.kind == "prompt" and any(rule.counts_turns for rule in survey.rules):
        session.note_prompt()
    if event.kind == "pause" and any(rule.counts_turns for rule in survey.rules):
        session.note_pause()
    if pacing.rearms(session):
        for name in dict.fromkeys(rule.name for rule in survey.rules if rule.paced):
            session.add(name, "rearmed")


def _refuse(survey: Survey, session: Session) -> Verdict:
    event = session.event
    if event.after or not survey.hits:
        return Verdict()
    blocks, checklists = _hits(survey, "block"), _hits(survey, "checklist")
    if "ask" not in event.can:
        blocks += [
            hit.replace(detail=f"{hit.detail}\n{CANNOT_ASK}".lstrip("\n")) for hit in _hits(survey, "ask")
        ]
    if "block" not in event.can:
        names = (hit.rule.name for hit in (*blocks, *checklists))
        return Verdict(faults=tuple(f'rule "{n}" cannot hold a {event.kind} in this agent.' for n in names))
    if blocks and event.kind not in ENDINGS:
        for hit in blocks:
            session.add(hit.rule.name, "block", size=len(hit.reason))
        return Verdict(refusal=fit([hit.reason for hit in blocks]))
    if blocks or checklists:
        from nudges.core.holds import hold

        return hold(blocks, checklists, session)
    for hit in survey.hits:
        if action := features.action_of(hit.rule):
            return action.deliver([hit], session, Verdict())
    return Verdict()


def _advise(survey: Survey, session: Session, verdict: Verdict) -> Verdict:
    """Everything that lets the action go on."""
    event = session.event
    for rule in survey.followed:
        pacing.note_followed(rule, session)
    hints, notes = list(verdict.hints), list(verdict.notes)
    for rule, result in survey.rewrites:
        swaps = ", ".join(f"`{clip(old)}` to `{clip(new)}`" for old, new in result.swaps[:5])
        hints.append(f"nudges ({rule.name}) changed {swaps} in this command before it ran.")
        notes.append(f'rule "{rule.name}" changed {swaps}.')
        session.add(rule.name, "rewrite", size=len(hints[-1]))
        verdict = verdict.replace(text=result.text)
    if event.after:
        hints += _report(_hits(survey, "block", "ask"), session)
    elif questions := _hits(survey, "ask"):
        for hit in questions:
            session.add(hit.rule.name, "ask")
        verdict = verdict.replace(question=fit([hit.reason for hit in questions]))
    if briefs := _hits(survey, "wrap"):
        briefed = _brief(briefs, session)
        verdict = verdict.replace(text=briefed.text, limit=briefed.limit)
        hints += briefed.hints
    for hit in _hits(survey, "hint") if "context" in event.can else ():
        if hit.rule not in survey.followed:
            hints += _hint(hit, session, hints)
    return verdict.replace(hints=tuple(hints), notes=tuple(notes))


def _report(hits: Sequence[Hit], session: Session) -> list[str]:
    """It is too late to block what a shell command wrote, so the model is told."""
    for hit in hits:
        session.add(hit.rule.name, "report", size=len(hit.reason))
        for value in hit.blames:
            session.add(hit.rule.name, "blamed", value=value)
    return [fit([hit.reason for hit in hits])] if hits else []


def _brief(hits: Sequence[Hit], session: Session) -> Verdict:
    from nudges.core.wrap import capped, wrap

    event = session.event
    brief = "\n\n".join(hit.message for hit in hits)
    limits = [max(1, int(hit.rule.timeout)) for hit in hits if hit.rule.timeout and "limit" in event.can]
    verdict = Verdict(limit=capped(event.limit, min(limits)) if limits else None)
    if event.kind == "subagent-start" and "context" in event.can:
        verdict = Verdict(hints=(brief,))
    elif event.text and "input" in event.can and (wrapped := wrap(brief, event.text)) != event.text:
        verdict = verdict.replace(text=wrapped)
    for hit in hits if verdict.hints or verdict.text else ():
        session.add(hit.rule.name, "wrap", size=len(hit.message))
    return verdict


def _hint(hit: Hit, session: Session, earlier: Sequence[str]) -> list[str]:
    rule = hit.rule
    text = fit([f"{hit.message}\n{hit.detail}"]) if rule.adds and rule.on("edit") else hit.message
    if text in earlier or (earlier and sum(size(hint) + 2 for hint in earlier) + size(text) > ROOM):
        return []
    if not pacing.due(rule, session):
        session.add(rule.name, "paced")
        return []
    session.add(rule.name, "hint", session.turn if rule.every == "turn" else "", size=len(text))
    return [text]


def _hits(survey: Survey, *actions: str) -> list[Hit]:
    # One rule of a foreign format may be several of ours, and still speaks once.
    unique = {hit.reason: hit for hit in survey.hits if hit.rule.action in actions}
    return list(unique.values())
