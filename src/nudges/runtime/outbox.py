"""What one reply cannot carry waits here for the next that can: hints for a model, and notes for the user."""

from nudges.model.event import OPENINGS, Event
from nudges.model.fingerprint import fingerprint
from nudges.model.verdict import Verdict
from nudges.projects.project import Project
from nudges.state.store import Store


def exchange(verdict: Verdict, event: Event, project: Project, store: Store) -> Verdict:
    """Put by what has to wait, and add what was waiting."""
    return _notes(_hints(verdict, event, project, store), event, project, store)


def has_any_for(event: Event, project: Project, store: Store) -> bool:
    """A hint waits for one model, and a fault or a note for any session of the agent."""
    addressees = _addressee(event), event.agent, _user_of(event)
    return any(store.waiting(project.root, addressee) for addressee in addressees)


def _hints(verdict: Verdict, event: Event, project: Project, store: Store) -> Verdict:
    if event.can & {"later", "no-reply"}:
        if verdict.hints:
            store.put(project.root, _addressee(event), verdict.context)
            store.remove_skip_lists(event.session)
        return verdict._replace(hints=())
    is_call = event.tool or event.after  # The result of OpenClaw's wrapper for other tools names no tool.
    if "context" not in event.can or verdict.refusal or not (is_call or event.kind in OPENINGS):
        return verdict
    waiting = (text for text, _ in store.take(project.root, _addressee(event)))
    return verdict._replace(hints=tuple(dict.fromkeys((*waiting, *verdict.hints))))


def _notes(verdict: Verdict, event: Event, project: Project, store: Store) -> Verdict:
    if event.can & {"no-reply", "note-later"}:
        for note in (*verdict.notes, *verdict.faults):
            store.put(project.root, _user_of(event), str(note))
            store.remove_skip_lists()
        return verdict._replace(notes=(), faults=())
    if event.kind == "subagent-start":  # Not every agent shows a note there.
        return verdict
    waiting = (text for text, _ in store.take(project.root, _user_of(event)))
    return verdict._replace(notes=(*waiting, *verdict.notes))


def _user_of(event: Event) -> str:
    return f"the user of {event.agent}"


def _addressee(event: Event) -> str:
    return fingerprint(event.agent, event.session, event.subagent_id)
