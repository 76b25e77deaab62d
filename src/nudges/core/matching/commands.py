"""Which of a shell line's commands a trigger's patterns mean."""

from __future__ import annotations

from nudges.core.matching.patterns import choose, try_text
from nudges.core.prefilter import flatten, present
from nudges.record import Record
from nudges.shell.commands import first_word, read
from nudges.shell.words import locate, only_rehearses

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from nudges.core.facts import Facts
    from nudges.core.matching.patterns import Groups
    from nudges.core.rule import Pattern, Trigger
    from nudges.shell.commands import Command, Line
    from nudges.shell.writes import Target

LINE_KINDS = ("line", "first")
LEAST_SHARE = 0.05


class Found(Record):
    command: Command | None  # None: the line as a whole.
    pattern: Pattern
    groups: Groups


class Shell:
    """A shell line, parsed at most once and only if some rule has to look inside."""

    def __init__(self, text: str, facts: Facts, wrappers: tuple[str, ...] = ()) -> None:
        self.text = text
        self._facts = facts
        self._wrappers = wrappers
        self.parsed: Line | None = None
        self._targets: tuple[Target, ...] | None = None
        self._flat = flatten(text)
        self._whole: dict[Pattern, Groups | None] = {}

    @property
    def line(self) -> Line:
        if self.parsed is None:
            self.parsed = read(self.text, self._wrappers)
        return self.parsed

    @property
    def targets(self) -> tuple[Target, ...]:
        if self._targets is None:
            from nudges.shell.writes import targets

            self._targets = targets(self.line)
        return self._targets

    def find(self, trigger: Trigger, *, rehearsals: bool = False) -> Iterator[Found]:
        """A command that only prints its help, or is a dry run, is found only with `rehearsals`."""
        wanted = [pattern for pattern in trigger.patterns if not pattern.excludes]
        if self._flat is not None and not any(present(p.literals, self._flat) for p in wanted):
            return
        by_command = any(pattern.kind not in LINE_KINDS for pattern in trigger.patterns)
        for command in (by_command and self.line.commands) or (None,):
            if found := self.select(trigger, command, rehearsals=rehearsals):
                yield found

    def select(self, trigger: Trigger, command: Command | None, *, rehearsals: bool = False) -> Found | None:
        chosen = choose(trigger, lambda pattern: self._attempt(pattern, command, rehearsals))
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

    def _attempt(self, pattern: Pattern, command: Command | None, rehearsals: bool) -> Groups | None:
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
            if pattern.paths is None:
                return {}
            from nudges.core.matching.operands import names_any

            return {} if names_any(pattern.paths, command, match, self._facts) else None
        # The commands of a line share a regex's time, or many that are each nearly too slow would add up.
        shares = ((layer.text, max(LEAST_SHARE, len(layer.text) / len(self.text))) for layer in command.texts)
        attempts = (try_text(pattern, text, share) for text, share in shares)
        return next((groups for groups in attempts if groups is not None), None)

    def _attempt_line(self, pattern: Pattern) -> Groups | None:
        if pattern.kind == "line":
            return try_text(pattern, self.text)
        return {} if first_word(self.text) == pattern.source else None
