"""Which agents are waiting for the person. A hook calls this after every event, so work costs one unlink."""

from __future__ import annotations

import os
import time

from nudges.core.fingerprint import fingerprint
from nudges.core.verdict import Verdict
from nudges.desk import bell, processes, store, tmux
from nudges.desk.situation import Visit, Wait

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nudges.core.event import Event
    from nudges.project import Project

FOLDER = "waiting"


def waits() -> tuple[Wait, ...]:
    """No event tells us that an agent has quit, but one that has is not waiting."""
    return tuple(wait for wait in store.read_all(FOLDER, Wait) if processes.alive(wait.pid))


def forget(before: float) -> None:
    for wait in store.read_all(FOLDER, Wait):
        if wait.since < before:
            store.remove(f"{FOLDER}/{wait.session}")


def observe(event: Event, verdict: Verdict | None, project: Project) -> None:
    # A subagent at work says nothing of the main agent, which may be waiting meanwhile.
    if event.agent and event.kind != "subagent-start":
        return
    session = fingerprint(event.harness, event.session or project.root)
    name = f"{FOLDER}/{session}"
    if _needs_person(event, verdict or Verdict()):
        # An agent may announce one question several times.
        if not (event.kind == "waiting" and store.read(name, Wait)):
            title = os.path.basename(project.root) or project.root
            pid = processes.ancestor(event.harness)
            store.write(name, Wait(session, title, time.time(), tmux.own_pane(), pid))
        bell.summon()
        return
    if store.remove(name):
        bell.ring()
    if event.kind == "prompt" and not event.automatic:
        store.write("visit", Visit(tmux.own_pane()))
    if event.kind == "session-start":
        _supersede(processes.ancestor(event.harness))
        bell.summon()  # The day's first session is what starts the wait for its triage.


def _needs_person(event: Event, verdict: Verdict) -> bool:
    finished = event.kind in ("stop", "exit-plan-mode") and not event.after
    # A hold that the harness may discard is no sign of more work; if work does follow, it ends the wait.
    held = verdict.refusal and "if-harmless" not in event.can
    return not held and (finished or event.waits or bool(verdict.question))


def _supersede(pid: int) -> None:
    """Clearing a conversation begins a new session in the same process, and the old one never replies."""
    for wait in store.read_all(FOLDER, Wait):
        if pid and wait.pid == pid:
            store.remove(f"{FOLDER}/{wait.session}")
