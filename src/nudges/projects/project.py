"""Finding the project that an event belongs to, and the rule files that apply to it."""

import os
import stat
from typing import NamedTuple

from nudges import system
from nudges.front.paths import real, short_hash, within
from nudges.system import fs

# Set for the optimiser's nested agent, where it turns every nudge off. The name is that of @snevins/nudges.
NESTED_GUARD = "NUDGES_USER_PROMPT_SUBMIT_ACTIVE"
# Each file name, with the module in rules/formats that reads it.
RULE_FILES = {
    "nudges.yaml": "native",
    "nudges.yml": "native",
    ".nudges.json": "snevins",
    ".nudge.yaml": "attune",
    ".nudge.yml": "attune",
}
RULE_FOLDER = ".nudge"  # Each YAML file in it is a rule file of attunehq/nudge.
SIGNS = (".git", RULE_FOLDER, *RULE_FILES)  # Any of these may make a folder a project.
NOTE_FOLDERS = (".nudges/notes", ".nudge/learned")
NOTES = "notes"  # In place of a reader: a folder of notes gives rules even where there is no rule file.


class Source(NamedTuple):
    path: str
    reader: str
    personal: bool = False
    text: str | None = None  # For rules that are in no file; `path` is then what to call them.


class Project(NamedTuple):
    root: str
    sources: tuple[Source, ...] = ()
    git_root: str = ""

    @staticmethod
    def at(root: str) -> "Project":
        """For a root that is known already, when its rule files do not matter."""
        return Project(root, git_root=git_root(root))

    @property
    def git_dir(self) -> str:
        return git_dir_of(self.git_root)

    @property
    def has_rules(self) -> bool:
        """Whether it has a rule file, apart from the person's."""
        return any(
            not source.personal and source.text is None and source.reader != NOTES for source in self.sources
        )

    @property
    def repository(self) -> str:
        """The same for all the worktrees of one: the main checkout, or the folder of a bare repository."""
        git_dir = self.git_dir
        # Git notes where each worktree is. A folder that only claims to be one gets none of the approvals.
        if fs.basename(fs.dirname(git_dir)) != "worktrees" or _checkout_of(git_dir) != self.git_root:
            return self.git_root
        return fs.dirname(fs.dirname(git_dir)).removesuffix("/.git")

    @property
    def main_checkout(self) -> str:
        """The Git root, or for a linked worktree that of the checkout that it was added to."""
        main = self.repository
        return main if main == self.git_root or fs.exists(fs.join(main, ".git")) else self.git_root

    @property
    def identity(self) -> str:
        """The root as it is in the main checkout, which a project has in common with its worktrees."""
        if outer := superproject(self.git_root):
            return Project.at(outer).identity + self.root.removeprefix(outer)
        return self.repository + self.root.removeprefix(self.git_root)

    @property
    def state_dir(self) -> str:
        """Under the Git directory, since a sandboxed `git commit` cannot write to the home directory."""
        if chosen := os.environ.get("NUDGE_STATE_DIR"):
            return fs.abspath(chosen)
        git_dir = self.git_dir
        return fs.join(git_dir, "nudges") if git_dir else fs.join(system.xdg("STATE"), "projects", self._slug)

    @property
    def lock_folder(self) -> str:
        """A program that may write the project's files locks this. Packages share it with their checkout."""
        return self.git_root or self.root

    @property
    def program_file(self) -> str:
        """It is there while such a program runs, and has copies of its files."""
        return fs.join(self.state_dir, f"program-{short_hash(self.lock_folder)}")

    @property
    def first_session_file(self) -> str:
        """It is there once a session has seen to what a new clone lacks."""
        return fs.join(self.state_dir, "completed")

    def snapshot_owner(self, path: str) -> "Project":
        """The project whose snapshots have this file: that of its checkout, or outside Git this one."""
        checkout = git_root(fs.dirname(path))
        return Project.at(checkout) if checkout else self

    @property
    def snapshots_dir(self) -> str:
        """Each checkout has its own, even if they all share the journal's folder."""
        is_shared = os.environ.get("NUDGE_STATE_DIR")
        return fs.join(
            self.state_dir, f"snapshots-{short_hash(self.lock_folder)}" if is_shared else "snapshots"
        )

    @property
    def aside_dir(self) -> str:
        """It is there while a program is shown other content, and has the work tree's own files."""
        return fs.join(self.snapshots_dir, "aside")

    @property
    def note_folders(self) -> list[str]:
        """Where its learned notes may be."""
        return [f"{self.root}/{name}" for name in NOTE_FOLDERS]

    @property
    def cache_dir(self) -> str:
        return fs.join(system.xdg("CACHE"), self._slug)

    @property
    def _slug(self) -> str:
        return f"{fs.basename(self.root)[:40]}-{short_hash(self.root)}"

    def label(self, path: str) -> str:
        """A path as it is shown to people: from the project root, or from their home."""
        if within(path, self.root):
            return fs.relpath(path, self.root)
        home = fs.expanduser("~")
        return fs.join("~", fs.relpath(path, home)) if within(path, home) else path


