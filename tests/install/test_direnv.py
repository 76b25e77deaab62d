import shutil

import pytest

from tests.programs import require
from tests.scratch import NUDGES


@pytest.fixture
def direnv():
    require("direnv")
    return shutil.which("direnv")


@pytest.fixture
def local_copy(machine):
    """A nudges that is installed in the project."""
    path = machine.write("my env/bin/nudges")
    return shutil.copy(NUDGES, path)


def test_init_lets_direnv_put_a_projects_own_nudges_on_path(direnv, machine, local_copy):
    (machine.tools / "direnv").symlink_to(direnv)
    envrc = machine.write(".envrc", "export MINE=kept")
    assert "direnv allow" in machine.run(local_copy, "init", check=True).stdout
    machine.run("direnv", "allow", check=True)
    found = machine.run("direnv", "exec", ".", "sh", "-c", 'echo "$MINE"; command -v nudges', check=True)
    assert found.stdout == f"kept\n{local_copy}\n"
    machine.nudges("uninstall", "direnv", check=True)
    assert envrc.read_text() == "export MINE=kept"


def test_without_direnv_init_writes_no_envrc_and_install_says_what_is_missing(nudges, machine, local_copy):
    activated = {"PATH": f"{local_copy.parent}:{machine.tools}"}
    assert "only while my env/bin is on PATH" in machine.run(local_copy, "init", env=activated).stdout
    assert not (machine.root / ".envrc").exists()
    assert "direnv is not installed" in nudges("install direnv")
    nudges("uninstall direnv")
    assert not (machine.root / ".envrc").exists()
