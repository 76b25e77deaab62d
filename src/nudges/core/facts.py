"""What the core may ask about the world. It asks only when a rule needs the answer."""

from __future__ import annotations

import posixpath

from nudges.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from nudges.core.rule import Checker, Program, Query, Trigger

# Checksums of a match's text, of its line, and of the lines above and below; then its line's number.
Mark = tuple[int, int, int, int, int]


class Unavailable(Exception):
    """A rule cannot be judged this time. The message says why, and quotes nothing of the call."""


class Place(Record):
    name: str  # From the project root, or the whole path of a file outside the project.
    path: str


class Match(Record):
    start: int
    end: int
    groups: Mapping[str, str]
    remark: str | None = None  # A line that a checker printed; such a match has no span.


class Fence(Record):
    """A fenced block of a Markdown text."""

    start: int
    end: int
    info: str
    language: str  # Our name for it, or else the info string's first word.


class Written(Record):
    """A file that a shell command changed, and how it was before."""

    path: str
    digest: str
    text: str | None = None  # Known only if Git had it.
    marks: Mapping[str, Sequence[Mark] | None] = {}  # Otherwise its matches, by the rule's version.


class Job(Record):
    """One rule's program, for one event."""

    rule: str
    program: Program
    timeout: float  # For all of its runs together.
    files: tuple[Place, ...]
    event: Mapping[str, object]  # For its standard input. `files` is added for each run.
    may_edit: bool = False  # It follows an edit, so it is likely to change its files.
    in_git: bool = False  # It runs in one of Git's hooks, and so perhaps in the midst of an agent's command.


class Failure(Record):
    names: tuple[str, ...]  # Of the files that this run was given.
    status: int
    output: str


class Ran(Record):
    """What came of a job."""

    seconds: float = 0
    printed: str = ""  # On standard output, by the runs that succeeded.
    failures: tuple[Failure, ...] = ()
    changed: tuple[str, ...] = ()  # The names of the files that it is known to have changed.
    fault: str = ""  # Why it did not start or did not finish. That is neither a pass nor a failure.


class Facts:
    """A project with no files and no Git. Subclasses know more."""

    def places(self, path: str) -> tuple[Place, ...]:
        """A path as it was written and, if that differs, where it really leads."""
        name = posixpath.normpath(path)
        return (Place(name, name),)

    def read(self, path: str) -> str | None:
        return None

    def exists(self, name: str) -> bool:
        return False

    def branch(self, folder: str = "") -> str | None:
        """In the project, or in the checkout that contains the folder."""
        return None

    def written(self) -> Sequence[Written]:
        return ()

    def sees_writes(self) -> bool:
        """Whether `written` knows what the shell command changed."""
        return False

    def is_file(self, path: str) -> bool:
        return self.read(path) is not None

    def names_in(self, folder: str) -> Sequence[str]:
        return ()

    def is_new(self, path: str) -> bool | None:
        """Whether the last commit lacks it. None is outside Git."""
        return None

    def changes(self) -> Sequence[str] | None:
        """The paths that a commit or a push changes. With None, the journal knows a turn's changes."""
        return None

    def unlike_work_tree(self) -> Sequence[str]:
        """The paths that the commit or the push has in another form than the work tree does, just now."""
        return ()

    def content_id(self, files: Trigger) -> str:
        """A fingerprint of all the matching files as they are now. It is empty if none can be made."""
        return ""

    def own_text(self, name: str) -> str:
        """The text of a file that lies inside the project, links and all."""
        if (text := self.read(name)) is None:
            raise Unavailable(f"{name} does not exist")
        return text

    def run(self, job: Job) -> Ran | None:
        """None if programs are not started here, and the verdict is only to say that this one would be."""
        return None

    def fences(self, text: str) -> Sequence[Fence]:
        raise Unavailable("Markdown cannot be parsed here")

    def query(self, query: Query, name: str, text: str) -> Sequence[Match]:
        raise Unavailable("syntax trees cannot be built here")

    def check(self, checker: Checker, name: str, text: str) -> Sequence[Match]:
        raise Unavailable("outside checkers are not run here")

    def optimize(self, request: str) -> str:
        raise Unavailable("no agent can be run here")
