"""What Git does not carry: a new clone or worktree gets it at its first session, unless it was declined."""

import json

import pytest

from nudges.agents import program
from nudges.install import missing, upgrade
from tests.install.files import commands, snapshot
from tests.scratch import Scratch

RULES = (
    "# $schema=.nudges.schema.json\nrules: {r: {on: pre-commit, block: Not now.}, s: {shell: go, hint: Hm.}}"
)
ADDED = (".git/hooks/pre-commit", ".git/hooks/pre-push", ".claude/settings.local.json", ".nudges.schema.json")


@pytest.fixture
def clone(scratch, tmp_path):
    scratch.rules(RULES)
    scratch.nudges("init", "--claude", "--codex", check=True), scratch.commit()
    scratch.git("clone", "--quiet", ".", "../clone")
    return Scratch(tmp_path / "clone", scratch.home, git=False)


def start(scratch, agent="claude", *arguments):
    payload = scratch.payload(f"{agent}/SessionStart-startup")
    return scratch.hook(payload, agent, *arguments).get("systemMessage", "")


def present(scratch):
    return [name for name in ADDED if (scratch.root / name).exists()]


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_the_first_session_adds_it_untracked_and_says_so_and_no_later_one_does(clone, agent):
    clone.nudges("allow", "r", "--revoke", check=True)
    said = start(clone, agent)
    assert present(clone) == list(ADDED) and all(name in said for name in ADDED)
    assert not clone.git("status", "--short").stdout
    assert "Not now." in clone.git("commit", "--allow-empty", "-mx", check=False).stderr
    assert commands(clone.root / ".claude/settings.json") == commands(clone.root / ADDED[2])
    (clone.root / ADDED[0]).unlink()
    assert not start(clone, agent) and ADDED[0] not in present(clone)


def test_it_says_so_whatever_the_clones_path_is(clone, tmp_path):
    clone.git("clone", "--quiet", ".", "../info/clone")
    said = start(Scratch(tmp_path / "info/clone", clone.home, git=False))
    assert all(name in said for name in ADDED) and "exclude" not in said


@pytest.mark.parametrize(
    ("command", "left"),
    [
        ("init --no-git --no-agents", ADDED[2:]),
        ("uninstall git", ADDED[2:]),
        ("uninstall git pre-push", (ADDED[0], *ADDED[2:])),
        ("uninstall claude --local", (*ADDED[:2], ADDED[3])),
        ("uninstall", ()),
    ],
)
def test_what_was_declined_stays_away_also_in_a_new_worktree(clone, tmp_path, command, left):
    clone.nudges(*command.split(), check=True)
    clone.git("checkout", "."), clone.git("worktree", "add", "../linked")
    start(Scratch(tmp_path / "linked", clone.home, git=False)), start(clone)
    assert present(clone) == list(left)
    assert (tmp_path / "linked" / ADDED[2]).exists() == (ADDED[2] in left)


def test_a_clone_in_which_an_earlier_version_has_had_sessions_stays_as_it_is(clone):
    clone.hook(clone.payload("claude/PreToolUse-Bash", tool_input={"command": "go"}), "claude")
    assert not start(clone) and not present(clone)


@pytest.mark.parametrize("how", ["setting", "link"])
def test_a_hooks_folder_that_other_projects_share_is_left_alone(clone, how):
    shared = clone.home / "hooks"
    shared.mkdir()
    if how == "setting":
        clone.git("config", "--global", "core.hooksPath", shared)
    else:
        (clone.root / ".git/hooks").rename(clone.root / ".git/samples")
        (clone.root / ".git/hooks").symlink_to(shared)
    assert "pre-commit" not in start(clone) and not list(shared.iterdir())


def test_a_personal_entry_changes_no_repository_that_the_team_has_not_set_up(scratch):
    scratch.rules(RULES)
    scratch.nudges("install", "claude", "--user", check=True)
    assert not start(scratch, "claude", "--user") and not present(scratch)


def test_the_persons_own_local_settings_are_kept_and_broken_ones_stop_nothing(clone):
    path = clone.write(ADDED[2], "{broken")
    start(clone)
    assert path.read_text() == "{broken" and ADDED[0] in present(clone)
    assert "settings.local.json:1" in clone.nudges("init", "--claude", check=True).stdout
    path.write_text('{"model": "x"}\n')
    before = snapshot(clone.root / ".claude")[path]
    clone.nudges("init", "--claude", check=True)
    assert json.loads(path.read_text()).keys() == {"model", "hooks"}
    clone.nudges("uninstall", check=True)
    assert snapshot(clone.root / ".claude")[path] == before


def test_a_mirror_that_has_come_to_differ_answers_no_call_a_second_time(clone):
    start(clone)
    payload = clone.payload("claude/PreToolUse-Bash", tool_input={"command": "go"})
    assert all(clone.hook(payload, "claude") for _ in range(2))
    path = clone.root / ".claude/settings.json"
    path.write_text(path.read_text().replace("; exit 0", " || true"))
    assert [bool(clone.hook(payload, "claude")) for _ in range(4)] == [True, False, True, False]


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("git+https://me:token@example.com/a/nudges@v1", "install git+https://example.com/a/nudges@v1 or"),
        ("git+ssh://git@example.com/a/nudges.git", "install git+ssh://git@example.com/a/nudges.git or"),
        ("git+https://example.com/a';rm x", "install . in a clone"),
        ("/home/dev/nudges", "install . in a clone"),
    ],
)
def test_the_warning_names_a_source_that_teammates_can_reach_and_keeps_it(monkeypatch, source, named):
    monkeypatch.setattr(upgrade, "source", lambda _: source)
    monkeypatch.setattr(program, "own", lambda: "/project/.venv/bin/nudges")
    assert named in (first := missing.advice("")) and "source .venv/bin/activate" in first
    monkeypatch.setattr(upgrade, "source", lambda _: "/elsewhere")
    monkeypatch.setattr(program, "own", lambda: "/bin/nudges")
    assert missing.advice(first) == first and "venv" not in missing.advice("")


@pytest.mark.parametrize(
    "own_line", ["uv tool install git+https://example.com/other/tool", "source .venv/bin/activate"]
)
def test_a_files_own_commands_are_not_taken_for_the_warnings(monkeypatch, own_line):
    monkeypatch.setattr(program, "own", lambda: "/bin/nudges")
    first = missing.advice("")
    assert missing.advice(own_line) == missing.advice(f"{own_line}\n{first}") == first


def test_a_settings_file_that_git_ignores_is_named(scratch):
    scratch.write(".gitignore", ".claude/\n")
    assert "git add --force .claude/settings.json .claude/skills/nudges/SKILL.md " in " ".join(
        scratch.nudges("init", "--claude", check=True).stdout.split()
    )
