"""Rules as `marshal` can store them: a record becomes a list, which nothing in a rule is otherwise."""

from __future__ import annotations

import marshal

from nudges.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from nudges.core.rule import Rule
    from nudges.project import Project


def compile_book(
    project: Project, contents: Mapping[str, bytes | str], last_good: Mapping[str, bytes]
) -> tuple[tuple[Any, ...], dict[str, bytes]]:
    """A rulebook's fields, and the contents that are now the last good ones."""
    from nudges.config.load import assemble
    from nudges.core.features import index

    loaded, good = assemble(project, contents, last_good)
    buckets = {name: marshal.dumps(entries) for name, entries in index(loaded.rules).items()}
    problems = tuple((str(problem), problem.rule) for problem in loaded.problems)
    return (tuple(map(pack, loaded.rules)), buckets, problems), good


def pack(rule: Rule) -> bytes:
    return marshal.dumps(_plain(rule.replace(examples=())))


def unpack(data: bytes) -> Rule:
    rule: Rule = _revived(marshal.loads(data))
    return rule


def _plain(value: Any) -> Any:
    if isinstance(value, Record):
        fields = {name: _plain(field) for name, field in vars(value).items()}
        return [type(value).__module__, type(value).__name__, fields]
    return tuple(map(_plain, value)) if isinstance(value, tuple) else value


def _revived(value: Any) -> Any:
    if isinstance(value, list):
        module, name, fields = value
        record = getattr(__import__(module, fromlist=[name]), name)
        return record(**{field: _revived(inner) for field, inner in fields.items()})
    return tuple(map(_revived, value)) if isinstance(value, tuple) else value
