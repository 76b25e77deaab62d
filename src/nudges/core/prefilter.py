"""Ends a call early when no rule can be concerned. It may let too much through, never too little.

`features.index` builds the table. Here an event picks its buckets, and a rule on one is a candidate if the
event's text contains the rule's literals.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from nudges.core.event import Event
    from nudges.core.rule import Literals

    # A rule's position, its literals, and the text that it may put into a command (None: anything).
    Entry = tuple[int, Literals, str | None]

# A harness may need a costly look to tell these apart, and takes it only behind the prefilter.
SHARED_BUCKET = {"subagent-stop": "stop", "exit-plan-mode": "stop", "subagent-start": "spawn"}
AFTER = "after-"  # Begins the name of a bucket for the time after a call.


def fold(text: str) -> str:
    """Lower case, such that whatever matches an ASCII letter in any case becomes that letter."""
    if not text.isascii():
        text = text.replace("\u017f", "s").replace("\u0130", "i").replace("\u0131", "i")
    return text.lower()


def flatten(line: str) -> str | None:
    """A shell line without its quoting; None if it may spell words in escapes."""
    if "$'" in line:
        return None
    return fold(line).replace("\\\n", "").replace("\\", "").replace("'", "").replace('"', "")


def present(literals: Literals, folded: str) -> bool:
    # Plain loops: generators would double the time of 500 rules on the quiet path.
    for group in literals:
        for literal in group:
            if literal in folded:
                break
        else:
            return False
    return True


def candidates(
    event: Event, bucket: Callable[[str], Sequence[Entry]], spellings: Callable[[str], Sequence[str]]
) -> list[int]:
    """The positions of the rules that the event may concern. `spellings` gives every name of a path."""
    chosen: set[int] = set()
    for name in _buckets(event):
        if entries := bucket(name):
            chosen |= _choose(entries, _text(name.removeprefix(AFTER), event, spellings))
    return sorted(chosen)


def _buckets(event: Event) -> Iterator[str]:
    when = AFTER if event.after else ""
    yield when + SHARED_BUCKET.get(event.kind, event.kind)
    if event.tool and event.kind != "tool":
        yield f"{when}tool"
    if event.kind == "shell" and not event.after:
        yield "shell-read"
    if event.kind == "search" and event.targets:
        yield "read"


def _text(bucket: str, event: Event, spellings: Callable[[str], Sequence[str]]) -> str | None:
    if bucket == "shell":
        return flatten(event.text)
    if bucket == "shell-read":  # Each part of a path is in the line, or in the folder that it starts from.
        line = flatten(event.text)
        return line and " ".join((line, *(fold(spellings(folder)[0]) for folder in (".", "~/"))))
    if bucket in ("edit", "read"):
        paths = (*event.targets, *(edit.path for edit in event.edits))
        return fold("\n".join(name for path in paths for name in spellings(path)))
    return fold(event.tool if bucket == "tool" else "\n".join((event.text, *event.targets)))


def _choose(entries: Sequence[Entry], text: str | None) -> set[int]:
    inserted: set[str | None] = {""}
    while text is not None:
        found = [entry for entry in entries if present(entry[1], text)]
        # A rewrite's new words may wake other rules, other rewrites among them.
        new = {words for _, _, words in found} - inserted
        if not new:
            return {position for position, _, _ in found}
        inserted |= new
        text = None if None in new else " ".join([text, *filter(None, new)])
    return {position for position, _, _ in entries}
