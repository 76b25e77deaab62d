"""The check-up of Git's hooks."""

from collections.abc import Iterator, Sequence

from nudges.install import git, lefthook
from nudges.install.changes import Refused
from nudges.install.doctor import probe
from nudges.install.doctor.findings import Finding, fine, last_heard, note, problem
from nudges.model.event import GIT
from nudges.model.rule import Rule
from nudges.projects.project import Project
from nudges.rules.formats.native import presets
from nudges.system import fs

AGAIN = "nudges install git"


def findings(project: Project, rules: Sequence[Rule]) -> Iterator[Finding]:
    needed = [hook for hook in GIT if any(rule.on(hook) for rule in rules)]
    # A preset's rules for Git come with its others, so to go without them may be a choice.
    built_in = presets()
    wanted = [hook for hook in needed if any(rule.on(hook) and rule.preset not in built_in for rule in rules)]
    if not project.git_root:
        if needed:
            yield (problem if wanted else note)(
                "There are rules for Git, but no repository.", "Run `git init`."
            )
        return
    installed = git.installed(project)
    yield from (_of_hook(project, hook, hook in installed, hook in wanted) for hook in GIT)
    for hook in (hook for hook in needed if hook in installed):
        if settings := lefthook.skipping(project, hook):
            text = f"{project.label(settings)} has `skip` or `only` for {hook}, which leaves out nudges too."
            yield note(text, "Move that to the jobs that it is meant for.")
    if installed:
        yield _reached(project, installed[0])
        yield last_heard(project, "git")
    if needed and project.root != project.git_root:
        text = "Git runs hooks at the top of the repository, where these rules are not found."
        yield (problem if wanted else note)(text, "Move the rule file there.")


def _of_hook(project: Project, hook: str, is_installed: bool, is_needed: bool) -> Finding:
    path = git.in_force(project, hook)
    if obstacle := git.obstacle(project, hook):
        return (problem if is_installed or is_needed else note)(*obstacle)
    if git.calls(project, path, hook) > 1:
        text = f"The {hook} hook calls nudges more than once, so messages come two at a time."
        return problem(text, f"Run `nudges uninstall git {hook}`, and leave one call of your own.")
    return fine(f"Wired in {project.label(path if fs.exists(path) else fs.dirname(path))}.")


def _reached(project: Project, hook: str) -> Finding:
    try:
        named = git.program_in(git.in_force(project, hook))
    except Refused as refusal:
        return problem(f"Our block in the {hook} hook is damaged.", f"In it, {refusal}")
    return probe.unresolved(named, project, AGAIN) or probe.through_git(named, hook, project)
