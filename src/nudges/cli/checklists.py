"""`status` and `reset`."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Annotated

import typer

from nudges.agents.git import hooks as git_hooks
from nudges.cli.output import Json, fail, print_json, print_table, say, warn
from nudges.engine.actions.checklist import progress
from nudges.engine.matching.patterns import match_text
from nudges.engine.memory import Session
from nudges.engine.wording import plural
from nudges.model.row import Row
from nudges.model.rule import Rule, Trigger
from nudges.projects.project import Project, discover
from nudges.rules.load import load
from nudges.rules.problems import unknown
from nudges.state.journal.store import Journal
from nudges.system import fs

Name = Annotated[str, typer.Argument(metavar="[EVENT]", help="One event, such as pre-commit. Default: all.")]


def status(name: Name = "", json: Json = False) -> None:
    """Show how far each checklist has come."""
    project = discover()
    with closing(Journal(project.state_dir)) as journal:
        given = _messages_given(journal)
        report = [
            {
                "event": event,
                "rule": rule.name,
                "shown": _shown(rule, event, given, project, journal),
                "total": len(rule.texts),
            }
            for rule, event in _checklists(project, name, given)
        ]
    warn(journal.faults)
    if json:
        print_json(report)
    elif not report:
        say("There are no checklists.")
    else:
        rows = (
            [f"{one['event']}", f"{one['rule']}", f"{one['shown']}/{one['total']}", _state(one)]
            for one in report
        )
        print_table(("Event", "Rule", "Shown", "State"), rows)


def reset(name: Name = "") -> None:
    """Start checklists again from their first message."""
    project = discover()
    with closing(Journal(project.state_dir)) as journal:
        given = _messages_given(journal)
        events = {name, *(event for _, event in _checklists(project, name, given))}
        rows = [row for row in given if row.key and (not name or row.subject in events)]
        journal.detach("checklist", sorted({row.subject for row in rows}))
        if journal.faults and not journal.usable():
            fail(journal.faults[-1])
    cycles = plural(len({(row.rule, row.key) for row in rows}), "cycle")
    say(f"Reset {cycles} of {name}." if name else f"Reset {cycles}.")


def _messages_given(journal: Journal) -> list[Row]:
    return journal.since("checklist") if fs.exists(journal.path) else []


def _checklists(project: Project, name: str, given: Sequence[Row]) -> list[tuple[Rule, str]]:
    """Each checklist, with each event of it that `name` stands for."""
    loaded = load(project)
    if broken := [problem for problem in loaded.problems if problem.holds]:
        fail(str(broken[0]))
    warn(loaded.problems)
    found = [
        (rule, pattern, event)
        for rule in loaded.rules
        if rule.action == "checklist"
        for trigger in rule.triggers
        for pattern, event in _events(
            rule, trigger, [row.subject for row in given if row.rule == rule.name], name
        )
    ]
    chosen = [(rule, event) for rule, pattern, event in found if name in ("", pattern, event)]
    if found and not chosen:
        warn([unknown("checklist event", name, dict.fromkeys(event for _, _, event in found))])
    return list(dict.fromkeys(chosen))


def _events(rule: Rule, trigger: Trigger, seen: Sequence[str], asked: str) -> Iterator[tuple[str, str]]:
    """Each name that the rule gives, with each event that it stands for: a wildcard may stand for many."""
    if trigger.on != "event":
        title = rule.name if trigger.on == "shell" else trigger.on
        yield title, title
        return
    known = list(seen)
    if asked and all(asked != pattern.source for pattern in trigger.patterns):
        known.append(asked)
    known = [event for event in dict.fromkeys(known) if match_text(trigger, event) is not None]
    for pattern in trigger.including:
        alone = trigger._replace(patterns=(pattern,))
        matching = [event for event in known if match_text(alone, event) is not None]
        yield from ((pattern.source, event) for event in matching or [pattern.source])


def _shown(rule: Rule, event: str, given: Sequence[Row], project: Project, journal: Journal) -> int:
    """In the cycle that an attempt now would belong to, if that can be known; else in the last one."""
    own = [row for row in given if (row.rule, row.subject) == (rule.name, event)]
    if not own:
        return 0
    if event == "pre-commit" or os.environ.get("NUDGE_CONTEXT"):
        return progress(rule, Session(git_hooks.parse(event, (), "", project), journal))
    # A row with another total is of a checklist that has changed since.
    return own[-1].number if own[-1].key and own[-1].total == len(rule.texts) else 0


def _state(one: dict[str, object]) -> str:
    if one["shown"] == one["total"]:
        return "finished"
    return "under way" if one["shown"] else "not started"
