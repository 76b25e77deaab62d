"""Rules that an agent cannot deliver as they are written."""

from collections.abc import Iterator, Sequence

from nudges.agents.adapter import Adapter
from nudges.engine import features
from nudges.engine.actions.hint import LATER
from nudges.engine.wording import some_of
from nudges.install.doctor.findings import Finding, note
from nudges.model.rule import Rule
from nudges.rules.keys import AGENT_KINDS

CAVEATS = {
    "if-harmless": "only a turn with no command and no edit can be held here",
    "if-lasting": "a stop is held only if the agent's process outlives the turn, as a server's does",
}
MOST_NAMED = 5


def findings(rules: Sequence[Rule], adapter: Adapter) -> Iterator[Finding]:
    by_limitation: dict[str, dict[str, None]] = {}
    for rule in rules:
        for limitation in limitations(rule, adapter):
            by_limitation.setdefault(limitation, {})[rule.name] = None
    for limitation, names in by_limitation.items():
        noun = "Rules" if len(names) > 1 else "Rule"
        fix = "" if limitation == LATER else "If that will not do, limit the rule with `harness:`."
        yield note(f"{noun} {some_of(list(names), MOST_NAMED)}: {limitation}.", fix)


def limitations(rule: Rule, adapter: Adapter) -> Iterator[str]:
    if not rule.is_for(adapter.name):
        return
    action, can = features.action_of(rule), adapter.capabilities
    stated = [one.limitation for one in features.beyond_triggers(rule) if one.limitation]
    for kind in dict.fromkeys(trigger.on for trigger in rule.triggers if trigger.on in AGENT_KINDS):
        if action.needs and action.needs not in can(kind) and not rule.run:
            falls_back = action.fallback and "block" in can(kind)
            yield action.fallback if falls_back else f"{rule.action} on {kind} has no effect here"
        elif own := [text for limitation in stated if (text := limitation(rule, kind, can))]:
            yield from own
        else:
            yield from (caveat for word, caveat in CAVEATS.items() if word in can(kind))
