"""The settings of OpenClaw."""

from nudges.agents.entries import PLUGIN_ID
from nudges.agents.openclaw.hooks import ADAPTER
from nudges.agents.payloads import Payload
from nudges.agents.settings import AgentSettings, OffSwitch

AGAIN = "Run `nudges install openclaw`."


def probe(arguments: Payload, _cwd: str) -> Payload:
    return {"event": {"toolName": "exec", "params": arguments}, "ctx": {"sessionKey": "agent:main:main"}}


def _names_us(plugins: object) -> bool:
    return isinstance(plugins, list) and PLUGIN_ID in plugins


def _leaves_us_out(allowed: object) -> bool:
    return isinstance(allowed, list) and bool(allowed) and PLUGIN_ID not in allowed


SETTINGS = AgentSettings(
    adapter=ADAPTER,
    shape="plugin",
    home="~/.openclaw",
    moved_by="OPENCLAW_STATE_DIR",
    files={"user": "openclaw.json"},
    reads={},
    comments=True,
    default_timeout=10,
    probe=probe,
    probe_event="before_tool_call",
    off_switches=[
        OffSwitch("plugins.enabled", lambda value: value is False),
        OffSwitch("plugins.deny", _names_us, "Take nudges off it."),
        OffSwitch("plugins.allow", _leaves_us_out, AGAIN),
        OffSwitch(f"plugins.entries.{PLUGIN_ID}.enabled", lambda value: not value, AGAIN),
        OffSwitch(
            f"plugins.entries.{PLUGIN_ID}.hooks.allowConversationAccess", lambda value: not value, AGAIN
        ),
    ],
)
