"""The paths and the names to which a line limits a search."""

from nudges.shell.layers import Layer
from nudges.shell.operands import of_layer
from nudges.shell.programs import SEARCHES
from nudges.shell.syntax import Word

NAME_OPTIONS = ("--glob", "--iglob", "--include", "-name", "-iname", "-path", "-ipath")
# Most of ripgrep's types are named after an extension. These are the common ones that are not.
EXTENSIONS = {
    "csharp": "cs",
    "elixir": "ex",
    "erlang": "erl",
    "haskell": "hs",
    "kotlin": "kt",
    "perl": "pl",
    "python": "py",
    "ruby": "rb",
    "rust": "rs",
    "typescript": "ts",
}


def glob_of_type(name: str) -> str:
    return f"*.{EXTENSIONS.get(name, name)}"


def sought(layer: Layer) -> tuple[str, ...] | None:
    """None if the command is no search."""
    if layer.scope == "find":
        if any(word.text in ("!", "-not", "-prune") for word in layer.words):
            return ()  # Its names may be those that it leaves out.
        words = []
    elif layer.scope in SEARCHES:
        words = layer.operand_words[0 if layer.option("-e", "-f", "--files") else 1 :]
    else:
        return None
    globs = [word.text for name in NAME_OPTIONS for word in layer.values(name)]
    if layer.scope == "rg":
        globs += (glob_of_type(word.text) for word in layer.values("--type"))
    limits = [Word(glob, 0, 0, literal=False) for glob in globs if not glob.startswith("!")]
    return tuple(named.path for named in of_layer(layer, [*words, *limits]) if named.path)
