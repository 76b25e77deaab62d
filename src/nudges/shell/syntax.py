"""The tree that the parser builds.

These are plain classes because the parser fills them in as it goes, and each node is equal only to itself.
"""

from collections.abc import Sequence


class Word:
    """A word without its quotes. Variables stay as written, and a command substitution becomes `$()`."""

    __slots__ = ("end", "literal", "scripts", "start", "text")

    def __init__(
        self, text: str, start: int, end: int, literal: bool = True, scripts: "tuple[Script, ...]" = ()
    ) -> None:
        self.text = text
        self.start = start
        self.end = end
        self.literal = literal
        self.scripts = scripts

    def tail(self, text: str) -> "Word":
        """The end of this word as a word of its own: `pytest` in `-mpytest`."""
        unquoted = self.end - self.start == len(self.text)
        return Word(text, self.end - len(text) if unquoted else self.start, self.end, self.literal)


class Redirect:
    """For a heredoc, `word` is the body."""

    __slots__ = ("descriptor", "operator", "start", "word")

    def __init__(self, descriptor: str, operator: str, word: Word, start: int) -> None:
        self.descriptor = descriptor
        self.operator = operator
        self.word = word
        self.start = start


class Source:
    """The text that offsets refer to: the line itself, or a script that was quoted inside it."""

    __slots__ = ("language", "quoted_at", "text")

    def __init__(self, text: str, quoted_at: int | None = None, language: str = "bash") -> None:
        self.language = language
        self.text = text
        self.quoted_at = quoted_at

    def place(self, offset: int) -> int:
        """Where in the line this offset is, as nearly as can be said."""
        return offset if self.quoted_at is None else self.quoted_at


class Simple:
    """For a cmdlet of PowerShell, `equivalent` is the Unix command that does the same."""

    __slots__ = ("assignments", "equivalent", "redirects", "source", "start", "words")

    def __init__(self, source: Source, start: int) -> None:
        self.source = source
        self.start = start
        self.assignments: list[Word] = []
        self.equivalent: Sequence[Word] = ()
        self.words: list[Word] = []
        self.redirects: list[Redirect] = []


class Compound:
    """`kind` is the opening token, or "function". `words` are those that belong to no command.

    PowerShell has the kinds "expression" and "assignment" too. The word of that is the variable's name.
    """

    __slots__ = ("bodies", "kind", "redirects", "source", "words")

    def __init__(self, source: Source, kind: str) -> None:
        self.source = source
        self.kind = kind
        self.words: list[Word] = []
        self.bodies: list[Script] = []
        self.redirects: list[Redirect] = []


class Pipeline:
    """`after` joins it to the pipeline before: `&&`, `||`, or nothing for the first of a chain."""

    __slots__ = ("after", "negated", "stages")

    def __init__(self, stages: list[Simple | Compound], after: str = "", negated: bool = False) -> None:
        self.stages = stages
        self.after = after
        self.negated = negated


class Chain:
    __slots__ = ("background", "pipelines")

    def __init__(self, pipelines: list[Pipeline], background: bool = False) -> None:
        self.pipelines = pipelines
        self.background = background


Script = list[Chain]


def is_name(text: str) -> bool:
    return text.isascii() and text.isidentifier()


def is_assignment(text: str) -> bool:
    name, equals, _ = text.partition("=")
    name = name.removesuffix("+")
    return bool(equals) and is_name(name.partition("[")[0] if name.endswith("]") else name)
