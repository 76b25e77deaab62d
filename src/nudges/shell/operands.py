"""The paths that a command's operands name, as far as the line shows them."""

from typing import NamedTuple

from nudges.shell.braces import alternatives
from nudges.shell.layers import Layer
from nudges.shell.paths import ELSEWHERE, TOP, resolve, with_known_start
from nudges.shell.syntax import Word


class Named(NamedTuple):
    """`path` is as `paths.resolve` gives it. None is unknown."""

    path: str | None
    is_folder: bool = False  # Its spelling says so, as that of `src/` and `..` does.
    is_glob: bool = False


def of_layer(layer: Layer, words: list[Word]) -> list[Named]:
    read = _pathspec if layer.program.text == "git" and layer.directory != ELSEWHERE else in_folder
    return [named for word in words for named in read(layer.directory, word)]


def in_folder(directory: str | None, word: Word) -> list[Named]:
    """More than one where the word has braces."""
    if word.literal:
        return [_named(directory, word.text, is_glob=False)]
    text = with_known_start(word.text)
    is_quoted_tilde = word.text.startswith("~") and not any(char in text for char in "*?{")
    if "$" in text or is_quoted_tilde:
        return [Named(None, _spells_folder(text))]
    return [_named(directory, one, "*" in one or "?" in one) for one in alternatives(text)]


def from_top(path: str) -> Named:
    below = _named(".", path.lstrip("/") or ".", "*" in path or "?" in path)
    return below._replace(path=below.path and TOP + below.path)


def _pathspec(directory: str | None, word: Word) -> list[Named]:
    """Git expands quoted wildcards itself, and a colon begins its "magic"."""
    text = word.text
    if not text.startswith(":") or "$" in text:
        is_glob = "*" in text or "?" in text
        return [one._replace(is_glob=is_glob) for one in in_folder(directory, word)]
    if text.startswith(":("):
        magic, _, path = text[2:].partition(")")
        at_top, excludes = "top" in magic.split(","), "exclude" in magic.split(",")
    else:
        path = text[1:].lstrip("/!^")
        magic = text[: len(text) - len(path)]
        at_top, excludes = "/" in magic, "!" in magic or "^" in magic
    path = "*" if excludes else path.removeprefix(":")  # By itself, an exclusion means everything else.
    return [from_top(path) if at_top else _named(directory, path or ".", "*" in path or "?" in path)]


def _named(directory: str | None, text: str, is_glob: bool) -> Named:
    return Named(resolve(directory, Word(text, 0, 0)), _spells_folder(text), is_glob)


def _spells_folder(text: str) -> bool:
    return bool(text) and (text == "~" or text.rpartition("/")[2] in ("", ".", ".."))
