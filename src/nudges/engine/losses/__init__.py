"""What a command or an edit would destroy, worked out before it runs."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from nudges.engine.facts import Facts
from nudges.engine.losses import git
from nudges.engine.losses.files import (
    RECOVERABLE,
    UNKNOWN,
    UNRECOVERABLE,
    Judge,
    Loss,
    deleted,
    of_find,
    of_rm,
    overwritten,
    whole_path,
)
from nudges.engine.matching.commands import Shell
from nudges.model.area import below
from nudges.model.event import Edit
from nudges.shell import effects, git_effects, reads
from nudges.shell.commands import Command
from nudges.shell.operands import Named, of_layer

# By each value of `loses`, the losses that meet it.
MEETING = {
    "uncommitted": (RECOVERABLE, UNRECOVERABLE),
    "unrecoverable": (UNRECOVERABLE,),
    "unknown": (UNKNOWN,),
}
# A line that destroys files in a way that `writes.targets` does not show contains one of these.
MARKS = ("rimraf", "-delete", "shred", "clean", "worktree")
_JUDGES: dict[str, Judge] = {
    **dict.fromkeys(("rm", "rimraf", "unlink", "shred"), of_rm),
    "find": of_find,
    **git.JUDGES,
}


def of_command(command: Command, shell: Shell, facts: Facts) -> list[Loss]:
    layer = command.innermost
    targets = (one.path for one in shell.targets if one.replaces and one.command.node is command.node)
    found = [loss for path in targets for loss in overwritten(path, facts)]
    if not facts.sees_losses() or layer.option("--git-dir", "--work-tree"):
        return [*found, Loss(UNKNOWN)]
    if judge := _JUDGES.get(layer.scope):
        found += judge(layer, facts)
    elif not (effects.is_reader(command) or any(one.command is command for one in shell.targets)):
        found.append(Loss(UNKNOWN))
    if git_effects.may_write_before(shell.line, command):
        found.append(Loss(UNKNOWN))
    copied = _copied_before(command, shell, facts) if any(loss.path for loss in found) else ()
    return [loss for loss in found if all(below(loss.path, path) is None for path in copied)]


def of_line(shell: Shell, facts: Facts) -> list[Loss]:
    """Only the losses of which the file is known."""
    found = [loss for one in shell.line.readings for loss in of_command(one, shell, facts)]
    found += (
        loss
        for one in shell.targets
        if one.replaces and not one.command.layers
        for loss in overwritten(one.path, facts)
    )
    return [loss for loss in found if loss.path]


def of_edits(edits: Sequence[Edit], facts: Facts) -> Iterator[Loss]:
    """Replacing a part of a file is no loss, and nor is writing it anew with all of its lines."""
    moved = {edit.moved_from for edit in edits}
    for edit in edits:
        if edit.removes and edit.path not in moved:
            yield from (
                deleted(Named(edit.path), facts) if facts.sees_losses() else [Loss(UNKNOWN, edit.path)]
            )
        elif edit.moved_from or (edit.content is not None and edit.cell is None):
            old = {line.strip() for line in (facts.read(edit.path) or "").splitlines()}
            if old - {"", *(line.strip() for line in (edit.content or "").splitlines())}:
                yield from overwritten(edit.path, facts)


def _copied_before(command: Command, shell: Shell, facts: Facts) -> set[str]:
    """The paths that the line copies or moves before this command, or filters into another file."""
    sources: list[Named] = []
    last = command.innermost
    # A copy that this same command removes is none.
    removed = of_layer(last, last.operand_words) if last.scope in _JUDGES else ()
    gone = ["/dev/null", *(whole_path(named.path, facts) for named in removed if named.path)]
    for earlier in takewhile(lambda one: one.place < command.place, shell.line.readings):
        layer = earlier.innermost
        outputs = (redirect for redirect in earlier.node.redirects if redirect.descriptor != "2")
        if layer.scope in ("cp", "mv"):
            copies = (
                whole_path(one.path, facts) for one in of_layer(layer, layer.operand_words[-1:]) if one.path
            )
            if all(below(copy, path) is None for copy in copies for path in gone):
                sources += of_layer(layer, layer.operand_words[:-1])
        elif layer.prints_files and any(map(effects.writes_a_file, outputs)):
            sources += reads.files_of(layer)
    return {whole_path(named.path, facts) for named in sources if named.path}
