"""The settings of OpenCode."""

from nudges.agents.opencode.hooks import ADAPTER
from nudges.agents.payloads import Payload
from nudges.agents.settings import AgentSettings


def probe(arguments: Payload, _cwd: str) -> Payload:
    return {"input": {"tool": "bash", "sessionID": "doctor"}, "output": {"args": arguments}}


SETTINGS = AgentSettings(
    adapter=ADAPTER,
    shape="script",
    home="~/.config/opencode",
    moved_by="XDG_CONFIG_HOME/opencode",
    files={
        "project": ".opencode/plugins/nudges.js",
        "local": ".opencode/plugins/nudges.local.js",
        "user": "plugins/nudges.js",
    },
    reads={"project": "upwards", "local": "upwards"},
    skills=".opencode/skills",
    signs=(".opencode", "opencode.json", "opencode.jsonc"),
    default_timeout=30,
    probe=probe,
    probe_event="tool.execute.before",
)
