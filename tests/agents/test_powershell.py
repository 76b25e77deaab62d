"""Claude Code's PowerShell tool, with the real PowerShell."""

import shutil
from pathlib import Path

import pytest

from tests.agents.rig import call
from tests.agents.wired import Wired
from tests.programs import require
from tests.scratch import BIN

RULES = """
    use: [secrets, safe-shell]
    rules:
      parents: {shell: git init, rewrite: git init --quiet}
      no-print: {edit: "*.py", adds: print(, block: Use the logger.}
      tested: {on: stop, changed: "*.py", needs: git --no-pager status, block: Look at the status.}
"""


@pytest.mark.parametrize("agent", ["claude"], indirect=True)
@pytest.mark.parametrize(
    ("last", "is_held"), [("git --no-pager status", False), ("git --no-pager status | select", True)]
)
def test_rules_rewrites_and_needs_work_on_its_lines(agent, project, home, tmp_path, last, is_held):
    require("pwsh")
    (tools := tmp_path / "tools").mkdir()
    (tools / "pwsh").symlink_to(Path(shutil.which("pwsh")).absolute())
    wired = Wired(agent, project, home)
    (
        wired.scratch.rules(RULES),
        wired.scratch.write(".env", "KEY=hunter2"),
        wired.init(),
        wired.scratch.commit(),
    )
    lines = [r"Get-Content .\.env", "git init 'a b'", "Set-Content a.py 'print(1)'", last]
    script = [call("PowerShell", {"command": line}) for line in lines]
    seen = wired.play(
        "go", script, path=[tools, BIN], allow=["PowerShell"], env={"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1"}
    ).main[-1]
    assert "has secrets" in seen and "hunter2" not in seen and "Use the logger." in seen
    assert (project / "a b/.git").exists() and "Initialized" not in seen
    assert ("Look at the status." in seen) == is_held
