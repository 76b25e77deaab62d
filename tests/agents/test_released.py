"""The real agents, wired as each release wired them."""

import pytest

from tests.agents.rig import shell
from tests.agents.wired import Wired
from tests.released.machine import PLACE, RELEASES, stored
from tests.scratch import BIN

FOLDERS = {
    "claude": "project/.claude/settings.json",
    "codex": "project/.codex/",
    "gemini": "project/.gemini/",
    "copilot": "project/.github/",
    "opencode": "project/.opencode/",
    "openclaw": "home/.openclaw/nudges-plugin/",
}


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_entries_and_bridges_of_a_release_still_steer_the_agent(agent, project, home, release):
    wired = Wired(agent, project, home)
    if agent.name == "openclaw":
        wired.init()  # Its one settings file also has the rig's model. The plugin itself is replaced below.
    for name, text in stored(release).items():
        if name.startswith((FOLDERS[agent.name], "project/nudges.yaml")):
            wired.scratch.write(project.parent / name, text.replace(f"{PLACE}/bin", str(BIN)))
    out = wired.play("go", [shell("touch blocked"), shell("ls")])
    assert not out.made("blocked")
    assert out.times("THE_REASON") and out.times("PACED")
