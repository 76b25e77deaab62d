import json
import sys
from contextlib import closing

import pytest

from nudges.agents import registry
from nudges.install.doctor import degraded
from nudges.install.doctor.findings import note, scrubbed
from nudges.projects.project import discover
from nudges.rules.load import load
from nudges.state.store import Store
from tests.install.files import EVERY_AGENT, script, settings, snapshot, trust_in_codex
from tests.scratch import NUDGES

CLAUDE, CODEX = ".claude/settings.json", ".codex/hooks.json"


@pytest.fixture
def problems(nudges):
    """Each as one line, with its subject and its fix."""

    def run():
        findings = json.loads(nudges("doctor --json", 1))["findings"]
        found = [one for one in findings if one["level"] == "problem"]
        assert all(one["fix"] for one in found)
        return "\n".join("{subject}: {text} {fix}".format_map(one) for one in found)

    return run


def test_every_agent_and_git_answer_a_test_event_that_leaves_no_trace(nudges, machine, monkeypatch):
    nudges(f"init {EVERY_AGENT}")
    trust_in_codex(machine.home, machine.root, machine.root / CODEX)
    monkeypatch.setenv("GEMINI_CLI_TRUST_WORKSPACE", "true")
    monkeypatch.setenv("COPILOT_ALLOW_ALL", "true")
    before = snapshot(machine.root, machine.home)
    said = nudges("doctor")
    assert said.count("A test event was answered.") == said.count("Not heard from") == 8
    assert snapshot(machine.root, machine.home) == before and not list(machine.home.rglob("heard-*"))
    assert str(machine.home.parent) not in said


def test_it_says_when_an_agent_and_git_last_called(nudges, machine):
    nudges("init --claude")
    machine.hook(machine.payload("claude/Stop"), "claude")
    machine.git("commit", "--allow-empty", "-mx")
    with closing(Store()) as store:
        store.change("UPDATE last_seen SET at = at - 3 * 86400 WHERE agent = 'claude'")
    said = nudges("doctor")
    assert "Last heard from 3 days ago." in said and said.count("Last heard from") == 2


def test_a_project_that_is_not_set_up_is_a_problem(problems):
    assert "There is no rule file. Run `nudges init`." in problems()
    assert "Nothing calls nudges here" in problems()


def test_broken_and_unapproved_rules_are_named(machine, problems):
    machine.rules("rules:\n  a: {shell: x, blok: y}\n  b: {edit: '*', adds: {run: [lint]}, block: No.}")
    found = problems()
    assert 'nudges.yaml:2: rule "a"' in found
    assert '"b" runs a program and is not approved. Run `nudges trust`.' in found


def test_an_edited_codex_entry_is_untrusted_in_the_file_in_force(nudges, machine, problems, monkeypatch):
    nudges("init --codex --no-git")
    trust_in_codex(machine.home, machine.root, machine.root / CODEX)
    machine.commit()
    machine.git("worktree", "add", "../linked")
    machine.write(CODEX, (machine.root / CODEX).read_text().replace("120", "60"))
    monkeypatch.chdir("../linked")
    assert f"{CODEX} is untrusted for UserPromptSubmit" in (found := problems())
    assert f"project/{CODEX} is untrusted" in found


def test_missing_trust_is_a_problem_only_for_those_who_have_the_agent(nudges, machine, problems):
    nudges("init --gemini --no-git")
    assert "untrusted" in nudges("doctor")
    machine.write(machine.home / ".gemini/a")
    assert "untrusted" in problems()


def test_a_worktrees_own_codex_file_is_not_in_force(nudges, machine, problems, monkeypatch):
    machine.commit()
    machine.git("worktree", "add", "../linked")
    monkeypatch.chdir("../linked")
    assert "not this copy" in nudges("init --codex --no-git")
    assert "Run `nudges install codex` in the main checkout." in problems()


def test_a_subfolder_launch_is_a_problem_until_its_fix_is_followed(nudges, machine, problems, monkeypatch):
    nudges("init --claude --no-git")
    nudges("uninstall claude --local")
    monkeypatch.chdir(machine.write("web/a").parent)
    assert f"Started in web, it does not read {CLAUDE}." in problems()
    nudges("install claude")
    nudges("doctor")


@pytest.mark.parametrize(
    ("impostor", "expected"),
    [
        (None, "nudges is not on PATH"),
        ("#!/bin/sh\nexit 0\n", "is another program or is broken"),
        (f"#!{sys.executable}\nimport gone.nudges.__main__\n", "A test event got no answer"),
    ],
)
def test_a_command_that_does_not_reach_us_is_found_out(
    nudges, machine, problems, monkeypatch, impostor, expected
):
    nudges("init --claude --no-git")
    monkeypatch.setenv("PATH", str(machine.tools))
    if impostor:
        script(machine, machine.tools / "nudges", impostor)
    assert expected in problems()


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        (CLAUDE, '"hooks": {', '"disableAllHooks": true, "hooks": {', "disableAllHooks in"),
        (CLAUDE, '"hooks": {', '"hooks": {,', f"{CLAUDE}:2: not valid JSON"),
        (CLAUDE, '"Stop"', '"Stopp"', "No entry passes on every Stop."),
        (CLAUDE, '"Stop": [', '"Stop": [{"hooks": [{"command": "nudges stop-hook claude"}]},', "come twice"),
        (
            CLAUDE,
            '"Stop": [',
            '"Stop": [{"hooks": [{"command": "/x/nudge claude hook"}]},',
            "also runs `nudge`",
        ),
        (CODEX, '"hooks": {', '"version": 1, "hooks": {', 'for its key "version"'),
        (
            ".opencode/plugins/nudges.js",
            "const FLAGS",
            "// older\nconst FLAGS",
            "not those that this version",
        ),
        ("../home/.openclaw/openclaw.json", 'Access": true', 'Access": false', "allowConversationAccess in"),
    ],
)
def test_settings_that_defeat_the_entries_are_named(nudges, machine, problems, name, old, new, expected):
    agent = next(agent for agent in registry.NAMES if agent in name)
    nudges(f"init --{agent} --no-git"), nudges("uninstall claude --local")
    machine.write(name, (machine.root / name).read_text().replace(old, new, 1))
    assert expected in problems()


