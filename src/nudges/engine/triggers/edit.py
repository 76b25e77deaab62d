"""`edit`, with the conditions on its files: a file written by a tool, by a line, or out of sight."""

from collections.abc import Iterator, Mapping

from nudges.engine import features
from nudges.engine.additions import Additions
from nudges.engine.context import Context
from nudges.engine.facts import UNKNOWN, Unavailable
from nudges.engine.features import Interest, TriggerKind, by_patterns
from nudges.engine.hit import Hit, on_file
from nudges.engine.matching import tokens
from nudges.engine.matching.commands import Shell
from nudges.engine.matching.edits import Outcome, fragments, outcome
from nudges.engine.matching.excerpts import FILES_SHOWN
from nudges.engine.matching.patterns import match_places
from nudges.front.literals import ADDITION, SHELL_WRITE, TOKEN, Literals
from nudges.model.area import Place
from nudges.model.event import Edit, Event
from nudges.model.fingerprint import digest
from nudges.model.row import Row
from nudges.model.rule import CodePattern, Finder, Pattern, Rule, Trigger
from nudges.shell.writes import WRITE_MARKS

AFTERWARDS = "Your last command made this change. Put it right; if the change was not yours, leave it."

IN_DOUBT = (
    "Your last command may have made this change, or another that ran at the same time. "
    "Put it right only if it was yours, and do not overwrite the file to do so."
)


def concerns(_rule: Rule, _trigger: Trigger, event: Event) -> bool:
    return event.kind == "shell" or (event.kind == "edit" and not event.after)


def listens(rule: Rule, trigger: Trigger) -> Iterator[Interest]:
    for bucket, of_path in by_patterns(rule, trigger):
        of_content = [_listens_for(one, of_path) for one in rule.adds.finders] if rule.adds else []
        if rule.adds and rule.adds.counts == "new" and all(of_content):
            yield from filter(None, of_content)
        else:
            yield bucket, of_path
    if not features.is_after(rule, trigger):
        yield SHELL_WRITE, (WRITE_MARKS,)


def _listens_for(finder: Finder, of_path: Literals) -> Interest | None:
    """What a file has if the finder finds anything in it. None if that cannot be said."""
    if isinstance(finder, Pattern) and finder.kind == "is":
        return TOKEN, (tokens.MARKS,)
    literals = finder.literals if isinstance(finder, Pattern | CodePattern) else ()
    return (ADDITION, (*of_path, *literals)) if literals else None


def match(rule: Rule, trigger: Trigger, context: Context) -> Hit | None:
    return context.shared(Files).judge(rule, trigger, context.shell)


def no_match(rule: Rule) -> str:
    ignoring = {None: "", True: " that Git ignores", False: " that Git does not ignore"}[rule.ignored]
    if rule.loses:
        return "it would lose no matching file"
    if rule.adds:
        return f"nothing new matches `adds` in a matching file{ignoring}"
    if ignoring:
        return f"it is no matching file{ignoring}"
    if rule.new is not None:
        return "no matching file is new" if rule.new else "no matching file is in the last commit"
    return features.NO_MATCH


def example(event: Event, path: str, options: Mapping[str, str]) -> Event:
    return event._replace(edits=(Edit(path, options.get("content", "")),))


