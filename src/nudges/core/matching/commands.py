"""Shell triggers: which of a line's commands a rule means, and how a rewrite changes them."""

from __future__ import annotations

from nudges.core.matching.patterns import choose, scan, try_text
from nudges.core.prefilter import flatten, fold, present
from nudges.core.rule import fill
from nudges.record import Record
from nudges.shell.commands import first_word, read
from nudges.shell.words import matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from nudges.core.matching.patterns import Groups
    from nudges.core.rule import Pattern, Rule, Template, Trigger
    from nudges.shell.commands import Command, Line
    from nudges.shell.rewrite import Splice
    from nudges.shell.writes import Target

LINE_KINDS = ("line", "first")
LEAST_SHARE = 0.05


class Found(Record):
    command: Command | None  # None: the line as a whole.
    pattern: Pattern
    groups: Groups


class Rewritten(Record):
    text: str
    swaps: tuple[tuple[str, str], ...]  # Each old text with its new one.
    safe: bool = True  # If not, `text` is the line as it was.


class Shell:
    """A shell line, parsed at most once and only if some rule has to look inside."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.parsed: Line | None = None
        self._targets: tuple[Target, ...] | None = None
        self._flat = flatten(text)
        self._whole: dict[Pattern, Groups | None] = {}

    @property
    def line(self) -> Line:
        if self.parsed is None:
            self.parsed = read(self.text)
        return self.parsed

    @property
    def targets(self) -> tuple[Target, ...]:
        if self._targets is None:
            from nudges.shell.writes import targets

            self._targets = targets(self.line)
        return self._targets

    def find(self, trigger: Trigger) -> Iterator[Found]:
        wanted = [pattern for pattern in trigger.patterns if not pattern.excludes]
        if self._flat is not None and not any(present(p.literals, self._flat) for p in wanted):
            return
        by_command = any(pattern.kind not in LINE_KINDS for pattern in trigger.patterns)
        for command in (by_command and self.line.commands) or (None,):
            if found := self.select(trigger, command):
                yield found

    def select(self, trigger: Trigger, command: Command | None) -> Found | None:
        chosen = choose(trigger, lambda pattern: self._attempt(pattern, command))
        return Found(command, *chosen) if chosen else None

    def shows_status(self, found: Found) -> bool:
        """A pattern for the whole line does not say which command it means, so each has to show its own."""
        one = found.command if found.pattern.kind not in LINE_KINDS else None
        return all(command.shows_status for command in ([one] if one else self.line.commands))

    def quote(self, found: Found) -> str:
        texts = found.command.texts if found.command else ()
        return texts[0].text if texts else self.text

    def _attempt(self, pattern: Pattern, command: Command | None) -> Groups | None:
        if pattern.kind in LINE_KINDS:
            if pattern not in self._whole:
                self._whole[pattern] = self._attempt_line(pattern)
            return self._whole[pattern]
        if command is None:
            return None
        if pattern.words:
            return {} if matches(pattern.words, command) else None
        # The commands of a line share a regex's time, or many that are each nearly too slow would add up.
        shares = ((layer.text, max(LEAST_SHARE, len(layer.text) / len(self.text))) for layer in command.texts)
        attempts = (try_text(pattern, text, share) for text, share in shares)
        return next((groups for groups in attempts if groups is not None), None)

    def _attempt_line(self, pattern: Pattern) -> Groups | None:
        if pattern.kind == "line":
            return try_text(pattern, self.text)
        return {} if first_word(self.text) == pattern.source else None


def rewrite(rule: Rule, shell: Shell) -> Rewritten | None:
    """The line after one rewrite rule, or None if the rule leaves it alone."""
    (trigger,) = rule.triggers
    found = list(shell.find(trigger))
    if not found:
        return None
    if any(pattern.replacement is not None for pattern in (*trigger.patterns, *trigger.also)):
        return _substitute(trigger, shell.text)
    # A pattern for the whole line is found once for each command, and is to be applied once.
    distinct = {f.pattern if f.pattern.kind in LINE_KINDS else n: f for n, f in enumerate(found)}.values()
    splices = [splice for one in distinct for splice in _splices(one, rule.texts[0], shell)]
    if unsafe := [splice for splice in splices if not splice.safe]:
        return Rewritten(shell.text, ((shell.quote(found[0]), unsafe[0].text),), safe=False)
    return _apply(splices, shell.text)


def _splices(found: Found, template: Template, shell: Shell) -> Iterator[Splice]:
    from nudges.shell import rewrite as in_place

    pattern = found.pattern
    if pattern.words:
        first = shell.line.commands[:1] if pattern.kind == "first" else ()
        for one in filter(None, first or [found.command]):
            if splice := in_place.rewrite(shell.line, one, pattern.words, fill(template, {})):
                yield splice
        return
    command = found.command if pattern.kind == "regex" else None
    layers = [(layer.text, layer.start) for layer in command.texts] if command else [(shell.text, 0)]
    for text, offset in layers:
        spans = list(scan(pattern, text, fold(text)))
        for span in spans:
            new = fill(template, span.groups)
            # Options may stand between the new words, as in `uv run --frozen pytest`.
            wrapped = command and span.groups["0"].strip() in new and in_place.already(command, new)
            if not (wrapped or _surrounds(new, text, span.start, span.end)):
                yield in_place.Splice(offset + span.start, offset + span.end, new, offset >= 0)
        if spans:
            return


def _surrounds(new: str, text: str, start: int, end: int) -> bool:
    """Whether the new text already stands around the span, as `uv run pytest` does around `pytest`."""
    return len(new) >= end - start and new in text[max(0, end - len(new)) : start + len(new)]


def _apply(splices: list[Splice], text: str) -> Rewritten | None:
    pieces: list[str] = []
    swaps: dict[tuple[str, str], None] = {}
    position = 0
    for splice in sorted(splices, key=lambda splice: splice.start):
        if splice.start >= position:
            pieces += text[position : splice.start], splice.text
            swaps[text[splice.start : splice.end], splice.text] = None
            position = splice.end
    result = "".join([*pieces, text[position:]])
    return Rewritten(result, tuple(swaps)) if result != text else None


def _substitute(trigger: Trigger, original: str) -> Rewritten | None:
    from nudges.shell.rewrite import Splice

    text = original
    for pattern in (*trigger.patterns, *trigger.also):
        if (template := pattern.replacement) is not None:
            spans = scan(pattern, text, fold(text))
            done = _apply([Splice(s.start, s.end, fill(template, s.groups), True) for s in spans], text)
            text = done.text if done else text
    return Rewritten(text, ((original, text),)) if text != original else None
