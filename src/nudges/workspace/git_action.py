"""The commit or the push that one of Git's hooks is called for."""

import os
from collections.abc import Sequence
from functools import cached_property

from nudges.projects.project import Project
from nudges.system import fs
from nudges.workspace.git import answer, git

NAMES = ("--name-only", "--no-renames", "--no-relative", "-z")


class GitAction:
    def __init__(self, hook: str, arguments: Sequence[str], refs: str, project: Project) -> None:
        """`refs` is what Git gives a pre-push hook on stdin."""
        self._is_commit = hook == "pre-commit"
        self._remote = arguments[0] if arguments else os.environ.get("PRE_COMMIT_REMOTE_NAME", "")
        self._root, self._start = project.git_root, start_of_hook(project)
        # Each line is: local ref, local id, remote ref, remote id. An id of zeros is a deleted or a new ref.
        lines = [line.split() for line in refs.splitlines() if len(line.split()) >= 4]
        self._tips = [line[-3] for line in lines if line[-3].strip("0")]
        self._known = [line[-1] for line in lines if line[-1].strip("0")]
        self.pushed = [line[-2] for line in lines]
        if not lines:  # A hook manager has read them itself.
            self.pushed = os.environ.get("PRE_COMMIT_REMOTE_BRANCH", "").split()
            self._tips = [os.environ.get("PRE_COMMIT_TO_REF") or "HEAD"]

    @cached_property
    def changed_paths(self) -> list[str]:
        """The files that are staged, or that are changed by the commits which the remote does not have."""
        if self._is_commit:
            return self._paths("diff", *NAMES, "--cached")
        if not self._tips:
            return []
        is_named = self._remote in answer(self._start, "remote").split()
        theirs = (*self._known, f"--remotes={self._remote}" if is_named else "--remotes")
        options = ("--format=", "--no-show-signature", "--root", "--cc", "--ignore-missing")
        return self._paths("log", *options, *NAMES, *self._tips, "--not", *theirs, "--")

    def unlike_work_tree(self) -> list[str]:
        if self._is_commit:
            return self._paths("diff", *NAMES)
        return [path for tip in self._tips for path in self._paths("diff", *NAMES, tip, "--")]

    def _paths(self, *arguments: str) -> list[str]:
        names = dict.fromkeys(os.fsdecode(git(self._start, *arguments)).split("\0"))
        return [fs.join(self._root, name) for name in names if name]


def start_of_hook(project: Project) -> str:
    """Not the project root: Git may name the index relative to where it started the hook."""
    return os.getcwd() if project.git_root and not os.environ.get("NUDGE_PROJECT_DIR") else project.root
