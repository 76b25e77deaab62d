"""Text for a model whose agent takes it only on a tool's result. It waits until that agent's next result."""

from nudges.model.event import Event
from nudges.model.fingerprint import fingerprint
from nudges.model.verdict import Verdict
from nudges.projects.project import Project
from nudges.state.store import Store


def exchange(verdict: Verdict, event: Event, project: Project, store: Store) -> Verdict:
    """Put the verdict's hints by if they have to wait; otherwise add those that were waiting."""
    if "later" in event.can:
        if verdict.hints:
            store.put(project.root, _addressee(event), verdict.context)
            store.remove_skip_lists(event.session)
        return verdict._replace(hints=())
    if not (event.after and "context" in event.can):
        return verdict
    waiting = (text for text, _ in store.take(project.root, _addressee(event)))
    return verdict._replace(hints=tuple(dict.fromkeys((*waiting, *verdict.hints))))


def has_any_for(event: Event, project: Project, store: Store) -> bool:
    """A hint waits for one model, and a fault for any session of the agent."""
    return any(store.waiting(project.root, addressee) for addressee in (_addressee(event), event.agent))


def _addressee(event: Event) -> str:
    return fingerprint(event.agent, event.session, event.subagent_id)
