"""Finding the project that an event belongs to, and the rule files that apply to it."""

from __future__ import annotations

import os
from os.path import basename, dirname, exists, isdir, isfile, join

from nudges import folders
from nudges.record import Record

# Set for the optimiser's nested agent, where it turns every nudge off. The name is that of @snevins/nudges.
NESTED_GUARD = "NUDGES_USER_PROMPT_SUBMIT_ACTIVE"
# Each file name, with the module in config/formats that reads it.
RULE_FILES = {
    "nudges.yaml": "native",
    "nudges.yml": "native",
    ".nudges.json": "snevins",
    ".nudge.yaml": "attune",
    ".nudge.yml": "attune",
}


class Source(Record):
    path: str
    reader: str
    personal: bool = False
    text: str | None = None  # For rules that are in no file; `path` is then what to call them.


class Project(Record):
    root: str
    sources: tuple[Source, ...] = ()
    git_root: str = ""

    @property
    def git_dir(self) -> str:
        """A linked worktree has its own."""
        marker = join(self.git_root, ".git")
        if not self.git_root or isdir(marker):
            return self.git_root and marker
        try:
            with open(marker, "rb") as file:
                target = os.fsdecode(file.read().removeprefix(b"gitdir:").strip())
        except OSError:
            return ""
        folder = os.path.normpath(join(self.git_root, target))
        return folder if isdir(folder) else ""

    @property
    def main_checkout(self) -> str:
        """The Git root, or for a linked worktree that of the checkout that it was added to."""
        worktrees = dirname(self.git_dir)
        linked = basename(worktrees) == "worktrees" and basename(dirname(worktrees)) == ".git"
        return dirname(dirname(worktrees)) if linked else self.git_root

    @property
    def state_dir(self) -> str:
        """Under the Git directory, since a sandboxed `git commit` cannot write to the home directory."""
        if chosen := os.environ.get("NUDGE_STATE_DIR"):
            return os.path.abspath(chosen)
        git_dir = self.git_dir
        return join(git_dir, "nudges") if git_dir else join(folders.xdg("STATE"), "projects", self._slug)

    @property
    def cache_dir(self) -> str:
        return join(folders.xdg("CACHE"), self._slug)

    @property
    def hints_dir(self) -> str:
        """For hints that wait for a tool's result."""
        return join(self.cache_dir, "mail")

    def untold_dir(self, harness: str) -> str:
        """For faults that wait for a reply that can carry them."""
        return join(self.cache_dir, f"untold-{harness}")

    def heard_file(self, harness: str) -> str:
        """Its time is when that harness last called, which is all that a quiet call can afford to record."""
        return join(self.cache_dir, f"heard-{harness}")

    def note_heard(self, harness: str) -> None:
        try:
            os.utime(self.heard_file(harness))
        except OSError:
            try:
                folders.write_whole(self.heard_file(harness), b"")
            except OSError:
                pass

    @property
    def _slug(self) -> str:
        path = os.fsencode(self.root)
        number = int.from_bytes(path) % (2**61 - 1)  # A hash that needs no import.
        return f"{basename(self.root)[:40]}-{number:x}"

    def label(self, path: str) -> str:
        """A path as it is shown to people: from the project root, or from their home."""
        if within(path, self.root):
            return os.path.relpath(path, self.root)
        home = os.path.expanduser("~")
        return join("~", os.path.relpath(path, home)) if within(path, home) else path


def discover(start: str = "", agent_dir: str = "") -> Project:
    """`agent_dir` is the agent's own idea of the project; it serves when the agent has wandered off."""
    if chosen := os.environ.get("NUDGE_PROJECT_DIR"):
        root = os.path.abspath(chosen)
        sources, checkout = sources_in(root), git_root(root)
    else:
        agent_dir = agent_dir and os.path.abspath(agent_dir)
        root, sources, checkout = _search(os.path.abspath(start or agent_dir), agent_dir)
    if chosen := os.environ.get("NUDGE_CONFIG_FILE"):
        sources = [source for source in sources if source.reader != "snevins"]
        sources.append(Source(join(root, chosen), "snevins"))
    personal = personal_sources()
    own = [source for source in sources if all(source.path != other.path for other in personal)]
    return Project(root, (*own, *personal), checkout)


def sources_in(folder: str) -> list[Source]:
    paths = ((f"{folder.rstrip('/')}/{name}", reader) for name, reader in RULE_FILES.items())
    sources = [Source(path, reader) for path, reader in paths if exists(path)]
    if isdir(more := join(folder, ".nudge")):
        found = (join(parent, name) for parent, _, names in os.walk(more) for name in names)
        sources += [Source(path, "attune") for path in sorted(found) if path.endswith((".yaml", ".yml"))]
    return sources


def personal_sources() -> list[Source]:
    config = folders.xdg("CONFIG")
    paths = [(join(config, name), reader) for name, reader in RULE_FILES.items() if reader == "native"]
    paths.append((join(dirname(config), "nudge/rules.yaml"), "attune"))
    return [Source(path, reader, personal=True) for path, reader in paths if isfile(path)]


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def spellings(path: str, cwd: str) -> tuple[str, ...]:
    """The whole path as it was written and, if that differs, where it really leads."""
    whole = join(cwd, os.path.expanduser(path) if path.startswith("~/") else path)
    try:
        return tuple(dict.fromkeys((os.path.normpath(whole), os.path.realpath(whole))))
    except ValueError:  # No file can have this name.
        return (os.path.normpath(whole),)


def ancestors(folder: str) -> list[str]:
    """The folder and those above it, as far as the Git root."""
    return _climb(os.path.abspath(folder))[0]


def git_root(folder: str) -> str:
    return _climb(folder)[1]


def _search(start: str, agent_dir: str) -> tuple[str, list[Source], str]:
    chain, checkout = _climb(start)
    if not checkout:
        # With no Git root to stop at: the agent's project from the outside in, then the nearest of our own.
        inside = [folder for folder in chain if agent_dir and within(folder, agent_dir)]
        chain = [*reversed(inside), *chain[len(inside) :]]
    for folder in reversed(chain) if checkout else chain:
        if (sources := sources_in(folder)) and (checkout or _may_have_rules(folder, start, agent_dir)):
            return folder, sources, checkout
    if agent_dir and agent_dir != start:
        elsewhere = _search(agent_dir, agent_dir)
        if elsewhere[1] or not checkout:
            return elsewhere
    return checkout or start, [], checkout


def _may_have_rules(folder: str, start: str, agent_dir: str) -> bool:
    if folder == start or (agent_dir and within(folder, agent_dir)):
        return True
    status = os.stat(folder)
    return folders.is_own(status) and not status.st_mode & 0o002  # Anyone can leave a file in /tmp.


def _climb(start: str) -> tuple[list[str], str]:
    """The folders from here up to the Git root, and that root; outside Git, all the way up."""
    chain = [start]
    while not exists(join(chain[-1], ".git")):
        if dirname(chain[-1]) == chain[-1]:
            return chain, ""
        chain.append(dirname(chain[-1]))
    return chain, chain[-1]
