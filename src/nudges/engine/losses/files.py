"""What goes when a file or a folder is deleted or overwritten."""

from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from nudges.engine.facts import Checkout, Facts, Uncommitted
from nudges.engine.matching import globs
from nudges.engine.matching.operands import is_a
from nudges.model.area import below
from nudges.shell import listing
from nudges.shell.filling import as_word
from nudges.shell.layers import Layer
from nudges.shell.operands import Named, of_layer

# `nudges undo` can bring back what is RECOVERABLE. What is IGNORED is a file that Git does not follow: as a
# rule that is build output, so it is a loss only to a rule that names the file.
RECOVERABLE, UNRECOVERABLE, IGNORED, UNKNOWN = "recoverable", "unrecoverable", "ignored", "unknown"
_HISTORY = (".git", ".git/objects", ".git/refs")
_WORK = ("edited", "staged", "untracked")


class Loss(NamedTuple):
    kind: str
    path: str = ""  # A whole path, or the name of a stash.


Judge = Callable[[Layer, Facts], Iterable[Loss]]  # What one command would destroy.


def of_rm(layer: Layer, facts: Facts) -> Iterator[Loss]:
    if layer.option("--cached", "--dry-run", "--help"):
        return
    takes_folders = layer.scope == "rimraf" or bool(layer.option("-r"))
    for named in of_layer(layer, layer.operand_words):
        yield from deleted(named, facts, takes_folders=takes_folders)


def of_find(layer: Layer, facts: Facts) -> Iterator[Loss]:
    if not (layer.option("-delete") or any(word.text == "rm" for word in layer.words)):
        return
    for named in of_layer(layer, [as_word(path, layer.words[0]) for path in listing.found_by(layer)]):
        # It removes a folder only if it has found all that is in it.
        is_all = f"/{named.path}".endswith("/*")
        yield from deleted(named, facts, takes_folders=is_all)
        if named.path and not (is_all or layer.option("-maxdepth", "-path", "-prune")):
            yield from _deeper(whole_path(named.path, facts), facts)


def _deeper(glob: str, facts: Facts) -> Iterator[Loss]:
    """The files of that name anywhere below that folder."""
    folder, _, name = glob.rpartition("/")
    if facts.area.is_outside(folder) or not (checkout := facts.checkout(folder)):
        return
    for one in checkout.uncommitted():
        if below(one.path, folder) and fnmatchcase(one.path.rpartition("/")[2], name):
            yield from of_entry(one, checkout, is_deleted=True)


def deleted(named: Named, facts: Facts, *, takes_folders: bool = False) -> Iterator[Loss]:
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
            yield Loss(UNRECOVERABLE, whole_path(one, facts))
        elif takes_folders:
            yield from _in_folder(places[-1].path, facts)


def overwritten(path: str, facts: Facts) -> Iterator[Loss]:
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
    whole = whole_path(path, facts)
    if not (facts.is_file(path) or facts.is_link(path)):
        yield Loss(UNKNOWN)
    elif facts.area.is_outside(whole):
        yield from _outside(whole, facts)
    elif (checkout := facts.checkout(whole)) is None:
        yield from (Loss(IGNORED, whole), Loss(UNKNOWN))
    else:
        for one in checkout.uncommitted():
            if one.path == whole or (one.path.endswith("/") and whole.startswith(one.path)):
                yield from of_entry(one._replace(path=whole), checkout, is_deleted=is_deleted)


def _in_folder(folder: str, facts: Facts) -> Iterator[Loss]:
    if facts.area.is_outside(folder.rstrip("/")):
        yield from _outside(folder, facts)
        return
    for root in facts.checkouts_in(folder):
        yield from of_whole_checkout(root, facts)
    checkout = facts.checkout(folder.rstrip("/").rpartition("/")[0])
    if checkout is None:
        yield Loss(UNKNOWN)
        return
    for one in checkout.uncommitted():
        if one.path.startswith(folder):
            yield from of_entry(one, checkout, is_deleted=True)


def _outside(path: str, facts: Facts) -> list[Loss]:
    is_temporary = is_a("temporary", Named(path), [facts.place(path)], facts)
    return [] if is_temporary else [Loss(UNRECOVERABLE, path)]


def of_entry(one: Uncommitted, checkout: Checkout, *, is_deleted: bool) -> Iterator[Loss]:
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


def of_whole_checkout(root: str, facts: Facts) -> Iterator[Loss]:
    """Its snapshots would go with it."""
    if (checkout := facts.checkout(root)) is None:
        return
    if checkout.has_unpushed_commits():
        yield Loss(UNRECOVERABLE, f"{checkout.root}/.git")
    for one in checkout.uncommitted():
        if one.state in _WORK:
            yield Loss(UNRECOVERABLE, one.path)
        elif one.state == "ignored":
            yield from of_entry(one, checkout, is_deleted=True)


def whole_path(path: str, facts: Facts) -> str:
    """Through any links that lead to its folder, but not through the file itself."""
    folder, _, name = facts.places(path)[0].path.rpartition("/")
    return f"{facts.places(folder or '/')[-1].path.rstrip('/')}/{name}"
