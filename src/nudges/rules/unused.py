"""Rule files below the project's root that nothing lists, so that no event can reach them."""

from nudges.projects.project import RULE_FILES, Project
from nudges.rules.packages import FILE_NAMES
from nudges.rules.problems import Loaded, Problem
from nudges.workspace.tree import files_like

ADVICE = "Move its rules to the outermost rule file, or to the nudges.yaml of a folder that `packages` lists."


def unused(project: Project, loaded: Loaded) -> list[Problem]:
    if not project.has_rules:
        return []
    used = {*map(project.label, loaded.files)}
    used |= {f"{folder}/{name}" for folder in loaded.package_folders for name in FILE_NAMES}
    nested = files_like(project.root, tuple(f"*/{name}" for name in RULE_FILES))
    return [Problem(name, 0, f"unused. {ADVICE}") for name in nested if name not in used]
