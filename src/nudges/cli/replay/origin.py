"""Where a past session ran, which may be another worktree, another clone or another machine."""

import re

from nudges.front.paths import spellings, within
from nudges.projects.project import Project, git_root, roots_in_worktrees
from nudges.system import fs

# Where Claude Code makes its own checkouts, each of which is a project root to a hook.
WORKTREE = re.compile(r".*/\.claude/worktrees/[^/]+")
HOME = re.compile(r"(?:/home|(?:/[a-z]|[A-Z]:)?/Users)/[^/]+|/root(?=/|$)")
# Outside Windows, such a path is taken for a relative one, so a folder may have been put in front of it.
DRIVE = re.compile(r"^(?:.*/)?([A-Za-z]):/")


def roots_of(project: Project) -> list[str]:
    """Each name of the project's root, in each of its worktrees."""
    return [name for root in roots_in_worktrees(project) for name in spellings(root, "/")]


class Origin:
    """Paths are given out as this machine would have them, so that `~/` in a rule is the session's home."""

    def __init__(self, launched: str, project: Project) -> None:
        self.project, self._roots = project, roots_of(project)
        self._is_from_windows = not fs.isabs(launched) and launched[1:2] == ":"
        self._home = ""
        # If not, the folder is gone or on another machine, and nothing on this one tells about it.
        self.is_here = fs.isdir(launched) or any(within(launched, root) for root in self._roots)
        if not self.is_here and (home := HOME.match(self.local(launched))):
            self._home = home[0]
        self.doubt = ""  # Why the root may be another folder.
        self.root = self._known_root(self.local(launched)) if self.is_here else ""
        if not self.root:
            self.root = self._likely_root(launched)

    def local(self, path: str) -> str:
        """A whole path of the session."""
        if self._is_from_windows:
            path = DRIVE.sub(lambda drive: f"/{drive[1].lower()}/", path.replace("\\", "/"))
        return _moved(fs.normpath(path), self._home, fs.expanduser("~"))

    def as_recorded(self, path: str) -> str:
        return _moved(path, fs.expanduser("~"), self._home)

    def root_of(self, path: str) -> str:
        """The project's root in the checkout that has the path. It is empty if none is known to."""
        return self._known_root(path, self.root)

    def may_be_a_checkout(self, folder: str) -> bool:
        """Whether a folder outside the session's checkout may have been in another one of the project."""
        return bool(self.root_of(folder)) or not (self.is_here and fs.isdir(folder))

    def today(self, path: str) -> str:
        """The same file in a checkout that Git can be asked about."""
        root = self.root_of(path)
        if root and not (self.is_here and fs.isdir(root)):
            return _moved(path, root, self.project.root)
        return path

    def _known_root(self, path: str, *more: str) -> str:
        if worktree := WORKTREE.match(path):
            return worktree[0]
        roots = (*self._roots, *more) if self.is_here else more
        return max((root for root in roots if within(path, root)), key=len, default="")

    def _likely_root(self, launched: str) -> str:
        """The session began at the root, unless its folder is one of those in the project."""
        folder, project = self.local(launched), self.project
        if worktree := WORKTREE.match(folder):
            return worktree[0]
        if self.is_here and (checkout := git_root(folder)):
            return checkout + project.root.removeprefix(project.git_root or project.root)
        parts = folder.split("/")
        above = [
            "/".join(parts[:length]) or "/"
            for length in range(1, len(parts))
            if fs.isdir(fs.join(project.root, *parts[length:]))
        ]
        names = {fs.basename(project.root), fs.basename(project.identity)}
        if named := [root for root in (*above, folder) if fs.basename(root) in names]:
            return named[0]
        if above:
            inner = fs.relpath(folder, above[0])
            self.doubt = f"{launched} was taken for the project's root, but may be its folder {inner}"
        return folder


def _moved(path: str, old: str, new: str) -> str:
    return new + path.removeprefix(old) if old and new and within(path, old) else path
