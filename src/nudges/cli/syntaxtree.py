import json
import re
import sys
from collections.abc import Iterator
from typing import Annotated

import typer
from tree_sitter import Node, Tree

from nudges.cli.output import fail, say, warn
from nudges.engine.facts import Unavailable
from nudges.engine.matching.edits import is_binary
from nudges.engine.matching.excerpts import clip
from nudges.rules.problems import unknown
from nudges.system import fs
from nudges.workspace import files, grammars, syntax
from nudges.workspace.grammars import BY_NAME, BY_SUFFIX

SECONDS = 10.0
DEEPEST_INDENT = 200


def syntaxtree(
    source: Annotated[
        str,
        typer.Argument(metavar="FILE-OR-SOURCE", help="A file, the code itself, or - for standard input."),
    ],
    language: Annotated[str, typer.Option("--language", "-l", help="By default, the file's own.")] = "",
) -> None:
    """Show the syntax tree of some code, with the names of nodes and fields that a query uses."""
    if language and language.lower() not in BY_NAME:
        fail(unknown("language", language, BY_NAME))
    text = files.decode(sys.stdin.buffer.read()) if source == "-" else source
    suffix = ""
    if fs.exists(source):
        if (content := files.read(source)) is None or is_binary(content):
            fail(f"{source} cannot be read as text. Give a source file, or the code itself.")
        text, suffix = content, grammars.suffix(source)
    elif re.fullmatch(r"[\w./-]+", source) and grammars.suffix(source) in BY_SUFFIX:
        warn([f"There is no file {source}, so this is the tree of those very words."])
    own, given = BY_SUFFIX.get(suffix), BY_NAME.get(language.lower())
    grammar = own if given is None or own in grammars.of_language(given) else given
    if grammar is None:
        fail(f"give --language: {', '.join(grammars.GRAMMARS)}.")
    try:
        tree, data = syntax.parse(grammar, text, SECONDS)
    except Unavailable as error:
        fail(f"{error}.")
    say("\n".join(_lines(tree, data)))
    if tree.root_node.has_error:
        warn([f"This is not quite {grammar}: see ERROR or MISSING in the tree."])


def _lines(tree: Tree, data: bytes) -> Iterator[str]:
    """With a cursor, since a tree can be deeper than Python's stack."""
    cursor, depth = tree.walk(), 0
    while node := cursor.node:
        field = f"{cursor.field_name}: " if cursor.field_name else ""
        yield f"{'  ' * min(depth, DEEPEST_INDENT)}{field}{_label(node, data)}"
        if cursor.goto_first_child():
            depth += 1
            continue
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return
            depth -= 1


def _label(node: Node, data: bytes) -> str:
    """As a query would name it, and for a leaf its text."""
    name = f"({node.type})" if node.is_named else json.dumps(node.type)
    if node.is_missing:
        return f"MISSING {name}"
    if node.child_count or not node.is_named:
        return name
    return f"{name} {clip(data[node.start_byte : node.end_byte].decode('utf-8', 'replace'), 60)!r}"
