"""The files that a line itself shows it writes or removes."""

import posixpath
from itertools import pairwise
from typing import NamedTuple

from nudges.shell.effects import writes_a_file
from nudges.shell.layers import Layer
from nudges.shell.line import Command, Line
from nudges.shell.paths import resolve
from nudges.shell.syntax import Redirect, Word

# Each file as it was named, and whether it is removed.
_Files = list[tuple[Word, bool]]
_STREAMS = (
    "/dev/null",
    "/dev/zero",
    "/dev/std",
    "/dev/fd/",
    "/dev/tty",
    "/dev/pts/",
    "/dev/tcp/",
    "/dev/udp/",
)


class Target(NamedTuple):
    """`path` is relative to the directory where the line starts, or absolute, or begins with `~/`."""

    path: str
    command: Command
    removes: bool
    replaces: bool = False  # It writes the file anew, as opposed to appending to it or editing it.


def targets(line: Line) -> tuple[Target, ...]:
    """In the order of their commands. A file that cannot be named for certain is left out."""
    named = [
        (resolve(each.directory, each.redirect.word), each.command, False, _truncates(each.redirect))
        for each in line.redirections
        if writes_a_file(each.redirect)
    ]
    layers = ((command, layer) for command in line.readings for layer in command.layers)
    for command, layer in layers:
        if (writer := _WRITERS.get(layer.scope)) and not layer.option("--help", "--dry-run"):
            blanks = [
                word.text for outer in command.layers if outer.scope == "xargs" for word in outer.values("-I")
            ]
            named += (
                (resolve(layer.directory, word), command, removes, not removes and _replaces(layer))
                for word, removes in writer(layer)
                if not any(blank in word.text for blank in ("{}", *blanks[-1:]))
            )
    found: dict[object, Target] = {}  # The readings of one command may name the same file.
    for path, command, removes, replaces in named:
        if path and not path.startswith(_STREAMS):
            absent = line.absent.get((command.node.source, command.node.start), ())
            found.setdefault(
                (path, command.node, removes),
                Target(path, command, removes, replaces and path not in absent),
            )
    return tuple(sorted(found.values(), key=lambda target: target.command.place))


def _truncates(redirect: Redirect) -> bool:
    return ">>" not in redirect.operator and redirect.operator != "<>"


def _replaces(layer: Layer) -> bool:
    if layer.scope in ("cp", "mv"):
        return not layer.option("-n", "--no-clobber", "--update", "-i")
    if layer.scope == "ln":
        return bool(layer.option("-f"))
    return layer.scope not in ("touch", "sed", "perl", "sort", "sponge") and not layer.option("--append")


def _write(layer: Layer) -> _Files:
    return [(word, False) for word in layer.operand_words]


def _remove(layer: Layer) -> _Files:
    return [(word, True) for word in layer.operand_words]


def _git_remove(layer: Layer) -> _Files:
    return [] if layer.option("--cached") else _remove(layer)


def _copy(layer: Layer) -> _Files:
    return [(word, False) for word in _transfer(layer)[1]]


def _move(layer: Layer) -> _Files:
    sources, destinations = _transfer(layer)
    return [(word, True) for word in sources] + [(word, False) for word in destinations]


def _transfer(layer: Layer) -> tuple[list[Word], list[Word]]:
    """Sources and destinations. The last operand is taken for a file unless the line shows otherwise."""
    sources, folders = layer.operand_words, layer.values("-t")
    if not folders and len(sources) < 2:
        return [], []
    last = folders[0] if folders else sources.pop()
    is_folder = folders or len(sources) > 1 or posixpath.basename(last.text) in ("", ".", "..", "~")
    if not is_folder or layer.option("-T"):
        return sources, [last]
    if resolve(".", last) is None:
        return sources, []
    names = (posixpath.basename(source.text.rstrip("/")) for source in sources if source.literal)
    return sources, [Word(f"{last.text}/{name}", last.start, last.end) for name in names]


def _sed(layer: Layer) -> _Files:
    words = layer.operand_words[1:] if _has_backup_suffix(layer) else layer.operand_words
    files = [(word, False) for word in words] if layer.option("-i") else []
    return files if layer.option("-e", "-f") else files[1:]


def _has_backup_suffix(layer: Layer) -> bool:
    """BSD sed takes that as the word after `-i`. Once the script is given, such a word may be a file."""
    operands, script = layer.operand_words, layer.option("-e", "-f")
    if len(operands) < 2:
        return False
    word = operands[0]
    if word.text and script and not word.start < script.word.start < operands[1].start:
        return False
    is_after_option = any(
        one is word and _ends_in_place(before.text) for before, one in pairwise(layer.words)
    )
    return is_after_option and word.text[:1] in ("", ".", "~", "_") and "/" not in word.text


def _ends_in_place(options: str) -> bool:
    return options.startswith("-") and options[1:].isalpha() and options[-1] in "iI"


def _perl(layer: Layer) -> _Files:
    files, in_place = _write(layer), layer.option("-i")
    if not files or not in_place or in_place.word.start > files[0][0].start:
        return []  # After the script's name, `-i` is the script's own option.
    return files if layer.option("-e") else files[1:]


def _output(layer: Layer) -> _Files:
    words = layer.values("--output") + layer.values("--output-document")
    return [(word, False) for word in words if word.text != "-"]


def _dd(layer: Layer) -> _Files:
    return [(word.tail(word.text[3:]), False) for word in layer.operand_words if word.text.startswith("of=")]


_WRITERS = {
    "tee": _write,
    "touch": _write,
    "truncate": _write,
    "sponge": _write,
    "rm": _remove,
    "unlink": _remove,
    "git rm": _git_remove,
    "cp": _copy,
    "ln": _copy,
    "mv": _move,
    "git mv": _move,
    "sed": _sed,
    "perl": _perl,
    "curl": _output,
    "wget": _output,
    "sort": _output,
    "dd": _dd,
}

# A line with targets contains one of these, once it is flattened as `compiler.literals` describes.
WRITE_MARKS = (">", "of=", *dict.fromkeys(scope.split()[-1] for scope in _WRITERS if scope != "dd"))
