"""Text for a model whose harness takes it only on a tool's result.

It waits in a private file outside the journal, and only until that agent's next result.
"""

from __future__ import annotations

import os

from nudges import folders
from nudges.core.fingerprint import fingerprint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nudges.core.event import Event
    from nudges.core.verdict import Verdict
    from nudges.project import Project


def exchange(verdict: Verdict, event: Event, project: Project) -> Verdict:
    """Put the verdict's hints by if they have to wait; otherwise add those that were waiting."""
    folder = os.path.join(project.cache_dir, "mail")
    addressee = fingerprint(event.harness, event.session, event.agent)
    if "later" not in event.can:
        waiting = _collect(folder, addressee) if "context" in event.can else []
        return verdict.replace(hints=tuple(dict.fromkeys((*waiting, *verdict.hints))))
    if verdict.hints:
        data = verdict.context.encode("utf-8", "replace")
        for _ in range(2):  # Another hook may remove the empty folder just as we make it.
            try:
                folders.write_whole(
                    os.path.join(folder, f"{addressee}-{event.at:.6f}-{os.getpid()}.txt"), data
                )
                break
            except OSError:
                continue
    return verdict.replace(hints=())


def _collect(folder: str, addressee: str) -> list[str]:
    texts = []
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return []
    for name in (name for name in names if name.startswith(addressee) and name.endswith(".txt")):
        try:
            with open(os.path.join(folder, name), encoding="utf-8", errors="replace") as file:
                os.unlink(file.name)  # Of hooks that run side by side, only one gets past this.
                texts.append(file.read())
        except OSError:
            continue
    try:
        os.rmdir(folder)  # While it exists, every call after a tool goes past the prefilter.
    except OSError:
        pass
    return texts
