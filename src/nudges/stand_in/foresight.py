"""What Git would give its hook for a commit or a push that has not run yet."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from nudges.engine.conditions import pushes
from nudges.engine.facts import KEPT_OF_END
from nudges.front.paths import spellings
from nudges.projects.project import Project, git_root
from nudges.shell.effects import is_reader, writes_a_file
from nudges.shell.layers import Layer
from nudges.shell.line import Command, Line
from nudges.shell.paths import ELSEWHERE, TOP
from nudges.shell.syntax import Word
from nudges.system import fs, programs
from nudges.workspace import branches, git

WITHOUT_HOOK = ("--no-verify", "--dry-run", "--help", "-h", "--git-dir", "--work-tree")
INTERACTIVE = ("--patch", "--interactive", "--pathspec-from-file")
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


def staging_before(command: Command, line: Line, cwd: str) -> list[Command]:
    """The `git add` commands before this one. Anything else there has to leave the files and refs alone."""
    position = line.commands.index(command)
    earlier, rest = line.commands[:position], line.commands[position:]
    if any(writes_a_file(one.redirect) and one.command not in rest for one in line.redirections):
        raise Unforeseeable
    staging = [one for one in earlier if not _changes_nothing(one)]
    if not all(map(_is_plain_staging, staging)):
        raise Unforeseeable
    checkout = git_root(folder_of(command, cwd))
    return [one for one in staging if git_root(folder_of(one, cwd)) == checkout]


def index(path: str, commands: Sequence[Command], cwd: str, project: Project) -> dict[str, str]:
    """Write the index that the commit, which is the last command, would have. Returns how Git finds it."""
    variables = {"GIT_INDEX_FILE": path}
    with suppress(FileNotFoundError):  # A new repository has none.
        shutil.copy2(fs.join(project.git_dir, "index"), path)
    for command in commands:
        for arguments in _steps(command.innermost):
            _git(folder_of(command, cwd), arguments, variables)
    return variables


def push(command: Command, checkout: str) -> tuple[str, str]:
    """The remote's name, and the lines that a pre-push hook reads. What the remote has is as last fetched."""
    layer, branch, repository = command.innermost, git.branch(checkout), branches.read(checkout)
    remote, lines = pushes.remote_of(layer, branch, repository), []
    if not all(map(_is_known, layer.operand_words)):  # As in `$(git branch --show-current)`.
        pairs = [("HEAD", f"{pushes.HEADS}{branch}")]
    else:
        pairs = list(pushes.pushed(layer, branch, repository))
    for source, ref in pairs:
        name = _parsed(checkout, "--symbolic-full-name", source) or source
        if name.startswith("refs/tags/") and ref == pushes.HEADS + source:
            ref = name
        ours = _parsed(checkout, source) if source else NO_COMMIT
        theirs = _parsed(checkout, f"refs/remotes/{remote}/{ref.removeprefix(pushes.HEADS)}")
        if ours and ours != theirs:
            lines.append(f"{name or '(delete)'} {ours} {ref} {theirs or NO_COMMIT}\n")
    return remote, "".join(lines)


def _changes_nothing(command: Command) -> bool:
    """`is_reader` speaks only of the work tree, and not of the index or of refs."""
    layer = command.innermost
    if layer.scope == "git add" or (layer.scope in ("git tag", "git branch") and layer.operand_words):
        return False
    return layer.scope == "git push" or is_reader(command)


def _is_plain_staging(command: Command) -> bool:
    layer = command.innermost
    is_steered = layer.variables or any(one.early and "-C" not in one.names for one in layer.options)
    is_alone = len(command.layers) == 1 and command.run_by_shell
    is_shown = all(map(_is_known, _after_subcommand(layer))) and not layer.option(*INTERACTIVE, "--edit")
    return layer.scope == "git add" and is_alone and is_shown and not is_steered


def _is_known(word: Word) -> bool:
    """Git expands a wildcard by itself."""
    return word.literal or not any(mark in word.text for mark in "$`{~")


def _after_subcommand(layer: Layer) -> list[Word]:
    return layer.words[layer.words.index(layer.operands[0].word) + 1 :] if layer.operands else []


def _steps(layer: Layer) -> Iterator[list[str]]:
    """The arguments of the Git commands that do to an index what this one does."""
    paths = [word.text for word in layer.operand_words]
    if layer.scope == "git add":
        yield ["add", *(word.text for word in _after_subcommand(layer))]
    elif layer.option("--all", *INTERACTIVE) or not all(map(_is_known, layer.operand_words)):
        yield ["add", "--update", "--", ":/"]  # It takes no more than this.
    elif paths:
        yield ["add", "--update", "--", *paths]
        if not layer.option("--include"):
            yield ["reset", "--quiet", "--", ":/", *(f":(exclude){path}" for path in paths)]


def _git(folder: str, arguments: Sequence[str], variables: Mapping[str, str]) -> None:
    """If it fails, so will the agent's own."""
    env = {**os.environ, **variables}
    programs.run(git.command(folder, *arguments), b"", "/", STAGING_SECONDS, env, (KEPT_OF_END, 0))


def _parsed(checkout: str, *revision: str) -> str:
    return git.answer(checkout, "rev-parse", "--verify", "--quiet", *revision) if revision[-1] else ""
