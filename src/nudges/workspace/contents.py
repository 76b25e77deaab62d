"""The contents of files during one call. Small ones are kept, and of the large ones only the latest."""

import time
from collections.abc import Callable

from nudges.model.fingerprint import digest
from nudges.projects.project import git_root
from nudges.system import fs, native
from nudges.workspace import files
from nudges.workspace.blobs import Blobs

ROOM = 4 << 20  # Characters.
# For reading what one command has changed. It is CPU time, so that a busy machine judges as much as any.
SECONDS = 5.0
SECONDS_ON_THE_CLOCK = 30.0  # For when the time goes into waiting, as for one of Git's filters.
MOST_GROWTH = 100 << 20  # Bytes that syntax trees may add to the process.


class Contents:
    def __init__(self) -> None:
        self._texts: dict[object, str | None] = {}
        self._size = 0
        self._digests: dict[str, str] = {}
        self._blobs: dict[str, Blobs] = {}
        self._started: tuple[float, float] | None = None
        self._memory = 0

    def is_late(self) -> bool:
        """The time runs from when this is first asked."""
        cpu, clock = self._started = self._started or (time.process_time(), time.monotonic())
        return time.process_time() - cpu > SECONDS or time.monotonic() - clock > SECONDS_ON_THE_CLOCK

    def is_too_large(self) -> bool:
        """Whether the process has grown too much since this was first asked."""
        now = native.resident_bytes()
        self._memory = self._memory or now
        return now - self._memory > MOST_GROWTH

    def text(self, path: str) -> str | None:
        return self._kept(path, lambda: files.read(path))

    def _kept(self, key: object, read: Callable[[], str | None]) -> str | None:
        if key not in self._texts:
            if self._size > ROOM:
                self._texts, self._size = {}, 0
            text = self._texts[key] = read()
            self._size += len(text or "")
        return self._texts[key]

    def digest(self, path: str) -> str:
        if path not in self._digests:
            text = self.text(path) if files.is_small(path) else files.read(path, exact=True)
            self._digests[path] = digest(text)
        return self._digests[path]

    def earlier_text(self, path: str, blob: str, *, only_small: bool = False) -> str:
        """What was at the path when it had that blob. Many rules may ask, and Git is asked once."""
        largest = files.SMALL if only_small else files.LARGEST_IN_A_HOOK
        return self._kept((path, blob, largest), lambda: self._from_git(path, blob, largest)) or ""

    def _from_git(self, path: str, blob: str, largest: int) -> str:
        checkout = git_root(fs.dirname(path))
        if checkout not in self._blobs:
            self._blobs[checkout] = Blobs(checkout, exact=True)
        return self._blobs[checkout].text(fs.relpath(path, checkout), blob, largest)

    def forget(self) -> None:
        """A program has run, and may have changed any file."""
        self._texts, self._size, self._digests = {}, 0, {}

    def close(self) -> None:
        for blobs in self._blobs.values():
            blobs.close()
