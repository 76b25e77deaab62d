"""Whose a change is, when several calls have run in one checkout at the same time.

It belongs to the call that shows the file or is meant to make it, and else to any that could write anything.
A call that only reads is never asked about.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from nudges.engine.facts import UNKNOWN
from nudges.model.fingerprint import fingerprint

Share = Literal["own", "doubtful", "others"]

# How good a call's claim to a change is.
NONE, POSSIBLE, LIKELY = range(3)
COARSE_CLOCK = 20_000_000  # Nanoseconds by which a file's times may lag behind the clock.
COMMITTED = "committed"  # In place of the digest of a file that was clean.


class Call(NamedTuple):
    """A shell command. Files are known by the fingerprints of their real paths."""

    began: int  # In nanoseconds, as all times here.
    # The files and folders that its line shows it writing, or that Git has brought for it.
    shows: tuple[str, ...] = ()
    makes: tuple[str, ...] = ()  # The versions of the rules whose `made-by` it matches.
    others: int = POSSIBLE  # Its claim to any other file.
    ended: int = 0
    changed: Mapping[str, tuple[int, ...]] = {}  # Once it has ended: the stamp of each file that had changed.
    is_left: bool = False  # Its agent has gone on without its end, so it may never have run.


class RecordedEdit(NamedTuple):
    """A write to a file, with its digests if they are known."""

    at: int
    editor: str  # Stands for the session and the subagent.
    before: str = UNKNOWN
    after: str = UNKNOWN
    is_done: bool = False  # It is known to have happened. An edit is claimed beforehand, and may fail.
    by_command: bool = False  # If not, an edit tool or a formatter made it. Only those explain a change.


class Change(NamedTuple):
    path: str
    makers: frozenset[str]  # The versions of the rules that guard it with a `made-by`.
    stamp: tuple[int, ...]  # Its size, mtime, ctime and inode now. It is empty if it has gone.


def is_explained(claims: Sequence[RecordedEdit], before: str, now: str) -> bool:
    """Whether some of these edits, and nothing else, lead from the one content to the other."""
    reached = {before}
    for claim in claims:
        if claim.before in reached:
            reached.add(claim.after)
    return now in reached and now != UNKNOWN


def share(
    change: Change, own: Call, calls: Iterable[Call], claims: Sequence[RecordedEdit], now: str
) -> Share:
    """For a change that edits alone do not explain. `now` is the file's digest, if there are claims."""
    ours = _claim(own, change)
    rivals = [
        (call, claim) for call in calls if _overlaps(call, own, change) and (claim := _claim(call, change))
    ]
    # After the last write of a call or an edit, the file is either still as that left it, or it is not.
    last = [claim for call, claim in rivals if not call.is_left and _may_be_last(call, change)]
    earlier = [claim for call, claim in rivals if claim == LIKELY or not call.is_left]
    edits = [claim for claim in claims if claim.at >= own.began]
    if any(
        (edit.is_done and edit.after == UNKNOWN) or (edit.after == now and LIKELY in earlier)
        for edit in edits
    ):
        last.append(LIKELY)
    if max(last, default=NONE) > ours:
        return "others"
    if edits or LIKELY in last or any(claim >= ours for claim in earlier):
        return "doubtful" if ours else "others"
    return "own"


def _claim(call: Call, change: Change) -> int:
    path = change.path
    while call.shows and path:
        if fingerprint(path) in call.shows:
            return LIKELY
        path = path.rpartition("/")[0]
    return LIKELY if change.makers.intersection(call.makes) else call.others


def _overlaps(call: Call, own: Call, change: Change) -> bool:
    if call.ended:
        return call.ended >= own.began and fingerprint(change.path) in call.changed
    if not change.stamp:  # The file has gone, and nothing says when.
        return True
    ctime = change.stamp[2]
    return call.began <= ctime + COARSE_CLOCK


def _may_be_last(call: Call, change: Change) -> bool:
    return not call.ended or call.changed[fingerprint(change.path)] == change.stamp
