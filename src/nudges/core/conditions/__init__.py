"""A rule's conditions. Each function names the first one that does not hold, or is empty."""

from __future__ import annotations

from nudges.core.matching.patterns import match_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from nudges.core.event import Event
    from nudges.core.facts import Facts
    from nudges.core.rule import Rule


def unmet_by_event(rule: Rule, event: Event) -> str:
    role = "worker" if event.agent else "main"
    if rule.role not in ("", role):
        return f"role is {role}, not {rule.role}"
    if rule.by not in ("", event.by):
        return f"by is {event.by}, not {rule.by}"
    if rule.harness and event.harness not in rule.harness:
        return f"harness is {event.harness or 'not given'}, not {' or '.join(rule.harness)}"
    if rule.scope and event.chat is not None and not _in_scope(event.chat, rule.scope):
        return "this chat is outside its scope"
    return ""


def unmet_by_project(rule: Rule, facts: Facts, folders: Sequence[str] = ()) -> str:
    """`folders` are where the matching commands run. The branch in any one of them will do."""
    for name in rule.exists:
        if not facts.exists(name):
            return f"{name} does not exist"
    if not rule.branch:
        return ""
    branches = [branch for branch in map(facts.branch, folders or ("",)) if branch is not None]
    if any(all(match_text(one, branch) is not None for one in rule.branch) for branch in branches):
        return ""
    return f"branch is {branches[0]}, which does not match" if branches else "no branch is checked out"


def _in_scope(chat: str, scope: tuple[str, ...]) -> bool:
    return chat.startswith("dm:") and ("dm:*" in scope or chat.lower() in (one.lower() for one in scope))
