"""Files with a merge conflict that is still open. A formatter would mangle their markers."""

import re

from nudges.projects.project import git_root
from nudges.system import fs
from nudges.workspace import files, git

MARKER = re.compile(r"^(?:<{7,}|>{7,})(?: |$)", re.MULTILINE)


def has_markers(path: str) -> bool:
    return MARKER.search(files.read(path) or "") is not None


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
