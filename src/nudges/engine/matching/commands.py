"""Which of a shell line's commands a trigger's patterns mean."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from nudges.engine.facts import Facts
from nudges.engine.matching.operands import matching
from nudges.engine.matching.patterns import Groups, choose, match_text, try_text
from nudges.front.literals import flatten, present
from nudges.front.variables import is_secret_name
from nudges.model.rule import Pattern, Trigger
from nudges.shell.commands import Command, Line, first_word, read
from nudges.shell.output import variables_printed
from nudges.shell.words import Match, locate, only_rehearses
from nudges.shell.writes import Target, targets

LINE_KINDS = ("line", "first")
LEAST_SHARE = 0.05
MOST_FAILING_MOVES = 4


class Found(NamedTuple):
    command: Command | None  # None: the line as a whole.
    pattern: Pattern
    groups: Groups


class Shell:
    """A shell line, parsed at most once and only if some rule has to look inside."""

    def __init__(
        self,
        text: str,
        wrappers: tuple[str, ...] = (),
        language: str = "bash",
        lacks_folder: Callable[[str], bool] = lambda _: False,
    ) -> None:
        self.text = text
        self.language = language
        self._wrappers = wrappers
        self._lacks_folder = lacks_folder
        self.parsed: Line | None = None
        self._targets: tuple[Target, ...] | None = None
        self._flat = flatten(text, language)
        self._whole: dict[Pattern, Groups | None] = {}

    @property
    def line(self) -> Line:
        if self.parsed is None:
            self.parsed = self._read()
        return self.parsed

    def _read(self) -> Line:
        """A `cd` that fails changes where the next one leads, so the line may have to be read again."""
        missing: frozenset[str] = frozenset()
        for _ in range(MOST_FAILING_MOVES):
            line = read(self.text, self._wrappers, self.language, missing)
            if not (more := set(filter(self._lacks_folder, line.unchecked_folders)) - missing):
                break
            missing |= more
        return line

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
        commands = self.line.readings if by_command else ()
        for command in commands or (None,):  # None is the line as a whole.
            found = self.select(trigger, command, facts, rehearsals=rehearsals)
            if found and (counts is None or any(map(counts, self._folders(found, facts)))):
                yield found

    def select(
        self, trigger: Trigger, command: Command | None, facts: Facts, *, rehearsals: bool = False
    ) -> Found | None:
        chosen = choose(trigger, lambda pattern: self._attempt(pattern, command, facts, rehearsals))
        return Found(command, *chosen) if chosen else None

    def spellings(self, commands: Sequence[Command] | None = None) -> list[str]:
        """Of each command, with its wrappers and without, as it is typed and as plain words."""
        commands = self.line.commands if commands is None else commands
        plain = [" ".join(word.text for word in layer.words) for one in commands for layer in one.layers]
        return [*plain, *(one.text for command in commands for one in command.texts)]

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
        if pattern.kind == "variable":
            return (
                {}
                if any(self._is_wanted(pattern, one) for one in variables_printed(command.innermost))
                else None
            )
        if pattern.words:
            match = locate(pattern.words, command)
            if match is None or (not (rehearsals or pattern.excludes) and only_rehearses(command, match)):
                return None
            if pattern.is_executed and command.node not in self.line.executed:
                return None
            if pattern.texts and not _is_given(pattern.texts, command, match):
                return None
            if pattern.paths is None:
                return {}
            return next(({} for _ in matching(pattern.paths, command, match, facts)), None)
        # The commands of a line share a regex's time, or many that are each nearly too slow would add up.
        shares = ((layer.text, max(LEAST_SHARE, len(layer.text) / len(self.text))) for layer in command.texts)
        attempts = (try_text(pattern, text, share) for text, share in shares)
        return next((groups for groups in attempts if groups is not None), None)

    def _is_wanted(self, pattern: Pattern, name: str) -> bool:
        """A variable that the line itself sets, as a loop does, is not one of the environment."""

        def attempt(one: Pattern) -> Groups | None:
            if one.kind == "is":
                return {} if name.isupper() and is_secret_name(name) else None
            return try_text(one, name)

        is_set = re.search(rf"\b{re.escape(name)}(=|\s+in\s)|\bread [^;|&]*\b{re.escape(name)}\b", self.text)
        is_escaped = f"\\${name}" in self.text
        return bool(pattern.texts and not (is_set or is_escaped) and choose(pattern.texts, attempt))

    def _attempt_line(self, pattern: Pattern) -> Groups | None:
        if pattern.kind == "line":
            return try_text(pattern, self.text)
        return {} if first_word(self.text) == pattern.source else None


def _is_given(texts: Trigger, command: Command, match: Match) -> bool:
    """Whether an argument of the matched program, the value of an option, or its input matches."""
    layer = command.layers[match.layers[-1]]
    words = [*layer.words[1:], *(option.value for option in layer.options if option.value)]
    given = dict.fromkeys([*(word.text for word in words), command.input])
    return any(match_text(texts, text) is not None for text in given if text)
