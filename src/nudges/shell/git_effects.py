"""What Git's commands in a line may do to the work tree."""

from collections.abc import Mapping

from nudges.shell import effects
from nudges.shell.compiler import compile_words
from nudges.shell.line import Command, Line
from nudges.shell.words import matches

# Commands that can write files without moving HEAD, each with the forms in which it does not.
_THROUGH_INDEX = {
    **dict.fromkeys(("merge", "pull", "rebase", "cherry-pick", "revert", "am", "clean", "reset --hard"), ()),
    "checkout": ("checkout -b", "checkout -B"),
    "restore": ("restore --staged",),
    "stash": ("stash list", "stash show", "stash drop", "stash clear"),
}
_PAST_INDEX = dict.fromkeys(("stash pop", "stash apply", "stash branch", "restore --source"), ())
_COMMIT = {"commit": ()}
_BESIDE = dict.fromkeys(("commit", "switch", "push", "checkout", "reset", "restore", "stash"), ())
_MAKING_NO_WORK = dict.fromkeys(
    (
        *("checkout", "switch", "pull", "commit", "push", "merge", "rebase", "clean", "reset --hard"),
        *("worktree remove", "worktree prune"),
    ),
    (),
)


def writes_through_index(line: Line) -> bool:
    """A file that is as the index has it may then be Git's work."""
    return _runs(line, _THROUGH_INDEX)


def writes_past_index(line: Line) -> bool:
    """Any file may then be Git's work, whatever the index has."""
    return _runs(line, _PAST_INDEX)


def commits(line: Line) -> bool:
    return _runs(line, _COMMIT)


def only_brings(line: Line) -> bool:
    """Whether nothing in the line could write a file but Git's bringing it."""
    others = (one for one in line.commands if not (_is(one, _THROUGH_INDEX) or _is(one, _BESIDE)))
    is_redirected = effects.any_to_a_file(line.redirections)
    return not (line.too_deep or is_redirected) and all(map(effects.is_reader, others))


def may_write_before(line: Line, command: Command) -> bool:
    """Whether an earlier part of the line may make uncommitted work, or put some in this command's way."""
    earlier = (one for one in line.commands if one.place < command.place)
    redirected = (one for one in line.redirections if one.command.place < command.place)
    return effects.any_to_a_file(redirected) or not all(
        _is(one, _MAKING_NO_WORK) or (effects.is_reader(one) and one.innermost.scope != "git add")
        for one in earlier
    )


def _runs(line: Line, forms: Mapping[str, tuple[str, ...]]) -> bool:
    return any(_is(command, forms) for command in line.commands)


def _is(command: Command, forms: Mapping[str, tuple[str, ...]]) -> bool:
    if command.innermost.program.text != "git":
        return False
    for form, exceptions in forms.items():
        if _has_form(command, form) and not any(_has_form(command, one) for one in exceptions):
            return True
    return False


def _has_form(command: Command, form: str) -> bool:
    return matches(compile_words(f"git {form}"), command)
