"""One module for each agent. Its vocabulary goes no further than that module."""

from __future__ import annotations

from nudges.core.event import TOOLS, Event
from nudges.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    from nudges.config.discovery import Source
    from nudges.core.verdict import Verdict

    Payload = dict[str, Any]

NAMES = ("claude", "codex", "gemini", "copilot", "opencode", "openclaw")
# Set for the optimiser's nested agent, where it turns every nudge off. The name is that of @snevins/nudges.
NESTED_GUARD = "NUDGES_USER_PROMPT_SUBMIT_ACTIVE"


class Harness(Record):
    """`delivers` maps a moment to what the reply at that moment can carry.

    A moment is a kind of event; `tool` stands for every kind of tool that has no entry, and `after-tool`
    for all of them afterwards. The words:

    context     text for the model
    later       that text is kept, and rides on the next reply after a tool that can carry it at once
    block, ask  a refusal; a question for the user (without it, a question becomes a refusal)
    input       a changed command or task
    limit       a subagent's run limit
    note        text for the user (without it, the model is asked to pass a fault on)
    optimize    a nested run of this agent can rewrite the prompt
    supersede   the model takes context in place of the prompt, so nothing has to be resubmitted
    """

    name: str
    title: str
    version: str  # The one that was run.
    # From the payload and the event's name on the command line; None for an event that is nothing to us.
    parse: Callable[[Payload, str], Event | None]
    render: Callable[[Verdict, Event, Payload], Payload]
    delivers: Mapping[str, str]
    marks: tuple[str, ...] = ()  # Variables that it sets for its shell commands, and so for Git's hooks.
    project_variable: str = ""
    nested: tuple[str, ...] = ()  # Runs it read-only on a prompt from stdin, and prints only the answer.
    # Adds what is costly to learn, once it is known that some rule is concerned.
    refine: Callable[[Event, Payload], Event] | None = None
    # Names the harness that really sent a payload, where another one also runs this one's entries.
    caller: Callable[[Payload], str] | None = None
    # Rules that come with a payload, from the harness's own settings.
    source: Callable[[Payload], Source] | None = None

    def able(self, event: Event) -> Event:
        """The event, with what a reply to it can carry."""
        moment = "after-tool" if event.after else event.kind
        words = self.delivers.get(moment, self.delivers["tool"] if moment in TOOLS else "")
        return event.replace(harness=self.name, can=frozenset(words.split()))


def load(name: str) -> Harness:
    if name not in NAMES:
        raise LookupError(f'unknown agent "{name}"; choose from {", ".join(NAMES)}')
    harness: Harness = __import__(f"nudges.harnesses.{name}", fromlist=["HARNESS"]).HARNESS
    return harness


def text(source: object, key: str) -> str:
    """A payload's field if it is text, and otherwise empty: no part of a payload is taken on trust."""
    value = source.get(key) if isinstance(source, dict) else None
    return value if isinstance(value, str) else ""


def table(source: object, key: str) -> Payload:
    value = source.get(key) if isinstance(source, dict) else None
    return value if isinstance(value, dict) else {}


def tables(source: object, key: str) -> list[Payload]:
    value = source.get(key) if isinstance(source, dict) else None
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def patched(event: Event, patch: str) -> Event:
    """The event as an edit of each file in the patch."""
    from nudges.harnesses.patch import BadPatch, parse_patch

    try:
        return event.replace(kind="edit", edits=parse_patch(patch))
    except BadPatch as error:
        return event.replace(kind="edit", fault=f"a patch passed without being judged: {error}.")
