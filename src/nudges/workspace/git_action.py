"""The commit or the push that one of Git's hooks is called for."""

import os
from collections.abc import Sequence
from functools import cached_property

from nudges.engine.facts import Version
from nudges.model.area import Area
from nudges.projects.project import Project, small_text
from nudges.system import fs
from nudges.workspace.git import NAMES, answer, differences, pathspec, records

RAW = ("--raw", "--no-abbrev", "--no-renames", "--no-relative", "--ignore-submodules", "-z")


class GitAction:
    def __init__(self, hook: str, arguments: Sequence[str], refs: str, project: Project) -> None:
        """`refs` is what Git gives a pre-push hook on stdin."""
        self._is_commit = hook == "pre-commit"
        self._remote = arguments[0] if arguments else os.environ.get("PRE_COMMIT_REMOTE_NAME", "")
        self._root, self._start = project.git_root, start_of_hook(project)
        self._git_dir = project.git_dir
        self._versions: dict[tuple[str, ...], list[Version]] = {}  # By an area's pathspec.
        # Each line is: local ref, local id, remote ref, remote id. An id of zeros is a deleted or a new ref.
        lines = [line.split() for line in refs.splitlines() if len(line.split()) >= 4]
        # By the id of what is pushed, its name.
        self._tips = {line[-3]: " ".join(line[:-3]) for line in lines if line[-3].strip("0")}
        self._known = [line[-1] for line in lines if line[-1].strip("0")]
        self.pushed = [line[-2] for line in lines]
        if not lines:  # A hook manager has read them itself.
            self.pushed = os.environ.get("PRE_COMMIT_REMOTE_BRANCH", "").split()
            tip = os.environ.get("PRE_COMMIT_TO_REF") or "HEAD"
            self._tips = {tip: os.environ.get("PRE_COMMIT_LOCAL_BRANCH") or tip}

    @cached_property
    def changed_paths(self) -> list[str]:
        """The files that are staged, or that are changed by the commits which the remote does not have."""
        return list(dict.fromkeys(path for paths in self._changes.values() for path in paths))

    def versions(self, area: Area) -> list[Version]:
        """Each is compared with the area's files. Until a program starts, one answer serves all its rules."""
        limit = pathspec(self._root, area)
        if limit not in self._versions:
            self._versions[limit] = self._compared(limit)
        return self._versions[limit]

    def forget(self) -> None:
        """A program starts, and may change any file."""
        self._versions.clear()

    def _compared(self, limit: tuple[str, ...]) -> list[Version]:
        if self._is_commit:
            return [Version("the commit", True, self._changes[""], self._unlike(limit))]
        checked_out = self._tree_of("HEAD")
        return [
            Version(
                name.removeprefix("refs/heads/"),
                tree == checked_out,
                self._changes[tip],
                self._unlike(limit, tip),
            )
            for tip, name in self._tips.items()
            if (tree := self._tree_of(tip))  # A tag may name a blob.
        ]

    @cached_property
    def staged_blobs(self) -> dict[str, tuple[str, str]]:
        """By path, a file's blobs in the last commit and in the index. One that has moved keeps its past."""
        found = differences(self._start, "diff", "--cached", *RAW, "--find-renames")
        return {fs.join(self._root, one.name): one.plain_blobs for one in found}

    def _tree_of(self, commit: str) -> str:
        return answer(self._start, "rev-parse", "--verify", "--quiet", f"{commit}^{{tree}}")

    @cached_property
    def _changes(self) -> dict[str, dict[str, None]]:
        """By the id of what is pushed. A commit has none yet."""
        if self._is_commit:
            paths = self._paths("diff", *NAMES, "--cached")
            for parent in small_text(fs.join(self._git_dir, "MERGE_HEAD")).split():
                # What is as one of the parents has it was judged there.
                differing = self._paths("diff", *NAMES, "--cached", parent, "--")
                paths = {path: None for path in paths if path in differing}
            return {"": paths}
        is_named = self._remote in answer(self._start, "remote").split()
        theirs = (*self._known, f"--remotes={self._remote}" if is_named else "--remotes")
        options = ("--format=", "--no-show-signature", "--root", "--cc", "--ignore-missing")
        return {tip: self._paths("log", *options, *NAMES, tip, "--not", *theirs, "--") for tip in self._tips}

    def _unlike(self, limit: tuple[str, ...], *commit: str) -> dict[str, tuple[int, str]]:
        """Where the work tree differs from that commit, or else from the index."""
        found = differences(self._start, "diff", *RAW, *commit, "--", *limit)
        return {fs.join(self._root, one.name): (int(one.old_mode, 8), one.old_blob) for one in found}

    def _paths(self, *arguments: str) -> dict[str, None]:
        return dict.fromkeys(fs.join(self._root, name) for name in records(self._start, *arguments))


def start_of_hook(project: Project) -> str:
    """Not the project root: Git may name the index relative to where it started the hook."""
    return os.getcwd() if project.git_root and not os.environ.get("NUDGE_PROJECT_DIR") else project.root
