"""The files whose content a line itself shows it reads."""

from __future__ import annotations

from nudges.shell.layers import Layer
from nudges.shell.line import Line
from nudges.shell.paths import resolve
from nudges.shell.programs import READERS
from nudges.shell.syntax import Word

# A line with sources contains one of these, once it is flattened as `words.literals` describes.
READ_MARKS = ("<", *READERS)


def sources(line: Line) -> tuple[str, ...]:
    """As `writes.Target.path` gives them. A file that cannot be named for certain is left out."""
    paths = [
        resolve(one.directory, one.redirect.word) for one in line.redirections if one.redirect.operator == "<"
    ]
    for layer in (command.layers[-1] for command in line.commands):
        paths += (resolve(layer.directory, word) for word in _files(layer))
    return tuple(dict.fromkeys(path for path in paths if path))


def _files(layer: Layer) -> list[Word]:
    if layer.scope not in READERS or layer.option("--in-place"):
        return []
    words = [operand.word for operand in layer.operands]
    return words[1:] if READERS[layer.scope] and not layer.option("-e", "-f") else words
