"""How many notifications may come in an hour. Pure: the time and the earlier deliveries are given."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from nudges.desk.triggers import HOUR
from nudges.model.row import Row
from nudges.model.rule import Rule

SHARED = 3


class Cap(NamedTuple):
    """A rule with `per-hour` is counted by itself, and all others together."""

    own: Mapping[str, float] = {}  # By the rule's name.
    deliveries: tuple[Row, ...] = ()

    @staticmethod
    def of(rules: Sequence[Rule], deliveries: Sequence[Row]) -> "Cap":
        return Cap({rule.name: rule.per_hour for rule in rules if rule.per_hour}, tuple(deliveries))

    def adding(self, delivery: Row) -> "Cap":
        return self._replace(deliveries=(*self.deliveries, delivery))

    def counted(self, now: float, rule: str = "") -> list[float]:
        """When those were delivered that count against that rule, or else against the shared cap."""
        rows = [row for row in self.deliveries if self._group(row.rule) == self._group(rule)]
        # A stamp in the future means that the clock was set back; waiting for it could take days.
        return sorted(row.at for row in rows if 0 <= now - row.at < HOUR)

    def free_at(self, now: float, rule: str) -> float:
        """When that rule may deliver one more: now, or later."""
        times, limit = self.counted(now, rule), self.own.get(rule, SHARED)
        return now if len(times) < limit else times[-int(limit)] + HOUR

    def _group(self, rule: str) -> str:
        return rule if rule in self.own else ""
