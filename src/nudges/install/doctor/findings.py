"""What the doctor says, in a form that is safe to paste into a bug report."""

import re
import time
from contextlib import closing
from typing import NamedTuple

from nudges.engine.wording import plural
from nudges.projects.project import Project
from nudges.state.store import Store
from nudges.system import fs

UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))
# Folders that say nothing about the person or their employer.
PUBLIC = ("/usr/", "/bin/", "/opt/homebrew/", "/nix/")
PATH = re.compile(r"(?<![^\s(])/(?:[^\s/]+/)+(?=[^\s/]+/[^\s/]+/[^\s/]+)")


class Finding(NamedTuple):
    level: str  # "ok", "note" or "problem"
    text: str
    fix: str = ""


def fine(text: str) -> Finding:
    return Finding("ok", text)


def note(text: str, fix: str = "") -> Finding:
    return Finding("note", text, fix)


def problem(text: str, fix: str) -> Finding:
    return Finding("problem", text, fix)


def scrubbed(finding: Finding) -> Finding:
    """A path outside the project and the home folder keeps only its end."""

    home = fs.expanduser("~").rstrip("/")

    def scrub(text: str) -> str:
        homeless = text.replace(f"{home}/", "~/") if home else text
        return PATH.sub(lambda match: match[0] if match[0].startswith(PUBLIC) else ".../", homeless)

    return finding._replace(text=scrub(finding.text), fix=scrub(finding.fix))


def last_heard(project: Project, name: str) -> Finding:
    with closing(Store()) as store:
        seen = store.last_seen(project.root, name)
    if seen is None:
        return note("Not heard from in this project yet.")
    age = time.time() - seen
    counts = ((int(age // seconds), unit) for unit, seconds in UNITS if age >= seconds)
    ago = next((f"{plural(count, unit)} ago" for count, unit in counts), "just now")
    return fine(f"Last heard from {ago}.")
