"""Run real coding agents against a scripted model, with no network and no account.

run = AGENTS["codex"].run(project, "go", [shell("echo hi"), say("finished")])
assert "hi" in run.seen()
"""

from .claude import Claude
from .codex import Codex
from .copilot import Copilot
from .gemini import Gemini
from .isolation import RigError
from .openclaw import OpenClaw
from .opencode import OpenCode
from .run import Run
from .server import URL
from .steps import call, edit, mcp, read, refuse, say, search, shell, spawn, write

AGENTS = {agent.name: agent for agent in (Claude(), Codex(), Gemini(), Copilot(), OpenCode(), OpenClaw())}

__all__ = [
    "AGENTS",
    "URL",
    "RigError",
    "Run",
    "call",
    "edit",
    "mcp",
    "read",
    "refuse",
    "say",
    "search",
    "shell",
    "spawn",
    "write",
]
