"""Recognising how Git calls nudges: by a block of ours in a hook, or by jobs of ours in lefthook."""

from nudges.projects.project import Project, git_dir_of, small_text
from nudges.system import fs

OPEN, CLOSE = "# >>> nudges >>>", "# <<< nudges <<<"
LEFTHOOK_STEMS = ("lefthook", ".lefthook", ".config/lefthook")
LEFTHOOK_ENDINGS = (".yml", ".yaml", ".json", ".jsonc", ".toml")


def lefthook_settings(project: Project, *, shared: bool) -> str:
    """The team's file, or the one that lefthook has for a single checkout. It is empty if there is none."""
    middle = "" if shared else "-local"
    names = (stem + middle + ending for stem in LEFTHOOK_STEMS for ending in LEFTHOOK_ENDINGS)
    return next(filter(fs.isfile, (fs.join(project.git_root, name) for name in names)), "")


def is_displaced(project: Project, hook: str) -> bool:
    """Whether lefthook has taken the hook over, and its settings in this checkout know nothing of us."""
    git_dir = git_dir_of(project.main_checkout)
    script = small_text(fs.join(git_dir, "hooks", hook)) if git_dir else ""
    if "call_lefthook" not in script or OPEN in script:
        return False
    return not any("nudges" in small_text(lefthook_settings(project, shared=one)) for one in (True, False))


def complaint(project: Project, hook: str) -> str:
    return (
        f"lefthook runs Git's {hook} hook in {project.git_root} and does not call nudges, "
        "so only an agent's commits and pushes are judged. Run `nudges install git` there."
    )
