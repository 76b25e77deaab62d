"""The languages that can be parsed: their names, their files and their tree-sitter grammars."""

import importlib
from functools import cache

from tree_sitter import Language

from nudges.engine.facts import Unavailable

# By grammar: what rules and fences call it, the suffixes of its files, and the function that loads it.
GRAMMARS = {
    "python": ("python py", "py pyi pyw", "tree_sitter_python.language"),
    "javascript": ("javascript js jsx", "js jsx mjs cjs", "tree_sitter_javascript.language"),
    "typescript": ("typescript ts", "ts mts cts", "tree_sitter_typescript.language_typescript"),
    "tsx": ("tsx", "tsx", "tree_sitter_typescript.language_tsx"),
    "rust": ("rust rs", "rs", "tree_sitter_rust.language"),
    "go": ("go golang", "go", "tree_sitter_go.language"),
    "java": ("java", "java", "tree_sitter_java.language"),
    "csharp": ("csharp c-sharp cs", "cs csx", "tree_sitter_c_sharp.language"),
    "kotlin": ("kotlin kt kts", "kt kts", "tree_sitter_kotlin.language"),
    "haskell": ("haskell hs", "hs", "tree_sitter_haskell.language"),
}
# TSX has a grammar of its own, but to a rule it is TypeScript.
LANGUAGE = {grammar: grammar for grammar in GRAMMARS} | {"tsx": "typescript"}
BY_NAME = {name: grammar for grammar, (names, _, _) in GRAMMARS.items() for name in names.split()}
BY_SUFFIX = {one: grammar for grammar, (_, suffixes, _) in GRAMMARS.items() for one in suffixes.split()}
NAMES = {name: LANGUAGE[grammar] for name, grammar in BY_NAME.items()}

MARKDOWN = ("md", "markdown", "mdx")
OTHER_SUFFIXES = {
    *("c", "cc", "cpp", "h", "hpp", "lua", "php", "rb", "scala", "sh", "sql", "swift", "zig"),
    *("cfg", "css", "csv", "html", "ini", "json", "lock", "rst", "svg", "toml", "txt", "xml", "yaml", "yml"),
}
LARGEST = 1 << 20  # A tree takes about 80 times the memory of its text.
LONGEST_GROUP = 1000  # Captures nest, and whole they could take the square of the file's size.


def refuse_large(text: str) -> None:
    if len(text) > LARGEST:
        raise Unavailable(f"a file of over {LARGEST >> 20} MB is not parsed. Leave it out with a ! glob")


def suffix(name: str) -> str:
    _, dot, last = name.rpartition("/")[2].rpartition(".")
    return last.lower() if dot else ""


def of_language(language: str) -> list[str]:
    """With no language, every grammar."""
    return [grammar for grammar in GRAMMARS if language in ("", LANGUAGE[grammar])]


@cache
def load(grammar: str) -> Language:
    package, _, function = GRAMMARS[grammar][2].partition(".")
    try:
        return Language(getattr(importlib.import_module(package), function)())
    except (ImportError, AttributeError):
        raise Unavailable(f"{package} cannot be loaded. Install nudges again") from None
