"""The timer, live on a terminal. Meanwhile that terminal's focus reports feed the bus."""

import math
import os
import shutil
import signal
import time

from nudges.desk import bell, focus, store
from nudges.desk.situation import Timer
from nudges.desk.terminal import ERASE_LINE, Terminal

# By what the terminal gave: how the countdown ends.
ENDINGS = {"q": "cancelled", "end": "cancelled", "d": "detached", "suspend": "suspended"}
KEYS = "q cancel · d detach"
WIDEST_BAR = 40
BEAT = 0.25


def show(timer: Timer) -> str:
    """Until it is `finished`, `cancelled` here, `stopped` from elsewhere, or `detached`."""
    terminal = Terminal()
    while True:
        try:
            with terminal.borrowed():
                ending = _count(timer, terminal)
            if ending == "finished" and focus.says_focused(focus.TIMER_TERMINAL):
                store.remove("timer")  # They hear the bell. Once the report is withdrawn, nobody knows that.
        finally:
            focus.withdraw(focus.TIMER_TERMINAL)
            bell.ring()
        if ending != "suspended":
            if ending == "finished":
                terminal.write("\a")
            return ending
        os.kill(os.getpid(), signal.SIGTSTP)


def digits(seconds: float) -> str:
    minutes, rest = divmod(max(0, math.ceil(seconds)), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


def line(timer: Timer, now: float, columns: int) -> str:
    """Never as wide as the terminal: a line that wraps cannot be drawn over."""
    left = digits(timer.ends - now).rjust(len(digits(round(timer.ends - timer.started))))
    width = min(WIDEST_BAR, columns - len(f"{left}    {KEYS} "))
    if width < 5:
        return left[: columns - 1]
    done = round(width * min(1, max(0, now - timer.started) / (timer.ends - timer.started)))
    bar = f"{_styled('━' * done, '36')}{_styled('─' * (width - done), '2')}"
    return f"{_styled(left, '1')}  {bar}  {_styled(KEYS, '2')}"


def _count(timer: Timer, terminal: Terminal) -> str:
    drawn = ""
    while (now := time.time()) < timer.ends:
        if store.read("timer", Timer) != timer:
            return "stopped"
        if (frame := line(timer, now, shutil.get_terminal_size().columns)) != drawn:
            terminal.write(ERASE_LINE + (drawn := frame))
        for heard in terminal.listen(BEAT):
            if heard in ENDINGS:
                return ENDINGS[heard]
            if heard in ("focus", "blur"):
                focus.report(focus.TIMER_TERMINAL, heard == "focus", time.time(), pid=os.getpid())
                bell.summon()
    return "finished"


def _styled(text: str, code: str) -> str:
    return text if os.environ.get("NO_COLOR") else f"\x1b[{code}m{text}\x1b[0m"
