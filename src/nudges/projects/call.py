"""The projects that one call reaches: the session's own, where the agent stands, and where the call leads."""

import os
from collections.abc import Mapping

from nudges.front.paths import folders_of, paths_in, within
from nudges.model.event import Event
from nudges.projects.project import Project, git_root, holding, superproject
from nudges.system import fs


class CallProjects:
    def __init__(self, home: Project, event: Event, visited: Mapping[str, bool] = {}) -> None:
        """`visited` are the roots of the other projects in which the session has worked, in that order,
        each with whether it has rules. The event's folder has to be a real path.
        """
        self.home = home  # Where the session started.
        self.all = [home]  # All whose rules apply to the event.
        self.superprojects: list[Project] = []
        self._cwd = event.cwd
        self._is_fixed = bool(os.environ.get("NUDGE_PROJECT_DIR"))
        self._holders: dict[str, Project] = {}
        self._add_superprojects(home.git_root)
        self.own = list(self.all)  # Their rules go wherever the session does.
        self.here = self._add(event.cwd)  # Where the agent stands.
        self.folders = _folders(event)
        self.named = [self._add(folder) for folder in self.folders]  # Those of the call's paths.
        self.touched = list(self.all)  # All but those that only earlier calls have reached.
        # A session that starts where there are no rules keeps its journal in the first project that has some.
        earlier = (self._add(root) for root, has_rules in visited.items() if has_rules)
        # `earlier` is lazy, so those projects are taken in only until one with rules is found.
        candidates = (one for some in (self.own, earlier, self.touched) for one in some)
        self.journal_project = next((one for one in candidates if one.has_rules), home)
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
        for known in self.all:
            if known.git_root == checkout and known.has_rules and within(folder, known.root):
                return known
        if project := holding(folder):
            self._add_superprojects(checkout)
            self._include(project)
        around = (known for known in self.all if within(folder, known.root))
        return max(around, key=lambda known: len(known.root), default=self.home)

    def _add_superprojects(self, checkout: str) -> None:
        if not self._is_fixed and (outer := superproject(checkout)):
            self._add_superprojects(outer)
            if project := holding(fs.dirname(checkout)):
                self.superprojects.append(project)
                self._include(project)

    def _include(self, project: Project) -> None:
        """One with no rule file is still where the person's own globs start, unless another surrounds it."""
        is_new = all(known.root != project.root for known in self.all)
        if is_new and (project.has_rules or not self.is_nested(project)):
            self.all.append(project)

    def is_nested(self, project: Project) -> bool:
        """Whether its files are also another project's, as a submodule's are and a worktree's are not."""
        return any(
            known.has_rules and within(project.root, known.root) and known.identity != project.identity
            for known in (self.home, *self.superprojects)
        )


def _folders(event: Event) -> list[str]:
    """The real folders of the files that the call names, and those that a line may move to."""
    named = event.edited_paths
    if event.kind in ("read", "search"):
        named += event.targets
    if event.kind == "shell":
        named += paths_in(event.text, event.language, event.cwd)
    return folders_of(named, event.cwd)
