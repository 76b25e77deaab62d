"""`wrap`: a brief is put around a subagent's task."""

from collections.abc import Sequence

from nudges.engine.features import Action, Capabilities
from nudges.engine.hit import Hit
from nudges.engine.memory import Session
from nudges.model.fingerprint import fingerprint
from nudges.model.rule import Rule
from nudges.model.verdict import Verdict


def deliver(hits: Sequence[Hit], session: Session, verdict: Verdict) -> Verdict:
    event = session.event
    if event.spawn_seen:
        return verdict
    brief = "\n\n".join(hit.message for hit in hits)
    limits = [max(1, int(hit.rule.timeout)) for hit in hits if hit.rule.timeout]
    is_context = event.kind == "subagent-start" and "context" in event.can
    if limits and "limit" in event.can and not is_context:
        verdict = verdict._replace(limit=_capped(event.limit, min(limits)))
    if is_context:
        verdict = verdict.adding(hints=[brief])
    elif event.text and "input" in event.can and (wrapped := wrap(brief, event.text)) != event.text:
        verdict = verdict._replace(text=wrapped)
    else:
        return verdict
    for hit in hits:
        session.add(hit.rule.name, "wrap", size=len(hit.message))
    return verdict


def limitation(rule: Rule, kind: str, can: Capabilities) -> str:
    if "input" not in can(kind) and "context" not in can("subagent-start"):
        return f"wrap on {kind} has no effect here"
    return "its timeout cannot be set here" if rule.timeout and "limit" not in can(kind) else ""


def wrap(brief: str, task: str) -> str:
    """The brief, then the task between two delimiter lines. A task that is just that is returned as it is."""
    inner = task[len(brief) + 2 :].partition("\n")[2].rpartition("\n")[0]
    if task.startswith(brief) and _wrapped(brief, inner) == task:
        return task
    return _wrapped(brief, task)


def _capped(requested: object, limit: int) -> int | None:
    """The run limit to set, or None if the requested one can stand."""
    if isinstance(requested, int | float) and not isinstance(requested, bool) and 0 < requested <= limit:
        return None
    return limit


def _wrapped(brief: str, task: str) -> str:
    # The tag is made from what it encloses, so any process can check a wrapper and no edit goes unseen.
    tag = fingerprint(brief, task)[:12]
    while tag in task or tag in brief:
        tag = fingerprint(tag)[:12]
    return f"{brief}\n\n===== BEGIN TASK {tag} =====\n{task}\n===== END TASK {tag} ====="


# Where the task cannot be changed, the brief is the subagent's starting context.
ACTION = Action("transform", deliver, limitation=limitation, counts_as={"subagent-start": "spawn"})
