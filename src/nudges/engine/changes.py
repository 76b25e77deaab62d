"""The journal's record of the files that have changed since a rule was last judged, and of the runs since.

Each turn has a record. A stop that passes closes it, and one that is still open goes on into the next turn.

A file's row has its digest from before the change, so a change that is undone stops counting.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from nudges.engine.context import Context
from nudges.engine.facts import Facts, Written
from nudges.engine.matching.patterns import match_places
from nudges.engine.memory import Session
from nudges.model.area import Area, Place
from nudges.model.event import GIT
from nudges.model.fingerprint import digest, fingerprint
from nudges.model.row import CHANGED_AFTER_RUN, CHANGED_DURING_RUN, Row
from nudges.model.rule import Rule, Trigger

# How a needed run may fail to count.
NO_PASS = ("failed", CHANGED_AFTER_RUN, CHANGED_DURING_RUN, "hidden", "elsewhere")
KINDS = ("changed", "judged", "merged", "started", "passed", *NO_PASS)


class Seen(NamedTuple):
    """One row of a rule's record: a file that changed, or how a needed run went."""

    what: str
    path: str = ""
    value: str = ""  # For a file, its digest before the change.
    key: str | None = None  # That of another checkout's record.


class Pass(NamedTuple):
    """A run has passed. It counts only for the content that it started with."""

    rows_before: int  # So many rows were in the record when it began.
    unchecked: frozenset[str] = frozenset()  # The paths of the changed files that it was not about.
    # The paths that have changed since it began, or may be about to, each with the digest that it did see.
    unsettled: tuple[tuple[str, str], ...] = ()


def followed(rule: Rule) -> list[Trigger]:
    return [trigger for trigger in (rule.changed, rule.unchanged) if trigger]


def of_event(rule: Rule, context: Context) -> Iterator[Seen]:
    """The changes that this event adds to the rule's record."""
    facts, event = context.facts, context.event
    yield from written(rule, facts.written_for, facts)
    for files in followed(rule):
        # An edit is recorded before it happens. If it never does, the file still has this digest at the stop.
        for place in matching(files, (edit.path for edit in event.edits if not event.after), facts):
            yield Seen("changed", place.path, facts.digest_of(place.path))
    if facts.written_by_git():
        yield from _merged(rule, context)


def written(rule: Rule, candidates: Callable[[Trigger], Iterable[Written]], facts: Facts) -> Iterator[Seen]:
    """`candidates` gives the written files that a trigger may match."""
    for files in followed(rule):
        for file in candidates(files):
            for place in matching(files, [file.path], facts):
                yield Seen("changed", place.path, file.digest)


def record(rule: Rule, session: Session) -> list[Row]:
    return _open(session.find(rule.name, *KINDS, key=record_key(rule, session)))


def close(rule: Rule, rows_before: int, session: Session) -> None:
    """At a stop that passes. What has been changed since it began to be judged stays open."""
    if rows := record(rule, session):
        session.add(rule.name, "judged", record_key(rule, session))
        later = (row for row in rows[rows_before:] if row.what == "changed")
        session.added += [row._replace(at=session.event.at) for row in later]


def carry_over(rule: Rule, area: Area, session: Session) -> None:
    """At a prompt. A turn that was interrupted has had no stop, so its changes are still to be judged."""
    key = record_key(rule, session)
    latest = [row.key for row in session.find(rule.name, "changed") if area.covers(row.subject)][-1:]
    if latest and latest != [key]:
        rows = _open(session.find(rule.name, *KINDS, key=latest[0]))
        session.added += [row._replace(at=session.event.at, key=key) for row in rows]


def record_key(rule: Rule, session: Session) -> str:
    """Each checkout has its own record, since a run in one says nothing of another."""
    return _key_in(rule.area.root, session)


def since_last_pass(rows: list[Row]) -> list[Row]:
    start = max((n + 1 for n, row in enumerate(rows) if row.what in ("passed", "judged")), default=0)
    merged = {row.subject: n for n, row in enumerate(rows) if row.what == "merged"}
    return [row for n, row in enumerate(rows) if n >= start and n > merged.get(row.subject, -1)]


