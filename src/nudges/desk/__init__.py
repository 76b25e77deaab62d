"""Nudges for the person: a timer, steps, morning triage, and "your agent is waiting".

`situation`, `triggers`, `suppression` and `plan` are pure. `bus` gives them the real desk and delivers
what they decide, and `waiter` runs it when something is due. The names below are for editors and apps.
"""

from nudges.desk.api import add_steps, complete, signal, start_timer, stop_timer, tick

__all__ = ["add_steps", "complete", "signal", "start_timer", "stop_timer", "tick"]
