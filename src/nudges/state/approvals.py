"""Approval of a project's rules that run a program.

Hooks run outside the agent's sandbox, and the agent can write the rule file. So approval is kept outside
the project, and is for these programs in the repository at this path, with all of its worktrees.
Rewording a message does not void it.
"""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nudges import system
from nudges.model.fingerprint import fingerprint
from nudges.model.rule import Invocation, Rule
from nudges.model.verdict import Fault
from nudges.projects.project import Project, roots_in_worktrees
from nudges.system import folders, fs


class Review(NamedTuple):
    usable: tuple[Rule, ...]
    waiting: tuple[Rule, ...]  # For a person's approval.
    commands: frozenset[Invocation]  # Those that a `Workspace` may start.


def review(project: Project, rules: Sequence[Rule]) -> Review:
    """A rule of another checkout goes by the approvals of that one's repository."""
    roots = {rule.area.root for rule in rules if needs_trust(rule)}
    approved = {root: _approved(Project.at(root) if root else project) for root in roots}
    waiting = tuple(
        rule for rule in rules if needs_trust(rule) and _approval_hash(rule) not in approved[rule.area.root]
    )
    usable = tuple(rule for rule in rules if rule not in waiting)
    return Review(usable, waiting, commands_of(usable))


def commands_of(rules: Iterable[Rule]) -> frozenset[Invocation]:
    """With no regard to approval: for a command such as `check`, where running it is the person's consent."""
    return frozenset(argv for rule in rules for argv in rule.programs)


def needs_trust(rule: Rule) -> bool:
    return not rule.personal and bool(rule.programs)


def approve(project: Project, rules: Iterable[Rule], elsewhere: Iterable[Rule] = ()) -> None:
    """Approve these rules and no others, except that those of the other worktrees stay as they are."""
    kept = _approved(project).intersection(_approval_hash(rule) for rule in elsewhere if needs_trust(rule))
    hashes = kept.union(_approval_hash(rule) for rule in rules if needs_trust(rule))
    folders.write_whole(_path(project.identity), "".join(f"{one}\n" for one in sorted(hashes)).encode())
    for root in roots_in_worktrees(project):
        if root != project.identity:
            folders.discard(_path(root))


def complaint(rule: Rule) -> Fault:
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
    if rule.area.package:
        parts += "in", rule.area.package
    return fingerprint(*parts)


def _path(root: str) -> str:
    return fs.join(system.xdg("STATE"), "trust", fingerprint(fs.realpath(root)))
