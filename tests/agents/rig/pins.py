"""Which version of each agent is tested, and where it is installed."""

import os
import shutil
import subprocess
from pathlib import Path

from nudges.agents import registry

PINS = {
    "claude": "@anthropic-ai/claude-code@2.1.358",
    "codex": "@openai/codex@0.177.3",
    "gemini": "@google/gemini-cli@0.72.0",
    "copilot": "@github/copilot@1.0.102",
    "opencode": "opencode-ai@1.19.5",
    "openclaw": "openclaw@2026.9.6",
}
CHECKOUT = Path(__file__).resolve().parents[3]
ROOT = Path(os.environ.get("NUDGES_AGENTS") or CHECKOUT / ".agents").resolve()
# In place of the pinned version: a version's number, or "oldest" for the one that the adapter names.
WANTED = os.environ.get("NUDGES_AGENT_VERSION")


def package(name):
    return PINS[name].rpartition("@")[0]


def version(name):
    if WANTED == "oldest":
        return registry.adapter(name).oldest or pinned(name)
    return WANTED or pinned(name)


def pinned(name):
    return PINS[name].rpartition("@")[2]


def release(name):
    return f"{package(name)}@{version(name)}"


def folder(name):
    """Each version has its own, so that trying another leaves the pinned one installed."""
    return ROOT / (name if version(name) == pinned(name) else f"{name}-{version(name)}")


def program(name):
    return folder(name) / "node_modules" / ".bin" / name


def stamp(name):
    """Written last, because an interrupted install already has the package's own version file."""
    return folder(name) / "installed"


def is_installed(name):
    at_pin = stamp(name).exists() and stamp(name).read_text() == release(name)
    return at_pin and program(name).exists() and node(name) is not None


def node(name):
    """The Node that this agent runs on, or None if there is none that fits."""
    on_path = [Path(found)] if (found := shutil.which("node")) else []
    if name != "openclaw":
        return next(iter(on_path), None)
    return next(filter(_fits_openclaw, [*on_path, ROOT / "node" / "bin" / "node"]), None)


def _fits_openclaw(path):
    if not path.exists():
        return False
    printed = subprocess.run([path, "--version"], capture_output=True, text=True, check=True).stdout
    major, minor, *_ = printed.lstrip("v").split(".")
    return int(major) == 24 and int(minor) >= 16
