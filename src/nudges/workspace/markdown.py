"""The fenced code blocks of a Markdown text, and where in the text they stand."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate
from time import process_time
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from nudges.engine.facts import Fence, Unavailable
from nudges.workspace.grammars import NAMES

SECONDS = 1.0


class Block(NamedTuple):
    fence: Fence
    word: str  # The language as the fence spells it.
    code: str  # Without the indentation and the `>` of the lists and quotes that it stands in.
    code_ends: Sequence[int]  # Where each line ends, in the code and in the Markdown.
    text_ends: Sequence[int]

    def outer(self, offset: int) -> int:
        """From an offset in the code to the one in the Markdown. A line loses only its start."""
        line = bisect_left(self.code_ends, offset)
        if line == len(self.code_ends):
            return self.fence.end
        return max(self.fence.start, self.text_ends[line] - (self.code_ends[line] - offset))


def fences(text: str, seconds: float = SECONDS) -> Sequence[Fence]:
    return [block.fence for block in blocks(text, seconds)]


def blocks(text: str, seconds: float = SECONDS) -> Sequence[Block]:
    found = _blocks(text, seconds) if "```" in text or "~~~" in text else []
    if found is None:
        raise Unavailable(f"a Markdown file was still being parsed after {seconds:g} s")
    return found


@lru_cache(maxsize=8)
def _blocks(text: str, seconds: float) -> list[Block] | None:
    parser = _parser()
    try:
        tokens = parser.parse(text, {"deadline": process_time() + seconds})
    except TimeoutError:
        return None
    breaks = [*(found.span() for found in re.finditer(r"\r\n?|\n", text)), (len(text), len(text))]
    return [_block(token, token.map[0], breaks) for token in tokens if token.type == "fence" and token.map]


def _block(token: Token, opening: int, breaks: Sequence[tuple[int, int]]) -> Block:
    lines = token.content.removesuffix("\n").split("\n") if token.content else []
    own = breaks[opening + 1 : opening + 1 + len(lines)]
    start = end = breaks[opening][1]
    if own:
        start, end = max(start, own[0][0] - len(lines[0])), own[-1][1]
    info = token.info.strip()
    # Pandoc writes {.python}.
    word = "".join(info.split()[:1]).removeprefix("{.").lstrip(".").rstrip("}").lower()
    return Block(
        Fence(start, end, info, NAMES.get(word, word)),
        word,
        token.content,
        [total - 1 for total in accumulate(len(line) + 1 for line in lines)],
        [line_end for line_end, _ in own],
    )


@cache
def _parser() -> MarkdownIt:
    def keep_time(state: StateBlock, *_: object) -> bool:
        if process_time() > state.env["deadline"]:
            raise TimeoutError
        return False

    parser = MarkdownIt("commonmark", {"maxNesting": 100}).disable(["inline", "text_join"])
    parser.block.ruler.before("code", "deadline", keep_time, {"alt": ["paragraph"]})
    return parser
