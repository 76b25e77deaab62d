"""Calls that nudges cannot judge, as after an agent has changed its hooks. None passes in silence."""

from nudges.agents.adapter import Adapter
from nudges.agents.payloads import Payload, first_text
from nudges.model.event import Event
from nudges.model.fingerprint import fingerprint
from nudges.state.store import Store

ADVICE = "This version of the agent may need a newer nudges."


def event(adapter: Adapter, name: str, payload: Payload) -> Event:
    """For a payload whose event has this unknown name, or none.

    What an unknown event does with a reply is unknown too, so its fault waits for the next reply. But if
    payloads no longer name their event, there will be no such reply.
    """
    why = f'nudges does not know the event "{name[:60]}"' if name else "its event has no name"
    return Event(
        "unknown",
        agent=adapter.name,
        session=first_text(payload, adapter.layout.session),
        fault=f"a hook passed without being judged: {why}. {ADVICE}",
        can=frozenset(() if name else {"note"}),
    )


def fault(event: Event, adapter: Adapter, root: str, store: Store) -> str:
    """What could not be read of the call. Of a new tool, which is mostly harmless, a project hears once."""
    if event.fault or event.kind != "tool" or event.after or event.mcp or event.tool in adapter.tools:
        return event.fault
    if not event.tool:
        return f"a call passed without being judged: {adapter.title} did not name its tool. {ADVICE}"
    if not store.report(root, "", fingerprint(adapter.name, event.tool)):
        return ""
    return (
        f'nudges does not know the tool "{event.tool[:60]}", so only rules with `tool` judge its calls. '
        "If it runs commands or changes files, this version of the agent needs a newer nudges."
    )
