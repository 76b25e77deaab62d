"""Rules that a harness cannot deliver as they are written."""

from collections.abc import Iterator, Sequence

from nudges.config.keys import AGENT_KINDS
from nudges.core import features
from nudges.core.actions.hint import LATER
from nudges.core.rule import Rule
from nudges.harnesses import Harness
from nudges.install.doctor.findings import Finding, note
from nudges.wording import some_of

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
        noun = "Rules" if len(names) > 1 else "Rule"
        fix = "" if shortfall == LATER else "If that will not do, limit the rule with `harness:`."
        yield note(f"{noun} {some_of(list(names), MOST_NAMED)}: {shortfall}.", fix)


def shortfalls(rule: Rule, harness: Harness) -> Iterator[str]:
    if rule.harness and harness.name not in rule.harness:
        return
    action, can = features.action_of(rule), harness.capabilities
    stated = [one.shortfall for one in features.beyond_triggers(rule) if one.shortfall]
    for kind in dict.fromkeys(trigger.on for trigger in rule.triggers if trigger.on in AGENT_KINDS):
        if action.needs and action.needs not in can(kind):
            falls_back = action.fallback and "block" in can(kind)
            yield action.fallback if falls_back else f"{rule.action} on {kind} has no effect here"
        elif own := [text for shortfall in stated if (text := shortfall(rule, kind, can))]:
            yield from own
        else:
            yield from (caveat for word, caveat in CAVEATS.items() if word in can(kind))
