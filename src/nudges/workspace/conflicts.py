"""Files with a merge conflict that is still open. A formatter would mangle their markers."""

from __future__ import annotations

from nudges.project import git_root
from nudges.system import fs
from nudges.workspace import files, git

MARKER = r"(?m)^(?:<{7,}|>{7,})(?: |$)"


def has_markers(path: str) -> bool:
    text = files.read(path) or ""
    if "<" * 7 not in text and ">" * 7 not in text:
        return False
    import re  # Nearly every hook is spared this slow import.

    return re.search(MARKER, text) is not None


def is_open(path: str) -> bool:
    """For a real path. Git is asked only if the file has markers."""
    return has_markers(path) and path in all_open(git_root(fs.dirname(path)))


def all_open(checkout: str) -> list[str]:
    if not checkout:
        return []
    # Each entry is the mode, the blob and the stage, and after a tab the name.
    entries = git.answer(checkout, "ls-files", "--unmerged", "-z").split("\0")
    paths = {fs.join(checkout, entry.partition("\t")[2]) for entry in entries if entry}
    return sorted(filter(has_markers, paths))
