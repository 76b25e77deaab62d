"""In Cursor and VS Code the shell keeps its folder between calls, and no payload says which that is."""

import json
import time

import pytest

RULES = """
    rules:
      frozen: {edit: db/migrations/**, block: Frozen.}
      private: {read: db/dump.sql, block: Private.}
"""


@pytest.fixture(params=["cursor", "vscode"])
def run(request, scratch):
    """Gives the reply to a command, which then ends with that status."""
    scratch.rules(RULES), scratch.write("db/migrations/1.sql"), scratch.write("web/a"), scratch.commit()
    time.sleep(0.025)  # No skip list is written from a rule file that has only just changed.

    def in_cursor(command, status=0, folder=""):
        call = {"tool_name": "Shell", "tool_input": {"command": command, "cwd": folder}, "cwd": folder}
        result = json.dumps({"output": "", "exitCode": status})
        return [("preToolUse", call), ("postToolUse", call | {"tool_output": result})]

    def in_vscode(command, status=0, folder=""):
        if folder:
            pytest.skip("its tool takes no folder")
        call = {"tool_input": {"command": command}}
        result = f"Command exited with code {status}" if status else ""
        return [("PreToolUse", call), ("PostToolUse", call | {"tool_response": result})]

    def run(*arguments, **options):
        name = request.param
        for event, fields in (in_cursor if name == "cursor" else in_vscode)(*arguments, **options):
            if reply := scratch.hook(scratch.payload(f"{name}-unrecorded/{event}", **fields), name):
                return str(reply)
        return ""

    return run


@pytest.mark.parametrize(
    ("lines", "is_in_db"),
    [
        ([("cd db", 0)], True),
        ([("cd web", 0), ("ls", 0), ("cd ../db && ls", 0), ("ls", 0)], True),
        ([("cd db && make && cd ..", 2)], True),
        ([("cd db", 0), ("cd missing", 1)], True),
        ([("cd web", 0), ('cd "$(git rev-parse --show-toplevel)/db"', 0)], True),
        ([("cd db && make && cd ..", 0)], False),
        ([("make && cd db", 2)], False),
        ([("(cd db && make)", 2)], False),
        ([("bash -c 'cd db'", 0)], False),
        ([("cd db", 0), ("ls", 0), ('cd "$ROOT"', 0)], False),
    ],
)
def test_a_command_is_judged_where_the_last_one_has_ended(run, lines, is_in_db):
    for line in [("ls", 0), *lines]:
        assert not run(*line)
    assert ("Private." in run("cat dump.sql")) == is_in_db
    assert ("Frozen." in run("rm migrations/1.sql")) == is_in_db
    assert ("Frozen." in run("rm db/migrations/1.sql")) != is_in_db


def test_a_folder_that_a_call_names_is_kept_too(run):
    for folder in ("db", "web", "db"):
        run("ls", folder=folder), run("ls", folder=folder)
        assert ("Private." in run("cat dump.sql")) == (folder == "db")


def test_a_line_that_is_refused_moves_nothing(run):
    assert "Frozen." in run("cd db && rm migrations/1.sql")
    assert "Frozen." in run("rm db/migrations/1.sql")
