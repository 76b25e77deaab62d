"""What Git itself did to the work tree during a shell call, going by its log of HEAD and the line."""

from collections.abc import Iterator, Mapping
from itertools import groupby, takewhile
from typing import NamedTuple

from nudges.engine.facts import UNKNOWN, Written
from nudges.front.paths import spellings
from nudges.shell import git_effects
from nudges.shell.commands import Line
from nudges.shell.writes import targets
from nudges.workspace import git
from nudges.workspace.snapshot import Snapshot

MOST_MOVES = 2000  # Of HEAD during one call. A rebase makes one for each commit.


class Move(NamedTuple):
    """Of HEAD, from one commit to another."""

    old: str
    new: str
    is_commit: bool
    merged: str = ""  # For a commit that ends a merge, its second parent.


def without_gits_work(
    changed: Mapping[str, Written],
    line: Line,
    root: str,
    before: Snapshot,
    head: str,
    entries: Mapping[str, git.FileStatus],
) -> dict[str, Written]:
    """Only what was written on top of Git's work is the agent's, and it is judged against that."""
    shown = {path for target in targets(line) for path in spellings(target.path, before.cwd)}
    through_index = git_effects.writes_through_index(line)
    past_index, only_brings = git_effects.writes_past_index(line), git_effects.only_brings(line)
    brought, committed = by_moves(root, line, before.head, head)
    left = {}
    for name, file in changed.items():
        entry, was_dirty = entries.get(name), name in before.dirty
        is_edited = entry is not None and entry.state == "edited"
        as_git_has_it = (only_brings or name not in committed) and not is_edited
        is_gits = past_index or (through_index and as_git_has_it) or (was_dirty and name in brought)
        if is_gits and file.path not in shown:
            continue
        if was_dirty:
            left[name] = file
        elif name in brought:
            if entry or name in committed:  # Otherwise it is as Git brought it.
                left[name] = _on_top_of(brought[name], file)
        elif through_index and entry and is_edited:
            left[name] = _on_top_of(entry.staged, file)
        else:
            left[name] = file
    return left


def _on_top_of(blob: str, file: Written) -> Written:
    return Written(file.path, UNKNOWN if blob else "", blob=blob)


def by_moves(root: str, line: Line, old_head: str, head: str) -> tuple[dict[str, str], set[str]]:
    """By name, the blob that a checkout, a merge or the like put there; and what the agent committed."""
    brought: dict[str, str] = {}
    committed: set[str] = set()
    for move in _joined(_moves(root, line, old_head, head)):
        from_other_side = {}
        if move.merged:
            base = git.answer(root, "merge-base", move.old, move.merged)
            from_other_side = git.changes(root, base, move.merged)
        for name, (old_blob, blob) in git.changes(root, move.old, move.new).items():
            if move.is_commit:
                committed.add(name)
            else:
                brought[name] = blob
                committed.discard(name)
            if name in from_other_side:
                # Where both sides had changed it, what Git made of them is not known.
                common, theirs = from_other_side[name]
                brought[name] = theirs if old_blob == common else blob
    return brought, committed


def _moves(root: str, line: Line, old_head: str, head: str) -> list[Move]:
    """Oldest first."""
    if head == old_head:
        return []
    options = ("--walk-reflogs", f"--max-count={MOST_MOVES}", "--no-show-signature", "--format=%H %P%x09%gs")
    newest_first = git.answer(root, "log", *options, "HEAD", "--").splitlines()
    during_call = takewhile(lambda entry: entry.split()[0] != old_head, newest_first)
    moves, reached = [], old_head
    for entry in reversed(list(during_call)):
        ids, _, subject = entry.partition("\t")
        commit, *parents = ids.split()
        is_commit = subject.startswith("commit")
        moves.append(Move(reached, commit, is_commit, parents[1] if is_commit and len(parents) > 1 else ""))
        reached = commit
    if reached != head:  # Git keeps no log here.
        return [Move(old_head, head, git_effects.commits(line))]
    return moves


def _joined(moves: list[Move]) -> Iterator[Move]:
    """Moves of one kind in a row, as in a rebase, become one."""
    for _, group in groupby(moves, lambda move: (move.is_commit, move.merged)):
        alike = list(group)
        yield alike[0]._replace(new=alike[-1].new)
