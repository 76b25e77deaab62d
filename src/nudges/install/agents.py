"""Where each agent is wired. A new agent is one more row.

Codex distrusts an entry after any edit, so each row lists every event that any feature could need.
"""

from __future__ import annotations

import os

from nudges.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

SCOPES = ("project", "local", "user")  # Of several entries in force, the first handles a call.


class Agent(Record):
    """`shape` says how the agent is told of us:

    grouped   settings with {"hooks": {event: [{"hooks": [{"command": ...}]}]}}
    flat      settings with {"hooks": {event: [{"bash": ...}]}}; the payload does not name the event
    script    one JavaScript file in a folder of plugins
    plugin    a folder of JavaScript that the settings list

    `reads` says where it looks for a project's files:

    launch    the folder that it was started in
    root      the Git root
    upwards   every folder from the one to the other
    main      the same, but in the main checkout if this is a linked worktree
    """

    name: str
    shape: str
    home: str  # The person's own folder for it.
    moved_by: str  # A variable that moves `home`, and what follows its value.
    files: Mapping[str, str]  # By scope: from the project root, or for "user" from `home`.
    reads: Mapping[str, str]
    skills: str = ""  # In a project. The person's own are in `home`/skills.
    signs: tuple[str, ...] = ()  # Paths that show that a project uses it.
    events: tuple[str, ...] = ()  # The session's start first, then the prompt, then the one before a tool.
    prompt_timeout: Mapping[str, int] | None = None  # Long enough for the optimiser.
    warns_by: str = "systemMessage"
    comments: bool = False  # Its settings may hold them.
    approval: str = ""  # What the person has to do before a project's entries run.

    @property
    def folder(self) -> str:
        variable, _, rest = self.moved_by.partition("/")
        moved = os.environ.get(variable)
        return os.path.abspath(os.path.join(moved, rest)) if moved else os.path.expanduser(self.home)

    @property
    def start_event(self) -> str:
        return self.events[0]

    @property
    def prompt_event(self) -> str:
        return self.events[1]

    @property
    def tool_event(self) -> str:
        """Empty for a bridge, whose one entry serves every event."""
        return self.events[2] if self.events else ""

    def path(self, scope: str, root: str) -> str:
        if self.shape == "plugin" and (chosen := os.environ.get(f"{self.name.upper()}_CONFIG_PATH")):
            return os.path.abspath(os.path.expanduser(chosen))
        return os.path.join(self.folder if scope == "user" else root, self.files[scope])


def flags(scope: str) -> list[str]:
    """What names the scope on a command line."""
    return [] if scope == "project" else [f"--{scope}"]


_COMMON = (
    *("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PermissionRequest", "Stop"),
    *("SubagentStart", "SubagentStop", "PostCompact"),
)

_ROWS = (
    Agent(
        "claude",
        "grouped",
        "~/.claude",
        "CLAUDE_CONFIG_DIR",
        {"project": ".claude/settings.json", "local": ".claude/settings.local.json", "user": "settings.json"},
        {"project": "launch", "local": "upwards"},
        skills=".claude/skills",
        signs=(".claude", "CLAUDE.md"),
        events=(*_COMMON, "PostToolUseFailure", "Notification"),
        prompt_timeout={"timeout": 120},
    ),
    Agent(
        "codex",
        "grouped",
        "~/.codex",
        "CODEX_HOME",
        {"project": ".codex/hooks.json", "local": ".codex/hooks.json", "user": "hooks.json"},
        {"project": "main", "local": "main"},
        skills=".codex/skills",
        signs=(".codex",),
        events=_COMMON,
        prompt_timeout={"timeout": 120},
        approval="Start `codex` here, trust the folder, and trust the hooks when it asks (or in /hooks).",
    ),
    Agent(
        "gemini",
        "grouped",
        "~/.gemini",
        "GEMINI_CLI_HOME/.gemini",
        {"project": ".gemini/settings.json", "local": ".gemini/settings.json", "user": "settings.json"},
        {"project": "launch", "local": "launch"},
        skills=".gemini/skills",
        signs=(".gemini", "GEMINI.md"),
        events=("SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "Notification"),
        prompt_timeout={"timeout": 120_000},
        comments=True,
        approval="Start `gemini` here and trust the folder.",
    ),
    Agent(
        "copilot",
        "flat",
        "~/.copilot",
        "COPILOT_HOME",
        {
            "project": ".github/hooks/nudges.json",
            "local": ".github/hooks/nudges.local.json",
            "user": "hooks/nudges.json",
        },
        {"project": "root", "local": "root"},
        skills=".github/skills",
        signs=(".github/hooks", ".github/copilot-instructions.md"),
        events=(
            *("sessionStart", "userPromptSubmitted", "preToolUse", "postToolUse", "postToolUseFailure"),
            *("subagentStop", "agentStop", "preCompact", "notification"),
        ),
        prompt_timeout={"timeoutSec": 120},
        warns_by="additionalContext",
        approval="Start `copilot` here and trust the folder for future sessions.",
    ),
    Agent(
        "opencode",
        "script",
        "~/.config/opencode",
        "XDG_CONFIG_HOME/opencode",
        {
            "project": ".opencode/plugins/nudges.js",
            "local": ".opencode/plugins/nudges.local.js",
            "user": "plugins/nudges.js",
        },
        {"project": "upwards", "local": "upwards"},
        skills=".opencode/skills",
        signs=(".opencode", "opencode.json", "opencode.jsonc"),
    ),
    Agent(
        "openclaw",
        "plugin",
        "~/.openclaw",
        "OPENCLAW_STATE_DIR",
        {"user": "openclaw.json"},
        {},
        comments=True,
    ),
)
AGENTS = {agent.name: agent for agent in _ROWS}
