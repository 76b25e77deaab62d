"""`edit`, with `adds`, `made-by` and `new`: a file written by a tool, by a line, or out of sight."""

from __future__ import annotations

from nudges.core import features
from nudges.core.event import Edit
from nudges.core.facts import Unavailable
from nudges.core.features import TriggerKind, by_patterns
from nudges.core.fingerprint import digest
from nudges.core.hit import Hit, on_file
from nudges.core.matching import content
from nudges.core.matching.content import Text
from nudges.core.matching.edits import Outcome, fragments, is_binary, outcome
from nudges.core.matching.excerpts import SHOWN, excerpts, headline
from nudges.core.matching.pairing import pair_off
from nudges.core.matching.patterns import match_places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping, Sequence

    from nudges.core.context import Context
    from nudges.core.event import Event
    from nudges.core.facts import Mark, Match, Place, Written
    from nudges.core.features import Interest
    from nudges.core.matching.commands import Shell
    from nudges.core.matching.patterns import Groups
    from nudges.core.rule import Adds, Rule, Trigger

FILES_SHOWN = 5
AFTERWARDS = "Your last command made this change. Put it right; if the change was not yours, leave it."

# Ever looser signs that a new file is one that has gone: its content, its name, or none.
MOVED: tuple[Callable[[Written], str], ...] = (
    lambda file: file.digest,
    lambda file: file.path.rpartition("/")[2],
    lambda _: "",
)


def concerns(_rule: Rule, _trigger: Trigger, event: Event) -> bool:
    return event.kind == "shell" or (event.kind == "edit" and not event.after)


def listens(rule: Rule, trigger: Trigger) -> Iterator[Interest]:
    from nudges.shell.writes import WRITE_MARKS

    yield from by_patterns(rule, trigger)
    if not features.is_after(rule, trigger):
        yield "shell", (WRITE_MARKS,)


def match(rule: Rule, trigger: Trigger, context: Context) -> Hit | None:
    return context.shared(Files).judge(rule, trigger, context.shell)


def no_match(rule: Rule) -> str:
    if rule.adds:
        return "nothing new matches `adds` in a matching file"
    if rule.new is not None:
        return "no matching file is new" if rule.new else "no matching file is in the last commit"
    return features.NO_MATCH


def example(event: Event, path: str, options: Mapping[str, str]) -> Event:
    return event.replace(edits=(Edit(path, options.get("content", "")),))


