"""A rule's version, which changes when the rule is made to say something else.

The journal keeps a checklist's progress under it. So the text that is hashed here is a stored format, and a
new field must leave it as it is while that field has its default.
"""

from typing import Any

from nudges.model.fingerprint import fingerprint
from nudges.model.rule import Pattern, Rule
from nudges.model.words import Flag, Step


def of(rule: Rule) -> str:
    return fingerprint(rule.name, _text((rule.triggers, rule.texts, rule.adds)))


def _text(value: Any) -> str:
    if hasattr(value, "_fields"):
        always, defaults = _always_written(value), value._field_defaults
        fields = (
            f"{name}={_text(field)}"
            for name, field in value._asdict().items()
            if name in always or name not in defaults or field != defaults[name]
        )
        return f"{type(value).__name__}({', '.join(fields)})"
    if isinstance(value, tuple):
        items = [_text(item) for item in value]
        return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"
    return repr(value)


def _always_written(value: object) -> tuple[str, ...]:
    """The fields that are in the text even when they have their defaults."""
    if isinstance(value, Pattern):
        return ("literals", "excludes") if value.kind in ("name", "words") else ("literals",)
    if isinstance(value, Step) and value != Step(assignments=value.assignments):
        return ("program", "path", "scope", "assignments", "operands", "subcommands", "flags")
    return ("value", "early") if isinstance(value, Flag) else ()
