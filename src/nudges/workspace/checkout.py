"""What there is to lose in a checkout. Git is asked only when a rule needs the answer."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property

from nudges import system
from nudges.engine.facts import UNKNOWN, Unavailable, Uncommitted
from nudges.model.fingerprint import digest, fingerprint
from nudges.system import fs
from nudges.workspace import calls, files, git, snapshot

_STATUS = (
    "status",
    "--porcelain",
    "--no-renames",
    "--ignore-submodules",
    "--ignored=matching",
    "-uall",
    "-z",
)


class RealCheckout:
    def __init__(self, root: str, session: str, is_kept: Callable[[str], bool] | None) -> None:
        """Without `is_kept`, a snapshot is taken to have every file that is not too large."""
        self.root = root
        self._session = fingerprint(session)
        self._is_kept = is_kept or (lambda path: not _is_large(path))

    def uncommitted(self) -> Sequence[Uncommitted]:
        return self._uncommitted

    @cached_property
    def _uncommitted(self) -> list[Uncommitted]:
        found = []
        for line in git.records(self.root, *_STATUS):
            states, path = line[:2], f"{self.root}/{line[3:]}"
            if states in ("??", "!!"):
                found.append(Uncommitted(path, "untracked" if states == "??" else "ignored"))
            elif not fs.lexists(path):
                found.append(Uncommitted(path, "deleted"))
            else:
                found.append(Uncommitted(path, "staged" if states[1] == " " else "edited"))
        return found

    def brought_by(self, revision: str) -> Collection[str] | None:
        options = ("-r", "-z", "--name-only", "--no-renames", "--diff-filter=A", "--end-of-options")
        try:
            names = git.records(self.root, "diff-tree", *options, "HEAD", revision, "--")
        except Unavailable:
            return None
        return {f"{self.root}/{name}" for name in names}

    def unapplied_stashes(self, name: str | None) -> Sequence[str] | None:
        stashes = git.answer(self.root, "stash", "list", "--format=%gd").split()
        wanted = f"stash@{{{name}}}" if name and name.isdecimal() else name
        if wanted and wanted not in stashes:
            return None
        return [one for one in stashes if wanted in (None, one) and not self._is_applied(one)]

    def has_unpushed_commits(self) -> bool:
        is_clone = fs.isdir(fs.join(self.root, ".git")) and git.answer(self.root, "remote")
        return bool(is_clone and git.answer(self.root, "rev-list", "-1", "--branches", "--not", "--remotes"))

    def is_kept(self, path: str) -> bool:
        return self._is_kept(path)

    def is_agents_own(self, path: str) -> bool:
        if not calls.writes_of(path):
            return False
        # Of a large file, a command's record has no digest.
        now = UNKNOWN if _is_large(path) else digest(files.read(path, exact=True))
        return calls.are_own(calls.origins(path, now, self._session))

    def _is_applied(self, stash: str) -> bool:
        """Whether it has met a conflict here, resolved or not, or all of its files are as it has them."""
        blobs = {name: new for name, (_, new) in git.changes(self.root, f"{stash}^", stash).items()}
        # Each line is: mode, blob, stage and name. Stage 3 is the side that was being brought in.
        conflicts = (git.answer(self.root, "ls-files", option, "-z") for option in ("-u", "--resolve-undo"))
        sides = {line.partition(" ")[2] for listing in conflicts for line in listing.split("\0")}
        if any(f"{blob} 3\t{name}" in sides for name, blob in blobs.items()):
            return True
        if git.answer(self.root, "rev-parse", "--quiet", "--verify", f"{stash}^3"):
            return False  # It has untracked files too.
        return blobs.keys().isdisjoint(git.records(self.root, "diff", *git.NAMES, stash, "--"))


def _is_large(path: str) -> bool:
    return system.stamp(path)[:1] > (snapshot.LARGEST_FILE,)
