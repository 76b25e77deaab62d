"""The facts and the journal of a past session, from its transcript alone. Today's files are never read."""

import itertools
from collections import OrderedDict, deque
from collections.abc import Iterable, Sequence

from nudges.agents.transcripts.moments import Moment
from nudges.cli.replay.origin import Origin
from nudges.engine.facts import Repository, Unavailable, Written
from nudges.engine.matching.edits import outcome, unix
from nudges.engine.memory import Memory
from nudges.model.area import Place
from nudges.model.event import Event
from nudges.model.fingerprint import digest
from nudges.model.row import Row
from nudges.model.rule import Rule, Trigger
from nudges.projects.project import Project, git_root
from nudges.shell import commands
from nudges.shell.git_effects import commits
from nudges.shell.writes import targets
from nudges.system import fs
from nudges.workspace import branches
from nudges.workspace.facts import Workspace

ROOM = 4 << 20  # Characters of files to keep.
OVERHEAD = 400  # What a file costs besides its text.
UNSEEN = "\0"
RECALLED = 64


class Files:
    """What was in the files, as far as a session has shown.

    Any other content is a stand-in that differs from every text, and from its own earlier versions. That is
    enough to tell that a file changed, and makes the core judge an edit by the fragments in the call.
    """

    def __init__(self) -> None:
        self._texts: OrderedDict[str, str | None] = OrderedDict()
        self._size = 0
        self._versions = itertools.count()
        self.created: set[str] = set()  # By the session, since its last commit.

    def __contains__(self, path: str) -> bool:
        return path in self._texts

    def get(self, path: str) -> str | None:
        if path not in self._texts:
            self.blur(path)
        return self._texts[path]

    def is_unseen(self, path: str) -> bool:
        return (self._texts.get(path) or "").startswith(UNSEEN)

    def blur(self, path: str) -> None:
        self.put(path, f"{UNSEEN}{next(self._versions)}")

    def put(self, path: str, text: str | None) -> None:
        if path in self._texts:
            self._size -= _weight(path, self._texts.pop(path))
        self._texts[path] = text
        self._size += _weight(path, text)
        while self._size > ROOM and len(self._texts) > 1:
            self._size -= _weight(*self._texts.popitem(last=False))


def _weight(path: str, text: str | None) -> int:
    return OVERHEAD + len(path) + len(text or "")


