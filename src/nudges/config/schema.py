"""The JSON Schema of `nudges.yaml`, for editors. It knows shapes; `nudges validate` knows the rest."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from nudges import harnesses
from nudges.config import keys, values
from nudges.config.formats import native
from nudges.workspace import syntax

Schema = dict[str, Any]

# An editor reads an unquoted 404 as a number; to us it is text.
TEXT: Schema = {"type": ["string", "number"], "minLength": 1}
OFF: Schema = {"enum": ["off", False]}
DURATION: Schema = {"type": "string", "pattern": f"^({values.AMOUNT} ?)+$"}


def schema() -> Schema:
    pattern = {"$ref": "#/definitions/pattern"}
    command = {"$ref": "#/definitions/command"}
    triggers = dict.fromkeys(keys.TRIGGERS, _some(pattern)) | {
        "shell": _some(command),
        "on": _any_of(keys.MOMENTS),
    }
    finder = _either(
        TEXT,
        _object({"text": TEXT}, "text"),
        _object({"regex": TEXT}, "regex"),
        _object({"query": TEXT, "language": {"enum": list(syntax.NAMES)}}, "query"),
        _object({"run": {"type": "array", "items": TEXT, "minItems": 1}, "timeout": DURATION}, "run"),
    )
    cases = _some(_either(TEXT, _object(dict.fromkeys(keys.EXAMPLE_OPTIONS, _either(TEXT, {"const": ""})))))
    shapes = dict.fromkeys(keys.ACTIONS, TEXT) | triggers
    shapes |= {
        "branch": _some(pattern),
        "role": {"enum": ["main", "worker"]},
        "by": {"enum": ["agent", "human"]},
        "harness": _any_of(harnesses.NAMES),
        "exists": _some(TEXT),
        "scope": _some({"type": "string", "pattern": "^dm:."}),
        "adds": _some(finder),
        "made-by": _some(command),
        "changed": _some(pattern),
        "needs": _some(command),
        "checklist": _some(TEXT),
        "every": _either(DURATION, {"enum": ["turn", "session"]}),
        "max": {"type": "integer", "minimum": 1},
        "wants": _object(triggers),
        "timeout": DURATION,
        "after": DURATION,
        "examples": _object({"fires": cases, "quiet": cases}),
    }
    rule = _object(
        {key: {"description": about, **_either(shapes[key], OFF)} for key, about in keys.KEYS.items()}
    )
    sections = {
        "$schema": TEXT,
        "use": _either(
            _any_of(name for name in native.presets() if name != native.BUILT_IN), {"enum": [None, []]}
        ),
        "rules": {"type": ["object", "null"], "additionalProperties": _either(rule, OFF)},
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "nudges.yaml",
        **_object(sections),
        "definitions": {
            "pattern": _either(TEXT, _object({"regex": TEXT, "not": pattern})),
            "command": _either(TEXT, _object({"regex": TEXT, "line": TEXT, "first": TEXT, "not": command})),
        },
    }


def _object(properties: Mapping[str, Schema], *required: str) -> Schema:
    needed = {"required": list(required)} if required else {}
    return {"type": "object", "properties": properties, "additionalProperties": False, **needed}


def _either(*shapes: Schema) -> Schema:
    return {"anyOf": list(shapes)}


def _some(shape: Schema) -> Schema:
    return _either(shape, {"type": "array", "items": shape, "minItems": 1})


def _any_of(words: Iterable[str]) -> Schema:
    return _some({"enum": list(words)})
