"""Choosing the rules that an event may concern, so that the others need not even be unpacked.

`features.index` files the rules in buckets. `front.literals` says which buckets an event has.
"""

import marshal
import pickle
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from nudges.front.literals import SHELL_WRITE, Literals, Subjects, present
from nudges.model.event import NO_SERVER, Event
from nudges.model.rule import Rule
from nudges.shell.effects import line_only_reads

LONGEST_OUTPUT = 1 << 16  # Of a command's output, only the end is searched for errors.


class Entry(NamedTuple):
    """A rule in a bucket."""

    position: int
    literals: Literals
    inserts: str | None  # The text that it may put into a command. None is any text.
    fires: bool  # It listens in order to fire, and not only to record what happens.
    native_to: tuple[str, ...] = ()  # As in `Handler`.

    @property
    def may_rewrite(self) -> bool:
        return self.inserts != ""


class CompiledRules(NamedTuple):
    """A project's rules as a hook has them. Each rule and each bucket is unpacked only when it is needed."""

    packed: tuple[bytes, ...] = ()
    buckets: Mapping[str, bytes] = {}
    problems: tuple[tuple[str, str], ...] = ()  # Each one's text, and the rule that it is about.
    files: tuple[str, ...] = ()  # The paths of the project's and its packages' rule files, and the person's.
    # Each rule's name, with a checksum that is the same wherever the same rule is written.
    identities: tuple[tuple[str, bytes], ...] = ()
    # By path, the stamps of all that they were built from. None is for a file that has only just changed.
    stamps: Mapping[str, tuple[int, ...] | None] = {}
    # Whether snapshots keep content. With True, they are taken even for a call that concerns no rule.
    undo: bool | None = None
    agent: str = ""  # The one that they are used for. The hooks that it runs by itself are in no bucket.

    def bucket(self, name: str) -> list[Entry]:
        entries = map(Entry._make, marshal.loads(self.buckets[name])) if name in self.buckets else ()
        return [entry for entry in entries if self.agent not in entry.native_to]

    def rules(self, positions: Iterable[int]) -> list[Rule]:
        return [pickle.loads(self.packed[position]) for position in positions]


def candidates(
    event: Event,
    bucket: Callable[[str], Sequence[Entry]],
    spellings: Callable[[str], Sequence[str]],
    folders: Sequence[str] = (),
) -> list[int]:
    """The positions of the rules that the event may concern.

    If one of them may change the call into any other, they are all that listen to such a call.
    `spellings` gives every name of a path, and `folders` are those to which a shell line really leads.
    """
    call = _call(event, spellings, folders)
    chosen: set[int] = set()
    buckets = {name: entries for name in call.buckets() if (entries := bucket(name))}
    for name, entries in buckets.items():
        found = _choose(entries, call.subject(name))
        if any(entry.inserts is None and entry.position in found for entry in entries) and not event.after:
            return sorted({entry.position for some in buckets.values() for entry in some})
        if found and name.endswith(SHELL_WRITE):
            # A rewrite may turn a line that only reads into one that writes.
            is_rewritten = any(entry.may_rewrite and entry.position in found for entry in entries)
            if not is_rewritten and line_only_reads(event.text, event.language):
                continue
        chosen |= found
    return sorted(chosen)


def may_have_failed(event: Event) -> bool:
    """Agents often hide a command's exit status, as behind `| tail`."""
    is_command = event.kind == "shell" and event.after
    return is_command and (not event.succeeded or any(mark in event.text for mark in "|;\n"))


def _call(event: Event, spellings: Callable[[str], Sequence[str]], folders: Sequence[str]) -> Subjects:
    call = Subjects(event.kind, event.tool, is_after=event.after, in_subagent=bool(event.subagent_id))
    call.text, call.language = "\n".join((event.text, *event.targets)), event.language
    call.is_named_fully = not event.mcp.startswith(NO_SERVER)
    if event.kind == "shell":
        call.folders = [*folders, *spellings("."), *spellings("~/")]
    elif event.kind != "fetch":
        named = (*event.targets, *(edit.path for edit in event.edits))
        call.paths = [name for path in named for name in spellings(path)]
    if may_have_failed(event):
        call.output = (event.output or "")[-LONGEST_OUTPUT:]
    return call


def _choose(entries: Sequence[Entry], text: str | None) -> set[int]:
    inserted = {""}
    while text is not None:
        found = [entry for entry in entries if present(entry.literals, text)]
        # A rewrite's new words may wake other rules, other rewrites among them.
        new = {entry.inserts or "" for entry in found} - inserted
        if not new:
            return {entry.position for entry in found}
        inserted |= new
        text = " ".join([text, *new])
    return {entry.position for entry in entries}
