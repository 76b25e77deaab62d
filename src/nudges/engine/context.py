"""What the features share while one event is matched against the rules."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from nudges.engine.facts import Facts, Unavailable
from nudges.engine.hit import Hit
from nudges.engine.matching.commands import Shell
from nudges.engine.memory import Memory, Session
from nudges.model.area import WHOLE_PROJECT, Area
from nudges.model.event import Event
from nudges.model.rule import Rule
from nudges.model.verdict import Fault

# Adds what a feature saw to the journal. It is called under the lock, and only if the call goes on.
Observation = Callable[[Session], None]
T = TypeVar("T")


class Context:
    def __init__(self, event: Event, rules: Sequence[Rule], memory: Memory, facts: Facts) -> None:
        self.event = event
        self.rules = rules
        self._rules_by_area: dict[Area, list[Rule]] = {}
        for rule in rules:
            self._rules_by_area.setdefault(rule.area, []).append(rule)
        self.area = WHOLE_PROJECT  # That of the rules for which this context is.
        self.facts = facts
        self.session = Session(event, memory)  # Only to read: nothing is locked yet.
        self.shell: Shell | None = None  # The command as it stands after the rewrites so far.
        # All that there are of this event, once there is more than one.
        self._by_area: dict[Area, Context] = {}
        if event.kind == "shell":
            self.take_command(event.text)

        self._shared: dict[object, Any] = {}

        self.hits: list[Hit] = []
        self.runs: list[Hit] = []  # Those whose programs were started, each with what came of it.
        self.deferred: list[Hit] = []  # Those whose programs are to run in the background.
        self.observations: list[Observation] = []
        self.faults: list[str] = [event.fault] if event.fault else []
        self.quiet: dict[str, str] = {}  # By rule, why it had nothing to say.

    def take_command(self, text: str) -> None:
        wrappers = {wrapper for rule in self.rules for wrapper in rule.wrappers}
        shell = Shell(text, tuple(wrappers), self.event.language, self._lacks_folder)
        for context in (self, *self._by_area.values()):
            context.shell = shell

    def _lacks_folder(self, path: str) -> bool:
        """After a command, the folders are no longer as it found them."""
        return not self.event.after and self.facts.lacks_folder(path)

    def for_rule(self, rule: Rule) -> "Context":
        """The same context, with the facts as they are seen from the rule's area."""
        if rule.area is WHOLE_PROJECT and not self._by_area:
            return self
        whole = self._by_area.setdefault(WHOLE_PROJECT, self)
        if rule.area not in self._by_area:
            view = self._by_area[rule.area] = object.__new__(Context)
            vars(view).update(vars(whole), area=rule.area, facts=whole.facts.in_area(rule.area), _shared={})
        return self._by_area[rule.area]

    @property
    def rules_in_area(self) -> Sequence[Rule]:
        return self._rules_by_area.get(self.area, ())

    @property
    def rewritten(self) -> bool:
        return self.shell is not None and self.shell.text != self.event.text

    @property
    def current(self) -> Event:
        """The event, or what a script has made of it."""
        return next((hit.changed for hit in self.hits if hit.changed), self.event)

    def as_it_stands(self) -> Event:
        """The same, with the command as the rewrites have left it."""
        return self.current._replace(text=self.shell.text) if self.shell else self.current

    def as_it_came(self) -> "Context":
        """The same event, before any rewrite."""
        return Context(self.event, self.rules, self.session.memory, self.facts)

    def shared(self, make: "Callable[[Context], T]") -> T:
        """What a feature works out once for all of this event's rules in one area."""
        if make not in self._shared:
            self._shared[make] = make(self)
        made: T = self._shared[make]
        return made

    def each(self, hits: Sequence[Hit], step: "Callable[[Hit, Context], Hit | None]") -> list[Hit]:
        """What the step makes of each hit. A rule for which it fails is skipped, and the others go on."""
        results = []
        for hit in hits:
            try:
                results.append(step(hit, self.for_rule(hit.rule)))
            except Unavailable as error:
                self.skip(hit.rule, error)
        return [result for result in results if result]

    def skip(self, rule: Rule, error: Exception) -> None:
        """The rule cannot be judged this time, and the user is to hear why."""
        self.quiet[rule.name] = str(error)
        self.faults.append(Fault.of(rule.name, f"was skipped: {error}."))
