"""The edits that the front lets pass, as far as rules with `changed` have to learn of them.

The skip list gives the front a packed list of followers, which it stores with each edit. So an edit counts
for the rules and the turn that were in force when it was made, whenever it is taken into the journal.
"""

import marshal
import os
import pickle
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from typing import NamedTuple

from nudges.engine import changes, features
from nudges.engine.conditions import changed
from nudges.engine.memory import Session
from nudges.front import skipping
from nudges.front.changes import PREFIX
from nudges.model.event import Event
from nudges.model.row import Row
from nudges.model.rule import Rule
from nudges.projects.project import Project
from nudges.state.journal.store import Journal
from nudges.state.store import Store
from nudges.system import folders, fs
from nudges.workspace import calls
from nudges.workspace.facts import Workspace

# For the front: the folder of recorded edits, who the editor is, and the packed followers.
Orders = tuple[str, str, bytes]


class Followers(NamedTuple):
    project: Project
    # For each rule, its row of a change, which still lacks the time, the file and the digest.
    rows: list[tuple[Rule, Row]]


def orders(event: Event, project: Project, watching: Sequence[Rule], *, has_undo: bool) -> Orders | None:
    """How the front is to record an edit for these rules. None if it cannot."""
    rules = [rule for rule in watching if changed.CONDITION in features.conditions_of(rule)]
    with closing(Journal(project.state_dir)) as journal:
        session = Session(event, journal)
        if rules and not session.remembers():
            return None
        followed = [rule for rule in rules if changed.watches(rule)]
        rows = [
            (rule, session.row(rule.name, "changed", changes.record_key(rule, session))) for rule in followed
        ]
    records = calls.edits_folder(project.git_root) if project.git_root and (watching or has_undo) else ""
    return records, calls.editor_of(event), pickle.dumps(Followers(project, rows)) if rows else b""


def take_in(session: str, store: Store) -> None:
    """Add the session's skipped edits to the journal, before anything is decided by it."""
    folder = skipping.session_folder(session)
    if not _names(folder):
        return
    with store.locked():
        by_journal: dict[str, list[Row]] = {}
        names = _names(folder)
        for name in names:
            with suppress(OSError, ValueError, EOFError, pickle.UnpicklingError):
                folders.require_own(fs.join(folder, name))
                with open(fs.join(folder, name), "rb") as file:
                    at, path, digest, packed = marshal.load(file)
                followers: Followers = pickle.loads(packed)
                rows = by_journal.setdefault(followers.project.state_dir, [])
                rows += _rows(followers, at / 1e9, path, digest)
        for state_dir, rows in by_journal.items():
            with closing(Journal(state_dir)) as journal:
                journal.add_at_once(rows)
        for name in names:
            folders.discard(fs.join(folder, name))


def _names(folder: str) -> list[str]:
    try:
        return sorted(name for name in os.listdir(folder) if name.startswith(PREFIX))
    except OSError:
        return []


def _rows(followers: Followers, at: float, path: str, digest: str) -> Iterator[Row]:
    for rule, row in followers.rows:
        facts = Workspace(followers.project).in_area(rule.area)
        for files in changes.followed(rule):
            for place in changes.matching(files, [path], facts):
                yield row._replace(at=at, value=digest, subject=place.path)
