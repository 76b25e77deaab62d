"""Reading the end of an agent's transcript, which may be huge and is still being written."""

import os
from collections.abc import Iterator

from nudges.system import fs

BLOCK = 1 << 16
LONGEST_LINE = 16 << 20


def backwards(path: str) -> Iterator[bytes]:
    if not fs.isfile(path):
        return
    with open(path, "rb") as file:
        position = file.seek(0, os.SEEK_END)
        pieces: list[bytes] = []  # Of the line that reaches into the block before, last piece first.
        while position:
            size = min(BLOCK, position)
            position = file.seek(position - size)
            head, *lines = file.read(size).split(b"\n")
            if lines:
                yield b"".join([lines.pop(), *reversed(pieces)])
                yield from reversed(lines)
                pieces = []
            if len(pieces) * BLOCK < LONGEST_LINE:
                pieces.append(head)
        yield b"".join(reversed(pieces))
