"""The journal's record of the files that changed in a turn, and of the runs that have passed since.

A file's row has its digest from before the change, so a change that is undone stops counting.
"""

from __future__ import annotations

from nudges.core.event import GIT
from nudges.core.fingerprint import digest, fingerprint
from nudges.core.matching.patterns import match_places
from nudges.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from nudges.core.context import Context
    from nudges.core.facts import Facts, Place
    from nudges.core.matching.commands import Found, Shell
    from nudges.core.memory import Row, Session
    from nudges.core.rule import Rule, Trigger
    from nudges.shell.commands import Command

NO_PASS = ("failed", "overtaken", "hidden")  # The ways in which a needed run does not count.
# Options by which common test runners and build tools pick a part of their work, or only pretend.
NARROWING = (
    *("-k", "-m", "-n", "-t", "-p", "-run", "--lf", "--last-failed", "--deselect", "--ignore"),
    *("--filter", "--grep", "--package", "--workspace", "--testNamePattern", "--changed", "--dry-run"),
)


class Seen(Record):
    """One row of a rule's record: a file that changed, or how a needed run ended."""

    what: str
    path: str = ""
    earlier: str = ""  # The file's digest before the change.


def followed(rule: Rule) -> list[Trigger]:
    return [trigger for trigger in (rule.changed, rule.unchanged) if trigger]


def seen(rule: Rule, context: Context) -> list[Seen]:
    """What this event adds to the rule's record, in order."""
    event, shell, facts = context.event, context.shell, context.facts
    if event.after != (shell is not None):
        return []
    changes = list(_changes(rule, context))
    if not (shell and rule.changed and rule.needs):
        return changes
    runs = [one for one in shell.find(rule.needs) if _is_a_run(one, shell) and not _is_narrower(one, rule)]
    shown = [run.command for run in runs if shell.shows_status(run)]
    if not runs:
        return changes
    if not shown or event.succeeded is None:
        return [*changes, Seen("hidden")]
    if not event.succeeded:
        return [*changes, Seen("failed")]
    # A change that was put aside during the run, as by `git stash`, is untested if it comes back.
    earliest = _earliest(record(rule, context.session))
    aside = [Seen("changed", path, was) for path, was in earliest.items() if digest(facts.read(path)) == was]
    run = [Seen("passed"), *aside]
    is_changed = matching(rule.changed, (one.path for one in changes), facts)
    if is_changed and _changed_later(rule.changed, shell, shown[-1], facts):
        return [*run, *changes, Seen("overtaken")]
    return [*changes, *run]


def record(rule: Rule, session: Session) -> list[Row]:
    return session.find(rule.name, "changed", "passed", *NO_PASS, key=session.turn)


def since_last_pass(rows: list[Row]) -> list[Row]:
    passes = [n for n, row in enumerate(rows) if row.what == "passed"]
    return rows[passes[-1] + 1 :] if passes else rows


def differing(rows: list[Row], facts: Facts) -> list[str]:
    """The paths that are not as they were before the first of these rows."""
    return [path for path, was in _earliest(rows).items() if digest(facts.read(path)) != was]


def matching(files: Trigger, paths: Iterable[str], facts: Facts) -> list[Place]:
    return [matched[0] for path in paths if (matched := match_places(files, facts.places(path)))]


def pass_key(rule: Rule, facts: Facts, *further: str) -> str:
    """What a pass is remembered by, so that a commit or a push need not ask for it again."""
    content = facts.content_id(rule.changed) if rule.changed and rule.on(*GIT) else ""
    patterns = (*rule.needs.patterns, *rule.needs.also) if rule.needs else ()
    needed = [(pattern.kind, pattern.source, pattern.excludes) for pattern in patterns]
    return content and fingerprint(content, repr((rule.programs, needed)), *further)


def note_pass(rule: Rule, session: Session, rows_before: int, files: Sequence[Place] | None) -> None:
    """A program has passed. It began when the record had so many rows, and was given these files or all."""
    rows = record(rule, session)
    checked = {place.path for place in files or ()}
    unchecked = [row for row in since_last_pass(rows[:rows_before]) if files and row.subject not in checked]
    session.add(rule.name, "passed", session.turn)
    still_open = (row for row in (*unchecked, *rows[rows_before:]) if row.what == "changed")
    session.added += [row.replace(at=session.event.at) for row in still_open]


def _changes(rule: Rule, context: Context) -> Iterator[Seen]:
    facts = context.facts
    for files in followed(rule):
        if context.event.after:
            for file in facts.written():
                for place in matching(files, [file.path], facts):
                    yield Seen("changed", place.path, file.digest)
        # An edit is recorded before it happens. If it never does, the file still has this digest at the stop.
        for place in matching(files, (edit.path for edit in context.event.edits), facts):
            yield Seen("changed", place.path, digest(facts.read(place.path)))


def _is_a_run(found: Found, shell: Shell) -> bool:
    """Not `pytest --version`, unless the rule asks for just that, and not a run with the changes stashed."""
    from nudges.shell.programs import IDLE_OPTIONS

    if (run := found.command) is None:
        return True
    if run.layers[-1].option(*(option for option in IDLE_OPTIONS if option not in found.pattern.source)):
        return False
    earlier = (command.layers[-1].scope for command in shell.line.commands if command.place < run.place)
    stashes = [scope for scope in earlier if scope.startswith("git stash")]
    return not stashes or stashes[-1] not in ("git stash", "git stash push", "git stash save")


def _is_narrower(found: Found, rule: Rule) -> bool:
    """Whether the agent's run may do less than the rule's own program, as one on a single test file does.

    Only a rule with a program can afford the doubt: all that it costs is a second run.
    """
    if rule.run is None or found.command is None or found.pattern.words is None:
        return False
    run, named = found.command.layers[-1], f"{found.pattern.source} {rule.run.source}".split()
    further = (operand for operand in run.operands[run.subcommands :] if operand.text not in named)
    narrowing = (option for option in run.options if option.text in NARROWING and option.text not in named)
    return any(further) or any(narrowing)


def _changed_later(changed: Trigger, shell: Shell, run: Command | None, facts: Facts) -> bool:
    """Whether a line that both changed files and ran the needed command may have changed them last."""
    from nudges.shell.programs import ONLOOKERS, READERS

    if run is None:
        return False
    writers = [one.command for one in shell.targets if match_places(changed, facts.places(one.path))]
    if writers:
        return any(writer.place > run.place for writer in writers)
    later = (command.layers[-1].scope for command in shell.line.commands if command.place > run.place)
    return any(scope not in ONLOOKERS and scope not in READERS for scope in later)


def _earliest(rows: list[Row]) -> dict[str, str]:
    """By path, the digest before the first of these changes."""
    earliest: dict[str, str] = {}
    for row in rows:
        if row.what == "changed":
            earliest.setdefault(row.subject, row.value)
    return earliest