class ReplayWorkspace(Workspace):
    """The facts at one moment. Of a workspace it keeps the parsers, and starts no rule's program.

    What Git ignores and the default branch are in no transcript. They seldom change, so they are today's.
    """

    def __init__(self, event: Event, moment: Moment, origin: Origin, files: Files) -> None:
        self._event, self._origin, self._files = event, origin, files
        # A call is judged in the checkout that has its file, or else in the one where the agent stands.
        named = (*(edit.path for edit in event.edits), *(event.targets if event.kind == "read" else ()))
        roots = (origin.root_of(origin.local(fs.join(event.cwd, path))) for path in (*named[:1], "."))
        root = next(filter(None, roots), origin.root)
        super().__init__(Project(root), event.cwd)
        self._today = Workspace(origin.project)
        self._branch = moment.branch
        self._branch_root = origin.root_of(origin.local(moment.branch_folder))
        self._written: list[Written] = []  # Once it is filled, it serves every area.
        for path, text in moment.files.items():
            # Learning what an unseen file contains must not pass for a change to it.
            if event.edits or not files.is_unseen(self.whole(path)):
                files.put(self.whole(path), text and unix(text))
        # An edit that writes a whole file makes it, unless the session has shown what was there.
        for path in (self.whole(edit.path) for edit in event.edits if edit.content is not None):
            if path not in files or files.get(path) is None:
                files.created.add(path)
        if (
            event.kind == "shell"
            and event.succeeded
            and commits(commands.read(event.text, (), event.language))
        ):
            files.created.clear()

    def whole(self, path: str) -> str:
        path = self.from_top(path)
        return self._origin.local(fs.join(self.cwd, fs.expanduser(path) if path[:2] == "~/" else path))

    def places(self, path: str) -> tuple[Place, ...]:
        place = self.area.place(self.whole(path))
        if place.name == place.path:
            place = place._replace(name=self._origin.as_recorded(place.path))
        return (place,)

    def may_be_another_checkout(self, folder: str) -> bool:
        whole = self.whole(folder)
        return self._origin.root_of(whole) != self.project.root and self._origin.may_be_a_checkout(whole)

    def read(self, path: str) -> str | None:
        return self._files.get(self.whole(path))

    def digest_of(self, path: str) -> str:
        return digest(self.read(path))

    def checkout_of(self, path: str) -> str:
        return ""

    def content_id(self, files: Trigger | None) -> str:
        return ""

    def is_late(self) -> bool:
        return False

    def exists(self, name: str) -> bool:
        raise Unavailable(f"a transcript does not record whether {name} existed; try it without `exists`")

    def branch(self, folder: str = "") -> str | None:
        root = self._origin.root_of(self.whole(folder)) if folder else self.project.root
        if self._branch is None or not root or root != self._branch_root:
            raise Unavailable("the transcript does not record the branch at that time")
        return self._branch or None

    def repository(self, folder: str = "") -> Repository:
        checkout = git_root(self._origin.today(self.whole(folder) if folder else self.project.root))
        if checkout not in self._repositories:
            self._repositories[checkout] = branches.read(checkout) if checkout else Repository()
        if not (self._repositories[checkout].defaults or self._origin.is_here):
            raise Unavailable("neither the transcript nor this checkout shows the default branch")
        return self._repositories[checkout]

    def is_ignored(self, path: str) -> bool:
        return self._today.is_ignored(self._origin.today(self.whole(path)))

    def is_committed(self, path: str) -> bool:
        return self._today.is_committed(self._origin.today(self.whole(path)))

    def variable(self, name: str) -> str | None:
        if not self._origin.is_here:
            raise Unavailable(f"the session ran elsewhere, and its transcript does not record ${name}")
        return super().variable(name)

    def is_installed(self, program: str) -> bool:
        if not self._origin.is_here:
            raise Unavailable(f"the session ran elsewhere, where {program} may or may not be installed")
        return super().is_installed(program)

    def written(self) -> Sequence[Written]:
        """Only the files that the command line itself names."""
        if not self._written:
            paths = dict.fromkeys(
                self.whole(target.path)
                for target in targets(commands.read(self._event.text, language=self._event.language))
            )
            self._written += [Written(path, digest(self.read(path) or UNSEEN)) for path in paths]
            for path in paths:
                self._files.blur(path)
        return self._written

    def is_file(self, path: str) -> bool:
        return self.read(path) is not None

    def names_in(self, folder: str) -> Sequence[str]:
        return ()  # The folder as it is now says nothing of that time.

    def is_new(self, path: str) -> bool | None:
        return self.whole(path) in self._files.created

    def lacks_folder(self, path: str) -> bool:
        return False

    def sees_losses(self) -> bool:
        return False

    def own_text(self, name: str) -> str:
        return f"(the text of {name})"

    def apply(self) -> None:
        """Make the event's edits."""
        edits = self._event.edits
        results = [outcome(edit, self.read(edit.moved_from or edit.path)) for edit in edits]
        for edit, result in zip(edits, results, strict=True):
            if result.whole and not (result.after or "").startswith(UNSEEN):
                self._files.put(self.whole(edit.path), result.after)
            else:
                self._files.blur(self.whole(edit.path))


class Recent(Memory):
    """One session's journal, bounded: of each agent's rows of a kind, as many as any rule looks back."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._depth = max([RECALLED, *(max(rule.max, len(rule.texts)) for rule in rules)])
        self._kept: dict[tuple[str, str], dict[str, deque[tuple[int, Row]]]] = {}
        self._numbers = itertools.count()

    def find(self, session: str, rule: str, whats: tuple[str, ...], key: str | None = None) -> list[Row]:
        kept = (rows for what in whats for rows in self._kept.get((rule, what), {}).values())
        return [row for _, row in sorted(itertools.chain(*kept)) if key in (None, row.key)]

    def add(self, rows: Iterable[Row]) -> None:
        for row in rows:
            agents = self._kept.setdefault((row.rule, row.what), {})
            agents.setdefault(row.subagent_id, deque(maxlen=self._depth)).append((next(self._numbers), row))
