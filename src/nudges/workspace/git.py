"""Asking Git. Nothing here writes to the repository, not even to refresh its index."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from io import BufferedReader
from typing import NamedTuple, cast

from nudges import system
from nudges.engine.facts import COPY_MARK, Unavailable
from nudges.model.area import Area
from nudges.projects.project import Project, git_dir_of, ignores_case, small_text
from nudges.system import fs

STATUS = (
    *("status", "--porcelain=v2", "--branch", "--no-ahead-behind", "--no-renames"),
    *("--ignore-submodules", "-uall", "-z"),
)
NAMES = ("--name-only", "--no-renames", "--no-relative", "-z")  # For a diff or a log.
MOST_SEARCHED = 200  # Files that are named on one command line.


def command(folder: str, *arguments: str) -> list[str]:
    # By its bare name, Windows would look for it in the project first.
    if not (program := system.find_program("git")):
        raise Unavailable("git cannot be run (No such file or directory)")
    return [program, "--no-optional-locks", "-c", "i18n.logOutputEncoding=UTF-8", "-C", folder, *arguments]


class Process:
    """Git at work."""

    def __init__(self, folder: str, *arguments: str) -> None:
        import subprocess  # noqa: PLC0415 - It is slow to import, and most hooks start no process.

        argv = command(folder, *arguments)
        pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
        try:
            self._process = subprocess.Popen(
                argv, stdin=pipe, stdout=pipe, stderr=nothing, creationflags=system.NO_WINDOW
            )
        except OSError as error:
            raise Unavailable(f"git cannot be run ({error.strerror})") from None
        self.output = cast(BufferedReader, self._process.stdout)

    def ask(self, question: bytes) -> None:
        assert self._process.stdin
        self._process.stdin.write(question)
        self._process.stdin.flush()

    def end_input(self) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.close()

    def finish(self) -> bool:
        """Whether it succeeded. If it has more to say, it ends on its closed pipe."""
        self.end_input()
        self.output.close()
        return self._process.wait() == 0


def git(folder: str, *arguments: str, given: bytes = b"") -> bytes:
    """It has to read all that it is `given` before it prints much."""
    process = Process(folder, *arguments)
    with suppress(BrokenPipeError):
        process.ask(given)
    process.end_input()
    data = process.output.read()
    if not process.finish():
        raise Unavailable(f"`git {arguments[0]}` failed")
    return data


def answer(folder: str, *arguments: str) -> str:
    """Git's one-line answer; empty if it has none."""
    try:
        return os.fsdecode(git(folder, *arguments)).removesuffix("\n")
    except Unavailable:
        return ""


def records(folder: str, *arguments: str, given: bytes = b"") -> list[str]:
    """What a command prints with `-z` among its arguments."""
    return [one for one in os.fsdecode(git(folder, *arguments, given=given)).split("\0") if one]


class Difference(NamedTuple):
    name: str  # For a file that has moved, its new one.
    old_mode: str
    mode: str
    old_blob: str
    blob: str

    @property
    def plain_blobs(self) -> tuple[str, str]:
        return if_plain(self.old_mode, self.old_blob), if_plain(self.mode, self.blob)


def differences(folder: str, *arguments: str) -> Iterator[Difference]:
    """What a diff prints in its raw format, with `-z`."""
    fields = iter(records(folder, *arguments))
    for about in fields:
        old_mode, mode, old_blob, blob, status = about[1:].split()
        names = [next(fields) for _ in range(2 if status.startswith("R") else 1)]
        yield Difference(names[-1], old_mode, mode, old_blob, blob)


def branch(checkout: str) -> str | None:
    if not (git_dir := git_dir_of(checkout)):
        return None
    head = small_text(fs.join(git_dir, "HEAD")).strip()
    if head == "ref: refs/heads/.invalid":  # The refs are in a reftable.
        return answer(git_dir, "branch", "--show-current") or None
    return head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else None


