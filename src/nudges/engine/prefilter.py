"""Ends a call early when no rule can be concerned. It may let too much through, never too little.

`features.index` builds the table. Here an event picks its buckets, and a rule on one is a candidate if the
event's text contains the rule's literals.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from typing import Final

from nudges.model.event import Event
from nudges.model.rule import Literals
from nudges.shell.effects import line_only_reads

# A rule's position, its literals, the text that it may put into a command (None: anything),
# and whether the rule listens in order to fire, and not in order to take notes.
Entry = tuple[int, Literals, str | None, bool]

# The parts of an entry. It is a plain tuple, so that the cache can keep it.
POSITION: Final = 0
LITERALS: Final = 1
INSERTS: Final = 2
FIRES: Final = 3

# An agent may need a costly look to tell these apart, and takes it only behind the prefilter.
SHARED_BUCKET = {"subagent-stop": "stop", "exit-plan-mode": "stop", "subagent-start": "spawn"}
AFTER = "after-"  # Begins the name of a bucket for the time after a call.
SHELL_WRITE = "shell-write"  # The bucket for lines that may change a file.
FAILURE = "failure"  # That for commands which may have failed. Its text is the end of their output.
WORKER = "worker"  # That for a subagent's start and all of its calls.
LONGEST_OUTPUT = 1 << 16


def fold(text: str) -> str:
    """Lower case, such that whatever matches an ASCII letter in any case becomes that letter."""
    if not text.isascii():
        text = text.replace("\u017f", "s").replace("\u0130", "i").replace("\u0131", "i")
    return text.lower()


def flatten(line: str, language: str = "bash") -> str | None:
    """A shell line without its quoting; None if it may spell words in escapes, or as PowerShell's cmdlets."""
    if "$'" in line or language != "bash":
        return None
    flat = fold(line).replace("\\\n", "").replace("\\", "").replace("'", "").replace('"', "")
    return None if "pwsh" in flat or "powershell" in flat else flat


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
    event: Event,
    bucket: Callable[[str], Sequence[Entry]],
    spellings: Callable[[str], Sequence[str]],
    folders: Sequence[str] = (),
    resting: Container[int] = (),
) -> list[int]:
    """The positions of the rules that the event may concern.

    `spellings` gives every name of a path, and `folders` are those to which a shell line really leads.
    The rules in `resting` are known to be paced away for now, and are chosen only to take notes.
    """
    chosen: set[int] = set()
    for name in _buckets(event):
        entries = bucket(name)
        if resting:
            entries = [entry for entry in entries if not (entry[FIRES] and entry[POSITION] in resting)]
        if not entries:
            continue
        found = _choose(entries, _text(name.removeprefix(AFTER), event, spellings, folders))
        if found and name.endswith(SHELL_WRITE):
            # Reading the line costs less than the engine does. A rewrite may turn it into one that writes.
            is_rewritten = any(may_rewrite(entry) and entry[POSITION] in found for entry in entries)
            if not is_rewritten and only_reads(event.text, event.language):
                continue
        chosen |= found
    return sorted(chosen)


def may_rewrite(entry: Entry) -> bool:
    return entry[INSERTS] != ""


def only_reads(line: str, language: str = "bash") -> bool:
    """PowerShell can write a file in any expression, so there no line proves that."""
    if language != "bash":
        return False
    return line_only_reads(line)


def may_have_failed(event: Event) -> bool:
    """Agents often hide a command's exit status, as behind `| tail`."""
    is_command = event.kind == "shell" and event.after
    return is_command and (not event.succeeded or any(mark in event.text for mark in "|;\n"))


def _buckets(event: Event) -> Iterator[str]:
    when = AFTER if event.after else ""
    yield when + SHARED_BUCKET.get(event.kind, event.kind)
    if event.tool and event.kind != "tool":
        yield f"{when}tool"
    if event.kind == "shell":
        yield when + SHELL_WRITE
    if event.kind == "shell" and not event.after:
        yield "shell-read"
    if may_have_failed(event):
        yield FAILURE
    if event.subagent_id and not event.after:
        yield WORKER
    if event.kind == "search" and event.targets:
        yield "read"


def _text(
    bucket: str, event: Event, spellings: Callable[[str], Sequence[str]], folders: Sequence[str]
) -> str | None:
    if bucket in ("shell", SHELL_WRITE):
        return flatten(event.text, event.language)
    if bucket == "shell-read":  # Each part of a path is in the line, or in the folder that it starts from.
        line = flatten(event.text, event.language)
        return line and " ".join((line, *map(fold, (*folders, *spellings("."), *spellings("~/")))))
    if bucket == FAILURE:
        return fold((event.output or "")[-LONGEST_OUTPUT:])
    if bucket in ("edit", "read"):
        paths = (*event.targets, *(edit.path for edit in event.edits))
        return fold("\n".join(name for path in paths for name in spellings(path)))
    return fold(event.tool if bucket == "tool" else "\n".join((event.text, *event.targets)))


def _choose(entries: Sequence[Entry], text: str | None) -> set[int]:
    inserted: set[str | None] = {""}
    while text is not None:
        found = [entry for entry in entries if present(entry[LITERALS], text)]
        # A rewrite's new words may wake other rules, other rewrites among them.
        new = {entry[INSERTS] for entry in found} - inserted
        if not new:
            return {entry[POSITION] for entry in found}
        inserted |= new
        text = None if None in new else " ".join([text, *filter(None, new)])
    return {entry[POSITION] for entry in entries}
