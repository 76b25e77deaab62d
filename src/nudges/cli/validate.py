from __future__ import annotations

import os
from collections.abc import Iterator

import typer

from nudges.cli.output import WRONG_USAGE, Json, plural, print_json, say, warn
from nudges.config import trust
from nudges.config.load import load, notifications
from nudges.config.problems import Problem
from nudges.project import RULE_FILES, Project, discover
from nudges.workspace.git import answer


def validate(json: Json = False) -> None:
    """Load every rule file and report what cannot work."""
    project = discover()
    loaded = load(project, remember=True)
    reworded = (rule for rule in notifications().rules if rule.line)
    loaded = loaded.replace(rules=(*loaded.rules, *reworded))
    files = [project.label(source.path) for source in project.sources]
    notes = [*map(trust.complaint, trust.unapproved(project, loaded.rules)), *map(str, _unused(project))]
    if json:
        fields = ("file", "line", "rule", "message")
        problems = [{field: getattr(problem, field) for field in fields} for problem in loaded.problems]
        print_json(
            {"files": files, "rules": [r.name for r in loaded.rules], "problems": problems, "notes": notes}
        )
    else:
        for problem in loaded.problems:
            say(str(problem), "red", err=True)
        warn(notes)
        outcome = plural(len(loaded.problems), "problem") if loaded.problems else "no problems"
        summary = f"{plural(len(loaded.rules), 'rule')} from {', '.join(files)}; {outcome}."
        say(summary if files else "There is no rule file here. Start with `nudges init`.")
    if loaded.problems:
        raise typer.Exit(WRONG_USAGE)


def _unused(project: Project) -> Iterator[Problem]:
    """Rule files below the root, which no event can reach."""
    if not any(not source.personal for source in project.sources):
        return
    if project.git_root:
        globs = [f":(glob)*/**/{name}" for name in RULE_FILES]
        names = answer(
            project.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard", *globs
        ).split("\0")
    else:
        names = [os.path.relpath(path, project.root) for path in _below(project.root)]
    used = {project.label(source.path) for source in project.sources}
    for name in sorted(set(names) - used - {""}):
        yield Problem(name, 0, "unused: only the outermost folder's rule files apply. Move its rules there.")


def _below(root: str) -> Iterator[str]:
    for folder, inner, files in os.walk(root):
        inner[:] = [name for name in inner if not name.startswith(".") and name != "node_modules"]
        yield from (os.path.join(folder, name) for name in files if name in RULE_FILES)
