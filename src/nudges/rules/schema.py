"""The JSON Schema of `nudges.yaml`, for editors. It knows shapes; `nudges validate` knows the rest."""

from nudges.rules import instructions, keys, readers
from nudges.rules.formats import native
from nudges.rules.shapes import OFF, PATTERNS, TEXT, Schema, either, mapping, named, one_of, several, some


def schema() -> Schema:
    rule = mapping(
        {name: {"description": key.help, **either(key.shape, OFF)} for name, key in keys.KEYS.items()}
    )
    presets = one_of(name for name in native.presets() if name != native.BUILT_IN)
    path = {"type": "string", "pattern": r"^(\.\.?|~)/"}
    sections = {
        "$schema": TEXT,
        "requires": TEXT,
        "use": either(some(either(presets, path)), one_of([None, []])),
        "packages": either(some(TEXT), one_of([None, []])),
        "wrappers": either(some(TEXT), one_of([None, []])),
        "instructions": either(some(one_of(["all", *instructions.FORMATS])), OFF, one_of([None, []])),
        "notes": either(some(TEXT), OFF, one_of([None, []])),
        "hooks": either(some(one_of(["claude"])), OFF, one_of([None, []])),
        "undo": one_of(["on", "off", True, False]),
        "rules": {"type": ["object", "null"], "additionalProperties": either(rule, OFF)},
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "nudges.yaml",
        **mapping(sections),
        "definitions": {
            "pattern": _pattern("pattern"),
            "file": _pattern("file", readers.KINDS["edit"]),
            "branch": _pattern("branch", readers.KINDS["branch"]),
            "path": _pattern("path", readers.KINDS["paths"]),
            "read": _pattern("read", readers.KINDS["read"]),
            "variable": _pattern("variable", readers.KINDS["variable"]),
            "command": either(
                TEXT,
                mapping(
                    dict.fromkeys(("regex", "line", "first", "executed"), TEXT)
                    | {"variable": named("variable"), "not": named("command")}
                ),
                several(named("command")),
                mapping({"command": some(TEXT), "paths": named("path"), "input": PATTERNS}, "command")
                | {"minProperties": 2},
            ),
        },
    }


def _pattern(name: str, kinds: tuple[str, ...] = ()) -> Schema:
    by_kind = {"is": one_of(kinds)} if kinds else {}
    return either(TEXT, mapping({"regex": TEXT, **by_kind, "not": named(name)}), several(named(name)))