class FileStatus(NamedTuple):
    """A file that `git status` lists. Its blobs are empty where there is no plain file."""

    committed: str = ""
    staged: str = ""
    state: str = "edited"  # Or "staged", if it is as the index has it, or "conflict".


def status(root: str, *pathspec: str) -> tuple[str, dict[str, FileStatus]]:
    """HEAD, which is empty before the first commit, and the files that differ from it."""
    return parse_status(git(root, *STATUS, "--", *pathspec))


def pathspec(checkout: str, area: Area) -> tuple[str, ...]:
    """What limits Git to the files of the checkout that a rule in this area can match."""
    if not area.package or area.root != checkout:
        return ()
    magic = "top,literal,icase" if ignores_case(Project.at(checkout)) else "top,literal"
    return (f":({magic}){area.package}",)


def parse_status(output: bytes) -> tuple[str, dict[str, FileStatus]]:
    head = ""
    entries: dict[str, FileStatus] = {}
    for line in os.fsdecode(output).split("\0"):
        if line.startswith("# branch.oid ") and "(" not in line:
            head = line.split()[2]
        elif line.startswith("? ") and COPY_MARK not in line:
            entries.setdefault(line[2:], FileStatus())
        elif line.startswith("1 "):
            _, states, _, mode, staged_mode, _, blob, staged, name = line.split(" ", 8)
            state = "staged" if states[1] == "." else "edited"
            entries[name] = FileStatus(if_plain(mode, blob), if_plain(staged_mode, staged), state)
        elif line.startswith("u "):
            _, _, _, _, mode, _, _, _, blob, _, name = line.split(" ", 10)
            entries[name] = FileStatus(if_plain(mode, blob), state="conflict")
    return head, entries


def changes(root: str, old: str, new: str) -> dict[str, tuple[str, str]]:
    """By name, a file's blobs in two commits where they differ. An empty id is the time before any commit."""
    nothing = "" if old and new else empty_tree(root)
    found = differences(root, "diff-tree", "-r", "-z", "--no-renames", old or nothing, new or nothing)
    return {one.name: one.plain_blobs for one in found}


def checked_out(root: str, name: str, blob: str) -> bytes:
    """What Git would write for that blob into a file of that name."""
    return git(root, "cat-file", "--filters", f"--path={name}", "--end-of-options", blob)


def empty_tree(root: str) -> str:
    """What stands for HEAD before the first commit."""
    return answer(root, "hash-object", "-t", "tree", "--stdin")


def listed(root: str, *arguments: str) -> list[str]:
    """The files that `ls-files` gives for these arguments, sorted. Ignored ones are left out."""
    names = records(root, "ls-files", "-z", "--exclude-standard", *arguments)
    return sorted({name for name in names if not name.endswith("/")})


def names_in(root: str, commit: str, folder: str) -> set[str]:
    """What a commit has in one folder. Before the first commit, that is nothing."""
    tree = f"{commit}:{folder if folder != '.' else ''}"
    return set(answer(root, "ls-tree", "-z", "--name-only", tree).split("\0")) if commit else set()


def committed_among(root: str, texts: Collection[str]) -> list[str]:
    """Those that a file of the last commit has. They go to Git through a pipe, since they may be secrets."""
    given = "".join(f"{text}\n" for text in texts).encode("utf-8", "replace")
    search = ("--literal-pathspecs", "grep", "--no-color", "-I", "-F", "-f", "-")
    try:
        # The work tree is far quicker to search, and shows which files are worth it.
        names = records(root, *search, "-l", "-z", given=given)
        lines = git(root, *search, "-h", "HEAD", "--", *names[:MOST_SEARCHED], given=given)
    except Unavailable:  # There is no match, or no commit.
        return []
    return [text for text in texts if text.encode("utf-8", "replace") in lines]


def if_plain(mode: str, blob: str) -> str:
    """The blob, or nothing for a link, a submodule or a file that is absent."""
    return blob if mode.startswith("100") else ""
