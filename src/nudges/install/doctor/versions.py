"""Whether the installed agent is new enough."""

import re
import subprocess
from collections.abc import Iterator

from packaging.version import Version

from nudges.agents import program
from nudges.agents.adapter import Adapter
from nudges.install.doctor.findings import Finding, fine, note

VERSION = re.compile(r"\d+(?:\.\d+){2,}")
SECONDS = 20


def findings(adapter: Adapter) -> Iterator[Finding]:
    oldest, path = adapter.oldest or adapter.version, program.find(adapter.name)
    if not (oldest and path):
        return
    installed = _version_of(path)
    if not installed:
        yield note(f"`{adapter.name} --version` gives no version. nudges is known to work with {oldest}.")
    elif Version(installed) < Version(oldest):
        text = f"Version {installed} is older than {oldest}, the oldest that is known to work."
        yield note(text, f"Upgrade {adapter.title}.")
    else:
        yield fine(f"Version {installed}.")


def _version_of(path: str) -> str:
    try:
        done = subprocess.run(
            [path, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    found = VERSION.search(done.stdout.decode("utf-8", "replace"))
    return found[0] if found and not done.returncode else ""
