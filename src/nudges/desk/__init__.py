"""Nudges for the person: a timer, steps, morning triage, and "your agent is waiting".

`situation`, `triggers`, `suppression` and `plan` are pure. `bus` gives them the real desk and delivers
what they decide, and `waiter` runs it when something is due.
"""
