"""VS Code has no settings for nudges. It reads those of Copilot CLI, and needs no approval of them."""

from nudges.agents.copilot import settings as copilot
from nudges.agents.vscode.hooks import ADAPTER

SETTINGS = copilot.SETTINGS._replace(
    adapter=ADAPTER,
    entries_of=copilot.SETTINGS.name,
    moved_by="",
    reads={"project": "launch", "local": "launch"},
    signs=(".vscode",),
    approval="",
    approved=None,
    off_switches=(),
    permissions=lambda *_: (),
)
