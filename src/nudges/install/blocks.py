"""A fenced block of ours in a file of someone else's lines."""

from collections.abc import Callable

from nudges.agents.git.settings import CLOSE, OPEN
from nudges.install.changes import Refused


def put(text: str, body: str, where: Callable[[list[str]], int] = len) -> str:
    """In place of the block that is there; otherwise at the line that `where` chooses."""
    lines = _lines(text)
    start, end = _span(lines) or (where(lines), where(lines))
    before = "".join(lines[:start])
    block = f"{OPEN}\n{body}{CLOSE}\n"
    unfinished = lines and not text.endswith("\n") and end == len(lines)
    if unfinished:  # The file goes on ending without a newline, so that `take` can give it back exactly.
        block = block.removesuffix("\n")
        if start == end:
            block = f"\n{block}"
    return before + block + "".join(lines[end:])


def take(text: str) -> str:
    lines = _lines(text)
    if not (span := _span(lines)):
        return text
    rest = "".join(lines[: span[0]] + lines[span[1] :])
    return rest if lines[span[1] - 1].endswith("\n") else rest.removesuffix("\n")


def body(text: str) -> str:
    lines = _lines(text)
    start, end = _span(lines) or (0, 1)
    return "".join(lines[start + 1 : end - 1])


def _lines(text: str) -> list[str]:
    *whole, last = text.split("\n")
    return [f"{line}\n" for line in whole] + ([last] if last else [])


def _span(lines: list[str]) -> tuple[int, int] | None:
    fences = [(index, line.strip()) for index, line in enumerate(lines) if line.strip() in (OPEN, CLOSE)]
    if not fences:
        return None
    if [fence for _, fence in fences] != [OPEN, CLOSE]:
        message = f'one "{OPEN}" and then one "{CLOSE}" are expected. Mend or delete them, then try again.'
        raise Refused(message, fences[0][0] + 1)
    return fences[0][0], fences[1][0] + 1
