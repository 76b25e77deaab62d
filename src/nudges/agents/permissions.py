"""What the agents have in common in the way that their settings deny a command, or ask about one."""

import re
from collections.abc import Iterable, Iterator

from nudges.engine.facts import Decision, Permission


def expression(wildcard: str) -> str:
    """For a whole command. `git *` and `git:*` also match a bare `git`."""
    start = re.sub(r"[ :]\*$", "", wildcard)
    rest = "" if start == wildcard else r"(\s.*)?"
    return rf"\A{'.*'.join(map(re.escape, start.split('*')))}{rest}\Z"


def by_wildcard(decision: Decision, wildcard: str, source: str) -> Permission:
    return Permission(decision, source, re.compile(expression(wildcard), re.DOTALL).match)


def of_tools(
    decision: Decision, tools: str, written: Iterable[str], *, is_start: bool = False
) -> Iterator[Permission]:
    """From texts with the likes of `Bash(git *)`. With `is_start`, any words may follow those in brackets."""
    for text in written:
        for found in re.finditer(rf"\b(?:{tools})\((.*?)\)(?=$|[\s,])", text):
            words = found[1].removesuffix(":*").replace(":", " ", 1) + " *" if is_start else found[1]
            yield by_wildcard(decision, words, found[0])


def option(name: str, line: str) -> list[str]:
    """What follows each use of an option in the agent's own command line, as far as the next option."""
    return re.findall(rf"(?:{name})[ =]((?:\([^)]*\)|.)*?)(?= --|$)", line)
