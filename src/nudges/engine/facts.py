"""What the core may ask about the world. It asks only when a rule needs the answer."""

import posixpath
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol, Self

from nudges.model.area import WHOLE_PROJECT, Area, Place
from nudges.model.event import Event
from nudges.model.fingerprint import digest
from nudges.model.rule import CodePattern, Program, Query, Trigger
from nudges.shell.paths import TOP

MOST_MATCHES = 40_000  # Of one rule in one text. They are all held in memory, to tell the new from the old.
TOO_MANY = f"it matches a file in over {MOST_MATCHES:,} places. Leave that file out with a ! glob"
UNKNOWN = "?"  # A digest that no content has.
UNREAD = "\0unread "  # Begins what stands for a text that is too large, and so makes that a binary one.
KEPT_OF_START, KEPT_OF_END = 1 << 20, 1 << 16  # Bytes of what a program prints.
PROJECT_VARIABLE = "CLAUDE_PROJECT_DIR"  # By this a hook script finds the project.
COPY_MARK = "_nudges_copy"  # In the name of each file that nudges puts into the work tree for a moment.


class Unavailable(Exception):
    """A rule cannot be judged this time. The message says why, and quotes nothing of the call."""


class TimedOut(Unavailable):
    def __init__(self, message: str, output: str) -> None:
        super().__init__(message)
        self.output = output  # What the program had printed by then.


class Match(NamedTuple):
    start: int
    end: int
    groups: Mapping[str, str]
    remark: str | None = None  # A line that a checker printed; such a match has no span.
    is_waiver: bool = False


class Fence(NamedTuple):
    """A fenced block of a Markdown text."""

    start: int
    end: int
    info: str
    language: str  # Our name for it, or else the info string's first word.


class Written(NamedTuple):
    """A file that a shell command changed, and how it was before."""

    path: str
    digest: str  # It is empty for a new file, and UNKNOWN for one that was not read.
    text: str | None = None  # If it is at hand.
    key: str = ""  # Where a snapshot has it.
    blob: str = ""  # Where Git had it.
    is_certain: bool = True  # If not, another call that ran at the same time may have made the change.


class Repository(NamedTuple):
    branches: tuple[str, ...] = ()
    defaults: tuple[str, ...] = ()  # Its default branch, or those that may be.
    settings: tuple[tuple[str, str], ...] = ()  # Those that decide where a push goes.


class Version(NamedTuple):
    """What a commit contains, or one of the refs of a push."""

    name: str
    is_checked_out: bool
    changed: Collection[str]  # The paths that it changes.
    # By path, the mode and the blob of each tracked file that the work tree has otherwise. Mode 0 is no file.
    unlike: Mapping[str, tuple[int, str]]


class Shown(NamedTuple):
    """What a program is to find at a path, in place of what is there."""

    path: str
    data: bytes | None  # None is no file.
    mode: int


class Script(NamedTuple):
    """How to run a hook script. What its exit status means is for the engine to say."""

    inputs: tuple[Mapping[str, object], ...]  # It runs once for each, with that on its standard input.
    variables: Mapping[str, str]


class Job(NamedTuple):
    """One rule's program, for one event."""

    rule: str
    program: Program
    files: tuple[Place, ...]
    event: Mapping[str, object]  # For its standard input. `files` is added for each run.
    may_edit: bool = False  # It follows an edit, so it is likely to change its files.
    in_git: bool = False  # It runs in one of Git's hooks, and so perhaps in the midst of an agent's command.
    shown: tuple[Shown, ...] = ()
    in_background: bool = False
    script: Script | None = None


class Finished(NamedTuple):
    status: int  # Negative for a signal.
    output: str
    errors: str

    @property
    def was_signalled(self) -> bool:
        """A shell reports its command's signal by adding 128."""
        return self.status < 0 or 128 < self.status < 160


class Failure(NamedTuple):
    names: tuple[str, ...]  # Of the files that this run was given.
    status: int
    output: str


