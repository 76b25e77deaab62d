"""What Git's commands would destroy."""

from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase

from nudges.engine.facts import Checkout, Facts, Uncommitted
from nudges.engine.losses.files import (
    UNKNOWN,
    UNRECOVERABLE,
    Judge,
    Loss,
    of_entry,
    of_rm,
    of_whole_checkout,
    whole_path,
)
from nudges.model.area import below
from nudges.shell.layers import Layer
from nudges.shell.operands import Named, of_layer
from nudges.shell.syntax import Word

_GitJudge = Callable[[Layer, Checkout, Facts], Iterable[Loss]]


def _in_checkout(judge: _GitJudge) -> Judge:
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
            yield from of_entry(one, checkout, is_deleted=True)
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
            yield from of_entry(one, checkout, is_deleted=True)


def _clean(layer: Layer, checkout: Checkout, facts: Facts) -> Iterator[Loss]:
    words = layer.operand_words or [Word(".", 0, 0)]
    for one in _named_by(of_layer(layer, words), checkout, facts):
        if one is None:
            yield Loss(UNKNOWN)
        elif one.state == "ignored" and layer.option("-x", "-X"):
            yield Loss(UNRECOVERABLE, one.path)
        elif one.state == "untracked" and not layer.option("-X"):
            is_repository = one.path.endswith("/")
            yield from of_whole_checkout(one.path, facts) if is_repository else ()
            yield from of_entry(one, checkout, is_deleted=True)


def _named_by(pathspecs: list[Named], checkout: Checkout, facts: Facts) -> Iterator[Uncommitted | None]:
    """None stands for a pathspec that the line does not show, or that is not there."""
    for named in pathspecs:
        if named.path is None:
            yield None
            continue
        whole = whole_path(named.path, facts).rstrip("/")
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
            yield from of_whole_checkout(root, facts)
        else:
            yield Loss(UNKNOWN)


def _stash(layer: Layer, checkout: Checkout, _facts: Facts) -> list[Loss]:
    name = next((word.text for word in layer.operand_words), "0")
    stashes = checkout.unapplied_stashes(None if layer.scope == "git stash clear" else name)
    return [Loss(UNKNOWN)] if stashes is None else [Loss(UNRECOVERABLE, one) for one in stashes]


JUDGES: dict[str, Judge] = {
    "git rm": of_rm,
    **dict.fromkeys(("git reset", "git switch"), _in_checkout(_reset)),
    "git checkout": _in_checkout(_checkout),
    "git restore": _in_checkout(_restore),
    "git clean": _in_checkout(_clean),
    "git worktree remove": _worktree,
    **dict.fromkeys(("git stash drop", "git stash clear"), _in_checkout(_stash)),
}
