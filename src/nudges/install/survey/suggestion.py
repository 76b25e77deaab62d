"""A preset or a rule that `init` suggests."""

import json
from collections.abc import Sequence
from typing import NamedTuple


class Suggestion(NamedTuple):
    name: str  # A rule's says what job it does, as in format-python.
    why: str
    run: str = ""  # A preset has none.
    files: tuple[str, ...] = ()
    needs: str = ""  # For tests: the command by which the agent runs them itself.
    script: str = ""  # What that command runs in turn, for the person to judge it by.
    is_local: bool = False  # The same command in a folder further out would miss this one's settings.
    packages: tuple[str, ...] = ()  # The folders that it is for. With none, it is the root's.

    @property
    def job(self) -> str:
        """`format`, `lint` or `test`."""
        return self.name.partition("-")[0]

    @property
    def keys(self) -> list[str]:
        """A rule's lines of YAML, apart from `packages`."""
        if self.job == "format":
            return [f"edit: {listed(self.files)}", f"run: {self.run}"]
        # A linter waits for the stop too, since halfway through a change an import is rightly unused.
        at_the_stop = ["on: stop", f"changed: {listed(self.files)}", f"run: {self.run}"]
        if self.job == "lint":
            return [*at_the_stop, "per-file: true"]
        return [*at_the_stop, f"needs: {self.needs or self.run}", "timeout: 5m"]


def listed(texts: Sequence[str]) -> str:
    return json.dumps(texts, ensure_ascii=False)