class Ran(NamedTuple):
    """What came of a job."""

    seconds: float = 0
    printed: str = ""  # On standard output, by the runs that succeeded.
    failures: tuple[Failure, ...] = ()
    changed: tuple[str, ...] = ()  # The names of the edited files that it has changed.
    fault: str = ""  # Why it did not start or did not finish. That is neither a pass nor a failure.
    # The digests of its files from before it ran, if it follows an edit.
    earlier: tuple[tuple[str, str], ...] = ()
    said: str = ""  # What it had printed by the time of its fault.
    is_too_slow: bool = False  # The fault is that it has used up its own time.
    refusal: str = ""  # Why it could not be given the right content. That must not pass.
    # The names of the files that changed while they were shown. They have their own content back.
    displaced: tuple[str, ...] = ()
    replies: tuple[Finished, ...] = ()  # A script's, in the order of its inputs. They are not masked.


Decision = Literal["allow", "ask", "deny"]


class Permission(NamedTuple):
    """What the agent's own settings say of some commands."""

    decision: Decision
    source: str  # As it is written there.
    matches: Callable[[str], object]


class Uncommitted(NamedTuple):
    """A path that is not as the last commit has it. That of a whole folder ends with a slash."""

    path: str
    state: Literal["edited", "staged", "deleted", "untracked", "ignored"]  # Staged is as the index has it.


class Checkout(Protocol):
    """What there is to lose in one checkout. All paths are whole."""

    root: str

    def uncommitted(self) -> Sequence[Uncommitted]: ...

    def brought_by(self, revision: str) -> Collection[str] | None:
        """The files that the revision has and HEAD does not. None if there is no such revision."""

    def unapplied_stashes(self, name: str | None) -> Sequence[str] | None:
        """Of that stash, or of all, those that have not been applied here. None if there is no such stash."""

    def has_unpushed_commits(self) -> bool:
        """Whether it is a clone with a history of its own, of which its remotes lack a part."""

    def is_kept(self, path: str) -> bool:
        """Whether a snapshot has the uncommitted file."""

    def is_agents_own(self, path: str) -> bool:
        """Whether this session has written all that is uncommitted in the file."""


