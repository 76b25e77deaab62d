"""Filling in the variables and substitutions whose values the line itself shows.

The result is a further reading of a command, and never takes the place of the words as they were typed. So a
mistake here can hide nothing from a rule.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from nudges.shell import listing
from nudges.shell.cursor import Budget
from nudges.shell.layers import peel
from nudges.shell.paths import UNSEEN, with_known_start
from nudges.shell.syntax import Compound, Script, Simple, Source, Word

# By name, the values that a variable may have. That of a loop has several.
Values = Mapping[str, tuple[str, ...]]

MOST_VALUES = 16  # Of one variable, and so of the readings of one command.
LONGEST_VALUE = 4096
_MOST_WRAPPERS = 4
# `$()` stands for any substitution. `.FullName` is how PowerShell gets a file's path.
_EXPANSION = r"\$\(\)|\$(\w+)(?:\.FullName)?|\$\{(\w+)(?:%/|:?\?[^}$]*|:?-([^}$]*))?\}"


def readings(
    words: Sequence[Word], source: Source, values: Values, directory: str | None
) -> Iterator[list[Word]]:
    """The words, once for each choice of values. There is no reading if nothing can be filled in."""
    texts = [word.text for word in words if _may_expand(word)]
    if not texts:
        return
    used = dict.fromkeys(one[1] or one[2] for text in texts for one in re.finditer(_EXPANSION, text))
    names = [name for name in used if name in values]
    for choice in islice(product(*(values[name] for name in names)), MOST_VALUES):
        chosen = {"HOME": "$HOME"} | dict(zip(names, choice, strict=True))
        if directory:
            chosen["PWD"] = listing.pinned(directory)
        filled = [one for word in words for one in _filled(word, source, chosen, directory)]
        if filled != list(words):
            yield filled


def values_of(
    words: Sequence[Word], source: Source, values: Values, directory: str | None
) -> tuple[str, ...]:
    """All that the words may stand for, as far as the line shows it."""
    each = (one for word in words for one in [*readings([word], source, values, directory)] or [[word]])
    texts = (with_known_start(word.text) for reading in each for word in reading)
    known = (text for text in texts if "$" not in text and len(text) <= LONGEST_VALUE)
    return tuple(islice(known, MOST_VALUES))


def assigned(script: Script) -> list[Word]:
    """The words that stand for the right side of an assignment in PowerShell."""
    stages = _stages(script)
    if len(stages) != 1 or isinstance(node := stages[0], Simple):
        return [Word("$()", 0, 0, literal=False, scripts=(script,))]
    if len(node.bodies) == 1 and [word.text for word in node.words] in ([], ["$()"]):  # It is in brackets.
        return assigned(node.bodies[0])
    has_operator = any(
        word.text.startswith(("+", "-", ".")) and "/" not in word.text for word in node.words[1:]
    )
    return [] if has_operator else node.words


def with_paths(words: Sequence[Word], paths: Sequence[str], blank: str) -> list[Word]:
    """The words of a command that is handed these paths: in place of the `blank`, or else at its end."""
    if not blank:
        return [*words, *(as_word(path, words[-1]) for path in paths)]
    filled: list[Word] = []
    for word in words:
        has_blank = blank in word.text and word.text != f"-I{blank}"
        filled += [as_word(word.text.replace(blank, path), word) for path in paths] if has_blank else [word]
    return filled


def as_word(text: str, place: Word) -> Word:
    return Word(text, place.start, place.end, literal=not any(char in text for char in "$*?{"))


def _may_expand(word: Word) -> bool:
    return not word.literal and "$" in word.text and len(word.text) <= LONGEST_VALUE


def _filled(word: Word, source: Source, chosen: Mapping[str, str], directory: str | None) -> list[Word]:
    if not _may_expand(word):
        return [word]
    scripts = iter(word.scripts if word.text.count("$()") == len(word.scripts) else ())

    def value(found: re.Match[str]) -> str:
        if found[0] == "$()":
            return _output(next(scripts, []), chosen, directory) or found[0]
        return chosen.get(found[1] or found[2], found[3] or found[0])

    text = re.sub(_EXPANSION, value, word.text)
    start, slash, rest = with_known_start(text).partition("/")
    if "$" in rest and "$" not in start and text.split() == [text]:
        text = start + slash + re.sub(r"\$\(\)|\$\w+|\$\{[^}]*\}", UNSEEN, rest)
    if text == word.text:
        return [word]
    is_split = source.language == "bash" and source.text[word.start : word.start + 1] in ("$", "`")
    return [as_word(with_known_start(part), word) for part in (text.split() if is_split else [text])]


def _output(script: Script, chosen: Mapping[str, str], directory: str | None) -> str:
    """What a substitution prints, if it is one command that lists paths."""
    stages = _stages(script)
    if len(stages) != 1 or not isinstance(node := stages[0], Simple):
        return ""
    words = [
        one for word in node.equivalent or node.words for one in _filled(word, node.source, chosen, directory)
    ]
    layers = peel(words, {}, directory, Budget(_MOST_WRAPPERS))
    return " ".join(listing.printed(layers[-1])) if layers else ""


def _stages(script: Script) -> list[Simple | Compound]:
    return [stage for chain in script for pipeline in chain.pipelines for stage in pipeline.stages]
