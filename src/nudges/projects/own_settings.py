"""The files by which a project can put a variable into the environment of a hook."""

import os
import re

from nudges.front.paths import real, within
from nudges.projects.project import Project, ancestors, small_text
from nudges.system.folders import files_in

# Those of agents, of Git's hook managers, and of tools that set up a shell. A container's settings and a CI
# job's are not among them: whoever starts one of those has chosen to run the project's code there.
WILDCARDS = (
    *(".claude/settings*.json", ".codex/*.*", ".cursor/*.json", ".gemini/*.json", ".gemini/.env"),
    *(".github/hooks/*", ".opencode/plugin*/*", ".vscode/settings.json"),
    *(".husky/*", "lefthook*", ".lefthook*", ".config/lefthook*", ".pre-commit-config.*"),
    *(".env", ".env.local", ".env.development*", ".env.production*", ".envrc"),
    *("mise*.toml", ".mise*.toml", ".config/mise*.toml"),
    *("mise/*.toml", ".mise/*.toml", ".config/mise/*.toml"),
)


def file_that_sets(variable: str, project: Project) -> str:
    """As it is shown to people. It is empty if none does."""
    top = project.git_root or project.root
    starts = [project.root, *(real(os.environ[name]) for name in os.environ if name.endswith("_PROJECT_DIR"))]
    folders = {one for start in (*starts, real(".")) for one in ancestors(start) if within(one, top)}
    paths = (path for folder in sorted(folders) for one in WILDCARDS for path in files_in([folder], one))
    setting = re.compile(rf"""(?im)^(?!\s*(#|//)).*\b{variable}["'\]\s]*[=:]""")
    return next((project.label(path) for path in paths if setting.search(_unescaped(small_text(path)))), "")


def _unescaped(text: str) -> str:
    """JSON and TOML can write any letter by its number."""
    return re.sub(r"\\u([0-9A-Fa-f]{4})", lambda found: chr(int(found[1], 16)), text)
