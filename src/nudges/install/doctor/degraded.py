"""Rules that a harness cannot deliver as they are written."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nudges.core.event import DESK, GIT, Event
from nudges.core.rule import Rule
from nudges.harnesses import Harness
from nudges.install.doctor.findings import Finding, note

# For each action: the word of `Harness.delivers` that it needs, and what it falls back to with "block".
NEEDS = {
    "hint": ("context", ""),
    "block": ("block", ""),
    "checklist": ("block", ""),
    "ask": ("ask", "it blocks instead of asking"),
    "rewrite": ("input", "it blocks and names the replacement"),
    "wrap": ("input", ""),
    "optimize": ("optimize", ""),
}
NOT_AN_AGENTS = (*GIT, *DESK, "event")
LATER = "the hint arrives with the tool's result"
CAVEATS = {
    "if-harmless": "only a turn with no command and no edit can be held here",
    "if-lasting": "a stop is held only if the agent's process outlives the turn, as a server's does",
}
MOST_NAMED = 5


def findings(rules: Sequence[Rule], harness: Harness) -> Iterator[Finding]:
    by_shortfall: dict[str, dict[str, None]] = {}
    for rule in rules:
        for shortfall in shortfalls(rule, harness):
            by_shortfall.setdefault(shortfall, {})[rule.name] = None
    for shortfall, names in by_shortfall.items():
        named = ", ".join(list(names)[:MOST_NAMED])
        more = f" and {len(names) - MOST_NAMED} more" * (len(names) > MOST_NAMED)
        fix = "" if shortfall == LATER else "If that will not do, limit the rule with `harness:`."
        yield note(f"Rule{'s' * (len(names) > 1)} {named}{more}: {shortfall}.", fix)


def shortfalls(rule: Rule, harness: Harness) -> Iterator[str]:
    if rule.action not in NEEDS or (rule.harness and harness.name not in rule.harness):
        return
    needed, fallback = NEEDS[rule.action]
    for kind in dict.fromkeys(trigger.on for trigger in rule.triggers if trigger.on not in NOT_AN_AGENTS):
        can = harness.with_capabilities(Event(kind)).can
        briefed = (
            rule.action == "wrap" and "context" in harness.with_capabilities(Event("subagent-start")).can
        )
        if needed not in can and not briefed:
            yield fallback if fallback and "block" in can else f"{rule.action} on {kind} has no effect here"
        elif rule.action == "hint" and "later" in can:
            yield LATER
        elif rule.action == "wrap" and rule.timeout and "limit" not in can:
            yield "its timeout cannot be set here"
        elif "if-harmless" in can and rule.changed:
            yield "it has no effect here, where a turn that changed files cannot be held"
        else:
            yield from (caveat for word, caveat in CAVEATS.items() if word in can)
