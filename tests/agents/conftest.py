"""A test that takes `agent` runs once for each agent; `--agent NAME` narrows that.

For fewer agents, name them: `@pytest.mark.parametrize("agent", ["claude", "codex"], indirect=True)`.
"""

import subprocess

import pytest

from tests.agents.rig import AGENTS, pins


def pytest_addoption(parser):
    parser.addoption(
        "--agent", action="append", choices=list(AGENTS), help="test only this agent (repeatable)"
    )


def pytest_generate_tests(metafunc):
    marks = metafunc.definition.iter_markers("parametrize")
    if "agent" in metafunc.fixturenames and not any("agent" in _names(mark.args[0]) for mark in marks):
        metafunc.parametrize("agent", list(AGENTS), indirect=True)


def _names(names):
    return names.replace(",", " ").split() if isinstance(names, str) else names


def pytest_collection_modifyitems(config, items):
    # pytest knows the option only when it is pointed at this folder.
    chosen = config.getoption("--agent", None) or list(AGENTS)
    unwanted = [item for item in items if _agent_of(item) not in (None, *chosen)]
    if unwanted:
        config.hook.pytest_deselected(items=unwanted)
        items[:] = [item for item in items if item not in unwanted]


def _agent_of(item):
    agent = item.callspec.params.get("agent") if hasattr(item, "callspec") else None
    name = getattr(agent, "name", agent)
    return name if isinstance(name, str) and name in AGENTS else None


@pytest.fixture
def agent(request):
    if not pins.is_installed(request.param):
        fix = f"python -m tests.agents.install {request.param}"
        pytest.fail(f"{request.param} is not installed. Run `{fix}`.", pytrace=False)
    return AGENTS[request.param]


@pytest.fixture
def project(tmp_path):
    """An empty Git repository on `main`."""
    path = tmp_path.resolve() / "project"
    subprocess.run(["git", "init", "-q", "-b", "main", path], check=True)
    return path


@pytest.fixture
def home(agent, project, tmp_path):
    """The agent's HOME, prepared for `project`."""
    return agent.prepare(tmp_path / "home", project)