def differing(rows: list[Row], facts: Facts) -> list[str]:
    """The paths that are not as they were before the first of these rows."""
    first = first_digests(rows)
    return [path for path in _digests(rows) if not facts.has_digest(path, first[path])]


def first_digests(rows: list[Row]) -> Mapping[str, str]:
    """By path, the digest from before the first of these rows."""
    return _digests(reversed(rows))


def matching(files: Trigger, paths: Iterable[str], facts: Facts) -> list[Place]:
    return [matched[0] for path in paths if (matched := match_places(files, facts.places(path)))]


def pending(rows: list[Row], facts: Facts) -> dict[str, str]:
    """With their digests, the files whose recorded change is not there now, and so may yet come untested.

    It may have been put aside, as by `git stash`, or be an edit that still waits for approval.
    """
    earlier = (*first_digests(rows).items(), *_digests(rows).items())
    return {path: was for path, was in earlier if facts.has_digest(path, was)}


def pass_key(rule: Rule, facts: Facts, *further: str) -> str:
    """What a pass is remembered by, so that a commit or a push need not ask for it again."""
    content = facts.content_id(rule.changed) if rule.changed and rule.on(*GIT) else ""
    patterns = (
        pattern for one in (rule.needs, rule.folders) if one for pattern in (*one.patterns, *one.also)
    )
    needed = [(pattern.kind, pattern.source, pattern.excludes) for pattern in patterns]
    return content and fingerprint(content, repr((rule.programs, needed, rule.area.package)), *further)


def note_pass(rule: Rule, session: Session, passed: Pass) -> None:
    rows = record(rule, session)
    earlier, later = rows[: passed.rows_before], rows[passed.rows_before :]
    seen = dict(passed.unsettled)
    # Each row stays its agent's, whose own stop it is to hold back.
    unsettled = {
        (row.subagent_id, row.subject): row for row in rows if row.what == "changed" and row.subject in seen
    }
    still_open = [
        *(row for row in since_last_pass(earlier) if row.subject in passed.unchecked),
        *(row._replace(value=seen[row.subject]) for row in unsettled.values()),
        *later,
    ]
    session.add(rule.name, "passed", record_key(rule, session))
    session.added += [row._replace(at=session.event.at) for row in still_open if row.what == "changed"]


def _merged(rule: Rule, context: Context) -> Iterator[Seen]:
    """Untested changes that Git has brought here from another worktree are now this checkout's to test."""
    facts, session, root = context.facts, context.session, context.facts.area.root
    records: dict[str, list[Row]] = {}
    for row in session.find(rule.name, *KINDS):
        records.setdefault(row.key, []).append(row)
    records.pop(record_key(rule, session), None)
    untested = [row for rows in records.values() for row in since_last_pass(rows) if row.what == "changed"]
    if not untested:
        return
    by_name: dict[str, list[Row]] = {}
    for row in untested:
        by_name.setdefault(row.subject.rpartition("/")[2], []).append(row)
    for file in facts.written_by_git():
        name = file.path.removeprefix(root)
        for row in by_name.get(name.rpartition("/")[2], ()):
            keys = session.turn, _key_in(row.subject.removesuffix(name), session)
            if row.subject.endswith(name) and row.key in keys:
                before = digest(facts.earlier_text(file)) if file.blob else file.digest
                yield Seen("changed", file.path, before)
                if facts.digest_of(row.subject) == facts.digest_of(file.path):
                    yield Seen("merged", row.subject, key=row.key)


def _open(rows: list[Row]) -> list[Row]:
    return rows[max((n + 1 for n, row in enumerate(rows) if row.what == "judged"), default=0) :]


def _key_in(root: str, session: Session) -> str:
    return fingerprint(session.turn, root) if root else session.turn


def _digests(rows: Iterable[Row]) -> Mapping[str, str]:
    """By path, the digest in the last of these rows."""
    return {row.subject: row.value for row in rows if row.what == "changed"}
