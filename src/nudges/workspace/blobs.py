"""What a work tree held when it had one of Git's blobs: the blob after Git's filters, one at a time."""

import io
import os
from io import BufferedReader

from nudges.engine.facts import UNREAD, Unavailable
from nudges.projects.project import git_root
from nudges.system import fs
from nudges.workspace import files
from nudges.workspace.git import Process

# With one of these attributes, a file differs from its blob in more than its line ends.
CONVERSIONS = ("filter", "ident", "working-tree-encoding")
MISSING = "Git does not have a file's content"


class Blobs:
    """Its processes start when they are first needed, and serve until `close`."""

    def __init__(self, folder: str, *, exact: bool = False) -> None:
        """`exact` is as for `files.from_stream`."""
        self._folder = folder
        self._exact = exact
        self._processes: dict[tuple[str, ...], Process] = {}

    def text(self, name: str, blob: str, largest: int = files.LARGEST_IN_A_HOOK) -> str:
        """`name` is the file's, from the folder. As with `files.read`, the text may be a stand-in."""
        try:
            return (
                self._converted(name, blob, largest) if self._is_converted(name) else self._raw(blob, largest)
            )
        except OSError:  # Git has ended.
            self.close()
            raise Unavailable(MISSING) from None

    def close(self) -> None:
        while self._processes:
            self._processes.popitem()[1].finish()

    def _ask(self, question: bytes, *arguments: str) -> BufferedReader:
        if arguments not in self._processes:
            self._processes[arguments] = Process(self._folder, *arguments)
        self._processes[arguments].ask(question)
        return self._processes[arguments].output

    def _is_converted(self, name: str) -> bool:
        output = self._ask(os.fsencode(name) + b"\0", "check-attr", "--stdin", "-z", *CONVERSIONS)
        answer = b""  # For each attribute: the file's name, the attribute's, and its value.
        while answer.count(b"\0") < 3 * len(CONVERSIONS):
            if not (more := output.read1()):
                raise BrokenPipeError
            answer += more
        return any(value not in (b"unspecified", b"unset") for value in answer.split(b"\0")[2::3])

    def _raw(self, blob: str, largest: int) -> str:
        arguments = ("cat-file", "--batch")
        output = self._ask(f"{blob}\n".encode(), *arguments)
        header = output.readline().split()
        if len(header) != 3:
            raise Unavailable(MISSING)
        size = int(header[2])
        text = files.from_stream(output, size, blob, largest, exact=self._exact)
        if size > min(largest, files.SMALL):  # Some may be left unread, and starting again is quicker.
            self._processes.pop(arguments).finish()
        else:
            output.read(1)
        return text

    def _converted(self, name: str, blob: str, largest: int) -> str:
        # By itself, because in a batch Git gives the size from before the conversion.
        process = Process(self._folder, "cat-file", "--filters", f"--path={self._from_top(name)}", blob)
        process.end_input()
        data = process.output.read(largest + 1)
        if not process.finish() and len(data) <= largest:
            raise Unavailable("one of Git's filters fails on a file's earlier content")
        return (
            files.from_stream(io.BytesIO(data), len(data), blob, largest, exact=self._exact)
            if len(data) <= largest
            else UNREAD + blob
        )

    def _from_top(self, name: str) -> str:
        return fs.relpath(fs.join(self._folder, name), git_root(self._folder))
