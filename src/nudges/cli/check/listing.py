"""Which files `nudges check` looks at: all of a project's, or those that differ from a commit."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from nudges.engine.facts import Unavailable
from nudges.engine.matching import moves
from nudges.front.paths import within
from nudges.projects.project import Project
from nudges.rules.formats.attune import rust_glob
from nudges.rules.problems import ConfigError
from nudges.system import fs
from nudges.workspace import files, git
from nudges.workspace.blobs import Blobs


class Listed(NamedTuple):
    name: str  # From the project root.
    blob: str = ""  # Its content, if that is not the file on disk.
    past: str = ""  # The blob that it was before.
    is_compared: bool = False  # With a commit, so that a file with no past is new.


def everything(project: Project) -> list[str]:
    """Whatever is tracked or not ignored."""
    if project.git_root:
        try:
            return git.listed(project.root, "--cached", "--others")
        except Unavailable:
            pass  # As in a container that has the checkout but no Git.
    return sorted(_walk(project.root))


def chosen(project: Project, operands: Sequence[str]) -> set[str]:
    """The files that the operands name. One that is named outright counts even if it is ignored."""
    root = fs.realpath(project.root)
    names: set[str] = set()
    known: list[str] | None = None
    for operand in operands:
        if not operand:  # As from a shell variable that is not set.
            raise ConfigError('"" matches no file. To check the whole project, give no path.')
        folder, last = fs.split(operand)
        whole = fs.realpath(operand) if fs.isdir(operand) else fs.realpath(folder) + f"/{last}"
        if not within(whole, root):
            raise ConfigError(
                f'"{operand}" is outside the project, {project.root}. Run check from its own project.'
            )
        name = whole[len(root) :].lstrip("/")
        if fs.lexists(operand) and not fs.isdir(operand):
            names.add(name)
            continue
        known = everything(project) if known is None else known
        pattern = re.compile(_expression(operand, name, root), re.DOTALL)
        if not (matching := list(filter(pattern.match, known))):
            raise ConfigError(f'"{operand}" matches no file. Check the spelling, and that it is not ignored.')
        names.update(matching)
    return names


def staged(project: Project, is_judged: Callable[[str], bool]) -> list[Listed]:
    _require_git(project, "--staged")
    base = _commit(project, "HEAD") or git.empty_tree(project.root)
    return _with_moves(project.root, *_changes(project.root, "--cached", base), is_judged)


def since(project: Project, ref: str, is_judged: Callable[[str], bool]) -> list[Listed]:
    """Compared with where HEAD left `ref`, so that what has been mended there since does not count as new."""
    _require_git(project, "--since")
    commit = _commit(project, ref)
    if not commit:
        raise ConfigError(f'"{ref}" is no commit of this repository. In a shallow clone, fetch it first.')
    base = git.answer(project.root, "merge-base", commit, "HEAD") or commit
    changed, removed = _changes(project.root, base)
    listed = [one._replace(blob="") for one in changed]
    listed += (Listed(name, "", removed.pop(name, ""), True) for name in git.listed(project.root, "--others"))
    return _with_moves(project.root, sorted(listed, key=lambda one: one.name), removed, is_judged)


def _with_moves(
    root: str, listed: list[Listed], removed: dict[str, str], is_judged: Callable[[str], bool]
) -> list[Listed]:
    """Each new file that was moved gets the past of the file that it was."""
    gone = list(filter(is_judged, removed))
    new = [one for one in listed if not one.past and is_judged(one.name)] if gone else []
    if not new:
        return listed
    with closing(Blobs(root)) as blobs:
        old = {name: moves.sketch(blobs.text(name, removed[name])) for name in gone}
        texts = (
            (one.name, blobs.text(one.name, one.blob) if one.blob else files.read(f"{root}/{one.name}"))
            for one in new
        )
        origins = moves.origins(old, {name: moves.sketch(text or "") for name, text in texts})
    return [one._replace(past=removed[origins[one.name]]) if one.name in origins else one for one in listed]


def _expression(operand: str, name: str, root: str) -> str:
    """For the names of the files in a folder, or of those that a glob matches."""
    if fs.isdir(operand) or not set(operand) & set("*?["):
        return name and rf"{re.escape(name)}(/|\Z)"
    # The brackets in the name of the folder that we are in are no glob.
    here = fs.relpath(fs.realpath("."), root) + "/"
    fixed = here if name.startswith(here) else ""
    return re.escape(fixed) + rust_glob.expression(name.removeprefix(fixed)).removeprefix(r"\A")


def _require_git(project: Project, option: str) -> None:
    if not project.git_root:
        raise ConfigError(
            f"{option} needs Git, and {project.root} is in no repository. Check all files without it."
        )


def _commit(project: Project, ref: str) -> str:
    """Its id. It is empty if there is no such commit."""
    options = ("--verify", "--quiet", "--end-of-options")
    return git.answer(project.root, "rev-parse", *options, f"{ref}^{{commit}}")


def _changes(root: str, *arguments: str) -> tuple[list[Listed], dict[str, str]]:
    """The files that are new or changed, and by name the blobs of those that are gone."""
    output = git.git(root, "diff-index", "-z", "--raw", "--no-renames", "--relative", *arguments, "--")
    fields = iter(os.fsdecode(output).split("\0")[:-1])
    changed, removed = [], {}
    for header in fields:
        old_mode, mode, old, new, status = header.removeprefix(":").split()
        name = next(fields)
        past = git.if_plain(old_mode, old)
        if status == "U":
            raise ConfigError(
                f"{name!r} has a merge conflict, so nothing is staged for it. Resolve it first."
            )
        if git.if_plain(mode, new):
            changed.append(Listed(name, new, past, True))
        elif past:
            removed[name] = past
    return changed, removed


def _walk(root: str) -> Iterator[str]:
    pending: list[tuple[str, tuple[tuple[str, GitIgnoreSpec], ...]]] = [("", ())]
    while pending:
        folder, ignores = pending.pop()
        if text := files.read(fs.join(root, folder, ".gitignore")):
            ignores = ((folder, GitIgnoreSpec.from_lines(filter(_is_valid, text.split("\n")))), *ignores)
        try:
            entries = list(os.scandir(fs.join(root, folder)))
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
