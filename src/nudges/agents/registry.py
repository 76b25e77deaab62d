"""The agents by name. Each is a folder with its `hooks` and its `settings`, and a hook loads only its own."""

from importlib import import_module

from nudges.agents.adapter import Adapter
from nudges.agents.settings import AgentSettings

NAMES = ("claude", "codex", "gemini", "copilot", "opencode", "openclaw", "cursor", "vscode")


def adapter(name: str) -> Adapter:
    if name not in NAMES:
        raise LookupError(f'unknown agent "{name}"; choose from {", ".join(NAMES)}')
    found: Adapter = import_module(f"nudges.agents.{name}.hooks").ADAPTER
    return found


def settings(name: str) -> AgentSettings:
    """`name` is one of `NAMES`."""
    found: AgentSettings = import_module(f"nudges.agents.{name}.settings").SETTINGS
    return found