class Files:
    """The files of one event. Each is read once, and only if a rule needs its content."""

    def __init__(self, context: Context) -> None:
        self.event = context.event
        self.session = context.session
        self.facts = context.facts
        self._outcomes: dict[int, Outcome] = {}
        self._blames: dict[str, dict[str, set[str]]] = {}
        self._texts: dict[tuple[str, str], Text] = {}

    def judge(self, rule: Rule, trigger: Trigger, shell: Shell | None) -> Hit | None:
        if features.is_after(rule, trigger):
            hits = self._afterwards(rule, trigger, shell)
        elif shell is None:
            hits = self._edited(rule, trigger)
        elif self.event.after:
            hits = self._written(rule, trigger, shell)
        else:
            hits = self._targeted(rule, trigger, shell)
        found = [hit for hit in hits if rule.new is None or self._is_new(hit.files[0]) == rule.new]
        if not found:
            return None
        lines = [hit.detail for hit in found[:FILES_SHOWN]]
        if len(found) > FILES_SHOWN:
            lines.append(f"… and {len(found) - FILES_SHOWN} more files")
        if self.event.after and features.action_of(rule).guards:
            lines.append(AFTERWARDS)
        return found[0].replace(
            detail="\n".join(lines),
            files=tuple(dict.fromkeys(place for hit in found for place in hit.files)),
            blames=tuple(blame for hit in found for blame in hit.blames),
        )

    def _is_new(self, place: Place) -> bool:
        if (is_new := self.facts.is_new(place.path)) is not None:
            return is_new
        if self.event.after:
            raise Unavailable("outside Git, `new` cannot be told once the file is written")
        return not self.facts.exists(place.path)

    def _afterwards(self, rule: Rule, trigger: Trigger, shell: Shell | None) -> Iterator[Hit]:
        """Every matching file that the call has changed, whatever is in it."""
        if shell is None:
            paths = [] if self.event.succeeded is False else [edit.path for edit in self.event.edits]
        elif rule.made_by and any(shell.find(rule.made_by)):
            paths = []
        elif self.facts.sees_writes():
            paths = [file.path for file in self.facts.written()]
        else:
            paths = [target.path for target in shell.targets]
        for path in paths:
            if matched := match_places(trigger, self.facts.places(path)):
                yield on_file(rule, *matched)

    def _edited(self, rule: Rule, trigger: Trigger) -> Iterator[Hit]:
        for number, edit in enumerate(self.event.edits):
            if not (matched := match_places(trigger, self.facts.places(edit.path))):
                continue
            place, groups = matched
            if rule.adds is None:
                earlier = self._blamed(rule, place)
                if not (earlier and digest(self._outcome(number, edit).after) in earlier):
                    yield on_file(rule, place, groups)
            elif rule.adds.counts == "new":
                result = self._outcome(number, edit)
                if edit.moved_from and not match_places(trigger, self.facts.places(edit.moved_from)):
                    result = result.replace(before="")  # It was no violation where it was.
                if result.after is not None:
                    yield from self._added(rule, rule.adds, place, groups, result)
            elif not edit.removes and (edit.content is not None) == (rule.adds.counts == "written"):
                given = fragments(edit) if edit.content is None else outcome(edit, None)
                yield from self._added(rule, rule.adds, place, groups, given.replace(before=""))

    def _targeted(self, rule: Rule, trigger: Trigger, shell: Shell) -> Iterator[Hit]:
        if rule.adds:
            return
        for target in shell.targets:
            matched = match_places(trigger, self.facts.places(target.path))
            if not matched or (rule.made_by and shell.select(rule.made_by, target.command)):
                continue
            if not (target.removes and digest(None) in self._blamed(rule, matched[0])):
                yield on_file(rule, *matched)

    def _written(self, rule: Rule, trigger: Trigger, shell: Shell) -> Iterator[Hit]:
        if not rule.judges_shell_writes or (rule.made_by and any(shell.find(rule.made_by))):
            return
        matching = [
            (file, *matched)
            for file in self.facts.written()
            if (matched := match_places(trigger, self.facts.places(file.path)))
        ]
        origins = self._origins([file for file, _, _ in matching]) if rule.adds else {}
        # The user has already been asked about the targets that the line shows.
        asked = set()
        if features.action_of(rule).needs == "ask":
            asked = {place for hit in self._targeted(rule, trigger, shell) for place in hit.files}
        for file, place, groups in matching:
            after, past = self.facts.read(file.path), origins.get(file.path, file)
            if rule.adds is None:
                if place not in asked and digest(after) not in self._blamed(rule, place):
                    yield on_file(rule, place, groups).replace(blames=((place.name, file.digest),))
            elif after is not None and not is_binary(after) and digest(after) != past.digest:
                known = past.marks.get(rule.version)
                # Where nothing is known of what was in it, nothing in it can be called new.
                if past.text is not None or known is not None:
                    yield from self._added(
                        rule, rule.adds, place, groups, Outcome(past.text or "", after), known
                    )

    def _origins(self, written: Sequence[Written]) -> dict[str, Written]:
        """By its new path, each file that was moved, old violations and all."""
        gone = [file for file in written if self.facts.read(file.path) is None]
        new = [file.replace(digest=digest(self.facts.read(file.path))) for file in written if not file.digest]
        return {new[now].path: gone[then] for now, then in pair_off(gone, new, MOVED).items()}

    def _added(
        self,
        rule: Rule,
        adds: Adds,
        place: Place,
        groups: Groups,
        result: Outcome,
        old: Sequence[Mark] | None = None,
    ) -> Iterator[Hit]:
        """`old` are the earlier matches, where the earlier text is not at hand."""
        after = result.after or ""
        # With nothing old to tell them from, a few matches are as good as all.
        most = None if result.before or old or rule.checkers else SHOWN + 1
        matches = self._find(adds, place, after, most)
        if matches and (old := old or self._marks(adds, place, result.before)):
            matches = content.fresh(after, matches, old)
        if matches:
            detail = excerpts(place.name, after, matches, numbered=result.whole)
            summary = headline(place.name, after, matches[0], numbered=result.whole)
            yield on_file(rule, place, {**groups, **matches[0].groups}).replace(
                detail=detail, summary=summary
            )

    def _marks(self, adds: Adds, place: Place, text: str) -> list[Mark]:
        return content.marks(text, self._find(adds, place, text, None)) if text else []

    def _find(self, adds: Adds, place: Place, text: str, most: int | None) -> list[Match]:
        shared = self._texts.setdefault((place.name, text), Text(place.name, text))
        return content.find(adds, shared, self.facts, most)

    def _outcome(self, number: int, edit: Edit) -> Outcome:
        if number not in self._outcomes:
            self._outcomes[number] = outcome(edit, self.facts.read(edit.moved_from or edit.path))
        return self._outcomes[number]

    def _blamed(self, rule: Rule, place: Place) -> set[str]:
        """What was in the file before changes that the model was told to put right, so that it can."""
        if rule.name not in self._blames:
            known = self._blames[rule.name] = {}
            for row in self.session.find(rule.name, "blamed"):
                known.setdefault(row.subject, set()).add(row.value)
        return self._blames[rule.name].get(place.name, set())


TRIGGER = TriggerKind(
    concerns,
    match,
    listens,
    example,
    watches=lambda rule: rule.judges_shell_writes,
    is_costly=lambda rule: rule.adds is not None,
    no_match=no_match,
)
