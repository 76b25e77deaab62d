"""Approval of a project's rules that run a program.

Hooks run outside the agent's sandbox, and the agent can write the rule file. So approval is kept outside
the project, and is for these programs at this path. Rewording a message does not void it.
"""

from __future__ import annotations

import os

from nudges import folders
from nudges.core.fingerprint import fingerprint
from nudges.core.verdict import Fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from nudges.core.rule import Rule
    from nudges.project import Project


def needs_trust(rule: Rule) -> bool:
    return not rule.personal and bool(rule.checkers)


def unapproved(project: Project, rules: Iterable[Rule]) -> list[Rule]:
    asking = [rule for rule in rules if needs_trust(rule)]
    approved = _approved(project) if asking else []
    return [rule for rule in asking if _seal(rule) not in approved]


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
    files = (f"{'!' * p.excludes}{p.source}" for trigger in rule.triggers for p in trigger.patterns)
    return fingerprint(rule.name, fingerprint(*files), *(fingerprint(*one.argv) for one in rule.checkers))


def _path(project: Project) -> str:
    return os.path.join(folders.xdg("STATE"), "trust", fingerprint(os.path.realpath(project.root)))
