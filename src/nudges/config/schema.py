"""The JSON Schema of `nudges.yaml`, for editors. It knows shapes; `nudges validate` knows the rest."""

from __future__ import annotations

from nudges.config import keys
from nudges.config.formats import native
from nudges.config.shapes import OFF, TEXT, Schema, either, mapping, named, one_of, some
from nudges.core.matching.operands import KINDS


def schema() -> Schema:
    rule = mapping(
        {name: {"description": key.help, **either(key.shape, OFF)} for name, key in keys.KEYS.items()}
    )
    presets = one_of(name for name in native.presets() if name != native.BUILT_IN)
    sections = {
        "$schema": TEXT,
        "use": either(some(presets), one_of([None, []])),
        "wrappers": either(some(TEXT), one_of([None, []])),
        "rules": {"type": ["object", "null"], "additionalProperties": either(rule, OFF)},
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "nudges.yaml",
        **mapping(sections),
        "definitions": {
            "pattern": either(TEXT, mapping({"regex": TEXT, "not": named("pattern")})),
            "command": either(
                TEXT,
                mapping({"regex": TEXT, "line": TEXT, "first": TEXT, "not": named("command")}),
                mapping({"command": TEXT, "paths": some(named("path"))}, "command", "paths"),
            ),
            "path": either(TEXT, mapping({"regex": TEXT, "is": one_of(KINDS), "not": named("path")})),
        },
    }
