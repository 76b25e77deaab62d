"""What Git itself did to the work tree during a shell call, from the reflog and from the command line."""

from __future__ import annotations

from itertools import groupby

from nudges.record import Record
from nudges.shell.words import compile_words, matches
from nudges.workspace import git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from nudges.project import Project
    from nudges.shell.commands import Line

# Commands that can write files without moving HEAD, each with the forms in which it does not.
THROUGH_INDEX = {
    **dict.fromkeys(("merge", "pull", "rebase", "cherry-pick", "revert", "am", "clean", "reset --hard"), ()),
    "checkout": ("checkout -b", "checkout -B"),
    "restore": ("restore --staged",),
    "stash": ("stash list", "stash show", "stash drop", "stash clear"),
}
PAST_INDEX = dict.fromkeys(("stash pop", "stash apply", "stash branch", "restore --source"), ())


class GitChanges(Record):
    blobs: dict[str, str]  # By name, what a checkout, merge or the like put there.
    committed: set[str]  # The files in the agent's own commits.
    through_index: bool  # A file that is as the index has it may be Git's work.
    past_index: bool  # Any file may be.


def git_changes(project: Project, line: Line, old_head: str, head: str, reflog_from: int) -> GitChanges:
    moves = list(_moves(project, reflog_from))
    if not moves and head != old_head:  # There is no reflog to read.
        moves = [(old_head, head, _runs(line, {"commit": ()}))]
    blobs: dict[str, str] = {}
    committed: set[str] = set()
    for old, new, own in moves:
        for name, (_, blob) in git.changes(project.git_root, old, new).items():
            if own:
                committed.add(name)
            else:
                blobs[name] = blob
                committed.discard(name)
    return GitChanges(blobs, committed, _runs(line, THROUGH_INDEX), _runs(line, PAST_INDEX))


def _moves(project: Project, start: int) -> Iterator[tuple[str, str, bool]]:
    """HEAD's moves, and whether each is by a commit. Those of one kind in a row, as in a rebase, are one."""
    try:
        with open(git.reflog(project.git_dir), "rb") as file:
            file.seek(start)
            lines = [
                line for line in file.read().decode("utf-8", "replace").split("\n") if line.count(" ") > 1
            ]
    except OSError:
        return
    for own, group in groupby(lines, lambda line: line.partition("\t")[2].startswith("commit")):
        steps = [line.split(" ", 2) for line in group]
        old, new = (one if one.strip("0") else "" for one in (steps[0][0], steps[-1][1]))
        if old != new:
            yield old, new, own


def _runs(line: Line, forms: Mapping[str, tuple[str, ...]]) -> bool:
    for command in (command for command in line.commands if command.layers[-1].program.text == "git"):
        for form, exceptions in forms.items():
            fits = (matches(compile_words(f"git {one}"), command) for one in (form, *exceptions))
            if next(fits) and not any(fits):
                return True
    return False
