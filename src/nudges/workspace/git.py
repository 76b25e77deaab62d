"""Asking Git. Nothing here writes to the repository, not even to refresh its index."""

from __future__ import annotations

import os

from nudges.core.facts import Unavailable
from nudges.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def git(folder: str, *arguments: str) -> bytes:
    """Git's output. Started by hand, since importing `subprocess` takes longer than most of these calls."""
    reader, writer = os.pipe()
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_DUP2, writer, 1),
        (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
    ]
    with open(reader, "rb") as output:
        try:
            argv = ["git", "--no-optional-locks", "-C", folder, *arguments]
            process = os.posix_spawnp("git", argv, os.environ, file_actions=streams)
        except OSError as error:
            raise Unavailable(f"git cannot be run ({error.strerror})") from None
        finally:
            os.close(writer)
        data = output.read()
    if os.waitpid(process, 0)[1]:
        raise Unavailable(f"`git {arguments[0]}` failed")
    return data


def answer(folder: str, *arguments: str) -> str:
    """Git's one-line answer; empty if it has none."""
    try:
        return os.fsdecode(git(folder, *arguments)).removesuffix("\n")
    except Unavailable:
        return ""


def branch(git_dir: str) -> str | None:
    try:
        with open(os.path.join(git_dir, "HEAD"), "rb") as file:
            head = os.fsdecode(file.read()).strip()
    except OSError:
        return None
    if head == "ref: refs/heads/.invalid":  # The refs are in a reftable.
        return answer(git_dir, "branch", "--show-current") or None
    return head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else None


def reflog(git_dir: str) -> str:
    return os.path.join(git_dir, "logs", "HEAD")


def reflog_size(git_dir: str) -> int:
    return os.path.getsize(reflog(git_dir)) if os.path.isfile(reflog(git_dir)) else 0


def blobs(folder: str, ids: Sequence[str]) -> dict[str, bytes]:
    """The contents of those objects that are blobs, by id."""
    if len(ids) <= 2:
        return {one: git(folder, "cat-file", "blob", one) for one in ids}
    import io
    import subprocess

    request = "".join(f"{one}\n" for one in ids).encode()
    done = subprocess.run(["git", "-C", folder, "cat-file", "--batch"], input=request, capture_output=True)
    output, found = io.BytesIO(done.stdout), {}
    for one in ids:
        header = output.readline().split()
        if len(header) == 3:
            found[one] = output.read(int(header[2]) + 1)[:-1]
    return found


class FileStatus(Record):
    """A file that `git status` lists. Its blobs are empty where there is no plain file."""

    committed: str = ""
    staged: str = ""
    state: str = "edited"  # Or "staged", if it is as the index has it, or "conflict".


def status(root: str) -> tuple[str, dict[str, FileStatus]]:
    """HEAD, which is empty before the first commit, and the files that differ from it."""
    options = ("--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules", "-uall", "-z")
    head = ""
    entries: dict[str, FileStatus] = {}
    for line in os.fsdecode(git(root, "status", "--porcelain=v2", *options)).split("\0"):
        if line.startswith("# branch.oid ") and "(" not in line:
            head = line.split()[2]
        elif line.startswith("? "):
            entries.setdefault(line[2:], FileStatus())
        elif line.startswith("1 "):
            _, states, _, mode, staged_mode, _, blob, staged, name = line.split(" ", 8)
            state = "staged" if states[1] == "." else "edited"
            entries[name] = FileStatus(_plain(mode, blob), _plain(staged_mode, staged), state)
        elif line.startswith("u "):
            _, _, _, _, mode, _, _, _, blob, _, name = line.split(" ", 10)
            entries[name] = FileStatus(_plain(mode, blob), state="conflict")
    return head, entries


def changes(root: str, old: str, new: str) -> dict[str, tuple[str, str]]:
    """By name, a file's blobs in two commits where they differ. An empty id is the time before any commit."""
    nothing = "" if old and new else answer(root, "hash-object", "-t", "tree", os.devnull)
    raw = git(root, "diff-tree", "-r", "-z", "--no-renames", old or nothing, new or nothing)
    fields = os.fsdecode(raw).split("\0")
    found = {}
    for about, name in zip(fields[::2], fields[1::2], strict=False):
        old_mode, new_mode, old_blob, new_blob, _ = about[1:].split()
        found[name] = _plain(old_mode, old_blob), _plain(new_mode, new_blob)
    return found


def names_in(root: str, commit: str, folder: str) -> set[str]:
    """What a commit has in one folder. Before the first commit, that is nothing."""
    tree = f"{commit}:{folder if folder != '.' else ''}"
    return set(answer(root, "ls-tree", "-z", "--name-only", tree).split("\0")) if commit else set()


def _plain(mode: str, blob: str) -> str:
    """Not a link, a submodule or a file that is absent."""
    return blob if mode.startswith("100") else ""