class Facts:
    """A project with no files and no Git. Subclasses know more."""

    area = WHOLE_PROJECT

    def in_area(self, area: Area) -> Self:
        """The same facts, for the rules of that area. All that has been fetched is shared."""
        view = object.__new__(type(self))
        vars(view).update(vars(self), area=area)
        return view

    def places(self, path: str) -> tuple[Place, ...]:
        """A path as it was written and, if that differs, where it really leads."""
        return (self.area.place(posixpath.normpath(self.from_top(path))),)

    def from_top(self, path: str) -> str:
        """A path of a shell line, which may start from the top of the checkout, as any other path."""
        if not path.startswith(TOP):
            return path
        return f"{self.checkout_of(self.here()) or self.area.root or '.'}/{path.removeprefix(TOP)}"

    def place(self, path: str) -> Place:
        """A whole path, with no look at where it leads."""
        return self.area.place(path)

    def here(self) -> str:
        """The path of the folder in which the agent stands."""
        return self.places(".")[0].path

    def read(self, path: str) -> str | None:
        return None

    def digest_of(self, path: str) -> str:
        return digest(self.read(path))

    def has_digest(self, path: str, wanted: str) -> bool:
        """The file is read only if that is the only way to tell."""
        if not wanted:
            return not self.is_file(path)
        return wanted != UNKNOWN and self.digest_of(path) == wanted

    def checkout_of(self, path: str) -> str:
        """The root of the one that has this whole path. It is empty outside Git."""
        return ""

    def is_late(self) -> bool:
        """Whether the time for reading the files that a command changed is over."""
        return False

    def exists(self, name: str) -> bool:
        return False

    def variable(self, name: str) -> str | None:
        """In the hook's environment."""
        return None

    def permissions(self) -> Sequence[Permission]:
        """The agent's own, for commands. Of those that match one, the last decides."""
        return ()

    def is_installed(self, program: str) -> bool:
        return False

    def branch(self, folder: str = "") -> str | None:
        """In the area's checkout, or in the one that contains the folder."""
        return None

    def written(self) -> Sequence[Written]:
        return ()

    def written_for(self, files: Trigger) -> Sequence[Written]:
        """The same, though any that cannot match may be left out. So a rule need not try them all."""
        return self.written()

    def written_meanwhile(self, files: Trigger) -> Sequence[Written]:
        """What other calls changed, or may have, while the shell command ran. `files` is as above."""
        return ()

    def written_by_git(self) -> Sequence[Written]:
        """What Git changed for the command, as by a merge. The digests of these are not known."""
        return ()

    def earlier_text(self, file: Written) -> str | None:
        """None if it is not known."""
        return file.text

    def sees_writes(self) -> bool:
        """Whether `written` knows what the shell command changed."""
        return False

    def is_file(self, path: str) -> bool:
        return self.read(path) is not None

    def is_link(self, path: str) -> bool:
        return False

    def is_conflicted(self, path: str) -> bool:
        """Whether Git has it as unmerged, and it still has conflict markers."""
        return False

    def names_in(self, folder: str) -> Sequence[str]:
        return ()

    def is_new(self, path: str) -> bool | None:
        """Whether the last commit lacks it. None is outside Git."""
        return None

    def is_ignored(self, path: str) -> bool:
        return False

    def is_committed(self, path: str) -> bool:
        """Whether it is as the last commit has it."""
        return False

    def lacks_folder(self, path: str) -> bool:
        """Whether it is known not to be there."""
        return False

    def sees_losses(self) -> bool:
        """Whether the files are at hand that the call is about to meet."""
        return False

    def checkout(self, path: str) -> Checkout | None:
        """The one that has this whole path."""
        return None

    def checkouts_in(self, folder: str) -> Sequence[str]:
        """The roots of those that lie in a folder, or are that folder."""
        return ()

    def secret_values(self) -> Mapping[str, str]:
        """By value, the name of its variable in the project's env files or in the environment."""
        return {}

    def not_secret(self, values: Collection[str]) -> Collection[str]:
        """Those that a committed file has too, or that are only the path of a file."""
        return ()

    def staged_texts(self, path: str) -> tuple[str, str]:
        """A file's text in the last commit, and in the commit that is being made."""
        return "", self.read(path) or ""

    def repository(self, folder: str = "") -> Repository:
        """That of the area's checkout, or of the one that contains the folder."""
        return Repository()

    def pushed(self) -> Sequence[str]:
        """In Git's pre-push hook: the remote's refs that are about to change."""
        return ()

    def changes(self) -> Sequence[str] | None:
        """The paths that a commit or a push changes. With None, the journal knows a turn's changes."""
        return None

    def changes_for(self, files: Trigger) -> Sequence[str]:
        """The same, though any that cannot match may be left out."""
        return self.changes() or ()

    def versions(self) -> Sequence[Version]:
        """What the commit or the push contains. It is empty unless one is really being made."""
        return ()

    def blob(self, path: str, blob: str) -> bytes:
        """What Git would write to that path for it."""
        raise Unavailable("there is no repository here")

    def digest_before(self, path: str, edit: Event) -> str:
        """That of a file before the edit that has just ended. It is empty if that is not known."""
        return ""

    def earlier_content(self, path: str, digest: str) -> bytes | None:
        """What the file had when it had that digest, if that is still known."""
        return None

    def content_id(self, files: Trigger | None) -> str:
        """A fingerprint of the matching files as they are now, or of all. It is empty if none can be made."""
        return ""

    def own_text(self, name: str) -> str:
        """The text of a file that lies inside the project, links and all."""
        if (text := self.read(name)) is None:
            raise Unavailable(f"{name} does not exist")
        return text

    def runs_programs(self) -> bool:
        """Whether `run` starts them."""
        return False

    def run(self, job: Job) -> Ran | None:
        """None if programs are not started here, and the verdict is only to say that this one would be."""
        return None

    def fences(self, text: str) -> Sequence[Fence]:
        raise Unavailable("Markdown cannot be parsed here")

    def query(self, query: Query, name: str, text: str) -> Sequence[Match]:
        raise Unavailable("syntax trees cannot be built here")

    def find_code(self, pattern: CodePattern, name: str, text: str) -> Sequence[Match]:
        raise Unavailable("ast-grep is not run here")

    def check(self, checker: Program, name: str, text: str) -> Sequence[Match]:
        raise Unavailable("outside checkers are not run here")

    def optimize(self, request: str) -> str:
        raise Unavailable("no agent can be run here")
