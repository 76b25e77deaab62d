"""Which agents are waiting for the person. A hook calls this after every event, so work costs one unlink."""

import time
from collections.abc import Sequence

from nudges.desk import bell, store, tmux
from nudges.desk.situation import Visit, Wait
from nudges.model.event import Event
from nudges.model.fingerprint import fingerprint
from nudges.model.verdict import Verdict
from nudges.projects.project import Project
from nudges.system import fs, processes

FOLDER = "waiting"


def waits() -> tuple[Wait, ...]:
    """An agent that has quit is not waiting, even if it had no event for its end, or was killed."""
    return tuple(wait for wait in store.read_all(FOLDER, Wait) if processes.alive(wait.pid))


def working(among: Sequence[Wait]) -> tuple[str, ...]:
    """The sessions that have started a program since they asked.

    No agent has an event for an approval, so a command that runs long would look like an open question.
    """
    asking = [wait for wait in among if wait.asks and wait.pid]
    table = processes.table() if asking else {}
    return tuple(
        wait.session for wait in asking if set(processes.children(wait.pid, table)) - set(wait.children)
    )


def forget(before: float) -> None:
    for wait in store.read_all(FOLDER, Wait):
        if wait.since < before:
            store.remove(f"{FOLDER}/{wait.session}")


def observe(event: Event, verdict: Verdict | None, project: Project) -> None:
    # A subagent at work says nothing of the main agent, which may be waiting meanwhile.
    if event.subagent_id and event.kind != "subagent-start":
        return
    session = fingerprint(event.agent, event.session or project.root)
    name = f"{FOLDER}/{session}"
    if _needs_person(event, verdict or Verdict()):
        # An agent may announce one question several times.
        if not (event.kind == "waiting" and store.read(name, Wait)):
            store.write(name, _wait(session, event, project))
        bell.summon()
        return
    if store.remove(name):
        bell.ring()
    if event.kind == "prompt" and not event.automatic:
        store.write("visit", Visit(tmux.own_pane()))
    if event.kind == "session-start":
        _supersede(event.agent)
        bell.summon()  # The day's first session is what starts the wait for its triage.


def _wait(session: str, event: Event, project: Project) -> Wait:
    table = processes.table()
    pid = processes.ancestor(event.agent, table)
    return Wait(
        session,
        project=fs.basename(project.root) or project.root,
        since=time.time(),
        pane=tmux.own_pane(),
        pid=pid,
        asks=event.kind != "stop",
        children=tuple(processes.children(pid, table)),
    )


def _needs_person(event: Event, verdict: Verdict) -> bool:
    finished = event.kind in ("stop", "exit-plan-mode") and not event.after
    # A hold that the agent may discard is no sign of more work; if work does follow, it ends the wait.
    held = verdict.refusal and "if-harmless" not in event.can
    return not held and (finished or event.waits or bool(verdict.question))


def _supersede(program: str) -> None:
    """Clearing a conversation begins a new session in the same process, and the old one may not be ended."""
    earlier = [wait for wait in waits() if wait.pid]
    pid = processes.ancestor(program, processes.table()) if earlier else 0
    for wait in earlier:
        if wait.pid == pid:
            store.remove(f"{FOLDER}/{wait.session}")
