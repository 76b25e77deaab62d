"""The first half of a decision: which rules hold for an event. It may be slow, so nothing is locked."""

from __future__ import annotations

from nudges.core import features
from nudges.core.context import Context
from nudges.core.facts import Unavailable
from nudges.core.hit import Hit
from nudges.core.matching.excerpts import clip, printable
from nudges.core.matching.patterns import match_places, match_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from nudges.core.event import Event
    from nudges.core.facts import Facts, Place
    from nudges.core.files import Files
    from nudges.core.matching.commands import Rewritten, Shell
    from nudges.core.memory import Memory
    from nudges.core.rule import Rule, Trigger


class Survey(Context):
    def __init__(self, event: Event, rules: Sequence[Rule], memory: Memory, facts: Facts) -> None:
        super().__init__(event, rules, memory, facts)
        self.rewrites: list[tuple[Rule, Rewritten]] = []
        self.followed: list[Rule] = []
        self._files: Files | None = None
        self._original = self.shell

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
        if self.shell is None or self.event.after:
            return _not_for(rule)
        from nudges.core.matching.commands import rewrite

        result = rewrite(rule, self.shell)
        if result is None:
            return "no command matches, or it is already in the new form"
        if reason := self._unmet(rule):
            return reason
        if result.safe and "input" in self.event.can:
            self.rewrites.append((rule, result))
            self.take_command(result.text)
        else:
            old, new = result.swaps[0]
            advice = f"Use `{clip(new)}` here. This command cannot be corrected for you safely."
            self.hits.append(Hit(rule.replace(action="block", texts=((advice,),)), {}, f"  {clip(old)}"))
        return None

    def _judge(self, rule: Rule) -> str | None:
        triggers = [trigger for trigger in rule.triggers if self._concerns(rule, trigger)]
        if not triggers:
            return _not_for(rule)
        # Conditions cost less than content, and may spare the run of a checker.
        if rule.adds and (reason := self._unmet(rule)):
            return reason
        hit = self._fire(rule, triggers, self.shell)
        if not hit and self.rewrites and rule.personal and rule.action in ("block", "ask"):
            hit = self._fire(rule, triggers, self._original)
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
        wanted = [trigger for trigger in rule.wants if self._concerns(rule, trigger)]
        if wanted and not self.event.after and self._fire(rule.replace(adds=None), wanted, self.shell):
            self.followed.append(rule)

    def _prepare(self) -> None:
        blocked = any(hit.rule.action == "block" for hit in self.hits)
        own = [hit for hit in self.hits if features.action_of(hit.rule)]
        self.hits = [hit for hit in self.hits if hit not in own]
        if own and not blocked and (action := features.action_of(own[0].rule)) and action.prepare:
            self.hits += action.prepare(own, self)

    def _concerns(self, rule: Rule, trigger: Trigger) -> bool:
        event = self.event
        if trigger.on == "edit" and event.kind == "shell":
            return True
        if event.after or (event.kind == "prompt" and (event.automatic or event.agent)):
            return False
        if trigger.on == "read" and event.kind == "shell":
            return rule.judges_shell_reads
        if event.kind == "subagent-start":
            return rule.action == "wrap"
        return trigger.on == event.kind or (trigger.on == "tool" and bool(event.tool))

    def _fire(self, rule: Rule, triggers: Sequence[Trigger], shell: Shell | None) -> Hit | None:
        hit = next(filter(None, (self._match(rule, trigger, shell) for trigger in triggers)), None)
        if hit and rule.adds and rule.adds.counts == "subject":
            from nudges.core.matching import content

            subject = shell.text if shell else "\n".join(self.event.targets) or self.event.text
            matches = content.find(rule.adds, content.Text("", subject), self.facts, 1)
            return hit.replace(groups={**matches[0].groups, **hit.groups}) if matches else None
        return hit

    def _match(self, rule: Rule, trigger: Trigger, shell: Shell | None) -> Hit | None:
        event = self.event
        if trigger.on == "edit":
            if self._files is None:
                from nudges.core.files import Files

                self._files = Files(self.session, self.facts)
            return self._files.judge(rule, trigger, shell)
        if shell and trigger.on == "shell":
            for found in shell.find(trigger):
                return Hit(rule, found.groups, f"  {clip(shell.quote(found))}")
            return None if trigger.patterns else Hit(rule, {})
        if trigger.on == "read":
            for places in self._read(shell):
                if matched := match_places(trigger, places):
                    return Hit(rule, matched[1], printable(matched[0].name))
            return None
        subjects = {"fetch": event.targets, "tool": (event.tool,)}.get(trigger.on, (event.text,))
        for subject in subjects:
            if (groups := match_text(trigger, subject)) is not None:
                return Hit(rule, groups, clip(subject) if trigger.on == "fetch" else "")
        return None

    def _read(self, shell: Shell | None) -> Iterator[Sequence[Place]]:
        if shell is None:
            yield from map(self.facts.places, filter(None, self.event.targets))
            return
        from nudges.shell.reads import sources

        # By their names alone: the prefilter cannot know which words of a line are links.
        for places in map(self.facts.places, sources(shell.line)):
            yield [place for place in places if place.path.rstrip("/") == places[0].path]

    def _unmet(self, rule: Rule) -> str:
        met = features.meet_conditions(Hit(rule, {}), self)
        return met if isinstance(met, str) else ""


def _not_for(rule: Rule) -> str:
    return f"it is for {' or '.join(dict.fromkeys(trigger.on for trigger in rule.triggers))}"
