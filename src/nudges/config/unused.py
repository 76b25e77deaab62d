"""Rule files below the project's root, which no event can reach."""

from __future__ import annotations

import os
from collections.abc import Iterator

from nudges.config.problems import Problem
from nudges.project import RULE_FILES, Project
from nudges.workspace.git import answer


def unused(project: Project) -> list[Problem]:
    if all(source.personal for source in project.sources):
        return []
    used = {project.label(source.path) for source in project.sources}
    message = "unused: only the outermost folder's rule files apply. Move its rules there."
    return [Problem(name, 0, message) for name in sorted(set(_nested(project)) - used)]


def _nested(project: Project) -> Iterator[str]:
    if project.git_root:
        globs = [f":(glob)*/**/{name}" for name in RULE_FILES]
        listed = answer(project.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard", *globs)
        yield from filter(None, listed.split("\0"))
        return
    for folder, inner, files in os.walk(project.root):
        inner[:] = [name for name in inner if not name.startswith(".") and name != "node_modules"]
        yield from (project.label(os.path.join(folder, name)) for name in files if name in RULE_FILES)