def discover(start: str = "", agent_dir: str = "") -> Project:
    """`agent_dir` is the agent's own idea of the project; it serves when the agent has wandered off."""
    if chosen := os.environ.get("NUDGE_PROJECT_DIR"):
        root = fs.realpath(chosen)
        sources, checkout = sources_in(root), git_root(root)
    else:
        written, agent_dir = fs.abspath(start or agent_dir), agent_dir and real(agent_dir)
        root, sources, checkout = _search(real(written), agent_dir)
        if not (sources or checkout) and root != written and git_root(written):  # A link that leads out.
            root, sources, checkout = _search(real(git_root(written)), agent_dir)
    if chosen := os.environ.get("NUDGE_CONFIG_FILE"):
        sources = [source for source in sources if source.reader != "snevins"]
        sources.append(Source(fs.join(root, chosen), "snevins"))
    return _with_personal(root, sources, checkout)


def holding(folder: str) -> Project | None:
    """The project of a real folder that a call only names or passes through."""
    root, sources, checkout = _search(folder, "", is_chosen=False)
    return _with_personal(root, sources, checkout) if sources or checkout else None


def superproject(checkout: str) -> str:
    """The checkout of which this one is a submodule, if it is one."""
    outer = git_root(fs.dirname(checkout)) if checkout not in ("", "/") else ""
    if not outer:
        return ""
    settings = (line.partition("=") for line in small_text(fs.join(outer, ".gitmodules")).splitlines())
    paths = (value.strip().strip('"') for key, _, value in settings if key.strip() == "path")
    return outer if checkout in (fs.normpath(fs.join(outer, path)) for path in paths) else ""


def git_dir_of(checkout: str) -> str:
    """A linked worktree has its own. It is empty if there is none."""
    if not checkout:
        return ""
    if fs.isdir(marker := fs.join(checkout, ".git")):
        return marker
    target = small_text(marker).removeprefix("gitdir:").strip()
    folder = target and fs.realpath(fs.join(checkout, target))
    return folder if fs.isdir(folder) else ""


def roots_in_worktrees(project: Project) -> list[str]:
    """The project's root in each checkout of its repository, this one included."""
    repository, below = project.repository, project.root.removeprefix(project.git_root)
    records = fs.join(git_dir_of(repository) or repository, "worktrees")
    names = os.listdir(records) if repository and fs.isdir(records) else []
    checkouts = (project.main_checkout, *(_checkout_of(fs.join(records, name)) for name in names))
    return list(dict.fromkeys((project.root, *(checkout + below for checkout in checkouts if checkout))))


def _checkout_of(worktree_git_dir: str) -> str:
    """Where Git says that a linked worktree is."""
    marker = small_text(fs.join(worktree_git_dir, "gitdir")).strip()
    return marker and fs.dirname(fs.realpath(fs.join(worktree_git_dir, marker)))