def test_a_wrapper_around_nudges_is_no_problem(nudges, machine, monkeypatch):
    nudges("init --claude --no-git")
    monkeypatch.setenv("PATH", str(machine.tools))
    script(machine, machine.tools / "nudges", f'#!/bin/sh\nexec "{NUDGES}" "$@"\n')
    assert "A test event was answered" in nudges("doctor")


def test_a_line_that_the_project_wrote_is_neither_run_nor_shown(nudges, machine):
    machine.write(CLAUDE, settings(PreToolUse="TOKEN=secret ./log >hit; nudges hook claude"))
    nudges("init --claude --no-git")
    said = nudges("doctor")
    assert "no test event was sent" in said and "secret" not in said
    assert not (machine.root / "hit").exists()


def test_git_is_a_problem_only_where_a_rule_needs_it(nudges, machine, problems):
    nudges("init --claude --no-git")
    nudges("doctor")
    machine.write(".nudges.json", '{"pre-push": ["Test."]}')
    assert problems() == "Git: .git/hooks/pre-push does not call nudges. Run `nudges install git`."


def test_git_rules_that_would_come_twice_or_never_are_named(machine, problems, monkeypatch):
    script(machine, ".git/hooks/pre-push", "nudges event pre-push\n" * 2)
    monkeypatch.chdir(machine.write("web/.nudges.json", '{"pre-push": ["Test."]}').parent)
    found = problems()
    assert "calls nudges more than once" in found and "where these rules are not found" in found


@pytest.mark.parametrize(
    ("rule", "name", "expected"),
    [
        ("shell: rm, ask: Sure?", "claude", []),
        ("shell: rm, ask: Sure?", "codex", ["it blocks instead of asking"]),
        ("shell: rm, ask: Sure?, harness: claude", "codex", []),
        ("shell: rm, hint: Careful.", "gemini", [degraded.LATER]),
        ("on: stop, checklist: [Review.]", "opencode", [degraded.CAVEATS["if-lasting"]]),
        (
            "on: stop, changed: a, block: Test.",
            "openclaw",
            ["it has no effect here, where a turn that changed files cannot be held"],
        ),
        ("on: spawn, wrap: Be brief.", "codex", []),
        ("on: spawn, wrap: Be brief., timeout: 5m", "claude", ["its timeout cannot be set here"]),
        (
            "on: prompt, optimize: Clarify.",
            "opencode",
            ["optimize on prompt has no effect here"],
        ),
        ("on: pre-commit, checklist: [Diff.]", "opencode", []),
    ],
)
def test_what_a_harness_cannot_deliver_comes_from_its_table(machine, rule, name, expected):
    machine.rules("rules:\n  one:\n    " + rule.replace(", ", "\n    "))
    [loaded] = load(discover()).rules
    assert list(degraded.limitations(loaded, registry.adapter(name))) == expected


def test_paths_outside_the_project_do_not_give_the_person_away(machine):
    text = f"{machine.home}/bin/nudges, /srv/acme/jo/app/.codex/hooks.json and /usr/local/bin/nudges"
    assert scrubbed(note(text)).text == "~/bin/nudges, .../app/.codex/hooks.json and /usr/local/bin/nudges"


@pytest.mark.parametrize(
    ("name", "printed", "said"),
    [
        ("claude", "2.1.9 (Claude Code)", "Version 2.1.9 is older than"),
        ("claude", "2.10.0 (Claude Code)", "Version 2.10.0."),
        ("codex", "codex-cli 0.99.0-alpha.1", "Version 0.99.0 is older than"),
        ("copilot", "GitHub Copilot CLI 0.0.410.", "Version 0.0.410 is older than"),
        ("gemini", "0.1.0", "Version 0.1.0 is older than"),
        ("gemini", "Unknown option", "`gemini --version` gives no version."),
    ],
)
def test_an_agent_that_is_too_old_is_named(nudges, machine, name, printed, said):
    machine.write(machine.tools / name, f"#!/bin/sh\necho '{printed}'\n").chmod(0o755)
    nudges(f"init --{name} --user")
    assert said in machine.nudges("doctor").stdout


def test_an_entry_with_args_is_recognised_and_replaced(nudges, machine):
    """Copilot CLI also runs it, drops the `args`, and then denies every tool."""
    nudges("init --claude --no-git")
    written = json.loads((machine.root / CLAUDE).read_text())
    by_hand = [{"hooks": [{"type": "command", "command": "nudges", "args": ["hook", "claude"]}]}]
    (machine.root / ".claude/settings.local.json").unlink()
    machine.write(CLAUDE, json.dumps({"hooks": dict.fromkeys(written["hooks"], by_hand)}))
    assert f"Wired in {CLAUDE}" in nudges("doctor")
    nudges("install claude")
    assert json.loads((machine.root / CLAUDE).read_text()) == written
    machine.write(CLAUDE, json.dumps({"hooks": {"Stop": by_hand}}))
    nudges("uninstall claude")
    assert not (machine.root / CLAUDE).exists() or "nudges" not in (machine.root / CLAUDE).read_text()
