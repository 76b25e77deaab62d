"""The projects that one call reaches: the session's own, where the agent stands, and where the call leads."""

import os
from collections.abc import Iterator, Mapping

from nudges.model.event import Event
from nudges.projects.project import Project, git_root, holding, real, spellings, superproject, within
from nudges.system import fs

RECENT_FOLDERS = 8  # A word of a line is tried from where the line starts, and from so many later folders.
ENTERING = ("cd", "pushd", "set-location", "push-location", "sl", "chdir")
_SEPARATORS = str.maketrans(dict.fromkeys(";&|()<>=`", " "))
_SPACE = "\0"  # Stands for a space that separates no words.
_VARIABLES = {"$HOME": "~", "${HOME}": "~", "$PWD": ".", "${PWD}": ".", "$env:USERPROFILE": "~"}


class CallProjects:
    def __init__(self, home: Project, event: Event, visited: Mapping[str, bool] = {}) -> None:
        """`visited` are the roots of the other projects in which the session has worked, in that order,
        each with whether it has rules. The event's folder has to be a real path.
        """
        self.home = home  # Where the session started.
        self.projects = [home]  # All whose rules apply to the event.
        self.superprojects: list[Project] = []
        self._cwd = event.cwd
        self._is_fixed = bool(os.environ.get("NUDGE_PROJECT_DIR"))
        self._holders: dict[str, Project] = {}
        self._add_superprojects(home.git_root)
        self.own = list(self.projects)  # Their rules go wherever the session does.
        self.here = self._add(event.cwd)  # Where the agent stands.
        self.folders = list(dict.fromkeys(_folders(event)))
        self.named = [self._add(folder) for folder in self.folders]  # Those of the call's paths.
        self.touched = list(self.projects)  # All but those that only earlier calls have reached.
        # A session that starts where there are no rules keeps its journal in the first project that has some.
        earlier = (self._add(root) for root, has_rules in visited.items() if has_rules)
        # `earlier` is lazy, so those projects are taken in only until a with_journal is found.
        candidates = (one for some in (self.own, earlier, self.touched) for one in some)
        self.with_journal = next((one for one in candidates if one.has_rules), home)
        if not event.tool:  # A prompt or a stop is about all the work of a turn.
            for root in visited:
                self._add(root)

    @property
    def checkouts(self) -> list[str]:
        """Those in which the call may change files, with a rule file of their own or without."""
        roots = (self.here.git_root, *map(git_root, (self._cwd, *self.folders)))
        return list(filter(None, dict.fromkeys(roots)))

    def _add(self, folder: str) -> Project:
        """Take in the projects whose rules apply in a real folder. Returns the innermost."""
        if folder not in self._holders:
            self._holders[folder] = self.home if self._is_fixed else self._holder(folder)
        return self._holders[folder]

    def _holder(self, folder: str) -> Project:
        checkout = git_root(folder)
        for known in self.projects:
            if known.git_root == checkout and known.has_rules and within(folder, known.root):
                return known
        if project := holding(folder):
            self._add_superprojects(checkout)
            self._include(project)
        around = (known for known in self.projects if within(folder, known.root))
        return max(around, key=lambda known: len(known.root), default=self.home)

    def _add_superprojects(self, checkout: str) -> None:
        if not self._is_fixed and (outer := superproject(checkout)):
            self._add_superprojects(outer)
            if project := holding(fs.dirname(checkout)):
                self.superprojects.append(project)
                self._include(project)

    def _include(self, project: Project) -> None:
        """One with no rule file is still where the person's own globs start, unless another surrounds it."""
        is_new = all(known.root != project.root for known in self.projects)
        if is_new and (project.has_rules or not self.is_nested(project)):
            self.projects.append(project)

    def is_nested(self, project: Project) -> bool:
        """Whether its files are also another project's, as a submodule's are and a worktree's are not."""
        return any(
            known.has_rules and within(project.root, known.root) and known.identity != project.identity
            for known in (self.home, *self.superprojects)
        )


def _folders(event: Event) -> Iterator[str]:
    """The real folders of the files that the call names, and those that a line may move to."""
    paths = [path for edit in event.edits for path in (edit.path, edit.moved_from) if path]
    if event.kind in ("read", "search"):
        paths += event.targets
    if event.kind == "shell":
        paths += _paths_in(
            event.text.replace("\\", "/") if event.language == "powershell" else event.text, event.cwd
        )
    for path in dict.fromkeys(paths):
        whole = spellings(path, event.cwd)[-1]
        yield whole if fs.isdir(whole) else fs.dirname(whole)


def _paths_in(line: str, cwd: str) -> Iterator[str]:
    """The words of a line that may be paths. Too many do no harm, and the parser would be too slow here."""
    entered: list[str] = []
    tried = set()
    previous = ""
    for word in _words(line):
        first, slash, rest = word.partition("/")
        first = _VARIABLES.get(first, first)
        if first == "~":
            first = fs.expanduser(first)
        elif not first:  # A whole path has to begin with something that exists, like any other.
            top, slash, rest = rest.partition("/")
            first = f"/{top}"
        may_enter = previous.lower() in ENTERING or previous.startswith("-")
        previous = word
        for start in (cwd, *entered[-RECENT_FOLDERS:]):
            if (start, word, may_enter) in tried:
                continue
            tried.add((start, word, may_enter))
            path = fs.join(start, f"{first}/" if first[1:] == ":" else first)
            if not _exists(path):
                continue
            yield path.removesuffix("/") + slash + rest
            if may_enter and fs.isdir(folder := real(fs.join(path, rest))):
                entered = [*(one for one in entered if one != folder), folder]


def _words(line: str) -> Iterator[str]:
    """A quoted text is read in both ways: as one name, and as a script with words of its own."""
    line = line.replace("\\ ", _SPACE)
    readings = [line]
    for quote in "\"'":  # Each by itself, since an apostrophe inside the other kind quotes nothing.
        parts = enumerate(line.split(quote))
        readings.append("".join(part.replace(" ", _SPACE) if at % 2 else part for at, part in parts))
    for text in dict.fromkeys(one.replace('"', "").replace("'", "") for one in readings):
        for word in text.translate(_SEPARATORS).split():
            yield word.replace(_SPACE, " ")


def _exists(path: str) -> bool:
    try:
        return os.access(path, os.F_OK)
    except ValueError:
        return False
