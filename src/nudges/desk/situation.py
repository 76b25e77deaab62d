"""All that the desk knows at one instant. Times are seconds since the epoch; a pane is one of tmux's."""

from typing import NamedTuple

# Seconds. An editor that crashed never takes back its last word.
REPORT_LIFE = 4 * 3600
ANY_PANE = "*"


def terminal_of(pane: str) -> str:
    """What stands for all the panes of that one's tmux server, and is focused when any of them is."""
    return pane and f"{pane.rpartition(',')[0]},{ANY_PANE}"


class Switches(NamedTuple):
    on: bool = False
    muted: bool = False
    speak: bool = False
    ritual: bool = False


class Wait(NamedTuple):
    """A main agent that cannot go on without the person."""

    session: str = ""  # A fingerprint.
    project: str = ""
    since: float = 0.0
    pane: str = ""
    pid: int = 0  # The agent's own process, if it was found.
    asks: bool = False  # It has a question. Otherwise its turn is over.
    children: tuple[int, ...] = ()  # The agent's child processes when the wait began.


class Timer(NamedTuple):
    started: float = 0.0
    ends: float = 0.0
    pane: str = ""


class Step(NamedTuple):
    number: int = 0
    task: str = ""
    text: str = ""
    added: float = 0.0
    state: str = "open"  # Or "done", or "dropped".
    closed: float = 0.0


class Report(NamedTuple):
    """What one source says of the person's focus."""

    source: str = ""
    focused: bool = False
    since: float = 0.0
    heard: float = 0.0  # When it last said so.
    pane: str = ""  # It speaks for this pane alone; without one, for the whole desk.
    pid: int = 0  # It lasts only while this process lives.


class Visit(NamedTuple):
    """Where the person last dealt with us."""

    pane: str = ""


class Triage(NamedTuple):
    shown: float = 0.0


class Situation(NamedTuple):
    switches: Switches = Switches()
    waits: tuple[Wait, ...] = ()
    timer: Timer | None = None  # The latest, even if it has ended. One that was cancelled is gone.
    steps: tuple[Step, ...] = ()
    reports: tuple[Report, ...] = ()
    triaged: float = 0.0
    pane: str = ""  # Of the last visit. Steps and triage have none of their own.
    working: tuple[str, ...] = ()  # The sessions among the waits that are running a command.

    def focus(self, pane: str, now: float) -> Report | None:
        """The report that decides: any that says focused, or else the last to say away. None is unknown."""
        heard = [r for r in self.reports if r.pane in ("", pane) and abs(now - r.heard) < REPORT_LIFE]
        return max(heard, key=lambda report: (report.focused, report.since), default=None)
