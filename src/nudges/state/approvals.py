"""Approval of a project's rules that run a program.

Hooks run outside the agent's sandbox, and the agent can write the rule file. So approval is kept outside
the project, and is for these programs in the repository at this path, with all of its worktrees.
Rewording a message does not void it. Approvals add up, so that each branch keeps its own.
"""

import json
import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nudges import system
from nudges.model.fingerprint import fingerprint
from nudges.model.rule import Invocation, Rule
from nudges.model.verdict import Fault
from nudges.projects import own_settings
from nudges.projects.project import Project, roots_in_worktrees
from nudges.system import folders, fs

VARIABLE = "NUDGES_TRUST"  # In a throwaway container, it approves every program.


class Review(NamedTuple):
    usable: tuple[Rule, ...]
    waiting: tuple[Rule, ...]  # For a person's approval.
    commands: frozenset[Invocation]  # Those that a `Workspace` may start.
    complaints: tuple[Fault, ...] = ()  # What to tell the user of those that wait.


def review(project: Project, rules: Sequence[Rule]) -> Review:
    """A rule of another checkout goes by the approvals of that one's repository."""
    roots = {rule.area.root for rule in rules if needs_trust(rule)}
    approved = {root: _approved(Project.at(root) if root else project) for root in roots}
    waiting = tuple(
        rule for rule in rules if needs_trust(rule) and _approval_hash(rule) not in approved[rule.area.root]
    )
    complaints = list(map(_complaint, distinct(waiting)))
    if waiting and os.environ.get(VARIABLE) == "1":
        if setting := own_settings.file_that_sets(VARIABLE, project):
            complaints.append(Fault(f"{VARIABLE} is ignored, since the project's own {setting} sets it."))
        else:
            return of_all(rules)
    usable = tuple(rule for rule in rules if rule not in waiting)
    return of_all(usable)._replace(waiting=waiting, complaints=tuple(complaints))


def of_all(rules: Sequence[Rule]) -> Review:
    """As if every one were approved."""
    return Review(tuple(rules), (), frozenset(argv for rule in rules for argv in rule.programs))


def distinct(rules: Iterable[Rule]) -> list[Rule]:
    """One approval serves a rule's copies in all worktrees and packages, so one of them stands for all."""
    named = (rule._replace(name=rule.written_name) if rule.packages else rule for rule in rules)
    return list({rule.name: rule for rule in named}.values())


def needs_trust(rule: Rule) -> bool:
    return not rule.personal and bool(rule.programs)


def approve(project: Project, rules: Iterable[Rule]) -> None:
    hashes = _approved(project).union(_approval_hash(rule) for rule in rules if needs_trust(rule))
    folders.write_whole(_path(project.identity), "".join(f"{one}\n" for one in sorted(hashes)).encode())


def revoke(project: Project) -> None:
    """All of them, in every worktree."""
    for root in roots_in_worktrees(project):
        folders.discard(_path(root))
    folders.write_whole(_path(project.identity), b"")


def _complaint(rule: Rule) -> Fault:
    text = f'{rule.file}:{rule.line}: rule "{rule.name}" runs a program and is not approved yet.'
    where = f" in {rule.area.root}" if rule.area.root else ""
    return Fault(f"{text} Review it with `nudges trust`{where}.", rule.name)


def files(project: Project) -> set[str]:
    """Where its approvals are kept. A worktree may also have some under its own path."""
    return {_path(root) for root in (project.identity, project.root)}


def _approved(project: Project) -> set[str]:
    hashes: set[str] = set()
    for path in files(project):
        try:
            with open(path, "rb") as file:
                hashes.update(file.read().decode("ascii", "replace").split())
        except OSError:
            continue
    return hashes


def _approval_hash(rule: Rule) -> str:
    # The patterns count too: they choose the files that the program is given.
    patterns = (pattern for trigger in rule.triggers for pattern in trigger.patterns)
    files = (f"!{pattern.source}" if pattern.excludes else pattern.source for pattern in patterns)
    parts = [
        "" if rule.handler else rule.written_name,  # A hook's name depends on the other hooks.
        fingerprint(*files),
        *(fingerprint(*checker.invocation) for checker in rule.checkers),
    ]
    if rule.run:  # And so does all that decides when it runs.
        parts += "run", json.dumps(rule.run.invocation), rule.occasion
    if rule.packages:  # A new package that they name needs no approval of its own.
        parts += "packages", *rule.packages
    elif rule.area.package:
        parts += "in", rule.area.package
    return fingerprint(*parts)


def _path(root: str) -> str:
    return fs.join(system.xdg("STATE"), "trust", fingerprint(fs.realpath(root)))
