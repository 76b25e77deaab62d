"""Telling which of today's things are yesterday's, when any of them may have changed a little."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


def pair_off(
    old: Sequence[T], new: Sequence[T], likenesses: Iterable[Callable[[T], Hashable]]
) -> dict[int, int]:
    """By position, each new thing's old one, which serves once. Give the closest likeness first."""
    pairs: dict[int, int] = {}
    left: Iterable[int] = range(len(old))
    for likeness in likenesses:
        unclaimed: dict[Hashable, list[int]] = {}
        for position in left:
            unclaimed.setdefault(likeness(old[position]), []).append(position)
        for position, thing in enumerate(new):
            if position not in pairs and (claimants := unclaimed.get(likeness(thing))):
                pairs[position] = claimants.pop()
        left = [position for group in unclaimed.values() for position in group]
    return pairs
