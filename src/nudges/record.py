"""Frozen records, written like dataclasses.

Importing `dataclasses` or `typing` takes longer than a whole quiet hook, so the project has this instead.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar, Self, dataclass_transform
else:

    def dataclass_transform(**_):
        return lambda cls: cls


@dataclass_transform(frozen_default=True)
class Record:
    """Annotated names are the fields, in order, and class attributes are their defaults."""

    _fields: ClassVar[tuple[str, ...]]
    _known: ClassVar[frozenset[str]]
    _required: ClassVar[frozenset[str]]

    def __init_subclass__(cls) -> None:
        cls._fields = tuple(cls.__annotations__)
        cls._known = frozenset(cls._fields)
        cls._required = cls._known.difference(vars(cls))

    def __init__(self, *values: object, **named: object) -> None:
        given = self.__dict__
        given.update(zip(self._fields, values, strict=False), **named)
        if len(given) < len(values) + len(named) or not self._known >= given.keys() >= self._required:
            required = ", ".join(field for field in self._fields if field in self._required) or "none"
            raise TypeError(
                f"{type(self).__name__} takes each of these fields at most once: {', '.join(self._fields)}. "
                f"It needs: {required}."
            )

    def replace(self, **changes: Any) -> Self:
        return type(self)(**{**self.__dict__, **changes})

    def _values(self) -> tuple[object, ...]:
        return tuple(getattr(self, field) for field in self._fields)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is frozen: use replace()")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash(self._values())

    def __repr__(self) -> str:
        given = ", ".join(f"{field}={value!r}" for field, value in self.__dict__.items())
        return f"{type(self).__name__}({given})"
