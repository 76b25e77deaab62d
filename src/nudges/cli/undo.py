import os
from collections.abc import Sequence
from typing import Annotated

import typer

from nudges.cli.figures import local
from nudges.cli.output import FINDINGS, Json, fail, print_json, print_table, say, warn
from nudges.engine.facts import Unavailable
from nudges.engine.matching.excerpts import printable
from nudges.front.paths import real, within
from nudges.projects.project import Project, discover, git_root
from nudges.shell.commands import read
from nudges.state.journal.reports import iso_time
from nudges.system import fs
from nudges.workspace import losses as search
from nudges.workspace.snapshot import IDLE, Snapshots
from nudges.workspace.undo import GONE, LOST, OVERWRITTEN, RESTORED, Loss, Losses

Files = dict[str, tuple[str, int]]
HOW = {
    LOST: "lost while an agent was at work",
    RESTORED: "lost, and restored once",
    GONE: "removed or put back",
    OVERWRITTEN: "overwritten by nudges",
}


def undo(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH", help="Files or folders. Default: the last loss."),
    ] = None,
    listing: Annotated[
        bool, typer.Option("--list", help="Show what can come back, and change nothing.")
    ] = False,
    json: Json = False,
) -> None:
    """Bring back uncommitted work that was deleted or overwritten."""
    if json and not listing:
        fail("--json goes with --list.")
    checkout = git_root(real(os.getcwd()))
    losses = Losses(Project.at(checkout) if checkout else discover())
    if checkout:
        _catch_up(losses)
    if listing:
        _list(losses, [_name_of(path, losses.root) for path in paths or [losses.root]], json)
    elif paths:
        _restore(losses, {name: file for path in paths for name, file in _latest(path, losses).items()})
    else:
        _restore_the_last(losses)


def _catch_up(losses: Losses) -> None:
    """A person who sees a deletion interrupts the agent, and then no hook comes after that call."""
    snapshots = Snapshots(losses.root)
    if not ((last := snapshots.newest()) and any(file.key for file in last.dirty.values())):
        return
    try:
        taken = snapshots.take(losses.root, last, needs_digest=lambda _: False)
        lost = search.Search(losses.root, last, taken, read("")).lost(last.session)
        losses.add_found(lost, last, told=() if last.phase == IDLE else last.dirty)
    except (Unavailable, OSError) as error:
        warn([f"nudges: what has gone since the last snapshot is not known: {error}."])


def _restore_the_last(losses: Losses) -> None:
    last = next((loss for loss in losses.all() if loss.kind in (LOST, RESTORED)), None)
    if last is None:
        fail("no agent has lost anyone's work here. `nudges undo --list` shows what else can come back.")
    if last.kind == RESTORED:
        say("The last loss has been restored already. `nudges undo --list` shows what else can come back.")
        return
    _restore(losses, last.files)
    losses.mark_restored(last)


def _latest(path: str, losses: Losses) -> Files:
    """The latest loss of the file, or of each file in the folder."""
    wanted, found, history = _name_of(path, losses.root), Files(), losses.all()
    is_folder = not any(wanted in loss.files for loss in history)
    for loss in reversed(history):
        # What an undo has overwritten comes back only by its own name, so a folder can be restored twice.
        if not (is_folder and loss.kind == OVERWRITTEN):
            found |= {name: file for name, file in loss.files.items() if _is_in(name, wanted)}
    if not found:
        fail(f"there is nothing to restore for {path}. `nudges undo --list` shows what can come back.")
    return found


def _restore(losses: Losses, files: Files) -> None:
    failures = []
    for name, file in sorted(files.items()):
        shown = _shown(name, losses.root)
        try:
            if losses.is_there(name, *file):
                say(f"{shown} is as it was.")
            elif losses.restore(name, *file):
                say(f"Restored {shown}. To get back what it had until now, run `nudges undo` with its path.")
            else:
                say(f"Restored {shown}.")
        except OSError as error:
            failures.append(f"nudges: {shown} was not restored: {error.strerror or error}.")
    if failures:
        warn(failures)
        raise typer.Exit(FINDINGS)


def _list(losses: Losses, folders: Sequence[str], json: bool) -> None:
    latest: dict[str, Loss] = {}
    for loss in losses.all():
        for name in sorted(loss.files):
            if any(_is_in(name, folder) for folder in folders):
                latest.setdefault(name, loss)
    found = [(name, loss) for name, loss in latest.items() if not losses.is_there(name, *loss.files[name])]
    if json:
        print_json([{"path": name, "at": iso_time(loss.at / 1e9), "kind": loss.kind} for name, loss in found])
    elif found:
        rows = (
            (local(loss.at / 1e9), _shown(name, losses.root), HOW.get(loss.kind, "")) for name, loss in found
        )
        print_table(("When", "File", "How"), rows)
    else:
        say("There is nothing to bring back.")


def _shown(name: str, root: str) -> str:
    """From the current folder, which is how this command takes a path."""
    return printable(fs.relpath(fs.join(root, name), real(os.getcwd())))


def _name_of(path: str, root: str) -> str:
    """From the root. The path need not exist, and a link in it is not followed if it is in the checkout."""
    whole = fs.normpath(fs.join(real(os.getcwd()), path))
    if not within(whole, root):
        whole = fs.join(real(fs.dirname(whole)), fs.basename(whole))
    if not within(whole, root):
        fail(f"{path} is outside {root}. Run `nudges undo` in the checkout that had it.")
    return fs.relpath(whole, root)


def _is_in(name: str, wanted: str) -> bool:
    return wanted == "." or within(name, wanted)
