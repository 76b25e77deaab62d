"""What Git would give its hook for a commit or a push that has not run yet."""

import glob
import os
import re
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise

from nudges.engine.conditions import pushes
from nudges.front.paths import spellings, within
from nudges.projects.project import Project, git_root
from nudges.shell.effects import is_reader, writes_a_file
from nudges.shell.layers import Layer
from nudges.shell.line import Command, Line, Redirection
from nudges.shell.paths import ELSEWHERE, TOP
from nudges.shell.syntax import Word
from nudges.system import fs, programs
from nudges.workspace import branches, git

WITHOUT_HOOK = ("--no-verify", "--dry-run", "--help", "-h", "--git-dir", "--work-tree")
INTERACTIVE = ("--patch", "--interactive", "--pathspec-from-file")
# Each with what does the same to an index alone.
STAGING = {"git add": ["add"], "git rm": ["rm", "--cached"]}
CURRENT_BRANCH = re.compile(r"\$\(git (branch --show-current|rev-parse --abbrev-ref HEAD)\)")
NO_COMMIT = "0" * 40
STAGING_SECONDS = 60


class Unforeseeable(Exception):
    """Only running the line would show it."""


def has_hook(command: Command) -> bool:
    return command.folder != ELSEWHERE and not command.innermost.option(*WITHOUT_HOOK)


def folder_of(command: Command, cwd: str) -> str:
    folder = command.folder
    if folder.startswith(TOP):
        folder = fs.join(git_root(cwd), folder.removeprefix(TOP).lstrip("/"))
    return fs.realpath(spellings(f"{folder}/", cwd)[0])


def staging_before(command: Command, line: Line, cwd: str, *, needs_branch: bool) -> list[Command]:
    """The commands before this one that stage files. No other there may change what Git's hook would see."""
    position, checkout = line.commands.index(command), git_root(folder_of(command, cwd))
    earlier, rest = line.commands[:position], line.commands[position:]
    for one in line.redirections:
        if writes_a_file(one.redirect) and one.command not in rest and _may_be_in(checkout, one, cwd):
            raise Unforeseeable
    staging = [one for one in earlier if not _changes_nothing(one, needs_branch)]
    if not all(map(_is_plain_staging, staging)):
        raise Unforeseeable
    return [one for one in staging if git_root(folder_of(one, cwd)) == checkout]


def index(path: str, commands: Sequence[Command], cwd: str, project: Project) -> dict[str, str]:
    """Write the index that the commit, which is the last command, would have. Returns how Git finds it."""
    variables = {"GIT_INDEX_FILE": path}
    with suppress(FileNotFoundError):  # A new repository has none.
        shutil.copy2(fs.join(project.git_dir, "index"), path)
    for command in commands:
        folder = folder_of(command, cwd)
        for arguments in _steps(command.innermost, folder):
            _git(folder, arguments, variables)
    return variables


def staged(variables: Mapping[str, str], project: Project) -> set[str]:
    """A line for each file in which that index differs from HEAD. It ends in a tab and the file's name."""
    arguments = ("diff", "--cached", "--raw", "--no-abbrev", "--no-renames")
    return set(os.fsdecode(_git(project.git_root, arguments, variables)).splitlines())


def push(command: Command, checkout: str) -> tuple[str, str]:
    """The remote's name, and the lines that a pre-push hook reads. What the remote has is as last fetched."""
    layer, branch, repository = command.innermost, git.branch(checkout), branches.read(checkout)
    remote, lines = pushes.remote_of(layer, branch, repository), []
    hidden = [word.text for word in layer.operand_words if not _is_known(word)]
    if hidden and not (hidden == ["$()"] and CURRENT_BRANCH.search(command.texts[-1].text)):
        raise Unforeseeable
    pairs = [
        (source.replace("$()", "HEAD"), ref.replace("$()", branch or "HEAD"))
        for source, ref in pushes.pushed(layer, branch, repository)
    ]
    refspecs = (word.text for word in layer.operand_words[1:])
    tags = [f"refs/tags/{name}" for before, name in pairwise(refspecs) if before == "tag"]
    if layer.option("--tags", "--mirror"):
        tags += _unpushed_tags(checkout, remote)
    pairs += (("" if layer.option("--delete") else tag, tag) for tag in tags)
    for source, ref in pairs:
        name = _parsed(checkout, "--symbolic-full-name", source) or source
        if name.startswith("refs/tags/") and ref == pushes.HEADS + source:
            ref = name
        ours = _parsed(checkout, source) if source else NO_COMMIT
        theirs = _parsed(checkout, f"refs/remotes/{remote}/{ref.removeprefix(pushes.HEADS)}")
        if ours and ours != theirs:
            lines.append(f"{name or '(delete)'} {ours} {ref} {theirs or NO_COMMIT}\n")
    return remote, "".join(lines)


