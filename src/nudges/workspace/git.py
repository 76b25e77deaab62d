"""Asking Git. Nothing here writes to the repository, not even to refresh its index."""

from __future__ import annotations

import os

from nudges.core.facts import Unavailable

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
