"""Which files `nudges check` looks at: all of a project's, or those that differ from a commit."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence

from pathspec import GitIgnoreSpec

from nudges.config.formats.attune import rust_glob
from nudges.config.problems import ConfigError
from nudges.core.facts import Unavailable
from nudges.project import Project, within
from nudges.record import Record
from nudges.workspace import files
from nudges.workspace.git import answer, git

PLAIN_FILE = "100"  # How Git's modes start for what is neither a link nor a submodule.
MOST_CANDIDATES = 50


class Listed(Record):
    name: str  # From the project root.
    blob: str = ""  # Its content, if that is not the file on disk.
    past: str = ""  # The blob that it was before.
    candidates: tuple[str, ...] = ()  # For a file that Git does not know yet, blobs that it may have been.


def everything(project: Project) -> list[str]:
    """Whatever is tracked or not ignored."""
    if project.git_root:
        try:
            return sorted(set(_names(project.root, "--cached", "--others")))
        except Unavailable:
            pass  # As in a container that has the checkout but no Git.
    return sorted(_walk(project.root))


def chosen(project: Project, operands: Sequence[str]) -> set[str]:
    """The files that the operands name. One that is named outright counts even if it is ignored."""
    root = os.path.realpath(project.root)
    names: set[str] = set()
    known: list[str] | None = None
    for operand in operands:
        if not operand:  # As from a shell variable that is not set.
            raise ConfigError('"" matches no file. To check the whole project, give no path.')
        folder, last = os.path.split(operand)
        whole = os.path.realpath(operand) if os.path.isdir(operand) else os.path.realpath(folder) + f"/{last}"
        if not within(whole, root):
            raise ConfigError(
                f'"{operand}" is outside the project, {project.root}. Run check from its own project.'
            )
        name = whole[len(root) :].lstrip("/")
        if os.path.lexists(operand) and not os.path.isdir(operand):
            names.add(name)
            continue
        known = everything(project) if known is None else known
        pattern = re.compile(_expression(operand, name, root), re.DOTALL)
        if not (matching := list(filter(pattern.match, known))):
            raise ConfigError(f'"{operand}" matches no file. Check the spelling, and that it is not ignored.')
        names.update(matching)
    return names


def staged(project: Project) -> list[Listed]:
    _require_git(project, "--staged")
    head = answer(project.root, "rev-parse", "--verify", "--quiet", "HEAD")
    base = head or answer(project.root, "hash-object", "-t", "tree", os.devnull)
    return _changes(project.root, "--cached", base)[0]


def since(project: Project, ref: str) -> list[Listed]:
    """Compared with where HEAD left `ref`, so that what has been mended there since does not count as new."""
    _require_git(project, "--since")
    commit = answer(project.root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    if not commit:
        raise ConfigError(f'"{ref}" is no commit of this repository. In a shallow clone, fetch it first.')
    changed, removed = _changes(project.root, answer(project.root, "merge-base", commit, "HEAD") or commit)
    namesakes: dict[str, list[str]] = {}
    for name, blob in removed.items():
        namesakes.setdefault(os.path.basename(name), []).append(blob)
    any_name = list(removed.values())[:MOST_CANDIDATES]
    listed = [one.replace(blob="") for one in changed]
    for name in _names(project.root, "--others"):
        candidates = namesakes.get(os.path.basename(name), any_name)[:MOST_CANDIDATES]
        listed.append(Listed(name, past=removed.get(name, ""), candidates=tuple(candidates)))
    return sorted(listed, key=lambda one: one.name)


def _expression(operand: str, name: str, root: str) -> str:
    """For the names of the files in a folder, or of those that a glob matches."""
    if os.path.isdir(operand) or not set(operand) & set("*?["):
        return name and rf"{re.escape(name)}(/|\Z)"
    # The brackets in the name of the folder that we are in are no glob.
    here = os.path.relpath(os.path.realpath("."), root) + "/"
    fixed = here if name.startswith(here) else ""
    return re.escape(fixed) + rust_glob.expression(name.removeprefix(fixed)).removeprefix(r"\A")


def _require_git(project: Project, option: str) -> None:
    if not project.git_root:
        raise ConfigError(
            f"{option} needs Git, and {project.root} is in no repository. Check all files without it."
        )


def _names(root: str, *which: str) -> list[str]:
    output = os.fsdecode(git(root, "ls-files", "-z", "--exclude-standard", *which))
    return [name for name in output.split("\0") if name and not name.endswith("/")]


def _changes(root: str, *arguments: str) -> tuple[list[Listed], dict[str, str]]:
    """The files that are new or changed, and by name the blobs of those that are gone."""
    output = git(root, "diff-index", "-z", "--raw", "--find-renames", "-l0", "--relative", *arguments, "--")
    fields = iter(os.fsdecode(output).split("\0")[:-1])
    changed, removed = [], {}
    for header in fields:
        old_mode, mode, old, new, status = header.removeprefix(":").split()
        name = next(fields)
        if status.startswith("R"):
            name = next(fields)
        past = old if old_mode.startswith(PLAIN_FILE) else ""
        if status == "U":
            raise ConfigError(
                f"{name!r} has a merge conflict, so nothing is staged for it. Resolve it first."
            )
        if mode.startswith(PLAIN_FILE):
            changed.append(Listed(name, new, past))
        elif past:
            removed[name] = past
    return changed, removed


def _walk(root: str) -> Iterator[str]:
    pending: list[tuple[str, tuple[tuple[str, GitIgnoreSpec], ...]]] = [("", ())]
    while pending:
        folder, ignores = pending.pop()
        if text := files.read(os.path.join(root, folder, ".gitignore")):
            ignores = ((folder, GitIgnoreSpec.from_lines(filter(_is_valid, text.split("\n")))), *ignores)
        try:
            entries = list(os.scandir(os.path.join(root, folder)))
        except OSError as error:
            raise ConfigError(
                f"{folder!r} cannot be read ({error.strerror}). Mend that, or ignore it."
            ) from None
        for entry in entries:
            name = f"{folder}{entry.name}/" if entry.is_dir(follow_symlinks=False) else folder + entry.name
            # The nearest .gitignore with something to say decides.
            verdicts = (spec.check_file(name.removeprefix(where)).include for where, spec in ignores)
            if entry.name == ".git" or next((one for one in verdicts if one is not None), False):
                continue
            if name.endswith("/"):
                pending.append((name, ignores))
            else:
                yield name


def _is_valid(line: str) -> bool:
    """Git passes over a line that it cannot read."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True
