"""What a command or an edit would destroy, worked out before it runs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from nudges.engine.facts import Checkout, Facts, Uncommitted
from nudges.engine.matching import globs
from nudges.engine.matching.commands import Shell
from nudges.engine.matching.operands import is_a
from nudges.model.area import below
from nudges.model.event import Edit
from nudges.shell import effects, git_effects, listing
from nudges.shell.commands import Command
from nudges.shell.filling import as_word
from nudges.shell.layers import Layer
from nudges.shell.operands import Named, of_layer
from nudges.shell.syntax import Word

# `nudges undo` can bring back what is RECOVERABLE. What is IGNORED is a file that Git does not follow: as a
# rule that is build output, so it is a loss only to a rule that names the file.
RECOVERABLE, UNRECOVERABLE, IGNORED, UNKNOWN = "recoverable", "unrecoverable", "ignored", "unknown"
# By each value of `loses`, the losses that meet it.
MEETING = {
    "uncommitted": (RECOVERABLE, UNRECOVERABLE),
    "unrecoverable": (UNRECOVERABLE,),
    "unknown": (UNKNOWN,),
}
# A line that destroys files in a way that `writes.targets` does not show contains one of these.
MARKS = ("rimraf", "-delete", "shred", "clean")
_HISTORY = (".git", ".git/objects", ".git/refs")
_WORK = ("edited", "staged", "untracked")


class Loss(NamedTuple):
    kind: str
    path: str = ""  # A whole path, or the name of a stash.


def of_command(command: Command, shell: Shell, facts: Facts) -> list[Loss]:
    layer = command.innermost
    targets = (one.path for one in shell.targets if one.replaces and one.command.node is command.node)
    found = [loss for path in targets for loss in _overwritten(path, facts)]
    if not facts.sees_losses() or layer.option("--git-dir", "--work-tree"):
        return [*found, Loss(UNKNOWN)]
    if judge := _JUDGES.get(layer.scope):
        found += judge(layer, facts)
    elif not (effects.is_reader(command) or any(one.command is command for one in shell.targets)):
        found.append(Loss(UNKNOWN))
    if git_effects.may_write_before(shell.line, command):
        found.append(Loss(UNKNOWN))
    set_aside = _set_aside(command, shell, facts)
    return [loss for loss in found if loss.path not in set_aside]


def of_line(shell: Shell, facts: Facts) -> list[Loss]:
    """Only the losses of which the file is known."""
    bare = [one.command for one in shell.targets if not one.command.layers]
    found = [loss for one in shell.line.readings for loss in of_command(one, shell, facts)]
    found += (
        loss
        for one in shell.targets
        if one.replaces and one.command in bare
        for loss in _overwritten(one.path, facts)
    )
    return [loss for loss in found if loss.path]


def of_edits(edits: Sequence[Edit], facts: Facts) -> Iterator[Loss]:
    """Replacing a part of a file is no loss, and nor is writing it anew with all of its lines."""
    moved = {edit.moved_from for edit in edits}
    for edit in edits:
        if edit.removes and edit.path not in moved:
            yield from (
                _deleted(Named(edit.path), facts) if facts.sees_losses() else [Loss(UNKNOWN, edit.path)]
            )
        elif edit.moved_from or (edit.content is not None and edit.cell is None):
            old = {line.strip() for line in (facts.read(edit.path) or "").splitlines()}
            if old - {"", *(line.strip() for line in (edit.content or "").splitlines())}:
                yield from _overwritten(edit.path, facts)


def _set_aside(command: Command, shell: Shell, facts: Facts) -> set[str]:
    """The files that the line copies or moves before this command."""
    earlier = (one.innermost for one in shell.line.readings if one.place < command.place)
    copying = (layer for layer in earlier if layer.scope in ("cp", "mv"))
    sources = (named for layer in copying for named in of_layer(layer, layer.operand_words[:-1]))
    return {_whole(named.path, facts) for named in sources if named.path}


# Deleting and overwriting.


def _remove(layer: Layer, facts: Facts) -> Iterator[Loss]:
    if layer.option("--cached", "--dry-run", "--help"):
        return
    takes_folders = layer.scope == "rimraf" or bool(layer.option("-r"))
    for named in of_layer(layer, layer.operand_words):
        yield from _deleted(named, facts, takes_folders=takes_folders)


def _find(layer: Layer, facts: Facts) -> Iterator[Loss]:
    if layer.option("-delete"):
        words = [as_word(path, layer.words[0]) for path in listing.found_by(layer)]
        for named in of_layer(layer, words):
            # It removes a folder only if it has found all that is in it.
            yield from _deleted(named, facts, takes_folders=f"/{named.path}".endswith("/*"))


def _deleted(named: Named, facts: Facts, *, takes_folders: bool = False) -> Iterator[Loss]:
    if named.path is None:
        yield Loss(UNKNOWN)
        return
    path = "~/" if named.path == "~" else facts.from_top(named.path)
    paths = globs.on_disk(path, facts) if named.is_glob else [path]
    # `build/*` is all of `build` but its dotfiles.
    folder = path.removesuffix("*") or "."
    if path.rpartition("/")[2] == "*" and (_is_vital(folder, facts) or len(paths) >= globs.MOST_PATHS):
        paths, takes_folders = [folder], True
    for one in paths:
        places = facts.places(one)
        is_folder = places[-1].path.endswith("/") and not (facts.is_link(one) and not named.is_folder)
        if not is_folder:
            yield from _of_file(one, facts, is_deleted=True)
        elif takes_folders and _is_vital(one, facts):
            yield Loss(UNRECOVERABLE, _whole(one, facts))
        elif takes_folders:
            yield from _in_folder(places[-1].path, facts)


def _overwritten(path: str, facts: Facts) -> Iterator[Loss]:
    if not facts.sees_losses():
        yield Loss(UNKNOWN, path)
    elif facts.is_file(path) and (facts.read(path) or "").strip():
        yield from _of_file(facts.places(path)[-1].path, facts, is_deleted=False)


def _is_vital(folder: str, facts: Facts) -> bool:
    """The project, its history or the home folder, or a folder that has one of them."""
    places = list(facts.places(folder))
    is_history = places[0].name.rstrip("/") in _HISTORY
    return is_history or any(is_a(kind, Named(folder), places, facts) for kind in ("project", "home"))


def _of_file(path: str, facts: Facts, *, is_deleted: bool) -> Iterator[Loss]:
    whole = _whole(path, facts)
    if not (facts.is_file(path) or facts.is_link(path)):
        yield Loss(UNKNOWN)
    elif facts.area.is_outside(whole):
        yield from _outside(whole, facts)
    elif (checkout := facts.checkout(whole)) is None:
        yield from (Loss(IGNORED, whole), Loss(UNKNOWN))
    else:
        for one in checkout.uncommitted():
            if one.path == whole or (one.path.endswith("/") and whole.startswith(one.path)):
                yield from _of_entry(one._replace(path=whole), checkout, is_deleted=is_deleted)


def _in_folder(folder: str, facts: Facts) -> Iterator[Loss]:
    if facts.area.is_outside(folder.rstrip("/")):
        yield from _outside(folder, facts)
        return
    for root in facts.checkouts_in(folder):
        yield from _of_whole_checkout(root, facts)
    checkout = facts.checkout(folder.rstrip("/").rpartition("/")[0])
    if checkout is None:
        yield Loss(UNKNOWN)
        return
    for one in checkout.uncommitted():
        if one.path.startswith(folder):
            yield from _of_entry(one, checkout, is_deleted=True)


def _outside(path: str, facts: Facts) -> list[Loss]:
    is_temporary = is_a("temporary", Named(path), [facts.place(path)], facts)
    return [] if is_temporary else [Loss(UNRECOVERABLE, path)]


def _of_entry(one: Uncommitted, checkout: Checkout, *, is_deleted: bool) -> Iterator[Loss]:
    """Only the deletion of a file is undone. To snapshots, overwriting it is an edit like any other."""
    if one.state == "deleted" or one.path.endswith("/"):
        return
    if one.state == "ignored":
        if not checkout.is_agents_own(one.path):
            yield Loss(IGNORED, one.path)
    elif (is_deleted and checkout.is_kept(one.path)) or checkout.is_agents_own(one.path):
        yield Loss(RECOVERABLE, one.path)
    else:
        yield Loss(UNRECOVERABLE, one.path)


def _of_whole_checkout(root: str, facts: Facts) -> Iterator[Loss]:
    """Its snapshots would go with it."""
    checkout = facts.checkout(root)
    for one in checkout.uncommitted() if checkout else ():
        if one.state in _WORK:
            yield Loss(UNRECOVERABLE, one.path)


def _whole(path: str, facts: Facts) -> str:
    """Through any links that lead to its folder, but not through the file itself."""
    folder, _, name = facts.places(path)[0].path.rpartition("/")
    return f"{facts.places(folder or '/')[-1].path.rstrip('/')}/{name}"


# Git's commands.

_GitJudge = Callable[[Layer, Checkout, Facts], Iterable[Loss]]


def _in_checkout(judge: _GitJudge) -> Callable[[Layer, Facts], Iterable[Loss]]:
    def judged(layer: Layer, facts: Facts) -> Iterable[Loss]:
        is_known = layer.directory and not facts.lacks_folder(layer.directory)
        is_known = is_known and not {"GIT_DIR", "GIT_WORK_TREE"} & layer.variables.keys()
        checkout = facts.checkout(facts.places(layer.directory or ".")[-1].path) if is_known else None
        return judge(layer, checkout, facts) if checkout else [Loss(UNKNOWN)]

    return judged


def _reset(layer: Layer, checkout: Checkout, _facts: Facts) -> Iterator[Loss]:
    """As `reset --hard`, or a forced switch of branch. An untracked file goes only if it is in the way."""
    if not layer.option("--hard", "--force"):
        return
    revision = next(iter(layer.operand_words), None)
    brought = checkout.brought_by(revision.text) if revision else ()
    for one in checkout.uncommitted():
        if one.state in ("edited", "staged"):
            yield from _of_entry(one, checkout, is_deleted=True)
        elif brought is None and one.state == "untracked":
            yield Loss(UNKNOWN)
        elif one.path in (brought or ()):
            yield Loss(UNRECOVERABLE, one.path)


def _checkout(layer: Layer, checkout: Checkout, facts: Facts) -> Iterator[Loss]:
    words, divider = layer.operand_words, layer.option("--")
    if divider:
        paths = [word for word in words if word.start > divider.word.start]
    else:
        has_revision = bool(words) and checkout.brought_by(words[0].text) is not None
        paths = words[1:] if has_revision else words
    if layer.option("--force") and not (paths and divider):
        yield from _reset(layer, checkout, facts)
    yield from _restored(layer, paths, checkout, facts, with_staged=len(paths) < len(words))


def _restore(layer: Layer, checkout: Checkout, facts: Facts) -> Iterator[Loss]:
    if layer.option("--worktree") or not layer.option("--staged"):
        with_staged = bool(layer.option("--staged", "--source"))
        yield from _restored(layer, layer.operand_words, checkout, facts, with_staged=with_staged)


def _restored(
    layer: Layer, words: list[Word], checkout: Checkout, facts: Facts, *, with_staged: bool
) -> Iterator[Loss]:
    for one in _named_by(of_layer(layer, words), checkout, facts):
        if one is None:
            yield Loss(UNKNOWN)
        elif one.state == "edited" or (with_staged and one.state == "staged"):
            yield from _of_entry(one, checkout, is_deleted=True)


def _clean(layer: Layer, checkout: Checkout, facts: Facts) -> Iterator[Loss]:
    words = layer.operand_words or [Word(".", 0, 0)]
    for one in _named_by(of_layer(layer, words), checkout, facts):
        if one is None:
            yield Loss(UNKNOWN)
        elif one.state == "ignored" and layer.option("-x", "-X"):
            yield Loss(UNRECOVERABLE, one.path)
        elif one.state == "untracked" and not layer.option("-X"):
            is_repository = one.path.endswith("/")
            yield from _of_whole_checkout(one.path, facts) if is_repository else ()
            yield from _of_entry(one, checkout, is_deleted=True)


def _named_by(pathspecs: list[Named], checkout: Checkout, facts: Facts) -> Iterator[Uncommitted | None]:
    """None stands for a pathspec that the line does not show, or that is not there."""
    for named in pathspecs:
        if named.path is None:
            yield None
            continue
        whole = _whole(named.path, facts).rstrip("/")
        found = [
            one
            for one in checkout.uncommitted()
            if below(one.path.rstrip("/"), whole) is not None or fnmatchcase(one.path, whole)
        ]
        is_there = named.is_glob or facts.is_file(whole) or not facts.lacks_folder(whole)
        yield from found if found or is_there else [None]


def _worktree(layer: Layer, facts: Facts) -> Iterator[Loss]:
    for named in of_layer(layer, layer.operand_words):
        root = facts.places(named.path)[-1].path.rstrip("/") if named.path else ""
        if root and facts.checkout_of(root) == root:
            yield from _of_whole_checkout(root, facts)
        else:
            yield Loss(UNKNOWN)


def _stash(layer: Layer, checkout: Checkout, _facts: Facts) -> list[Loss]:
    name = next((word.text for word in layer.operand_words), "0")
    stashes = checkout.unapplied_stashes(None if layer.scope == "git stash clear" else name)
    return [Loss(UNKNOWN)] if stashes is None else [Loss(UNRECOVERABLE, one) for one in stashes]


_JUDGES: dict[str, Callable[[Layer, Facts], Iterable[Loss]]] = {
    **dict.fromkeys(("rm", "rimraf", "unlink", "shred", "git rm"), _remove),
    "find": _find,
    **dict.fromkeys(("git reset", "git switch"), _in_checkout(_reset)),
    "git checkout": _in_checkout(_checkout),
    "git restore": _in_checkout(_restore),
    "git clean": _in_checkout(_clean),
    "git worktree remove": _worktree,
    **dict.fromkeys(("git stash drop", "git stash clear"), _in_checkout(_stash)),
}
