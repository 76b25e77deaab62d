"""The first half of a decision: which rules hold for an event. It may be slow, so nothing is locked."""

from __future__ import annotations

from nudges.core import features
from nudges.core.context import Context
from nudges.core.facts import Unavailable
from nudges.core.hit import Hit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from nudges.core.event import Event
    from nudges.core.facts import Facts
    from nudges.core.memory import Memory
    from nudges.core.rule import Rule


class Survey(Context):
    def __init__(self, event: Event, rules: Sequence[Rule], memory: Memory, facts: Facts) -> None:
        super().__init__(event, rules, memory, facts)
        self.rewrites: list[Hit] = []
        self.followed: list[Rule] = []
        self._original = Context(event, rules, memory, facts)

        self._each([r for r in rules if r.action == "rewrite"], self._rewrite)
        self._each([r for r in rules if r.action != "rewrite"], self._judge)
        self._each(rules, self._observe)
        if self.shell and self.shell.parsed and self.shell.parsed.too_deep:
            self.faults.append("a command nests too deeply to be read whole; only its outer part was judged.")
        self._prepare()

    @property
    def eventful(self) -> bool:
        """Whether there may be anything to deliver or to record."""
        moment = self.event.kind in ("prompt", "pause", "compact", "session-start")
        return bool(
            self.hits or self.rewrites or self.followed or self.observations or (moment and self.rules)
        )

    def _each(self, rules: Sequence[Rule], step: Callable[[Rule], str | None]) -> None:
        for rule in rules:
            try:
                reason = step(rule)
            except Unavailable as error:
                self.skip(rule, error)
                continue
            if reason:
                self.quiet[rule.name] = reason

    def _rewrite(self, rule: Rule) -> str | None:
        if reason := self._judge(rule):
            return reason
        hit = self.hits.pop()
        if (action := features.action_of(rule)) and action.prepare:
            self.rewrites += action.prepare([hit], self)
        return None

    def _judge(self, rule: Rule) -> str | None:
        triggers = features.concerned(rule, rule.triggers, self.event)
        if not triggers:
            return _not_for(rule)
        # Conditions cost less than content, and may spare the run of a checker.
        if rule.adds and rule.on("edit") and (reason := self._unmet(rule)):
            return reason
        hit = features.first_match(rule, triggers, self)
        if not hit and self.rewrites and rule.personal and rule.action in ("block", "ask"):
            hit = features.first_match(rule, triggers, self._original)
        if not hit:
            return "nothing new matches `adds` in a matching file" if rule.adds else "no pattern matches"
        if isinstance(met := features.meet_conditions(hit, self), str):
            return met
        self.hits.append(met)
        return None

    def _observe(self, rule: Rule) -> None:
        for feature in (features.action_of(rule), *features.conditions_of(rule)):
            if feature and feature.observe and (observation := feature.observe(rule, self)):
                self.observations.append(observation)
        wanted = features.concerned(rule, rule.wants, self.event)
        if wanted and not self.event.after and features.first_match(rule.replace(adds=None), wanted, self):
            self.followed.append(rule)

    def _prepare(self) -> None:
        blocked = any(hit.rule.action == "block" for hit in self.hits)
        groups = features.by_action(self.hits)
        self.hits = [*self.rewrites, *(hit for hit in self.hits if not features.action_of(hit.rule))]
        for action, own in groups:
            if not (blocked and action.stage == "run"):
                self.hits += action.prepare(own, self) if action.prepare else own

    def _unmet(self, rule: Rule) -> str:
        met = features.meet_conditions(Hit(rule, {}), self)
        return met if isinstance(met, str) else ""


def _not_for(rule: Rule) -> str:
    return f"it is for {' or '.join(dict.fromkeys(trigger.on for trigger in rule.triggers))}"
