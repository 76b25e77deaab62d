"""What the core may ask about the world. It asks only when a rule needs the answer."""

from __future__ import annotations

import posixpath

from nudges.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from nudges.core.rule import Checker, Query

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

    def fences(self, text: str) -> Sequence[Fence]:
        raise Unavailable("Markdown cannot be parsed here")

    def query(self, query: Query, name: str, text: str) -> Sequence[Match]:
        raise Unavailable("syntax trees cannot be built here")

    def check(self, checker: Checker, name: str, text: str) -> Sequence[Match]:
        raise Unavailable("outside checkers are not run here")

    def optimize(self, request: str) -> str:
        raise Unavailable("no agent can be run here")
