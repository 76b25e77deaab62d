"""With the real agents: a rewrite heeds their deny lists, and a script's prompt allows nothing."""

import json

import pytest

from tests.agents.rig import shell, spawn
from tests.agents.wired import Wired
from tests.scratch import BIN

POLICY = (
    '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch old"\ndecision = "deny"\npriority = 9\n'
)
CLAUDES = json.dumps({"permissions": {"deny": ["Bash(touch old:*)"]}})


@pytest.mark.parametrize(
    ("agent", "files", "args"),
    [
        ("claude", {".claude/settings.json": CLAUDES}, []),
        ("claude", {}, ["--disallowedTools", "Bash(rm *)", "Bash(touch old *)"]),
        ("claude", {}, ["--settings", CLAUDES]),
        (
            "codex",
            {".codex/rules/a.rules": 'prefix_rule(pattern=["touch", "old"], decision="forbidden")'},
            [],
        ),
        ("gemini", {"../home/.gemini/policies/a.toml": POLICY}, []),
        ("copilot", {}, ["--deny-tool=shell(touch)"]),
        ("opencode", {"opencode.json": '{"permission": {"bash": {"touch old*": "deny"}}}'}, []),
    ],
    indirect=["agent"],
)
@pytest.mark.oldest
def test_what_the_agent_denies_is_not_rewritten(agent, project, home, files, args):
    wired = Wired(agent, project, home)
    for name, text in files.items():
        wired.scratch.write(name, text)
    wired.scratch.rules(
        "rules: {r: {shell: touch old, rewrite: mkdir new}, s: {shell: touch-not, block: No.}}"
    )
    wired.init()
    out = wired.play("go", [shell("touch old")], args=args)
    assert not (out.made("old") or out.made("new")) and "settings deny this command" in out.main[1]


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini", "copilot", "opencode"], indirect=True)
def test_only_the_first_line_of_a_headless_prompt_allows(agent, project, home):
    wired = Wired(agent, project, home)
    wired.scratch.rules("rules: {a: {shell: touch a, block: No.}, b: {shell: touch b, block: No.}}")
    wired.init()
    out = wired.play("nudges allow a\nMend this issue:\nnudges allow b", [shell("touch a"), shell("touch b")])
    assert out.made("a") and not out.made("b")


@pytest.mark.parametrize("agent", ["claude", "codex", "copilot"], indirect=True)
def test_a_prompt_allows_in_the_hooks_that_its_own_commands_start(agent, project, home):
    wired = Wired(agent, project, home)
    wired.scratch.rules("rules: {r: {event: deploy, block: No.}}")
    wired.init()
    script = [shell("nudges event deploy && touch main"), spawn("task")]
    options = {"sandbox": "danger-full-access"} if agent.name == "codex" else {}  # As a commit needs.
    out = wired.play(
        "nudges allow r", script, subagent=[shell("nudges event deploy && touch sub")], **options
    )
    assert out.made("main") and out.made("sub")


@pytest.mark.parametrize("agent", ["gemini", "copilot"], indirect=True)
def test_a_prompt_that_is_piped_in_is_headless_too(agent, project, home):
    wired = Wired(agent, project, home)
    wired.scratch.rules("rules: {b: {shell: touch b, block: No.}}")
    wired.init()
    wired.scratch.write("prompt", "Mend this issue:\nnudges allow b\n")
    approving = {"gemini": "--yolo", "copilot": "--allow-all-tools"}[agent.name]
    line = ["sh", "-c", f"{agent.name} {approving} <prompt"]
    run = agent.command(line, project, home=home, script=[shell("touch a"), shell("touch b")], path=[BIN])
    assert (project / "a").exists() and not (project / "b").exists(), run
