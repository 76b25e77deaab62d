"""Judging an agent's commit or push before its command runs, where Git's hook would not call nudges.

That is so in Gemini CLI, which turns Git's hooks off, and in a checkout whose hook manager is not set up. The
judge is `nudges event` itself, with what Git would have given it.
"""

import os
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence

from nudges.agents import registry
from nudges.engine.facts import KEPT_OF_END, Unavailable
from nudges.engine.wording import some_of
from nudges.install import declined, git
from nudges.model.event import Event
from nudges.model.verdict import Verdict
from nudges.projects.project import Project, git_root
from nudges.runtime.in_force import RuleSets
from nudges.shell.commands import read
from nudges.shell.line import Command, Line
from nudges.stand_in import foresight
from nudges.stand_in.foresight import Unforeseeable
from nudges.system import fs, programs

HOOKS = {"git commit": "pre-commit", "git push": "pre-push"}
BEFOREHAND = "nudges: Git's {hook} hook does not reach nudges here, so its rules are judged beforehand."
BY_ITSELF = (
    f"{BEFOREHAND} This line does not show what `{{command}}` would take. Run the commands before it first, "
    "and then `{command}` by itself, with the names of its files or branches written out."
)


def judged(verdict: Verdict, event: Event, rule_sets: RuleSets, deadline: float) -> Verdict:
    """The verdict on a command line, with that on each commit and push in it."""
    line = read(event.text, (), event.language)
    for command, hook, project in _unjudged(line, event, rule_sets):
        rules = rule_sets[project].rules([entry.position for entry in rule_sets[project].bucket(hook)])
        needs_branch = hook == "pre-push" or any(rule.branch for rule in rules)
        try:
            staging = foresight.staging_before(command, line, event.cwd, needs_branch=needs_branch)
            if hook == "pre-push":
                status, said = _push(command, event, project, deadline)
            else:
                status, said = _commit([*staging, command], event, project, deadline)
        except Unforeseeable:
            status, said = 1, BY_ITSELF.format(hook=hook, command=command.innermost.scope)
        except Unavailable as error:
            status, said = 0, f"nudges: the {hook} rules were skipped: {error}. Tell the user."
        if status:
            return Verdict(refusal=said, notes=verdict.notes, faults=verdict.faults)
        if said and "context" in event.can:  # From Git's hook, it would be in the command's output.
            verdict = verdict.adding(hints=[said])
    return verdict


def _unjudged(line: Line, event: Event, rule_sets: RuleSets) -> Iterator[tuple[Command, str, Project]]:
    for command in line.commands:
        hook = HOOKS.get(command.innermost.scope)
        if not (hook and foresight.has_hook(command)):
            continue
        checkout = git_root(foresight.folder_of(command, event.cwd))
        for project, rules in rule_sets.items():
            if project.root == checkout and hook in rules.buckets and _is_needed(hook, project, event.agent):
                yield command, hook, project


def _is_needed(hook: str, project: Project, agent: str) -> bool:
    if git.obstacle(project, hook):
        return hook not in declined.parts(project)
    return not registry.settings(agent).runs_git_hooks


def _push(command: Command, event: Event, project: Project, deadline: float) -> tuple[int, str]:
    remote, refs = foresight.push(command, project.git_root)
    return _event(["pre-push", remote, remote], refs, _mark(event), project, deadline) if refs else (0, "")


def _commit(commands: Sequence[Command], event: Event, project: Project, deadline: float) -> tuple[int, str]:
    """A rule's program may stage what it has mended. That is in an index which the real commit never sees."""
    with tempfile.TemporaryDirectory(prefix="nudges-") as folder:
        variables = foresight.index(fs.join(folder, "index"), commands, event.cwd, project)
        before = foresight.staged(variables, project)
        status, said = _event(["pre-commit"], "", {**variables, **_mark(event)}, project, deadline)
        if status or (after := foresight.staged(variables, project)) == before:
            return status, said
        real = foresight.staged(
            foresight.index(fs.join(folder, "again"), commands, event.cwd, project), project
        )
    if names := sorted({line.partition("\t")[2] for line in after ^ real}):
        start = BEFOREHAND.format(hook="pre-commit")
        return 1, f"{start} A rule's program has changed {some_of(names, 10)}. Stage that, and commit again."
    return 0, said


def _mark(event: Event) -> dict[str, str]:
    """The variable by which Git's hook would know that it runs in this agent's shell."""
    return {registry.adapter(event.agent).marks[0]: "1"}


def _event(
    arguments: Sequence[str], refs: str, variables: Mapping[str, str], project: Project, deadline: float
) -> tuple[int, str]:
    """The exit status of `nudges event`, and what it has printed."""
    # With -P no project can supply a module.
    argv = [sys.executable, "-P", "-m", "nudges", "event", *arguments]
    env = {**os.environ, **variables}
    seconds, kept = deadline - time.monotonic(), (KEPT_OF_END, 0)
    status, _, said = programs.run(argv, os.fsencode(refs), project.git_root, seconds, env, kept)
    if status is None:
        raise Unavailable("they took longer than the agent waits for a hook")
    return status, said.decode("utf-8", "replace").strip()
