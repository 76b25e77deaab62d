"""The paths that a command prints, for the commands whose output a line commonly passes on as paths."""

from itertools import takewhile

from nudges.shell.layers import Layer
from nudges.shell.paths import START, TOP, UNSEEN, is_anchored
from nudges.shell.programs import FIND_ACTIONS

_HERE = ("pwd", "get-location", "gl")
# These words of `find` leave out nothing that is worth keeping.
_NO_FILTERS = ("-mindepth", "-maxdepth", "-depth", "-xdev", "-mount", "-print", "-print0", "-delete", "-type")
_FOLLOWING_LINKS = ("-H", "-L", "-P")


def printed(layer: Layer) -> list[str]:
    """Each is the text of a word, and may be a glob. The list is empty if the line does not show them."""
    operands = [word.text for word in layer.operand_words]
    if layer.scope.lower() in _HERE:
        return [pinned(layer.directory)] if layer.directory else []
    if layer.scope == "git rev-parse":
        return [f"{TOP}."] if layer.option("--show-toplevel") and layer.directory else []
    if layer.scope == "dirname":
        return [f"{operand}/.." for operand in operands]
    if layer.scope in ("echo", "Write-Output", "realpath") or (layer.scope == "ls" and layer.option("-d")):
        return operands
    if layer.scope == "ls":  # Of a folder it prints the names alone.
        return [operand for operand in operands if "*" in operand] if operands else ["*"]
    return found_by(layer) if layer.scope == "find" else []


def pinned(directory: str) -> str:
    """A word that means this directory after any `cd`."""
    return directory if is_anchored(directory) else f"{START}/{directory}"


def narrowed(paths: list[str]) -> list[str]:
    """What is left of them behind a filter, such as `grep`."""
    return ["".join((*path.rpartition("/")[:2], UNSEEN)) for path in paths]


def found_by(find: Layer) -> list[str]:
    """Of what it finds by name, only those are given that lie directly in a folder where it starts."""
    texts = [word.text for word in find.words[1:] if word.text not in _FOLLOWING_LINKS]
    starts = list(takewhile(lambda text: not text.startswith(("-", "(", "!")), texts))
    tests = list(takewhile(lambda text: text not in FIND_ACTIONS, texts[len(starts) :]))
    filters = [
        (test, value)
        for before, test, value in zip(["", *tests], tests, [*tests[1:], ""], strict=False)
        if _is_filter(test, value) and before not in ("!", "-not")
    ]
    names = [value for test, value in filters if test in ("-name", "-iname")]
    if not names:
        names = [UNSEEN if filters else "*"]
    return [f"{start.rstrip('/')}/{name}" for start in starts or ["."] for name in names]


def _is_filter(test: str, value: str) -> bool:
    if test == "-type" and value not in ("f", "d"):
        return True
    return test[1:2].isalpha() and test[0] == "-" and test not in (*_NO_FILTERS, "-not") and value != "*"
