"""What the model and the user are told of a rule's program."""

import posixpath
from collections.abc import Iterator, Sequence

from nudges.engine.facts import Failure
from nudges.engine.hit import size
from nudges.engine.matching.excerpts import clip, printable
from nudges.engine.matching.output import readable
from nudges.engine.wording import ending, plural, some_of
from nudges.model.rule import Rule
from nudges.model.verdict import Fault

NAMES_SHOWN = FAILURES_SHOWN = 5


def accounts(rule: Rule, failures: Sequence[Failure], room: int) -> Iterator[str]:
    shown = failures[:FAILURES_SHOWN]
    for failure in shown:
        heading = f"`{command(rule, failure.names)}` failed with {ending(failure.status)}."
        output = readable(failure.output, room // len(shown) - size(heading) - 50)
        yield f"{heading}\n{output}".rstrip()
    if len(failures) > len(shown):
        yield f"It failed for {len(failures) - len(shown)} more."


def read_again(rule: Rule, names: Sequence[str]) -> str:
    if not names:
        return ""
    which = "it" if len(names) == 1 else "them"
    advice = f"Read {which} again before you edit {which}."
    return f"nudges ({rule.name}) changed {listing(rule, names)} after your edit. {advice}"


def still_failing(rule: Rule, known: int) -> Fault:
    return Fault.of(
        rule.name, f"does not pass. It has {plural(known, 'known finding')}, which may hide more."
    )


def displaced(rule: Rule, names: Sequence[str]) -> str:
    return (
        f"While its uncommitted changes were set aside, {listing(rule, names)} was written. "
        "The changes are back, and `nudges undo PATH` has what was written."
    )


def command(rule: Rule, names: Sequence[str]) -> str:
    """The command with its folder and its files, for people to read. It is never run."""
    assert rule.run
    start = f"cd {_quoted(rule.area.label)} && " if rule.area.label else ""
    if not rule.run.placeholder:
        return start + clip(rule.run.source)
    listed = " ".join(map(_quoted, names[:NAMES_SHOWN])) + (" …" if len(names) > NAMES_SHOWN else "")
    return start + clip(rule.run.source.replace(rule.run.placeholder, listed), 400)


def _quoted(name: str) -> str:
    """The model may well copy the command, so a name must not turn into shell syntax there either."""
    if not name.isprintable():
        name = "".join(letter if letter.isprintable() else "?" for letter in name)
    if name.startswith("-"):
        name = f"./{name}"
    if all(letter.isalnum() or letter in "._-/" for letter in name):
        return name
    return "'" + name.replace("'", "'\\''") + "'"


def listing(rule: Rule, names: Sequence[str]) -> str:
    return some_of([*map(printable, labels(rule, names))], NAMES_SHOWN)


def labels(rule: Rule, names: Sequence[str]) -> list[str]:
    """A program knows its files from its own folder, and the reader may be in another."""
    return [posixpath.join(rule.area.label, name) for name in names]
