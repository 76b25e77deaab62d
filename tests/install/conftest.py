import shutil

import pytest
from typer.testing import CliRunner

from nudges import cli
from tests.scratch import BIN


@pytest.fixture
def machine(inside, monkeypatch, tmp_path):
    """`inside`, on a machine with nudges, Git and a shell, and no agent."""
    tools = tmp_path / "tools"
    tools.mkdir()
    for name in ("git", "sh", "bash", "cat", "dirname", "env", "test"):
        (tools / name).symlink_to(shutil.which(name))
    inside.tools = tools
    inside.env["PATH"] = f"{BIN}:{tools}"
    monkeypatch.setenv("PATH", inside.env["PATH"])
    return inside


@pytest.fixture
def nudges(machine):
    """Runs a command line in this process, expects its exit status, and returns all that it printed."""

    def run(line, status=0):
        words = line.split()
        result = CliRunner().invoke(cli.build(words[0]), words, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run
