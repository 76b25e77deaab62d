"""The latest report of each source of focus. Nothing here watches the keyboard or any window."""

from nudges.desk import store, tmux
from nudges.desk.situation import REPORT_LIFE, Report
from nudges.model.fingerprint import fingerprint
from nudges.system import processes

FOLDER = "focus"
TIMER_PANE = "tmux"
TIMER_TERMINAL = "the timer's terminal"


def reports() -> tuple[Report, ...]:
    return tuple(report for report in store.read_all(FOLDER, Report) if processes.alive(report.pid))


def report(source: str, focused: bool, now: float, *, pane: str = "", pid: int = 0) -> None:
    name = _name(source)
    earlier = store.read(name, Report)
    # Saying "away" twice does not begin a new absence.
    same = earlier and (earlier.focused, earlier.pane, earlier.pid) == (focused, pane, pid)
    since = earlier.since if earlier and same and 0 <= now - earlier.heard < REPORT_LIFE else now
    store.write(name, Report(source, focused, since, now, pane, pid))


def says_focused(source: str) -> bool:
    latest = store.read(_name(source), Report)
    return bool(latest and latest.focused)


def withdraw(source: str) -> None:
    store.remove(_name(source))


def follow(pane: str, now: float) -> None:
    """Look at the timer's terminal and keep the answer, since tmux does not say since when it is so."""
    if (focused := tmux.focused(pane)) is None:
        withdraw(TIMER_PANE)
    else:
        report(TIMER_PANE, focused, now, pane=pane)


def glance(pane: str, now: float) -> tuple[Report, ...]:
    focused = tmux.focused(pane)
    return () if focused is None else (Report("tmux", focused, now, now, pane),)


def _name(source: str) -> str:
    return f"{FOLDER}/{fingerprint(source)}"
