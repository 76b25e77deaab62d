"""`status` and `reset`."""

from __future__ import annotations

import os
from typing import Annotated

import typer

from nudges.cli.output import Json, fail, plural, print_json, print_table, say, warn
from nudges.config.load import load
from nudges.config.problems import unknown
from nudges.core.actions.checklist import progress
from nudges.core.memory import Session
from nudges.core.rule import Rule
from nudges.harnesses import git
from nudges.journal.store import Journal
from nudges.project import Project, discover

Name = Annotated[str, typer.Argument(metavar="[EVENT]", help="One event, such as pre-commit. Default: all.")]
# A checklist's row holds "<n>/<total> <event>".
OF_EVENT = "what = 'checklist' AND ? IN ('', substr(value, instr(value, ' ') + 1))"


def status(name: Name = "", json: Json = False) -> None:
    """Show how far each checklist has come."""
    project = discover()
    journal = Journal(project.state_dir)
    report = [
        {
            "event": event,
            "rule": rule.name,
            "shown": _shown(rule, event, project, journal),
            "total": len(rule.texts),
        }
        for rule, event in _checklists(project, name)
    ]
    journal.close()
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
    _checklists(project, name)
    journal = Journal(project.state_dir)
    cycles = []
    if os.path.exists(journal.path):
        cycles = journal.query(f"SELECT DISTINCT rule, key FROM rows WHERE {OF_EVENT} AND key != ''", (name,))
        # The rows stay for `log` and `stats`, but belong to no cycle any more.
        journal.query(f"UPDATE rows SET key = '' WHERE {OF_EVENT}", (name,))
    journal.close()
    if journal.faults and not journal.usable():
        fail(journal.faults[-1])
    say(f"Reset {plural(len(cycles), 'cycle')}{f' of {name}' * bool(name)}.")


def _checklists(project: Project, name: str) -> list[tuple[Rule, str]]:
    loaded = load(project)
    if broken := [problem for problem in loaded.problems if problem.holds]:
        fail(str(broken[0]))
    warn(loaded.problems)
    found = [
        (rule, event)
        for rule in loaded.rules
        if rule.action == "checklist"
        for trigger in rule.triggers
        for event in {"event": [p.source for p in trigger.patterns], "shell": [rule.name]}.get(
            trigger.on, [trigger.on]
        )
    ]
    chosen = [(rule, event) for rule, event in found if name in ("", event)]
    if found and not chosen:
        warn([unknown("checklist event", name, dict.fromkeys(event for _, event in found))])
    return chosen


def _shown(rule: Rule, event: str, project: Project, journal: Journal) -> int:
    """In the cycle that an attempt now would belong to, if that can be known; else in the last one."""
    if not os.path.exists(journal.path):
        return 0
    if event == "pre-commit" or os.environ.get("NUDGE_CONTEXT"):
        session = Session(git.parse(event, (), "", project), journal)
        return progress(rule, session)
    sql = f"SELECT key, value FROM rows WHERE rule = ? AND {OF_EVENT} ORDER BY id DESC LIMIT 1"
    last = (value.split()[0].split("/") for key, value in journal.query(sql, (rule.name, event)) if key)
    # A row with another total is of a checklist that has changed since.
    return next((int(shown) for shown, total in last if int(total) == len(rule.texts)), 0)


def _state(one: dict[str, object]) -> str:
    return "finished" if one["shown"] == one["total"] else "under way" if one["shown"] else "not started"
