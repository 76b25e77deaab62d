"""The pieces of JSON Schema that describe the values of a rule's keys."""

from collections.abc import Iterable, Mapping
from typing import Any

from nudges.engine.actions import mask
from nudges.rules import values
from nudges.workspace import languages
from nudges.workspace.grammars import NAMES as LANGUAGES

Schema = dict[str, Any]


def mapping(properties: Mapping[str, Schema], *required: str) -> Schema:
    needed = {"required": list(required)} if required else {}
    return {"type": "object", "properties": properties, "additionalProperties": False, **needed}


def either(*shapes: Schema) -> Schema:
    return {"anyOf": list(shapes)}


def some(shape: Schema) -> Schema:
    """One such value, or a list of them."""
    return either(shape, several(shape))


def several(shape: Schema) -> Schema:
    return {"type": "array", "items": shape, "minItems": 1}


def one_of(words: Iterable[object]) -> Schema:
    return {"enum": list(words)}


def named(definition: str) -> Schema:
    return {"$ref": f"#/definitions/{definition}"}


# An editor reads an unquoted 404 as a number; to us it is text.
TEXT: Schema = {"type": ["string", "number"], "minLength": 1}
OFF = one_of(["off", False])
COUNT: Schema = {"type": "integer", "minimum": 1}
DURATION: Schema = {"type": "string", "pattern": f"^({values.AMOUNT} ?)+$"}
ARGV: Schema = several(TEXT)
PATTERNS = named("pattern")
FILES = named("file")
FILES_READ = named("read")
BRANCHES = named("branch")
COMMANDS = named("command")
FINDER = either(
    TEXT,
    mapping({"text": TEXT}, "text"),
    mapping({"regex": TEXT}, "regex"),
    mapping({"is": one_of(["token"])}, "is"),
    mapping({"pattern": TEXT, "language": one_of(languages.BY_NAME), "selector": TEXT}, "pattern"),
    mapping({"query": TEXT, "language": one_of(LANGUAGES)}, "query"),
    mapping({"run": ARGV, "timeout": DURATION}, "run"),
)
MASK = either(TEXT, mapping({"text": TEXT, "regex": TEXT, "is": one_of(mask.KINDS)}))
FLAG = one_of([True, False, "true", "false"])
