"""The check-up of Git's hooks."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from nudges import harnesses, wiring
from nudges.core.event import GIT
from nudges.core.rule import Rule
from nudges.install import git
from nudges.install.changes import Refused
from nudges.install.doctor import probe
from nudges.install.doctor.findings import Finding, fine, last_heard, note, problem
from nudges.project import Project

AGAIN = "nudges install git"


def findings(project: Project, rules: Sequence[Rule], agents: Sequence[str]) -> Iterator[Finding]:
    """`agents` are those that are wired."""
    needed = [hook for hook in GIT if any(rule.on(hook) for rule in rules)]
    if not project.git_root:
        if needed:
            yield problem("There are rules for Git, but no repository.", "Run `git init`.")
        return
    wired = git.wired(project)
    for hook in GIT:
        path = git.in_force(project, hook)
        if hook not in wired:
            text = f"{project.label(path)} does not call nudges."
            yield (problem if hook in needed else note)(text, f"Run `{AGAIN}`.")
        elif git.calls(project, path, hook) > 1:
            text = f"The {hook} hook calls nudges more than once, so messages come two at a time."
            yield problem(text, f"Run `nudges uninstall git {hook}`, and leave one call of your own.")
        elif git.is_husky(path) and not os.path.exists(os.path.join(os.path.dirname(path), "_")):
            yield problem(f"Husky is not set up in this checkout, so {hook} is not run.", "Run `npx husky`.")
        elif not (os.access(path, os.X_OK) or git.is_husky(path) or not os.path.exists(path)):
            yield problem(f"{project.label(path)} is not executable.", "Run `chmod +x` on it.")
        else:
            yield fine(f"Wired in {project.label(path if os.path.exists(path) else os.path.dirname(path))}.")
    if wired:
        yield _reached(project, wired[0])
        yield last_heard(project, "git")
    if needed and project.root != project.git_root:
        text = "Git runs hooks at the top of the repository, where these rules are not found."
        yield problem(text, "Move the rule file there.")
    for name in agents:
        if needed and not wiring.load(name).runs_git_hooks:
            text = f"{harnesses.load(name).title} turns Git's hooks off for the commands that it runs."
            yield note(text, "For its commits, put the rule on `shell: git commit`.")


def _reached(project: Project, hook: str) -> Finding:
    try:
        named = git.program_in(git.in_force(project, hook))
    except Refused as refusal:
        return problem(f"Our block in the {hook} hook is damaged.", f"In it, {refusal}")
    return probe.unresolved(named, project, AGAIN) or probe.through_git(named, hook, project)
