"""What the doctor says, in a form that is safe to paste into a bug report."""

from __future__ import annotations

import os
import re
import time

from nudges.config.discovery import Project
from nudges.install import program
from nudges.record import Record

UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))
# Folders that say nothing about the person or their employer.
PUBLIC = ("/usr/", "/bin/", "/opt/homebrew/", "/nix/", "/hooks")
PATH = re.compile(r"(?<![^\s(])/(?:[^\s/]+/)+(?=[^\s/]+/[^\s/]+/[^\s/]+)")


class Finding(Record):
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

    def scrub(text: str) -> str:
        homeless = text.replace(os.path.expanduser("~").rstrip("/") + "/", "~/") if _has_home() else text
        return PATH.sub(lambda match: match[0] if match[0].startswith(PUBLIC) else ".../", homeless)

    return finding.replace(text=scrub(finding.text), fix=scrub(finding.fix))


def last_heard(project: Project, name: str) -> Finding:
    try:
        age = time.time() - os.stat(os.path.join(project.cache_dir, f"heard-{name}")).st_mtime
    except OSError:
        return note("Not heard from in this project yet.")
    counts = ((int(age // seconds), unit) for unit, seconds in UNITS if age >= seconds)
    ago = next((f"{count} {unit}{'s' * (count != 1)} ago" for count, unit in counts), "just now")
    return fine(f"Last heard from {ago}.")


def unresolved(named: str, project: Project, again: str) -> Finding | None:
    """What is wrong with a command that an entry names. `again` writes the entry anew."""
    found, folder = program.find(named), project.label(os.path.dirname(program.own()))
    if program.is_ours(found):
        return None
    if named != program.NAME:
        return problem(f"It calls {project.label(named)}, which does not run.", f"Run `{again}`.")
    if found:
        text = f"The nudges on PATH, {project.label(found)}, is another program or is broken."
        return problem(text, f"Remove it, or put {folder} before it on PATH.")
    return problem("nudges is not on PATH, so every call is skipped.", f"Add {folder} to PATH.")


def _has_home() -> bool:
    return os.path.expanduser("~") != "/"
