"""Telling from a runner's output that the tool behind it is not installed, as opposed to having failed."""

import re

from nudges.engine.matching.excerpts import clip
from nudges.engine.matching.output import plain

CANNOT_START = {126: "is not executable", 127: "was not found. Install it, or put it on the agent's PATH"}
LONGEST = 3000  # Characters. A tool that has printed more has run.
# What each runner says. The tool's name has to be a word of the command too.
COMPLAINTS = (
    r"^\S*[Pp]ython[\w.]*: No module named '?([\w.]+)'?$",
    r'npx canceled due to missing packages and no YES option: \["(@?[^@"]+)',
    r"^npm (?:error|ERR!) (?:404 |network |request to ).*https?://\S+/([^/\s]+)(?: |$)",
    r'Command "([^"]+)" not found',  # pnpm, and Yarn 1
    r'''Couldn't find a script named "([^"]+)"''',  # Later versions of Yarn
    r'^error: Script not found "([^"]+)"',  # Bun
    r"^error: Failed to spawn: `?([^`\s]+)",  # uv
    r"^Command not found: (\S+)",  # Poetry
    r"^error: no such command: `([^`]+)`",  # Cargo
)


def fault(command: str, status: int, output: str) -> str:
    """Why the exit status is no verdict, if it is none."""
    start = f"a program in `{clip(command)}`"
    if status in CANNOT_START:
        return f"{start} {CANNOT_START[status]}"
    name = tool(command, output)
    return name and f"{start}, {name}, is not installed. Install it"


def tool(command: str, output: str) -> str:
    """The name of the tool that is missing, if one is."""
    if len(output) > LONGEST:
        return ""
    words, text = re.findall(r"[\w@./-]+", command), plain(output)
    names = (found[1] for complaint in COMPLAINTS if (found := re.search(complaint, text, re.MULTILINE)))
    return next((name for name in names if name in words), "")
