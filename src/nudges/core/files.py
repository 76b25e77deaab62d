"""`edit` rules, however the file is written: by a tool, by a target in a shell line, or out of sight."""

from __future__ import annotations

from nudges.core import content
from nudges.core.content import Text
from nudges.core.edits import Outcome, fragments, is_binary, outcome
from nudges.core.excerpt import SHOWN, excerpts, printable
from nudges.core.fingerprint import digest
from nudges.core.hit import Hit
from nudges.core.patterns import match_places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from nudges.core.commands import Shell
    from nudges.core.event import Edit
    from nudges.core.facts import Facts, Mark, Match, Place, Written
    from nudges.core.memory import Session
    from nudges.core.patterns import Groups
    from nudges.core.rule import Adds, Rule, Trigger

FILES_SHOWN = 5
AFTERWARDS = "Your last command made this change. Put it right; if the change was not yours, leave it."


class Files:
    """The files of one event. Each is read once, and only if a rule needs its content."""

    def __init__(self, session: Session, facts: Facts) -> None:
        self.event = session.event
        self.session = session
        self.facts = facts
        self._outcomes: dict[int, Outcome] = {}
        self._texts: dict[tuple[str, str], Text] = {}

    def judge(self, rule: Rule, trigger: Trigger, shell: Shell | None) -> Hit | None:
        if shell is None:
            hits = self._edited(rule, trigger)
        elif self.event.after:
            hits = self._written(rule, trigger, shell)
        else:
            hits = self._targeted(rule, trigger, shell)
        found = list(hits)
        if not found:
            return None
        lines = [hit.detail for hit in found[:FILES_SHOWN]]
        if len(found) > FILES_SHOWN:
            lines.append(f"… and {len(found) - FILES_SHOWN} more files")
        if self.event.after and rule.action != "hint":
            lines.append(AFTERWARDS)
        return Hit(rule, found[0].groups, "\n".join(lines), tuple(b for hit in found for b in hit.blames))

    def _edited(self, rule: Rule, trigger: Trigger) -> Iterator[Hit]:
        for number, edit in enumerate(self.event.edits):
            if not (matched := match_places(trigger, self.facts.places(edit.path))):
                continue
            place, groups = matched
            if rule.adds is None:
                earlier = self._blamed(rule, place)
                if not (earlier and digest(self._outcome(number, edit).after) in earlier):
                    yield Hit(rule, groups, printable(place.name))
            elif rule.adds.counts == "new":
                result = self._outcome(number, edit)
                if result.after is not None:
                    yield from self._added(rule, rule.adds, place, groups, result)
            elif not edit.removes and (edit.content is not None) == (rule.adds.counts == "written"):
                given = fragments(edit) if edit.content is None else outcome(edit, None)
                yield from self._added(rule, rule.adds, place, groups, given.replace(before=""))

    def _targeted(self, rule: Rule, trigger: Trigger, shell: Shell) -> Iterator[Hit]:
        if rule.adds:
            return
        from nudges.shell.writes import targets

        for target in targets(shell.line):
            matched = match_places(trigger, self.facts.places(target.path))
            if not matched or (rule.made_by and shell.select(rule.made_by, target.command)):
                continue
            if not (target.removes and digest(None) in self._blamed(rule, matched[0])):
                yield Hit(rule, matched[1], printable(matched[0].name))

    def _written(self, rule: Rule, trigger: Trigger, shell: Shell) -> Iterator[Hit]:
        if not rule.judges_shell_writes or (rule.made_by and any(shell.find(rule.made_by))):
            return
        written = self.facts.written()
        # The user has already been asked about the targets that the line shows.
        asked = {hit.detail for hit in self._targeted(rule, trigger, shell)} if rule.action == "ask" else ()
        for file in written:
            if not (matched := match_places(trigger, self.facts.places(file.path))):
                continue
            place, groups = matched
            after = self.facts.read(file.path)
            if rule.adds is None:
                if printable(place.name) not in asked and digest(after) not in self._blamed(rule, place):
                    yield Hit(rule, groups, printable(place.name), (f"{file.digest} {place.name}",))
            elif after is not None and not is_binary(after):
                # A file that is new may be one that was moved, old violations and all.
                pasts = [file] if file.digest else [f for f in written if self.facts.read(f.path) is None]
                yield from self._added(rule, rule.adds, place, groups, Outcome("", after), pasts)

    def _added(
        self,
        rule: Rule,
        adds: Adds,
        place: Place,
        groups: Groups,
        result: Outcome,
        pasts: Sequence[Written] = (),
    ) -> Iterator[Hit]:
        after = result.after or ""
        if not (adds.finders or adds.fence):
            yield Hit(rule, groups, printable(place.name))
            return
        # With nothing old to tell them from, a few matches are as good as all.
        most = None if result.before or pasts or rule.checkers else SHOWN + 1
        matches = self._find(adds, place, after, most)
        if matches and most is None:
            old = self._marks(adds, place, result.before)
            for past in pasts:
                if past.text is not None:
                    old += self._marks(adds, place, past.text)
                elif (known := past.marks.get(rule.version)) is not None:
                    old += known
                elif past is pasts[0] and self.facts.read(past.path) is not None:
                    return  # Nothing is known of what it held, so nothing in it can be called new.
            matches = content.fresh(after, matches, old) if old else matches
        if matches:
            detail = excerpts(place.name, after, matches, numbered=result.whole)
            yield Hit(rule, {**groups, **matches[0].groups}, detail)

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
        """What the file held before changes that the model was told to put right, so that it can."""
        values = (row.value.partition(" ") for row in self.session.find(rule.name, "blamed"))
        return {earlier for earlier, _, name in values if name == place.name}
