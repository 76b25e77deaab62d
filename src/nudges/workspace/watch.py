"""One session's snapshots of one checkout: around each call that may write, and at both ends of a turn."""

from nudges import system
from nudges.engine import blame
from nudges.engine.blame import Call
from nudges.model.event import Event
from nudges.system import fs
from nudges.workspace import git, snapshot
from nudges.workspace.calls import Baseline, Calls
from nudges.workspace.followed import Followed
from nudges.workspace.snapshot import Snapshot, Snapshots, Taken


class Watch:
    def __init__(self, event: Event, followed: Followed, *, keeps_content: bool) -> None:
        self.event = event
        self.followed = followed
        self.keeps_content = keeps_content
        self.root = followed.checkout
        self.calls = Calls(self.root, event)
        self._snapshots = Snapshots(self.root, event.session, keeps_content=keeps_content)

    def last(self) -> Snapshot | None:
        return self._snapshots.last()

    def take(self, last: Snapshot | None) -> Taken:
        return self._snapshots.take(self.event.cwd, last, self.followed.is_worth_reading)

    def save(self, taken: Snapshot) -> None:
        """It becomes the session's last."""
        self._snapshots.save(taken)

    def begin(self, call: Call, taken: Taken) -> Baseline:
        try:
            running = self.calls.begin(call, taken.snapshot.packed())
        except OSError as error:
            raise snapshot.unsaved(error) from None
        stamps = {self.followed.path(name): file.stamp for name, file in taken.snapshot.dirty.items()}
        return Baseline(git.command(self.root, *git.STATUS), taken.status, stamps, running)

    def beginning(self) -> tuple[Call, Snapshot] | None:
        """None if it was not seen."""
        own = self.calls.own()
        return (own[0], Snapshot.unpacked(own[1])) if own else None

    def beginning_as_a_new_worktree(self, call: Call, cwd: str) -> tuple[Call, Snapshot] | None:
        """If the command has itself made this checkout, then that began clean."""
        marker = fs.join(self.root, ".git")
        if not fs.isfile(marker) or system.stamp(marker)[1] + blame.COARSE_CLOCK < call.began:
            return None
        first = git.answer(self.root, "log", "--walk-reflogs", "--format=%H", "HEAD", "--").split()[-1:]
        return (call, Snapshot(call.began, cwd, None, first[0], {})) if first else None
