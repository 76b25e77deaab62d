"""Recognising an error that was seen before, though its names, paths and numbers differ."""

import re
from collections.abc import Mapping
from itertools import pairwise

from nudges.engine.matching.output import without_escapes
from nudges.engine.matching.topics import COMMON_WORDS

LEAST_SHARE = 0.7  # Of the recorded line's pairs of words.
LEAST_WORDS, LEAST_TELLING = 4, 2
WRAPPED_LINES = 3  # A message may be broken over so many.
LONGEST_LINE = 2000
_ANY_ERRORS = (
    "error errors err failed failure fail fails fatal exception exit exited code status command process "
    "returned non zero traceback recent call last occurred unexpected unknown something went wrong test "
    "tests build warning npm make line file "
    # In these errors, it is the name that tells one from another.
    "errno enoent filenotfounderror directory modulenotfounderror importerror import name named module "
    "cannot find found permissionerror permission denied"
)
GENERAL_WORDS = COMMON_WORDS | frozenset(_ANY_ERRORS.split())

_QUOTED = re.compile(r"""(?<!\w)(?:'[^']*'|"[^"]*"|`[^`']*[`']|\u2018[^\u2019]*\u2019)""")
_WORD = re.compile(r"[^\W\d_]+(?:_+[^\W\d_]+)*")


def lasting_words(line: str) -> list[str]:
    """Those that stay the same each time: not what is quoted, is a path, or has a digit in it."""
    found: list[str] = []
    for piece in _QUOTED.sub(" ", without_escapes(line[:LONGEST_LINE])).lower().split():
        if "/" not in piece and "\\" not in piece and not any(map(str.isdigit, piece)):
            # Of a dotted name only the end, since a traceback may or may not give an exception's module.
            found += _WORD.findall(piece.rstrip(".").rpartition(".")[2])
    return found


def is_too_general(line: str) -> bool:
    """Whether other errors would have the same lasting words. Such a line has to recur just as it is."""
    words = lasting_words(line)
    return len(words) < LEAST_WORDS or len(set(words) - GENERAL_WORDS) < LEAST_TELLING


def marks(line: str, usage: Mapping[str, int] | None = None) -> tuple[str, ...]:
    """Any output that has this error has one of these in it, once it is in lower case.

    `usage` counts the project's recorded errors that have each word, so that the rarest can be chosen.
    """
    if is_too_general(line):
        return (max(line.lower().split(), key=len),)

    def commonness(word: str) -> tuple[int, int]:
        return (usage or {}).get(word, 0), -len(word)

    rarer = [min(pair, key=commonness) for pair in dict.fromkeys(pairwise(lasting_words(line)))]
    may_be_missing = sum(present / len(rarer) >= LEAST_SHARE for present in range(len(rarer)))
    return tuple(dict.fromkeys(sorted(rarer, key=commonness)[: may_be_missing + 1]))


class Output:
    """What a command printed, read once for all notes."""

    def __init__(self, text: str) -> None:
        self._lines = without_escapes(text).splitlines()
        self._lowered = [line.lower() for line in self._lines]
        self._words: dict[int, list[str]] = {}

    def likeness(self, recorded: str) -> float:
        """From LEAST_SHARE up if it has this error, and more than 1 if it has that very line. Otherwise 0."""
        wanted = " ".join(recorded.split())
        signs = marks(recorded)
        near = [at for at, line in enumerate(self._lowered) if any(sign in line for sign in signs)]
        whole = re.compile(rf"(?<!\w){re.escape(wanted)}(?!\w)")
        if any(whole.search(" ".join(self._lines[at].split())) for at in near):
            return 1 + len(wanted) / LONGEST_LINE
        if is_too_general(recorded):
            return 0
        pairs = set(pairwise(lasting_words(recorded)))
        starts = {start for at in near for start in range(max(0, at - WRAPPED_LINES + 1), at + 1)}
        # Errors that share a long opening differ in their cause, which is their last word that is no name.
        plain = lasting_words(" ".join(one for one in recorded.split() if "." not in one.rstrip(".")))
        cause = set([word for word in plain if word not in GENERAL_WORDS][-1:])
        ending = (seen for seen in map(self._words_from, starts) if cause.issubset(seen))
        best = max((len(pairs.intersection(pairwise(seen))) / len(pairs) for seen in ending), default=0)
        return best if best >= LEAST_SHARE else 0

    def last_errors(self) -> list[str]:
        """The last few lines that say what went wrong, without what differs from one time to the next."""
        marked = (
            line for line in self._lines if re.search(r"(?i)error|exception|fatal|fail|cannot|denied", line)
        )
        unindented = [line for line in marked if not line.startswith("  ")]
        return [" ".join(lasting_words(line)) for line in unindented[-3:]]

    def _words_from(self, start: int) -> list[str]:
        words: list[str] = []
        for at in range(start, min(start + WRAPPED_LINES, len(self._lines))):
            if at not in self._words:
                self._words[at] = lasting_words(self._lines[at])
            words += self._words[at]
        return words