def _unpushed_tags(checkout: str, remote: str) -> list[str]:
    """Those of commits that the remote lacks. Which of the others it has is not recorded."""
    commits = set(git.answer(checkout, "rev-list", "--tags", "--not", f"--remotes={remote}").split())
    tags = git.answer(
        checkout, "for-each-ref", "--format=%(refname) %(objectname) %(*objectname)", "refs/tags"
    )
    return [words[0] for words in map(str.split, tags.splitlines()) if words[-1] in commits]


def _may_be_in(checkout: str, redirection: Redirection, cwd: str) -> bool:
    word = redirection.redirect.word
    if not (word.literal and redirection.directory):
        return True
    return within(spellings(fs.join(redirection.directory, word.text), cwd)[-1], checkout)


def _changes_nothing(command: Command, needs_branch: bool) -> bool:
    """`is_reader` speaks only of the work tree, and not of the index or of refs."""
    layer = command.innermost
    if layer.scope == "git add" or (layer.scope in ("git tag", "git branch") and layer.operand_words):
        return False
    if layer.scope in ("git checkout", "git switch"):  # A new branch at HEAD leaves the files as they are.
        return bool(layer.option("-b", "--create")) and not (layer.operand_words or needs_branch)
    is_setting = layer.scope.startswith("git config") or layer.scope == "export"
    return layer.scope == "git push" or is_setting or is_reader(command)


def _is_plain_staging(command: Command) -> bool:
    layer = command.innermost
    is_steered = any(name.startswith("GIT_") for name in layer.variables)
    is_steered |= any(one.early and "-C" not in one.names for one in layer.options)
    is_alone = len(command.layers) == 1 and command.run_by_shell
    is_shown = all(map(_is_known, _after_subcommand(layer))) and not layer.option(*INTERACTIVE, "--edit")
    return layer.scope in STAGING and is_alone and is_shown and not is_steered


def _is_known(word: Word) -> bool:
    """A wildcard is known, since it can be expanded here."""
    return word.literal or not any(mark in word.text for mark in "$`{~")


def _expanded(words: Sequence[Word], folder: str) -> Iterator[str]:
    """As the shell does it. Git's own wildcards would also match in subfolders, and names with a dot."""
    for word in words:
        names = [] if word.literal else sorted(glob.glob(word.text, root_dir=folder))
        yield from names or [word.text]


def _after_subcommand(layer: Layer) -> list[Word]:
    return layer.words[layer.words.index(layer.operands[0].word) + 1 :] if layer.operands else []


def _steps(layer: Layer, folder: str) -> Iterator[list[str]]:
    """The arguments of the Git commands that do to an index what this one does."""
    paths = list(_expanded(layer.operand_words, folder))
    if layer.scope in STAGING:
        yield [*STAGING[layer.scope], *_expanded(_after_subcommand(layer), folder)]
    elif layer.option(*INTERACTIVE) or not all(map(_is_known, layer.operand_words)):
        raise Unforeseeable
    elif layer.option("--all"):
        yield ["add", "--update", "--", ":/"]
    elif paths or layer.option("--only"):
        if paths:
            yield ["add", "--update", "--", *paths]
        if not layer.option("--include"):
            yield ["reset", "--quiet", "--", ":/", *map(_excluding, paths)]


def _excluding(pathspec: str) -> str:
    if pathspec.startswith(":") and not pathspec.startswith(":/"):
        raise Unforeseeable
    return f":!{pathspec.removeprefix(':')}" if pathspec.startswith(":/") else f":(exclude){pathspec}"


def _git(folder: str, arguments: Sequence[str], variables: Mapping[str, str]) -> bytes:
    """If it fails, so will the agent's own."""
    argv, env = git.command(folder, *arguments), {**os.environ, **variables}
    status, printed, _ = programs.run(argv, b"", "/", STAGING_SECONDS, env, (sys.maxsize, 0))
    if status is None:
        raise Unforeseeable
    return printed


def _parsed(checkout: str, *revision: str) -> str:
    return git.answer(checkout, "rev-parse", "--verify", "--quiet", *revision) if revision[-1] else ""
