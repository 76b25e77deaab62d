"""`changed` and `needs`: has a needed command succeeded since the agent changed these files?"""

from __future__ import annotations

from nudges.core.event import ENDINGS
from nudges.core.features import Condition, by_patterns
from nudges.core.fingerprint import digest
from nudges.core.matching.excerpts import clip, printable
from nudges.core.matching.patterns import match_places
from nudges.record import Record
from nudges.wording import some_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from nudges.core.context import Context, Observation
    from nudges.core.event import Event
    from nudges.core.facts import Facts
    from nudges.core.features import Capabilities, Interest
    from nudges.core.hit import Hit
    from nudges.core.matching.commands import Found, Shell
    from nudges.core.memory import Row, Session
    from nudges.core.rule import Rule, Trigger
    from nudges.shell.commands import Command

NAMES_SHOWN = 5
LAST_RUN = {
    "failed": "The last run failed.",
    "overtaken": "They may have changed after the last run, in the same line. Run it last, or by itself.",
    "hidden": (
        "The last run does not count, because its exit status was hidden. "
        "Run it in the foreground, with no pipe, `;` or `||` after it."
    ),
}


class Seen(Record):
    """One row of a rule's record: a file that changed, or how a needed run ended."""

    what: str
    path: str = ""
    earlier: str = ""  # The file's digest before the change.


def listens(rule: Rule) -> Iterator[Interest]:
    """Edits to its files. Shell calls, and so the needed runs, come with watching those files."""
    if rule.changed:
        yield from by_patterns(rule, rule.changed)


def observe(rule: Rule, context: Context) -> Observation | None:
    seen = _seen(rule, context.session, context.shell, context.facts)

    def note(session: Session) -> None:
        if session.remembers():
            for one in seen:
                session.add(rule.name, one.what, session.turn, one.earlier, subject=one.path)

    return note if seen else None


def judge(hit: Hit, context: Context) -> Hit | str:
    if context.event.kind not in ENDINGS:
        return hit
    detail = _outstanding(hit.rule, context.session, context.facts)
    if detail is None:
        return "no matching file has changed in this turn without a success since"
    return hit.replace(detail=detail, summary=clip(detail.partition("\n")[0]))


def shortfall(_rule: Rule, kind: str, can: Capabilities) -> str:
    if "if-harmless" in can(kind):
        return "it has no effect here, where a turn that changed files cannot be held"
    return ""


def _seen(rule: Rule, session: Session, shell: Shell | None, facts: Facts) -> list[Seen]:
    """What this event adds to the rule's record, in order."""
    event = session.event
    if rule.changed is None or event.after != (shell is not None):
        return []
    changes = list(_changes(rule.changed, event, facts))
    runs = [one for one in shell.find(rule.needs) if _is_a_run(one, shell)] if shell and rule.needs else []
    if not (shell and runs):
        return changes
    shown = [run.command for run in runs if shell.shows_status(run)]
    if not shown or event.succeeded is None:
        return [*changes, Seen("hidden")]
    if not event.succeeded:
        return [*changes, Seen("failed")]
    # A change that was put aside during the run, as by `git stash`, is untested if it comes back.
    earliest = _earliest(session.find(rule.name, "changed", key=session.turn))
    aside = [Seen("changed", path, was) for path, was in earliest.items() if digest(facts.read(path)) == was]
    run = [Seen("passed"), *aside]
    if changes and _changed_later(rule.changed, shell, shown[-1], facts):
        return [*run, *changes, Seen("overtaken")]
    return [*changes, *run]


def _outstanding(rule: Rule, session: Session, facts: Facts) -> str | None:
    """What to tell the model if the rule's files have changed with no success since; otherwise None."""
    rows = session.find(rule.name, "changed", "passed", *LAST_RUN, key=session.turn)
    if session.agent:
        rows = [row for row in rows if row.what != "changed" or row.agent == session.agent]
    passes = [n for n, row in enumerate(rows) if row.what == "passed"]
    since = rows[passes[-1] + 1 :] if passes else rows
    names = _differing(since, facts)
    if not names or not _differing(rows, facts):
        return None
    runs = [LAST_RUN[row.what] for row in since if row.what in LAST_RUN]
    return "\n".join([f"Changed: {some_of([*map(printable, names)], NAMES_SHOWN)}", *runs[-1:]])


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


def _changes(changed: Trigger, event: Event, facts: Facts) -> Iterator[Seen]:
    if event.after:
        for file in facts.written():
            if matched := match_places(changed, facts.places(file.path)):
                yield Seen("changed", matched[0].path, file.digest)
    # An edit is recorded before it happens. If it never does, the file still has this digest at the stop.
    for edit in event.edits:
        if matched := match_places(changed, facts.places(edit.path)):
            yield Seen("changed", matched[0].path, digest(facts.read(edit.path)))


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


def _differing(rows: list[Row], facts: Facts) -> list[str]:
    paths = (path for path, was in _earliest(rows).items() if digest(facts.read(path)) != was)
    return [facts.places(path)[0].name for path in paths]


def _earliest(rows: list[Row]) -> dict[str, str]:
    """By path, the digest before the first of these changes."""
    earliest: dict[str, str] = {}
    for row in rows:
        if row.what == "changed":
            earliest.setdefault(row.subject, row.value)
    return earliest


CONDITION = Condition(judge, listens, observe, watches=lambda rule: rule.changed, shortfall=shortfall)