def sources_in(folder: str) -> list[Source]:
    paths = ((f"{folder.rstrip('/')}/{name}", reader) for name, reader in RULE_FILES.items())
    sources = [Source(path, reader) for path, reader in paths if fs.exists(path)]
    if fs.isdir(more := fs.join(folder, RULE_FOLDER)):
        found = (fs.join(parent, name) for parent, _, names in os.walk(more) for name in names)
        sources += [Source(path, "attune") for path in sorted(found) if path.endswith((".yaml", ".yml"))]
    return sources


def personal_paths() -> dict[str, str]:
    """Where the person's own rule files may be, each with its reader."""
    config = system.xdg("CONFIG")
    paths = {fs.join(config, name): reader for name, reader in RULE_FILES.items() if reader == "native"}
    return paths | {fs.join(fs.dirname(config), "nudge/rules.yaml"): "attune"}


def personal_sources() -> list[Source]:
    return [
        Source(path, reader, personal=True) for path, reader in personal_paths().items() if fs.isfile(path)
    ]


def ignores_case(project: Project) -> bool:
    """Whether its file system takes a name in any case, going by one that is there."""
    known = fs.join(project.git_root, ".git") if project.git_root else project.root
    own = next((source.path for source in project.sources if fs.dirname(source.path) == project.root), known)
    other = fs.join(fs.dirname(own), fs.basename(own).swapcase())
    return other != own and fs.exists(other)


def ancestors(folder: str) -> list[str]:
    """The folder and those above it, as far as the Git root."""
    return _climb(fs.abspath(folder))[0]


def git_root(folder: str) -> str:
    return _climb(folder)[1]


def _with_personal(root: str, sources: list[Source], checkout: str) -> Project:
    personal = personal_sources()
    own = [source for source in sources if all(source.path != other.path for other in personal)]
    folder = next(filter(fs.isdir, Project(root).note_folders), "")
    return Project(root, (*own, *personal, *([Source(folder, NOTES)] if folder else ())), checkout)


def _search(start: str, agent_dir: str, *, is_chosen: bool = True) -> tuple[str, list[Source], str]:
    """`is_chosen` says that the person or their agent works in `start`, so that its rule files count."""
    chain, checkout = _climb(start)
    if not checkout:
        # With no Git root to stop at: the agent's project from the outside in, then the nearest of our own.
        inside = [folder for folder in chain if agent_dir and within(folder, agent_dir)]
        chain = [*reversed(inside), *chain[len(inside) :]]
    for folder in reversed(chain) if checkout else chain:
        sources = sources_in(folder) or _in_main_checkout(folder, checkout)
        if sources and (checkout or (is_chosen and folder == start) or _may_have_rules(folder, agent_dir)):
            return folder, sources, checkout
    if agent_dir and agent_dir != start:
        elsewhere = _search(agent_dir, agent_dir)
        if elsewhere[1] or not checkout:
            return elsewhere
    return checkout or start, [], checkout


def _in_main_checkout(folder: str, checkout: str) -> list[Source]:
    """A linked worktree lacks the rule files that have not been committed, and borrows them."""
    main = checkout and Project.at(checkout).main_checkout
    return sources_in(main + folder.removeprefix(checkout)) if main != checkout else []


def small_text(path: str) -> str:
    """Of a small file, such as Git's own are. It is empty if there is none."""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""


def _may_have_rules(folder: str, agent_dir: str) -> bool:
    if agent_dir and within(folder, agent_dir):
        return True
    status = os.stat(folder)
    return system.is_own(status) and not status.st_mode & 0o002  # Anyone can leave a file in /tmp.


def _climb(start: str) -> tuple[list[str], str]:
    """The folders from here up to the Git root, and that root; outside Git, all the way up."""
    chain = [start]
    while not _is_checkout(chain[-1]):
        if fs.dirname(chain[-1]) == chain[-1]:
            return chain, ""
        chain.append(fs.dirname(chain[-1]))
    return chain, chain[-1]


def _is_checkout(folder: str) -> bool:
    """While a command runs, Codex's sandbox keeps an empty `.git` in /tmp."""
    marker = fs.join(folder, ".git")
    if not fs.exists(marker):
        return False
    return (
        fs.isfile(marker) or fs.exists(fs.join(marker, "HEAD")) or not os.stat(folder).st_mode & stat.S_ISVTX
    )
