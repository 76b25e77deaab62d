from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from nudges.model.row import Row


class Fault(str):
    """A fault that is about one rule. It is text like any other fault, and also knows that rule's name."""

    rule: str

    def __new__(cls, text: str, rule: str = "") -> "Fault":
        fault = super().__new__(cls, text)
        fault.rule = rule
        return fault

    @classmethod
    def of(cls, rule: str, predicate: str) -> "Fault":
        return cls(f'rule "{rule}" {predicate}', rule)


def rule_of(fault: str) -> str:
    return fault.rule if isinstance(fault, Fault) else ""


class Verdict(NamedTuple):
    """All that follows from one event. Every field is empty when no rule has anything to say."""

    refusal: str = ""
    question: str = ""
    text: str | None = None  # The command, task or prompt to use in place of the event's.
    limit: int | None = None  # The run limit to use in place of the event's.
    hints: tuple[str, ...] = ()  # For the model.
    notes: tuple[str, ...] = ()  # For the user.
    faults: tuple[str, ...] = ()  # For the user too, but once in an agent session is enough.
    rows: tuple[Row, ...] = ()
    would_run: tuple[str, ...] = ()  # The programs of `run` actions, where the facts do not start them.
    result: object = None  # What the model is to get in place of the event's result: its shape, or text.
    arguments: Mapping[str, Any] | None = None  # The tool's whole input, to use in place of the event's.

    def adding(
        self, hints: Iterable[str] = (), notes: Iterable[str] = (), faults: Iterable[str] = ()
    ) -> "Verdict":
        return self._replace(
            hints=(*self.hints, *hints), notes=(*self.notes, *notes), faults=(*self.faults, *faults)
        )

    @property
    def context(self) -> str:
        return "\n\n".join(self.hints)

    @property
    def note(self) -> str:
        return "\n".join(f"nudges: {note}" for note in (*self.notes, *self.faults))


def is_ours(text: str) -> bool:
    """Whether this opens as our refusals do: some agents feed a held stop's reason back as a prompt."""
    return text.lstrip().startswith(("NUDGE ", "nudges ("))
