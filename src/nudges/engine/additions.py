"""What a write adds to a file, of that which a rule's `adds` describes."""

from collections.abc import Iterator, Sequence

from nudges.engine.context import Context
from nudges.engine.facts import UNREAD, Match, Unavailable, Written
from nudges.engine.hit import Hit, on_file
from nudges.engine.matching import content, moves, waivers
from nudges.engine.matching.content import Text
from nudges.engine.matching.edits import Outcome, is_binary
from nudges.engine.matching.excerpts import SHOWN, excerpts, headline, printable, redacted
from nudges.engine.matching.marks import fresh, marks
from nudges.engine.matching.patterns import LARGE_TEXT, Groups
from nudges.engine.wording import some_of
from nudges.model.area import Place
from nudges.model.rule import Adds, Rule
from nudges.model.verdict import Fault

NAMES_SHOWN = 5
TOO_MUCH = "there was too much to read, or no earlier content was kept. Run `nudges check` on it"
NEW_WAIVER = "This adds a comment that lets code past the rule. Only the user can decide that."
UNAPPROVED = "Only the user can let code past this rule, so this comment counts for nothing. Remove it."


class _LeftOut(Unavailable):
    """One file cannot be judged, and the others still can."""


class Additions:
    """For one event. Of the large texts, only the one at hand is kept."""

    def __init__(self, context: Context) -> None:
        self._facts = context.facts
        self._faults = context.faults
        self._session = context.session
        self._observations = context.observations
        self._all_adds = {rule.adds for rule in context.rules_in_area if rule.adds}
        self._texts: dict[tuple[str, str], Text] = {}
        self._ruled_out: dict[str, set[Adds]] = {}
        self._sketches: dict[str, tuple[int, ...]] = {}

    def of(self, rule: Rule, place: Place, groups: Groups, result: Outcome) -> Iterator[Hit]:
        after = result.after or ""
        # With nothing old to tell them from, a few matches are as good as all.
        most = None if result.before or rule.checkers else SHOWN + 1
        found = new = self._find(rule, place, after, most)
        if found and result.before:
            old = marks(result.before, self._find(rule, place, result.before, None))
            new = fresh(after, found, old) if old else found
        new_waivers = [one for one in new if one.is_waiver]
        matches = [one for one in new if not one.is_waiver]
        if new_waivers and self._session.event.after:
            self._note_unapproved(rule, place)
        elif any(map(is_waived := waivers.covering(after, found), matches)) and self._may_waive(rule, place):
            matches = [one for one in matches if not is_waived(one)]
            self._observations.append(lambda session: session.add(rule.name, "overridden", value="comment"))
        if matches:
            yield _hit(rule, place, groups, result, matches)
        if new_waivers:
            hit = _hit(rule, place, groups, result, new_waivers).handed_to("ask")
            yield hit.saying(UNAPPROVED if self._session.event.after else NEW_WAIVER)

    def _note_unapproved(self, rule: Rule, place: Place) -> None:
        """Nobody is asked about a waiver that a command adds, so for the session that file has none."""
        self._observations.append(lambda session: session.add(rule.name, "unapproved", place.path))
        label = printable(place.label)
        self._faults.append(Fault.of(rule.name, f"has a waiver in {label} that a command added, unasked."))

    def _may_waive(self, rule: Rule, place: Place) -> bool:
        return not self._session.find(rule.name, "unapproved", key=place.path)

    def by_shell(
        self, rule: Rule, adds: Adds, files: Sequence[tuple[Written, Place, Groups]]
    ) -> Iterator[Hit]:
        origins, left_out = self._origins([file for file, _, _ in files]), []
        for file, place, groups in files:
            try:
                yield from self._in_written(rule, adds, place, groups, origins.get(file.path, file))
            except _LeftOut:
                left_out.append(printable(place.label))
            self._texts.clear()
        if left_out:
            self._faults.append(
                Fault.of(rule.name, f"did not judge {some_of(left_out, NAMES_SHOWN)}: {TOO_MUCH}.")
            )

    def _in_written(
        self, rule: Rule, adds: Adds, place: Place, groups: Groups, past: Written
    ) -> Iterator[Hit]:
        facts = self._facts
        if adds in self._ruled_out.get(place.path, ()) or not facts.is_file(place.path):
            return
        after = _whole(UNREAD if facts.is_late() else facts.read(place.path))
        if is_binary(after) or not self._may_match(adds, place, after):
            return
        if past.text is None and not (rule.checkers or self._find(rule, place, after, 1)):
            return  # Its past does not matter.
        if (before := facts.earlier_text(past)) is None:
            raise _LeftOut
        yield from self.of(rule, place, groups, Outcome(_whole(before), after))

    def _may_match(self, adds: Adds, place: Place, text: str) -> bool:
        """While a file is at hand, all rules look for their literals, so that few read it again."""
        if place.path not in self._ruled_out:
            subject, has_waiver = self._text(place, text), waivers.PHRASE in text
            self._ruled_out[place.path] = {
                one for one in self._all_adds if not (has_waiver or content.may_match(one, subject))
            }
        return adds not in self._ruled_out[place.path]

    def _origins(self, written: Sequence[Written]) -> dict[str, Written]:
        """By its new path, each file that was moved, old violations and all."""
        gone = {file.path: file for file in written if file.digest and not self._facts.is_file(file.path)}
        new = [file.path for file in written if not file.digest]
        if not (gone and new):
            return {}
        for path in (*gone, *new):
            if path in self._sketches or self._facts.is_late():
                continue
            text = self._facts.earlier_text(gone[path]) if path in gone else self._facts.read(path)
            self._sketches[path] = moves.sketch(text or "")
        old, now = ({path: self._sketches.get(path, ()) for path in paths} for paths in (gone, new))
        return {path: gone[origin] for path, origin in moves.origins(old, now).items()}

    def _find(self, rule: Rule, place: Place, text: str, most: int | None) -> list[Match]:
        assert rule.adds
        return waivers.with_matches(rule, rule.adds, self._text(place, text), self._facts, most)

    def _text(self, place: Place, text: str) -> Text:
        if len(text) > LARGE_TEXT and (place.name, text) not in self._texts:
            self._texts.clear()
        return self._texts.setdefault((place.name, text), Text(place.name, text))


def _hit(rule: Rule, place: Place, groups: Groups, result: Outcome, matches: Sequence[Match]) -> Hit:
    text = result.after or ""
    if rule.redact:
        text, matches = redacted(text, matches)
    return on_file(rule, place, {**groups, **matches[0].groups})._replace(
        detail=excerpts(place.label, text, matches, numbered=result.whole),
        summary=headline(place.label, text, matches[0], numbered=result.whole),
    )


def _whole(text: str | None) -> str:
    if text and text.startswith(UNREAD):
        raise _LeftOut
    return text or ""
