"""The desk's passing state: an empty file for each switch, and a small JSON file for each record.

Each file is replaced whole, so nothing is locked, and one that cannot be understood counts as absent.
"""

import json
import os
from typing import NamedTuple, TypeVar

from nudges import system
from nudges.desk.situation import Switches
from nudges.system import folders, fs

R = TypeVar("R", bound=NamedTuple)

FAULTS = "faults.log"
LATEST_TIME = 1e11  # Beyond it `datetime` overflows.


def path(*names: str) -> str:
    return fs.join(system.xdg("STATE"), "desk", *names)


def switches() -> Switches:
    return Switches(*(fs.exists(path(name)) for name in Switches._fields))


def switch(name: str, on: bool) -> None:
    if on:
        folders.write_whole(path(name), b"")
    else:
        remove(name)


def read(name: str, kind: type[R]) -> R | None:
    try:
        with open(path(name), "rb") as file:
            return restore(kind, json.loads(file.read()))
    except (OSError, ValueError):
        return None


def read_all(folder: str, kind: type[R]) -> tuple[R, ...]:
    try:
        names = sorted(name for name in os.listdir(path(folder)) if not name.endswith(".tmp"))
    except OSError:
        return ()
    return tuple(record for name in names if (record := read(f"{folder}/{name}", kind)))


def write(name: str, record: NamedTuple) -> None:
    folders.private(path())
    folders.write_whole(path(name), json.dumps(record._asdict()).encode())


def remove(name: str) -> bool:
    """Whether it was there."""
    try:
        os.unlink(path(name))
    except FileNotFoundError:
        return False
    return True


def restore(kind: type[R], given: object) -> R:
    """Raises ValueError unless every field is given, with the type of its default."""
    if not isinstance(given, dict) or given.keys() != set(kind._fields):
        raise ValueError(f"it needs exactly these fields: {', '.join(kind._fields)}")
    values = dict(given)
    for name, value in given.items():
        wanted = type(kind._field_defaults[name])
        if (wanted, type(value)) == (tuple, list):
            values[name] = tuple(value)
        elif type(value) is not wanted and (wanted, type(value)) != (float, int):
            raise ValueError(f'"{name}" is not of type {wanted.__name__}')
        if wanted is float and not 0 <= value < LATEST_TIME:
            raise ValueError(f'"{name}" is not a time')
    return kind._make(values[name] for name in kind._fields)
