from collections.abc import Mapping
from typing import Any, NamedTuple

from nudges.engine.matching.excerpts import printable
from nudges.engine.matching.secrets import masked
from nudges.model.area import Place
from nudges.model.event import Event
from nudges.model.rule import Rule, fill

# Every agent delivers this many bytes whole, in any kind of reply.
ROOM = 9000


class Hit(NamedTuple):
    """A rule whose trigger matches and whose conditions are met. It may yet not be delivered."""

    rule: Rule
    groups: Mapping[str, str]
    detail: str = ""  # The offending place, or whatever else follows the rule's own text.
    summary: str = ""  # What it fired on, in one line.
    files: tuple[Place, ...] = ()  # The files that matched.
    # Guarded files that a command changed: each one's name, its old digest, and its new one if that is known.
    blames: tuple[tuple[str, str, str], ...] = ()
    prepared: Any = None  # What the action's `prepare` leaves for its `deliver`.
    score: float = 0  # For a learned note that was searched for: how well it fits.
    # At a stop: a fingerprint of its reason and of the files, to tell whether either is new.
    grounds: str = ""
    changed: Event | None = None  # The event as the rule's script has changed it.

    def handed_to(self, action: str) -> "Hit":
        """The same hit, to be delivered by another action."""
        return self._replace(rule=self.rule._replace(action=action))

    def saying(self, text: str) -> "Hit":
        """The same hit, with this in place of the rule's own text."""
        return self._replace(rule=self.rule._replace(texts=((text,),), text_file=""))

    def with_groups(self, groups: Mapping[str, str]) -> "Hit":
        """The same hit, with what a condition has matched. A name that it already has stays as it is."""
        return self._replace(groups={**groups, **self.groups})

    @property
    def message(self) -> str:
        return message_of(self.rule, self.groups)

    @property
    def reason(self) -> str:
        return f"nudges ({self.rule.name}): {self.message}\n{self.detail}".rstrip()


def message_of(rule: Rule, groups: Mapping[str, str], position: int = 0) -> str:
    """One of the rule's texts. Its own words stay as they are, and what a group has matched is masked."""
    template = rule.texts[position]
    return fill(template, {name: masked(groups[name]) for name in template[1::2] if name in groups})


def on_file(rule: Rule, place: Place, groups: Mapping[str, str]) -> Hit:
    name = printable(place.label)
    return Hit(rule, {"file": name, **groups}, name, summary=name, files=(place,))


def size(text: str) -> int:
    return len(text.encode("utf-8", "replace"))


def fit(texts: list[str], room: int = ROOM) -> str:
    """The texts as one, cut to the room that a reply has."""
    data = "\n\n".join(texts).encode("utf-8", "replace")
    return data.decode() if len(data) <= room else data[: room - 4].decode("utf-8", "ignore") + "\n…"
