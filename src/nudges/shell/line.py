"""A line of shell once it has been read."""

from collections.abc import Mapping
from typing import NamedTuple

from nudges.shell.layers import Layer
from nudges.shell.syntax import Redirect, Simple, Source


class Text(NamedTuple):
    """`start` is the offset in the line, or -1 where the text cannot be edited in place."""

    text: str
    start: int


class Command(NamedTuple):
    """`sudo uv run pytest` is one command with three layers, outermost first.

    `shows_status` says that exit status 0 of the whole line proves that it ran and succeeded.
    """

    node: Simple
    layers: tuple[Layer, ...]
    shows_status: bool = False
    run_by_shell: bool = True  # As opposed to `find -exec`.
    switched: Layer | None = None  # The last `git checkout` or `git switch` that has succeeded if this runs.
    input: str = ""  # Its standard input, where the line shows it.
    is_filled: bool = False  # It is a further reading of a command, with values in place of variables.

    @property
    def innermost(self) -> Layer:
        """The program that the wrappers run in the end."""
        return self.layers[-1]

    @property
    def folder(self) -> str:
        """Where that runs. If the line does not show it, it is taken to be where the line starts."""
        return self.innermost.directory or "."

    @property
    def place(self) -> int:
        """Where it begins in the line, or where the quoted script that contains it does."""
        return self.node.source.place(self.node.start)

    @property
    def editable(self) -> bool:
        return self.node.source.quoted_at is None

    @property
    def texts(self) -> tuple[Text, ...]:
        """Each layer up to the last word. Leading assignments count as a layer, so `^npm` sees past them."""
        node = self.node
        starts = [word.start for word in node.assignments[:1]]
        starts += (layer.words[0].start for layer in self.layers)
        if node.words:
            end = node.words[-1].end
        else:
            starts, end = [node.redirects[0].start], node.redirects[0].word.end
        return tuple(Text(node.source.text[start:end], start if self.editable else -1) for start in starts)


class Redirection(NamedTuple):
    """`command` has no layers where the redirection is on a group or a loop, or stands alone."""

    redirect: Redirect
    directory: str | None
    command: Command


class Line(NamedTuple):
    text: str
    commands: tuple[Command, ...]
    too_deep: bool = False
    redirections: tuple[Redirection, ...] = ()
    wrappers: tuple[str, ...] = ()  # The team's own, with which it was read.
    language: str = "bash"
    executed: frozenset[Simple] = frozenset()  # The commands whose output a shell or an interpreter runs.
    # The commands, each followed by those of its readings that are filled.
    readings: tuple[Command, ...] = ()
    # What does not reach the line's output of each command's; see `output`.
    left_out: Mapping[Simple, int] = {}
    # The folders that it enters, and in whose absence it would go on where it was.
    unchecked_folders: tuple[str, ...] = ()
    ends_in: str | None = "."  # Where it leaves its shell.
    fails_in: str | None = "."  # Where the shell is at its last command that is no `cd`.
    # By where a command starts, the files that a test has found missing if it runs.
    absent: Mapping[tuple[Source, int], frozenset[str]] = {}
