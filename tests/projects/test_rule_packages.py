"""A rule with `packages` is written once, and applies in each of them."""

import json

import pytest

from tests.hooked import Hooked

RULES = 'rules: {tests: {packages: ["apps/*", "!**/old-*"], on: stop, changed: "*.js", run: "tests"}}'


def test_it_runs_in_each_changed_package_and_one_approval_serves_all_even_a_new_one(scratch):
    for name in ("a", "b", "old-c"):
        scratch.write(f"apps/{name}/x.js")
    scratch.rules(RULES)
    assert len(json.loads(scratch.nudges("validate", "--json").stdout)["notes"]) == 1
    assert scratch.nudges("trust", "--yes").stdout.count("runs in apps/*, !**/old-*") == 1
    agent = Hooked(scratch, RULES)
    agent.program("tests")
    scratch.write("apps/new/y.txt")
    agent.prompt()
    for name in ("apps/a/x.js", "apps/old-c/x.js", "apps/new/x.js", "x.js"):
        agent.write(name)
    agent.stop()
    assert [folder for _, folder in agent.runs(folders=True)] == [
        f"{scratch.root}/apps/{one}" for one in ("a", "new")
    ]
    scratch.rules(RULES.replace("apps/*", "*/*"))
    assert "is not approved" in scratch.nudges("validate").stderr


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        ("nudges.yaml", RULES, "its `packages` name no folder"),
        ("nudges.yaml", RULES.replace("apps/*", "../x"), "is not below this folder"),
        ("web/nudges.yaml", RULES, "only the project's own rule file"),
        ("../home/.config/nudges/nudges.yaml", RULES, "only the project's own rule file"),
    ],
)
def test_one_that_cannot_apply_is_named(scratch, file, text, said):
    scratch.rules("packages: web"), scratch.write(file, text)
    assert said in scratch.nudges("validate").stderr
