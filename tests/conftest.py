import os

import pytest
from hypothesis import settings

from tests.scratch import Scratch

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--without-front", action="store_true", help="send every hook on to the engine")


def pytest_configure(config):
    Scratch.has_front = not config.getoption("--without-front")


@pytest.fixture
def scratch(tmp_path):
    """An empty Git repository on `main`, with a home of its own."""
    return Scratch(tmp_path / "project", tmp_path / "home")


@pytest.fixture
def inside(scratch, monkeypatch):
    """`scratch`, with this process moved into it, for tests that call the package directly."""
    for name in set(os.environ) - {"CI", "PYTEST_CURRENT_TEST"}:
        monkeypatch.delenv(name)
    for name, value in scratch.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(scratch.root)
    return scratch


@pytest.fixture
def bash(scratch):
    """Claude Code's reply to a shell command."""

    def call(command, env=None, **changes):
        payload = scratch.payload("claude/PreToolUse-Bash", tool_input={"command": command}, **changes)
        reply = scratch.hook(payload, "claude", env=env)
        specific = reply.get("hookSpecificOutput", {})
        return {
            "hint": specific.get("additionalContext"),
            "refusal": specific.get("permissionDecisionReason"),
            "note": reply.get("systemMessage"),
        }

    return call