class Files:
    """The files of one event. Each is read once, and only if a rule needs its content."""

    def __init__(self, context: Context) -> None:
        self.event = context.event
        self.session = context.session
        self.facts = context.facts
        self._context = context
        self._outcomes: dict[int, Outcome] = {}
        self._blames: dict[str, dict[str, list[Row]]] = {}

    def judge(self, rule: Rule, trigger: Trigger, shell: Shell | None) -> Hit | None:
        if rule.loses:
            from nudges.engine.conditions import loses  # noqa: PLC0415 - It is loaded when a rule needs it.

            hits = loses.of_files(rule, self._context)
        elif features.is_after(rule, trigger):
            hits = self._afterwards(rule, trigger, shell)
        elif shell is None:
            hits = self._edited(rule, trigger)
        elif self.event.after:
            hits = self._written(rule, trigger, shell)
        else:
            hits = self._targeted(rule, trigger, shell)
        found = [hit for hit in hits if rule.new is None or self._is_new(hit.files[0]) == rule.new]
        if rule.ignored is not None:
            found = [hit for hit in found if self.facts.is_ignored(hit.files[0].path) == rule.ignored]
        if not found:
            return None
        # A new waiver is a hit of another action. It comes before a hint, and after the rule's own refusal.
        own = [hit for hit in found if hit.rule is rule]
        asking = [hit for hit in found if hit.rule is not rule]
        is_refusing = features.action_of(rule).stage == "refuse"
        found = own if own and is_refusing else asking + own
        lines = [hit.detail for hit in found[:FILES_SHOWN]]
        if len(found) > FILES_SHOWN:
            lines.append(f"… and {len(found) - FILES_SHOWN} more files")
        if self.event.after and features.guards(rule):
            doubtful = {file.path for file in self.facts.written_for(trigger) if not file.is_certain}
            lines.append(IN_DOUBT if any(hit.files[0].path in doubtful for hit in found) else AFTERWARDS)
        return found[0]._replace(
            detail="\n".join(lines),
            files=tuple(dict.fromkeys(place for hit in found for place in hit.files)),
            blames=tuple(blame for hit in found for blame in hit.blames),
        )

    @property
    def _additions(self) -> Additions:
        return self._context.shared(Additions)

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
        elif self._runs_its_maker(rule, shell):
            paths = []
        elif self.facts.sees_writes():
            paths = [file.path for file in self.facts.written_for(trigger)]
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
            if edit.removes and self._runs_its_maker(rule, Shell("rm file")):
                continue  # Where `rm` may remove the file, so may a tool.
            if rule.adds is None:
                earlier = self._blamed(rule, place)
                if not (earlier and digest(self._outcome(number, edit).after) in earlier):
                    yield on_file(rule, place, groups)
            elif rule.adds.counts == "new":
                result = self._outcome(number, edit)
                if edit.moved_from and not match_places(trigger, self.facts.places(edit.moved_from)):
                    result = result._replace(before="")  # It was no violation where it was.
                if result.after is not None:
                    yield from self._additions.of(rule, place, groups, result)
            elif not edit.removes and (edit.content is not None) == (rule.adds.counts == "written"):
                given = fragments(edit) if edit.content is None else outcome(edit, None)
                yield from self._additions.of(rule, place, groups, given._replace(before=""))

    def _targeted(self, rule: Rule, trigger: Trigger, shell: Shell) -> Iterator[Hit]:
        if rule.adds:
            return
        for target in shell.targets:
            matched = match_places(trigger, self.facts.places(target.path))
            if not matched or (rule.made_by and shell.select(rule.made_by, target.command, self.facts)):
                continue
            if not (target.removes and digest(None) in self._blamed(rule, matched[0])):
                yield on_file(rule, *matched)

    def _written(self, rule: Rule, trigger: Trigger, shell: Shell) -> Iterator[Hit]:
        if not features.judges_shell_writes(rule) or self._runs_its_maker(rule, shell):
            return
        matching = [
            (file, *matched)
            for file in self.facts.written_for(trigger)
            if (matched := match_places(trigger, self.facts.places(file.path)))
        ]
        if not matching:
            return
        if rule.adds:
            yield from self._additions.by_shell(rule, rule.adds, matching)
            return
        # The user has already been asked about the targets that the line shows.
        asked = set()
        if features.action_of(rule).needs == "ask":
            asked = {place for hit in self._targeted(rule, trigger, shell) for place in hit.files}
        for file, place, groups in matching:
            is_put_back = any(
                self.facts.has_digest(file.path, one) for one in self._blamed(rule, place, file.digest)
            )
            if place not in asked and not is_put_back:
                # Putting it back would also undo what another call may have done.
                now = "" if file.digest in ("", UNKNOWN) else self.facts.digest_of(file.path)
                blames = ((place.name, file.digest, now),) if file.is_certain else ()
                yield on_file(rule, place, groups)._replace(blames=blames)

    def _runs_its_maker(self, rule: Rule, shell: Shell) -> bool:
        return rule.made_by is not None and any(shell.find(rule.made_by, self.facts))

    def _outcome(self, number: int, edit: Edit) -> Outcome:
        if number not in self._outcomes:
            self._outcomes[number] = outcome(edit, self.facts.read(edit.moved_from or edit.path))
        return self._outcomes[number]

    def _blamed(self, rule: Rule, place: Place, current: str | None = None) -> set[str]:
        """What was in the file before changes that the model was told to put right, so that it can.

        That ends once anything else has changed the file. `current` is its digest, if that is not as on disk.
        """
        if rule.name not in self._blames:
            known = self._blames[rule.name] = {}
            for row in self.session.find(rule.name, "blamed"):
                known.setdefault(row.subject, []).append(row)
        rows = self._blames[rule.name].get(place.name, [])
        if current is None and any(row.key for row in rows):
            current = self.facts.digest_of(place.path)
        earlier: set[str] = set()
        for row in reversed(rows):
            if row.key in ("", current) or row.key in earlier:
                earlier.add(row.value)
        return earlier


TRIGGER = TriggerKind(
    concerns,
    match,
    listens,
    example,
    watches=features.judges_shell_writes,
    is_costly=lambda rule: rule.adds is not None,
    no_match=no_match,
    has_place=True,
)
