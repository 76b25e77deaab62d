"""What `posix` and `windows` each provide. Only the type checker reads this."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from io import BufferedReader
from typing import IO, Protocol


class Native(Protocol):
    def run(
        self,
        argv: Sequence[str],
        given: bytes,
        cwd: str,
        timeout: float,
        env: Mapping[str, str],
        kept: tuple[int, int],
    ) -> tuple[int | None, bytes, bytes]:
        """Its exit status, and so many bytes from the start and from the end of each of its outputs.

        At the timeout, it is ended with its children and has no status. A child that it leaves in the
        background is not waited for. If this process dies meanwhile, the program is ended too.
        Raises OSError or ValueError if it cannot be started.
        """

    def converse(self, argv: Sequence[str]) -> tuple[IO[bytes], BufferedReader, Callable[[], int]]:
        """Start a program. Gives its input, its output, and what waits for its exit status."""

    def shell(self) -> str:
        """The path of `sh`. It is empty if there is none."""

    def lock(self, folder: str, seconds: float) -> Callable[[], None] | None:
        """Wait that long at most for the folder's lock. Returns what releases it, or None if it is taken.

        No file is left in the folder.
        """

    def copy_access(self, old: str, new: str) -> None:
        """Give a new file the owner and permissions of the one that it is to replace."""

    def resident_bytes(self) -> int:
        """The memory that this process has, or at least has had."""
