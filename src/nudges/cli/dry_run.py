"""Showing what a plan would change, as a diff."""

from difflib import unified_diff

from nudges.cli.output import harmless, say
from nudges.engine.matching.secrets import masked
from nudges.install import changes
from nudges.install.changes import Plan
from nudges.projects.project import Project

COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def show(plan: Plan, project: Project) -> None:
    changed = [one for one in changes.rehearse(plan.changes, project) if one.old != one.new]
    for change, old, new in changed:
        name = project.label(change.path)
        if not change.is_for_review:
            continue
        names = ("/dev/null" if old is None else f"a/{name}", f"b/{name}")
        for line in unified_diff((old or "").splitlines(), (new or "").splitlines(), *names, lineterm=""):
            say(harmless(masked(line)), COLOURS.get(line[:1]))
    say("\nNothing was written. Without --dry-run:" if changed else "Nothing would change.")
    for change, old, new in changed:
        say(f"{changes.outcome(old, new):>9}  {project.label(change.path)}")
