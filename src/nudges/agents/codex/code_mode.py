"""The tool calls in the JavaScript that a model writes in Codex's code mode. Nothing is run."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

LONGEST = 64 << 10  # A syntax tree can take four hundred times its source.
MOST_CALLS = 100
# What is inside these may run once, often or never.
UNCERTAIN = re.compile(
    r".*function.*|method_definition|catch_clause"
    r"|(if|for|for_in|while|do|switch)_statement|(ternary|binary)_expression"
)
ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": "", "\r\n": ""}


@dataclass(frozen=True)
class Call:
    tool: str
    argument: object  # A string, or an object of strings. None stands for any other value.
    certain: bool  # It runs exactly once, unless the script fails first.


def calls(source: str) -> list[Call]:
    """In the order of the source; none if it is too long or does not parse."""
    data = source.encode("utf-8", "replace")
    if len(data) > LONGEST:
        return []
    root = _parser().parse(data).root_node
    constants = _constants(root)
    found: list[Call] = []
    stack = [] if root.has_error else [(root, True)]
    while stack:
        node, certain = stack.pop()
        if len(found) < MOST_CALLS and (tool := _tool(node)):
            arguments = _parts(node.child_by_field_name("arguments"))
            found.append(Call(tool, _argument(arguments[0], constants) if arguments else None, certain))
        certain = certain and not UNCERTAIN.fullmatch(node.type)
        stack += ((child, certain) for child in reversed(node.named_children))
    return found


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_javascript.language()))


def _tool(node: Node) -> str:
    callee = node.child_by_field_name("function") if node.type == "call_expression" else None
    owner = callee and callee.child_by_field_name("object")
    if callee and owner and owner.type == "identifier" and _source(owner) == "tools":
        return _source(callee.child_by_field_name("property"))
    return ""


def _constants(root: Node) -> dict[str, object]:
    constants: dict[str, object] = {}
    for statement in root.named_children:
        if statement.type == "lexical_declaration" and statement.children[0].type == "const":
            for declarator in _parts(statement):
                if value := declarator.child_by_field_name("value"):
                    constants[_source(declarator.child_by_field_name("name"))] = _argument(value, constants)
    return constants


def _argument(node: Node, constants: Mapping[str, object]) -> object:
    if node.type != "object":
        return _value(node, constants)
    fields = {}
    for part in _parts(node):
        key, value = (part.child_by_field_name(name) or part for name in ("key", "value"))
        fields[_string(key) or _source(key)] = _value(value, constants)
    return fields


def _value(node: Node, constants: Mapping[str, object]) -> object:
    return constants.get(_source(node)) if node.type.endswith("identifier") else _string(node)


def _string(node: Node) -> str | None:
    if node.type not in ("string", "template_string"):
        return None
    if any(part.type == "template_substitution" for part in node.named_children):
        return None
    escape = r"(?s)\\(u\{[0-9a-fA-F]{1,5}\}|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|\r\n|.)"
    text = re.sub(escape, lambda found: _unescaped(found[1]), _source(node)[1:-1])
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # Joins surrogate pairs.


def _unescaped(code: str) -> str:
    return chr(int(code[1:].strip("{}"), 16)) if len(code) > 2 else ESCAPES.get(code, code)


def _parts(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def _source(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""
