"""Nudges for the person: a timer, steps, morning triage, and "your agent is waiting".

`situation`, `triggers`, `suppression` and `plan` are pure. `bus` gives them the real desk and delivers
what they decide, and `waiter` runs it when something is due. The names below are for editors and apps.
"""

from __future__ import annotations

__all__ = ["add_steps", "complete", "signal", "start_timer", "stop_timer", "tick"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nudges.desk.api import add_steps, complete, signal, start_timer, stop_timer, tick
else:

    def __getattr__(name):
        """A hook imports this package too, and must not pay for the rest."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from nudges.desk import api

        return getattr(api, name)

    def __dir__():
        return __all__
