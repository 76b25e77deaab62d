"""Looking at what an installer left, and setting the scene for one."""

import json

from nudges.agents import entries
from nudges.agents.codex import settings as codex
from nudges.agents.every import AGENTS

EVERY_AGENT = " ".join(f"--{name}" for name in AGENTS)


def snapshot(*folders):
    """Every file and folder, with its bytes and mode. Git's own records and our cache do not count."""
    paths = (path for folder in folders for path in folder.rglob("*"))
    return {
        path: (path.is_file() and path.read_bytes(), path.stat().st_mode)
        for path in paths
        if not {".cache", "objects"} & set(path.parts)
    }


def commands(path):
    """By event."""
    hooks = json.loads(path.read_text()).get("hooks", {})
    return {
        event: [one.get("command") or one["bash"] for group in groups for one in group.get("hooks", [group])]
        for event, groups in hooks.items()
    }


def settings(**by_event):
    hooks = {event: [{"hooks": [{"type": "command", "command": line}]}] for event, line in by_event.items()}
    return json.dumps({"hooks": hooks}, indent=2) + "\n"


def script(scratch, name, text):
    path = scratch.write(name, text)
    path.chmod(0o755)
    return path


def trust_in_codex(home, project, *files):
    """What Codex writes when the person trusts the folder and every hook of ours in those files."""
    lines = [f'[projects.{json.dumps(str(project))}]\ntrust_level = "trusted"'] if project else []
    for entry in (entry for file in files for entry in entries.read(AGENTS["codex"], str(file))):
        digest = codex.digest(entry)
        lines.append(f'[hooks.state.{json.dumps(codex.key(entry))}]\ntrusted_hash = "{digest}"')
    (home / ".codex").mkdir(exist_ok=True)
    with (home / ".codex/config.toml").open("a") as config:
        config.write("\n".join(["", *lines, ""]))
