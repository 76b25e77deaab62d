"""Which of a shell line's commands a trigger's patterns mean."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from nudges.engine.facts import Facts
from nudges.engine.matching.operands import matching
from nudges.engine.matching.patterns import Groups, choose, try_text
from nudges.front.literals import flatten, present
from nudges.model.rule import Pattern, Trigger
from nudges.shell.commands import Command, Line, first_word, read
from nudges.shell.words import locate, only_rehearses
from nudges.shell.writes import Target, targets

LINE_KINDS = ("line", "first")
LEAST_SHARE = 0.05


class Found(NamedTuple):
    command: Command | None  # None: the line as a whole.
    pattern: Pattern
    groups: Groups


class Shell:
    """A shell line, parsed at most once and only if some rule has to look inside."""

    def __init__(self, text: str, wrappers: tuple[str, ...] = (), language: str = "bash") -> None:
        self.text = text
        self.language = language
        self._wrappers = wrappers
        self.parsed: Line | None = None
        self._targets: tuple[Target, ...] | None = None
        self._flat = flatten(text, language)
        self._whole: dict[Pattern, Groups | None] = {}

    @property
    def line(self) -> Line:
        if self.parsed is None:
            self.parsed = read(self.text, self._wrappers, self.language)
        return self.parsed

    @property
    def targets(self) -> tuple[Target, ...]:
        if self._targets is None:
            self._targets = targets(self.line)
        return self._targets

    def find(
        self,
        trigger: Trigger,
        facts: Facts,
        counts: Callable[[str], bool] | None = None,
        *,
        rehearsals: bool = False,
    ) -> Iterator[Found]:
        """`counts` says whether commands in a folder do. Without it, all do.

        A command that only prints its help, or is a dry run, is found only with `rehearsals`.
        """
        if self._flat is not None and not any(present(p.literals, self._flat) for p in trigger.including):
            return
        by_command = any(pattern.kind not in LINE_KINDS for pattern in trigger.patterns)
        commands = self.line.commands if by_command else ()
        for command in commands or (None,):  # None is the line as a whole.
            found = self.select(trigger, command, facts, rehearsals=rehearsals)
            if found and (counts is None or any(map(counts, self._folders(found, facts)))):
                yield found

    def select(
        self, trigger: Trigger, command: Command | None, facts: Facts, *, rehearsals: bool = False
    ) -> Found | None:
        chosen = choose(trigger, lambda pattern: self._attempt(pattern, command, facts, rehearsals))
        return Found(command, *chosen) if chosen else None

    def shows_status(self, found: Found) -> bool:
        """A pattern for the whole line does not say which command it means, so each has to show its own."""
        one = found.command if found.pattern.kind not in LINE_KINDS else None
        return all(command.shows_status for command in ([one] if one else self.line.commands))

    def quote(self, found: Found) -> str:
        if found.pattern.kind in LINE_KINDS:  # From the row in which its match begins.
            start = max(0, self.text.find(found.groups.get("0", "")))
            return self.text[self.text.rfind("\n", 0, start) + 1 :]
        texts = found.command.texts if found.command else ()
        return texts[0].text if texts else self.text

    def _folders(self, found: Found, facts: Facts) -> Iterator[str]:
        """Where it runs. A pattern for the whole line does not say which command it means, so any will do."""
        commands = [found.command] if found.command else self.line.commands
        yield from {command.folder for command in commands} or {"."}
        # A command that is known by its paths is also at work where those are, as in another worktree.
        pattern = found.pattern
        if found.command and pattern.words and pattern.paths:
            match = locate(pattern.words, found.command)
            paths = matching(pattern.paths, found.command, match, facts) if match else ()
            places = (place for path in paths if path for place in facts.places(path))
            yield from (place.path for place in places if facts.area.has(place.path))

    def _attempt(
        self, pattern: Pattern, command: Command | None, facts: Facts, rehearsals: bool
    ) -> Groups | None:
        if pattern.kind in LINE_KINDS:
            if pattern not in self._whole:
                self._whole[pattern] = self._attempt_line(pattern)
            return self._whole[pattern]
        if command is None:
            return None
        if pattern.words:
            match = locate(pattern.words, command)
            if match is None or (not (rehearsals or pattern.excludes) and only_rehearses(command, match)):
                return None
            if pattern.is_executed and command.node not in self.line.executed:
                return None
            if pattern.paths is None:
                return {}
            return next(({} for _ in matching(pattern.paths, command, match, facts)), None)
        # The commands of a line share a regex's time, or many that are each nearly too slow would add up.
        shares = ((layer.text, max(LEAST_SHARE, len(layer.text) / len(self.text))) for layer in command.texts)
        attempts = (try_text(pattern, text, share) for text, share in shares)
        return next((groups for groups in attempts if groups is not None), None)

    def _attempt_line(self, pattern: Pattern) -> Groups | None:
        if pattern.kind == "line":
            return try_text(pattern, self.text)
        return {} if first_word(self.text) == pattern.source else None
