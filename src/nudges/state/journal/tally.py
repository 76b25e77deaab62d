"""What the journal's rows add up to, for each rule."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from nudges.engine import features
from nudges.model.row import Row

FIRED = (*features.action_names(), "run", "report")
CHARACTERS_PER_TOKEN = 4


@dataclass
class Figures:
    """One rule's record.

    A stretch is what one agent of one session has in its context: it ends with a compaction. A hint can
    only be followed in the stretch that contains it, and repeating it there gives no second chance to count.
    """

    action: str = ""
    fired: int = 0
    paced: int = 0
    characters: int = 0
    rewrites: int = 0
    hinted: int = 0  # Stretches with a hint.
    followed: int = 0  # Those of them in which `wants` was met afterwards.
    unprompted: int = 0  # Stretches in which `wants` was met with no hint before.
    runs: int = 0  # Of its program.
    failures: int = 0
    seconds: float = 0
    released: int = 0
    overridden: int = 0
    faults: int = 0
    last: float | None = None

    @property
    def tokens(self) -> int:
        return -(-self.characters // CHARACTERS_PER_TOKEN)

    def follow_rate(self, wants: bool) -> float | None:
        return self.followed / self.hinted if wants and self.hinted else None


class Tally:
    """Figures by rule, from rows in the order in which they were added.

    Rows before `since` do not count, but still show where a stretch began.
    """

    def __init__(self, rows: Iterable[Row] = (), since: float = 0) -> None:
        self.rules: defaultdict[str, Figures] = defaultdict(Figures)
        self.first: float | None = None
        self._since = since
        self._first_hints: dict[tuple[str, str, str], float] = {}
        self.add(rows)

    def add(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self._follow(row)
            if row.at >= self._since:
                self.first = min(row.at, self.first or row.at)
                self._count(row)

    def _count(self, row: Row) -> None:
        if row.what == "run":  # Whatever came of it has a row of its own.
            figures = self.rules[row.rule]
            figures.action, figures.last = "run", max(row.at, figures.last or row.at)
            figures.runs += 1
            figures.characters += row.size
            figures.seconds += row.seconds
            if row.value == "failed":
                figures.failures += 1
        elif row.what in FIRED:
            figures = self.rules[row.rule]
            figures.action = figures.action if row.what == "report" or figures.runs else row.what
            figures.fired += 1
            figures.characters += row.size
            if row.what == "rewrite":
                figures.rewrites += 1
            figures.last = max(row.at, figures.last or row.at)
        elif row.what == "paced":
            self.rules[row.rule].paced += 1
        elif row.what == "released":
            self.rules[row.rule].released += 1
        elif row.what == "overridden":
            self.rules[row.rule].overridden += 1
        elif row.what == "fault":
            self.rules[row.rule].faults += 1

    def _follow(self, row: Row) -> None:
        stretch = (row.session, row.subagent_id, row.rule)
        if row.what == "rearmed":
            self._first_hints.pop(stretch, None)
        elif row.what == "hint" and stretch not in self._first_hints:
            self._first_hints[stretch] = row.at
            if row.at >= self._since:
                self.rules[row.rule].hinted += 1
        elif row.what == "followed":
            hinted = self._first_hints.pop(stretch, None)
            if hinted is None and row.at >= self._since:
                self.rules[row.rule].unprompted += 1
            elif hinted is not None and hinted >= self._since:
                self.rules[row.rule].followed += 1
