"""Feeding the bus, for our commands and for other programs. Bad input raises ValueError."""

import math
import time

from nudges.desk import agents, bell, bus, focus, steps, store, tmux
from nudges.desk.situation import Step, Timer, Triage, Visit
from nudges.desk.triggers import DAY

SIGNALS = {"focus": True, "blur": False}


def signal(name: str, source: str = "editor") -> None:
    """Say that the person has turned to this source (`focus`), or away from it (`blur`)."""
    if name not in SIGNALS:
        raise ValueError(f'unknown signal "{name}". Choose from: {", ".join(SIGNALS)}.')
    focus.report(source, SIGNALS[name], time.time())
    # Only with a timer can focus make a nudge due. For one that is held, there is a waiter already.
    if bus.running_timer(time.time()):
        bell.summon()
    else:
        bell.ring()


def start_timer(seconds: float) -> Timer:
    now = time.time()
    if not 1 <= seconds <= DAY:
        raise ValueError("a timer runs for between 1s and 24h.")
    if bus.running_timer(now):
        raise ValueError("a timer is running already. End it first with `nudges timer stop`.")
    timer = Timer(now, now + seconds, tmux.own_pane())
    focus.withdraw(focus.TIMER_PANE)
    store.write("timer", timer)
    _visit()
    return timer


def stop_timer() -> Timer | None:
    """The timer that was running, if one was."""
    timer = bus.running_timer(time.time())
    store.remove("timer")
    bell.ring()
    return timer


def add_steps(task: str, *texts: str) -> list[Step]:
    added = steps.add(task, texts, time.time())
    _visit()
    return added


def complete(*names: int | str) -> list[Step]:
    """Steps by number or text, or whole tasks by name. With none, the first open step."""
    return mark("done", *names)


def mark(state: str, *names: int | str) -> list[Step]:
    changed = steps.mark([str(name) for name in names], state, time.time())
    _visit()
    return changed


def note_triage() -> None:
    store.write("triage", Triage(time.time()))
    _visit()


def switch(name: str, on: bool) -> None:
    store.switch(name, on)
    if name == "on" and not on:
        # From now on nobody will see an agent being answered, or the person coming back.
        agents.forget(before=math.inf)
        focus.withdraw(focus.TIMER_PANE)
    _visit()


def tick() -> bus.Tick:
    """Deliver what is due now, and leave a waiter for what is not."""
    done = bus.tick()
    if done.wake is None:
        bell.ring()
    else:
        bell.summon()
    return done


def _visit() -> None:
    store.write("visit", Visit(tmux.own_pane()))
    bell.summon()
