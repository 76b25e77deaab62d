"""A new action is one module and one row of keys, as docs/contributing.md says."""

import json
import re
import sys
from pathlib import Path

from nudges.engine import features
from nudges.rules import keys

CONTRIBUTING = Path(__file__).parents[2] / "docs/contributing.md"
# Runs nudges with a further folder of actions, and with the row.
EXTENDED = """
import sys
from nudges.rules import keys
from nudges.rules.keys import *
from nudges.engine import actions
actions.__path__.append(sys.argv.pop(1))
keys.ACTIONS.update({%s})
from nudges.__main__ import main
main()
"""


def test_every_action_has_both_its_module_and_its_row():
    assert sorted(set(keys.ACTIONS) - {"run"} | {"replace"}) == sorted(features.action_names())


def test_the_action_in_the_contributors_guide_works_everywhere(scratch):
    module, row = re.findall(r"```\w+ title=\S+\n(.*?)```", CONTRIBUTING.read_text(), re.DOTALL)
    folder = scratch.write("../actions/shout.py", module).parent
    scratch.rules("rules: {r: {shell: make, shout: careful, examples: {fires: [make all], quiet: [ls]}}}")

    def nudges(*arguments, **options):
        return scratch.run(
            sys.executable, "-c", EXTENDED % row, folder, *arguments, check=True, **options
        ).stdout

    payload = scratch.payload("claude/PreToolUse-Bash", tool_input={"command": "make"})
    assert '"additionalContext": "CAREFUL"' in nudges("hook", "claude", stdin=json.dumps(payload))
    assert "2 examples passed" in nudges("test")
    assert json.loads(nudges("try", "--shell", "make", "--json"))["fired"] == [
        {"rule": "r", "action": "shout"}
    ]
    assert [row["action"] for row in json.loads(nudges("log", "--json"))] == ["shout"]
    assert json.loads(nudges("stats", "--json"))["rules"][0]["fired"] == 1
    assert '"shout"' in nudges("docs", "--schema")
