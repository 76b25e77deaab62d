"""`requires`: an older nudges applies what it understands, and says how to upgrade."""

import pytest

import nudges

RULES = "rules: {old: {shell: deploy, block: No.}, new: {shell: drop, later-key: 1, block: No.}}"


@pytest.mark.parametrize("file", ["nudges.yaml", "shared.yaml", "web/nudges.yaml"])
def test_an_older_version_applies_what_it_understands_and_says_what_to_run(scratch, file):
    scratch.write("shared.yaml"), scratch.write("web/nudges.yaml")
    scratch.rules(f"use: [./shared.yaml]\npackages: web\n{RULES}")
    scratch.write(file, 'requires: ">=99.1"\n' + (scratch.root / file).read_text())
    reply = scratch.hook(
        scratch.payload("claude/PreToolUse-Bash", tool_input={"command": "deploy"}), "claude"
    )
    said = f"{file}:1: the rules require nudges >=99.1, and this is {nudges.__version__}. Run `nudges update`"
    assert reply["hookSpecificOutput"]["permissionDecision"] == "deny" and said in reply["systemMessage"]
    done = scratch.nudges("validate")
    assert done.returncode == 2 and said in done.stderr


@pytest.mark.parametrize(
    ("written", "problem"),
    [
        ('">=0.2"', ""),
        ('">= 0.1, <99"', ""),
        (f"=={nudges.__version__}", ""),
        ("<0.1", "require nudges <0.1"),
        (">=0.2", "needs quotes"),
        ("0.2", "no range of versions"),
        ("^0.2", "no range of versions"),
        ("[a]", "nudges.yaml:1: "),
    ],
)
def test_it_takes_a_range_of_versions(scratch, written, problem):
    scratch.rules(f"requires: {written}\nuse: [uv]\n")
    done = scratch.nudges("validate")
    assert done.returncode == (2 if problem else 0) and problem in done.stderr
