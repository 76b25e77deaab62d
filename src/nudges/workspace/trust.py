"""Approval of a project's rules that run a program.

Hooks run outside the agent's sandbox, and the agent can write the rule file. So approval is kept outside
the project, and is for these programs at this path. Rewording a message does not void it.
"""

from __future__ import annotations

import os

from nudges import folders, jsonio
from nudges.core.fingerprint import fingerprint
from nudges.core.verdict import Fault
from nudges.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from nudges.core.rule import Invocation, Rule
    from nudges.project import Project


class Review(Record):
    usable: tuple[Rule, ...]
    waiting: tuple[Rule, ...]  # For a person's approval.
    commands: frozenset[Invocation]  # Those that a `Workspace` may start.


def review(project: Project, rules: Sequence[Rule]) -> Review:
    approved = _approved(project) if any(map(needs_trust, rules)) else []
    waiting = tuple(rule for rule in rules if needs_trust(rule) and _seal(rule) not in approved)
    usable = tuple(rule for rule in rules if rule not in waiting)
    return Review(usable, waiting, commands_of(usable))


def commands_of(rules: Iterable[Rule]) -> frozenset[Invocation]:
    """With no regard to approval: for a command such as `check`, where running it is the person's consent."""
    return frozenset(argv for rule in rules for argv in rule.programs)


def needs_trust(rule: Rule) -> bool:
    return not rule.personal and bool(rule.programs)


def approve(project: Project, rules: Iterable[Rule]) -> None:
    """Approve these rules and no others."""
    seals = "".join(f"{_seal(rule)}\n" for rule in rules if needs_trust(rule))
    folders.write_whole(_path(project), seals.encode())


def complaint(rule: Rule) -> Fault:
    text = f'{rule.file}:{rule.line}: rule "{rule.name}" runs a program and is not approved yet.'
    return Fault(f"{text} Review it with `nudges trust`.", rule.name)


def _approved(project: Project) -> list[str]:
    try:
        with open(_path(project), "rb") as file:
            return file.read().decode("ascii", "replace").split()
    except OSError:
        return []


def _seal(rule: Rule) -> str:
    # The patterns count too: they choose the files that the program is given.
    patterns = (pattern for trigger in rule.triggers for pattern in trigger.patterns)
    files = (f"!{pattern.source}" if pattern.excludes else pattern.source for pattern in patterns)
    parts = [rule.name, fingerprint(*files), *(fingerprint(*checker.argv) for checker in rule.checkers)]
    if rule.run:  # And so does all that decides when it runs.
        parts += "run", jsonio.dumps(rule.run.invocation), rule.occasion
    return fingerprint(*parts)


def _path(project: Project) -> str:
    return os.path.join(folders.xdg("STATE"), "trust", fingerprint(os.path.realpath(project.root)))
