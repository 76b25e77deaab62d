"""A transcript's lines, read in bounded memory whatever the file contains."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, BinaryIO

from nudges.agents.payloads import parse_json

LONGEST = 4 << 20
# Parsed, a container takes some forty times its size on the line.
MOST_CONTAINERS = 200_000
# A time outside these years is damage, and some platforms cannot even print it.
YEARS = range(2000, 3000)


@dataclass
class Reading:
    """What has been read so far, and what had to be skipped."""

    advance: Callable[[int], None] = lambda size: None  # Told of every byte.
    lines: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # As broken, oversized or unknown.
    unknown_kinds: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)  # What was understood, by why it is not replayed.
    unreadable: list[str] = field(default_factory=list)  # Whole files, each with the reason.


@dataclass(frozen=True)
class Line:
    number: int
    size: int
    entry: dict[str, Any]


def lines(file: BinaryIO, reading: Reading) -> Iterator[Line]:
    number = 0
    while data := file.readline(LONGEST + 1):
        number += 1
        reading.advance(len(data))
        if data.isspace() and len(data) <= LONGEST:
            continue
        reading.lines += 1
        if len(data) > LONGEST or data.count(b"{") + data.count(b"[") > MOST_CONTAINERS:
            reading.skipped["oversized"] += 1
            while not data.endswith(b"\n") and (data := file.readline(LONGEST)):
                reading.advance(len(data))
        elif (entry := parsed(data)) is None:
            reading.skipped["broken"] += 1
        else:
            yield Line(number, len(data), entry)


def parsed(data: bytes) -> dict[str, Any] | None:
    try:
        value = parse_json(data)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def time_of(stamp: str) -> float | None:
    try:
        when = datetime.fromisoformat(stamp)
    except ValueError:
        return None
    return when.replace(tzinfo=when.tzinfo or UTC).timestamp() if when.year in YEARS else None
