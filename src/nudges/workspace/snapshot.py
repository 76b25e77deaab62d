"""A checkout as a shell command finds it.

Git knows what is in a clean file. Of one that is already dirty, a snapshot keeps fingerprints: of its
content, of its lines, and of each rule's matches in it. No content is copied.
"""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nudges import system
from nudges.engine import features
from nudges.engine.facts import UNKNOWN, Mark, Unavailable
from nudges.engine.matching import moves, waivers
from nudges.engine.matching.content import Text
from nudges.engine.matching.edits import is_binary
from nudges.engine.matching.marks import marks as marks_of
from nudges.engine.matching.patterns import match_places, may_match
from nudges.front.literals import fold
from nudges.model.fingerprint import digest
from nudges.model.rule import Rule
from nudges.system import fs
from nudges.workspace import files, git
from nudges.workspace.facts import Workspace

# A dirty file's size and times, its digest, its marks by the rule's version, and its sketch.
DirtyFile = tuple[tuple[int, ...], str, dict[str, list[Mark] | None], tuple[int, ...]]

MARKING_SECONDS = 2.0
MOST_MARKS = 50_000  # Of all the files together.


class Snapshot(NamedTuple):
    cwd: str
    branch: str | None
    head: str
    dirty: dict[str, DirtyFile]


class Followed:
    """Which rules follow each file of a checkout."""

    def __init__(self, rules: Sequence[Rule], workspace: Workspace, checkout: str) -> None:
        self.checkout = checkout
        views = {area: workspace.in_area(area) for area in {rule.area for rule in rules}}
        self._rules = [(rule, features.watched(rule), views[rule.area]) for rule in rules]
        self._by_name: dict[str, list[tuple[Rule, Workspace]]] = {}
        self.is_any = any(
            view.project.git_root == checkout or view.area.contains(checkout) for view in views.values()
        )

    def path(self, name: str) -> str:
        return fs.join(self.checkout, name)

    def by(self, name: str) -> list[tuple[Rule, Workspace]]:
        """Each with the facts of its area."""
        if name not in self._by_name:
            self._by_name[name] = list(self._following(self.path(name)))
        return self._by_name[name]

    def _following(self, path: str) -> Iterator[tuple[Rule, Workspace]]:
        folded = fold(path)
        for rule, triggers, facts in self._rules:
            for trigger in triggers:
                # There may be thousands of dirty files and hundreds of rules, so literals are tried first.
                if may_match(trigger, folded) and match_places(trigger, [facts.place(path)]):
                    yield rule, facts
                    break

    def is_worth_reading(self, name: str) -> bool:
        """A rule on a path alone needs no content. A small file is still read, so that it can be put back."""
        return self.needs_content(name) or files.is_small(self.path(name))

    def needs_content(self, name: str) -> bool:
        rules = [rule for rule, _ in self.by(name)]
        if any(rule.changed or rule.unchanged for rule in rules):
            return True
        return any(rule.adds for rule in rules) and not files.is_large_binary(self.path(name))


def take(followed: Followed, cwd: str, latest: Snapshot | None, status: bytes) -> Snapshot:
    """`status` is what `git.STATUS` has just printed."""
    head, entries = git.parse_status(status)
    known, deadline = latest.dirty if latest else {}, time.monotonic() + MARKING_SECONDS
    dirty: dict[str, DirtyFile] = {}
    room = MOST_MARKS
    for name in filter(followed.by, entries):
        stamp = system.stamp(followed.path(name))
        file = known.get(name)
        if file is None or file[0] != stamp:  # Nothing is known of it as it is now.
            file = stamp, UNKNOWN, {}, ()
        if time.monotonic() < deadline and room > 0:
            file = _completed(file, name, followed, deadline)
        dirty[name] = file
        _, _, marks_by_rule, _ = file
        room -= sum(len(marks or ()) for marks in marks_by_rule.values())
    return Snapshot(cwd, git.branch(followed.checkout), head, dirty)


def _completed(file: DirtyFile, name: str, followed: Followed, deadline: float) -> DirtyFile:
    """With the digest and the marks that its rules need and that it does not have yet."""
    stamp, content, marks, lines = file
    unmarked = [(rule, facts) for rule, facts in followed.by(name) if rule.adds and rule.version not in marks]
    if not unmarked and (content != UNKNOWN or not followed.is_worth_reading(name)):
        return file
    path = followed.path(name)
    is_worth_reading = followed.is_worth_reading(name)
    text = files.read(path, exact=is_worth_reading)
    if unmarked:
        judged = "" if text is None or is_binary(text) else text
        lines, texts = moves.sketch(judged), dict[str, Text]()
        for rule, facts in unmarked:
            if rule.adds and time.monotonic() < deadline:
                shown = facts.area.place(path).name
                try:
                    subject = texts.setdefault(shown, Text(shown, judged))
                    found = waivers.with_matches(rule, rule.adds, subject, facts) if judged else []
                    marks[rule.version] = marks_of(judged, found)
                except Unavailable:
                    marks[rule.version] = None  # So that the next call does not wait for it again.
    return stamp, digest(text) if is_worth_reading else UNKNOWN, marks, lines
