"""Translating a regex of Rust's `regex` crate into one that means the same to Python's `regex` package.

Much that looks alike is not: `$`, `a*+`, `(?U)`, `(?R)`, `[a&&b]`, `x{e}`. So the pattern is parsed, and
each piece is written out in a form that needs no flag.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import regex

from nudges.engine.matching.patterns import MOST_REPEATS
from nudges.model.rule import Literals
from nudges.rules import literals
from nudges.rules.formats.attune.rust_scanner import DEEPEST, LONGEST, SPACE, Scanner
from nudges.rules.formats.attune.rust_sets import ANY, Characters, escaped, other_cases
from nudges.rules.problems import ConfigError

COUNTS = {"*": (0, None), "+": (1, None), "?": (0, 1)}
# By the flags among m and R that are set.
ANCHORS = {
    "^": {"m": "(?m:^)", "mR": r"(?:(?m:^)|(?<=\r)(?!\n))", "": r"\A", "R": r"\A"},
    "$": {"m": "(?m:$)", "mR": r"(?:\Z|(?=\r)|(?<!\r)(?=\n))", "": r"\Z", "R": r"\Z"},
}
# W stands for a character of a word.
ASSERTIONS = {
    "A": r"\A",
    "z": r"\Z",
    "b": "(?:(?<=W)(?!W)|(?<!W)(?=W))",
    "B": "(?:(?<=W)(?=W)|(?<!W)(?!W))",
    "<": "(?<!W)(?=W)",
    ">": "(?<=W)(?!W)",
    "b{start}": "(?<!W)(?=W)",
    "b{end}": "(?<=W)(?!W)",
    "b{start-half}": "(?<!W)",
    "b{end-half}": "(?!W)",
}


class Translation(NamedTuple):
    expression: str
    groups: Mapping[str, str]  # From each number and name in the source to a name in the expression.
    literals: Literals
    # It repeats something that may be empty. Both engines then find a match at the same place, but may
    # differ on where it ends and on what its groups contain.
    vague: bool
    needs_return: bool  # Every match contains a carriage return.


class Piece(NamedTuple):
    text: str
    sketch: str = ""  # A regex for `re` with the same plain text in it, from which the literals are read.
    optional: bool = False  # It may match an empty text.
    needs_return: bool = False
    size: int = 1  # With its repetitions unrolled.
    depth: int = 0


def translate(source: str, prefix: str = "g") -> Translation:
    """The names of the groups start with `prefix`, so that those of several patterns can be told apart."""
    parser = _Parser(source, prefix)
    try:
        whole = parser.alternatives(0)
        if parser.peek():
            raise ConfigError(r"a ) closes nothing. For a plain one write \)")
    except ConfigError as error:
        raise ConfigError(f"in the regex, near character {max(1, parser.at)}, {error.message}.") from None
    if whole.size > MOST_REPEATS or len(whole.text) > LONGEST:
        raise ConfigError(
            "the regex is too large with its repetitions written out. Use + or * for the large counts."
        )
    expression = f"(?P<{prefix}0>{whole.text})"
    if whole.optional:
        # Rust passes over an empty match where the last one ended, and never tries one place twice.
        expression = rf"(?>{expression})(?:(?!\G)|\A)"
    try:
        regex.compile(expression)
    except RecursionError:
        raise ConfigError("the regex nests too deeply. Flatten it.") from None
    return Translation(
        expression, parser.groups, literals.of_regex(whole.sketch), parser.vague, whole.needs_return
    )


class _Parser(Scanner):
    def __init__(self, source: str, prefix: str) -> None:
        super().__init__(source)
        self.groups = {"0": f"{prefix}0"}
        self.vague = False
        self._prefix = prefix
        self._count = 0

    def alternatives(self, depth: int) -> Piece:
        branches = [self._sequence(depth)]
        while self.take(r"\|"):
            branches.append(self._sequence(depth))
        return _joined(branches, "|")

    def _sequence(self, depth: int) -> Piece:
        pieces: list[Piece] = []
        self.skip()
        while self.peek() not in ("", "|", ")"):
            if piece := self._atom(depth):
                pieces.append(self._repeated(piece))
            self.skip()
        return _joined(pieces, "")

    def _atom(self, depth: int) -> Piece | None:
        """None for flags, which cannot be repeated."""
        character = self.next("")
        if character in "*+?{":
            raise ConfigError(f"{character} has nothing to repeat. For a plain one write \\{character}")
        if character == "(":
            return self._group(depth + 1)
        if character in ANCHORS:
            return Piece(ANCHORS[character]["".join(f for f in "mR" if f in self.flags)], optional=True)
        if character == ".":
            self.require_unicode()
            return Piece(ANY if "s" in self.flags else r"[^\r\n]" if "R" in self.flags else ".", ".")
        if character == "\\" and (name := self.take(r"b\{[A-Za-z-][^}]*\}?|[AzbB<>]")):
            return Piece(self._assertion(name[0]), optional=True)
        single = (
            self.bracketed(depth) if character == "[" else self.escape() if character == "\\" else character
        )
        return Piece(single.expression, ".") if isinstance(single, Characters) else self._literal(single)

    def _literal(self, character: str) -> Piece:
        cases = other_cases(character, unicode="u" in self.flags) if "i" in self.flags else character
        text = f"[{''.join(map(escaped, cases))}]" if cases[1:] else escaped(character)
        return Piece(text, escaped(character), needs_return=character == "\r")

    def _assertion(self, name: str) -> str:
        if name not in ASSERTIONS:
            raise ConfigError(rf"Rust has no \{name}. It has \b{{start}}, \b{{end}} and their -half forms")
        if name == "b" and "u" in self.flags:
            return r"\b"
        return ASSERTIONS[name].replace("W", r"\w" if "u" in self.flags else "[0-9A-Za-z_]")

    def _group(self, depth: int) -> Piece | None:
        if depth > DEEPEST:
            raise ConfigError(f"it nests more than {DEEPEST} deep. Flatten it")
        outer = self.flags
        self.skip()
        if self.take(r"\?<?[=!]"):
            raise ConfigError(
                "Rust has no lookahead or lookbehind. Match the text itself, or add a second matcher"
            )
        if named := self.take(r"\?P?<([^>]*)>"):
            opening = self._capture(named[1])
        elif self.take(r"\?"):
            opening = "(?:"
            if self._set_flags() == ")":
                return None
        else:
            opening = self._capture(None)
        inner = self.alternatives(depth)
        self.next(r"a ( is not closed. For a plain one write \(")
        self.flags = outer
        return inner._replace(text=f"{opening}{inner.text})", sketch=f"(?:{inner.sketch})")

    def _capture(self, name: str | None) -> str:
        self._count += 1
        own = self.groups[str(self._count)] = f"{self._prefix}{self._count}"
        if name is not None:
            if not re.fullmatch(r"[^\W\d][\w.\[\]]*", name) or name in self.groups:
                raise ConfigError(
                    f'a group cannot be called "{name}". Give each a name of its own, in letters'
                )
            self.groups[name] = own
        return f"(?P<{own}>"

    def _set_flags(self) -> str:
        found = self.take(r"(?!\))([imsxuUR]*)(?:-([imsxuUR]+))?([:)])")
        if not found or len(set(letters := found[1] + (found[2] or ""))) < len(letters):
            raise ConfigError(
                "Rust has no such group. After (? come a name in <>, or flags of imsxuUR, each once"
            )
        self.flags = self.flags.union(found[1]).difference(found[2] or "")
        return found[3]

    def _repeated(self, piece: Piece) -> Piece:
        self.skip()
        while operator := self.take(r"[*+?{]"):
            least, most = COUNTS.get(operator[0]) or self._counts()
            lazy = bool(self.take(r"\?")) != ("U" in self.flags)
            if piece.depth > DEEPEST:
                raise ConfigError(f"it nests more than {DEEPEST} deep. Flatten it")
            self.vague |= piece.optional and (most is None or most > 1)
            piece = Piece(
                f"(?:{piece.text}){{{least},{'' if most is None else most}}}{'?' if lazy else ''}",
                f"(?:{piece.sketch})+" if least else ".",
                piece.optional or not least,
                piece.needs_return and least > 0,
                piece.size * (least + 1 if least > 1 else 1),
                piece.depth + 1,
            )
            self.skip()
        return piece

    def _counts(self) -> tuple[int, int | None]:
        advice = r"a count is {2}, {2,} or {2,5}. For a plain brace write \{"
        number = f"{SPACE}*0*([0-9]{{1,7}}){SPACE}*"
        found = re.fullmatch(f"{number}(?:(,)(?:{number})?)?", self.until("}", advice))
        if not found or (found[3] and int(found[3]) < int(found[1])):
            raise ConfigError(advice)
        self.skip()
        return int(found[1]), int(found[3]) if found[3] else None if found[2] else int(found[1])


def _joined(pieces: Sequence[Piece], between: str) -> Piece:
    one_way, other_way = (any, all) if between else (all, any)
    return Piece(
        between.join(piece.text for piece in pieces),
        between.join(piece.sketch for piece in pieces),
        one_way(piece.optional for piece in pieces),
        other_way(piece.needs_return for piece in pieces),
        sum(piece.size for piece in pieces) or 1,
        max((piece.depth for piece in pieces), default=0),
    )
