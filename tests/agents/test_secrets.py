"""The model gets the rest of a result, and not the secret in it."""

import sys

import pytest

from tests.agents.rig import mcp, search, shell
from tests.agents.test_tools import SERVER
from tests.agents.wired import Wired

VALUE, OTHER = "k3rnel-panic-at-noon", "an0ther-well-kept-one"
SCRIPT = '. ./.env; echo "OUTPUT_$1 with $API_KEY in it"; echo "ERRORS_$1 with $API_KEY too" >&2\n'
FAILING = '. ./.env; echo "FAILURE with $DB_PASSWORD in it"; exit 3\n'


def wired_with_secrets(agent, project, home, *entries):
    wired = Wired(agent, project, home)
    wired.init(*entries)
    for name, text in {".gitignore": ".env\n", "script": SCRIPT, "failing": FAILING}.items():
        wired.scratch.write(name, text)
    wired.scratch.write(".env", f"API_KEY={VALUE}\nDB_PASSWORD={OTHER}\n"), wired.scratch.commit()
    return wired


def is_masked(wired):
    out = wired.play("go", [shell("sh script 1"), shell("sh script 2"), shell("sh failing")])
    told, mask = out.main[-1], "[masked by nudges: API_KEY]"
    print(told[-3000:])
    assert not out.times(VALUE)
    assert all(
        f"OUTPUT_{n} with {mask} in it" in told and f"ERRORS_{n} with {mask} too" in told for n in "12"
    )
    assert "A mask is not the value" in told
    if out.can("after-tool", "failed-result"):
        assert not out.times(OTHER) and "FAILURE with [masked by nudges: DB_PASSWORD] in it" in told
    else:
        assert out.shows("The model saw: DB_PASSWORD")


@pytest.mark.oldest
def test_a_value_that_a_script_prints_never_reaches_the_model(agent, project, home):
    is_masked(wired_with_secrets(agent, project, home))


@pytest.mark.parametrize("agent", ["copilot"], indirect=True)
def test_copilot_masks_through_claudes_entries_too(agent, project, home):
    is_masked(wired_with_secrets(agent, project, home, "claude"))


def test_the_result_of_an_mcp_tool_is_masked(agent, project, home):
    agent.add_mcp_server(home, "db", [sys.executable, str(SERVER), str(home / "calls")])
    wired = wired_with_secrets(agent, project, home)
    wired.scratch.write(".env", "API_KEY=answer to it\n")  # The server says that, and the model does not.
    options = {"allow": ["mcp__db"]} if agent.name == "claude" else {}
    out = wired.play("go", [mcp("db", "run-query", {"query": "it all"})], **options)
    print(out.main[-1][-3000:])
    assert out.times("[masked by nudges: API_KEY] all") and not out.times("answer to it")


@pytest.mark.parametrize("agent", ["claude", "gemini", "copilot", "opencode"], indirect=True)
def test_the_lines_that_a_search_shows_are_masked(agent, project, home):
    wired = wired_with_secrets(agent, project, home)
    wired.scratch.write("notes.txt", f"Log in with {VALUE} today\n")
    options = {"allow": ["Grep"]} if agent.name == "claude" else {}
    out = wired.play("go", [search("Log in")] * 2, **options)
    assert out.main[-1].count("[masked by nudges: API_KEY] today") == 2 and not out.times(VALUE)


def test_a_long_or_slow_result_is_masked(agent, project, home):
    lines = ["sh script 1; seq 20000; sh script 2", "sh script 3; sleep 12"]
    lines.append("sleep 4")  # Codex's sandbox leaves folders in /tmp if a command outlives the agent.
    out = wired_with_secrets(agent, project, home).play("go", [shell(line) for line in lines])
    print(out.main[-1][-3000:])
    assert out.times("OUTPUT_3") and not out.times(f"OUTPUT_1 with {VALUE}")
    assert bool(out.times(VALUE)) == out.can("after-tool", "if-ended")
