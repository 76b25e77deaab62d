"""Run real coding agents against a scripted model, with no network and no account.

run = AGENTS["codex"].run(project, "go", [shell("echo hi"), say("finished")])
assert "hi" in run.seen()
"""

from .claude import Claude
from .codex import Codex
from .isolation import RigError
from .run import Run
from .server import URL
from .steps import call, edit, read, say, shell, spawn, write

AGENTS = {agent.name: agent for agent in (Claude(), Codex())}

__all__ = ["AGENTS", "URL", "RigError", "Run", "call", "edit", "read", "say", "shell", "spawn", "write"]
