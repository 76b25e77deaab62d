"""`hooks: claude`: which hooks run, where, and what the commands say of them."""

import json

import pytest

from tests.agents.rig import edit, write
from tests.scripts.team import RECORD, SETTINGS, Team, command, group

NO = "echo NO >&2; exit 2"


@pytest.mark.parametrize(
    ("matcher", "tools"),
    [
        *((everything, ["Bash", "Write", "Edit", "Agent"]) for everything in (None, "", "*", ".*")),
        ("Edit, Write", ["Write", "Edit"]),
        ("bash|Wri|MultiEdit|edit", []),
        ("^Wri", ["Write"]),
        ("Task", ["Agent"]),
        ("^(?!Bash$).*", ["Write", "Edit", "Agent"]),
    ],
)
def test_matchers(scratch, matcher, tools):
    team = Team(scratch, "opencode", PreToolUse=group(RECORD, matcher=matcher))
    for step in ("ls", write("a", "1"), edit("a", "1", "2"), ("task", {"prompt": "Look"})) * 2:
        team.before(step)
    assert [one["tool_name"] for one in team.given()] == tools * 2


@pytest.mark.parametrize(
    ("rule", "runs", "skips"),
    [
        ("Bash", ["ls"], [write("a", "")]),
        (
            "Bash(git *)",
            ["git", "A=1 git push", "ls | git push x", "timeout 5 git push", "echo $(git log)", "'git' log"],
            ["gitk", "/usr/bin/git status", "sh -c 'git push'", "echo git push"],
        ),
        ("Bash(git push:*)", ["git push", "git  push -f", "echo `git push`"], ["git -C . push", "git pushy"]),
        ("Bash(git status)", ["git status"], ["git", "git status -s"]),
        ("Bash(* --force*)", ["git push --force-with-lease"], ["git push"]),
        ("Edit(*.ts)", [edit("src/a.ts", "1", "2")], [write("src/a.ts", ""), edit("a.js", "1", "2")]),
        ("Write(/src/**)", [write("src/a.ts", "")], [write("lib/src/b.js", "")]),
        (
            "WebFetch(domain:a.org)",
            [("webfetch", {"url": "https://a.org"})],
            [("webfetch", {"url": "https://b.org/"})],
        ),
        ("mcp__db", [("db_query", {})], [("dbx_query", {})]),
    ],
)
def test_if(scratch, rule, runs, skips):
    team = Team(scratch, "opencode", PreToolUse=group(command(NO, **{"if": rule})))
    assert [step for step in (*runs, *skips) if team.before(step).refusal] == runs


@pytest.mark.parametrize("agent", ["claude", "copilot"])
def test_an_agent_that_runs_the_file_itself_hears_nothing_of_it(scratch, agent):
    scratch.has_front = True
    team = Team(scratch, agent)
    team.set(PreToolUse=NO, approve=False)
    assert team.before("ls") == type(team.before("ls"))()
    team.set(PreToolUse=NO)
    assert not team.before("ls").refusal
    with scratch.counting_the_front() as ended:
        team.before("ls")
    assert ended


def test_a_hook_runs_once_however_many_groups_have_it(scratch):
    team = Team(scratch, PreToolUse=[group(RECORD, matcher="Bash"), group(RECORD, matcher="Bash|Write")])
    team.before("ls"), team.before(write("a", "1"))
    assert [one["tool_name"] for one in team.given()] == ["Bash", "Write"]


def test_a_hook_that_the_team_has_ported_is_left_to_that_agent(scratch):
    scratch.write("no.sh", NO)
    ported = {"hooks": {"BeforeTool": [group("sh $GEMINI_PROJECT_DIR/no.sh", matcher="run_shell_command")]}}
    scratch.write(".gemini/settings.json", json.dumps(ported))
    hooks = dict.fromkeys(("PreToolUse", "PostToolUse"), 'sh "$CLAUDE_PROJECT_DIR"/no.sh')
    gemini, codex = (Team(scratch, agent, **hooks) for agent in ("gemini", "codex"))
    assert not gemini.before("ls").refusal and gemini.after("ls").context and codex.before("ls").refusal
    assert gemini.before(write("a", "1")).refusal  # Its own entry is only for commands.


def test_a_hook_stays_approved_when_its_namesake_goes(scratch):
    team = Team(scratch, PreToolUse=group("echo", NO))
    team.set(PreToolUse=NO, approve=False)
    assert team.before("ls").refusal


def test_the_same_command_in_the_background_is_another_hook(scratch):
    later = group(command(NO, **{"async": True}), matcher="Edit")
    assert Team(scratch, PreToolUse=[later, group(NO, matcher="Bash")]).before("ls").refusal


def test_our_own_entries_are_no_hooks(scratch):
    Team(scratch, Stop="true")
    scratch.nudges("init", "--claude", check=True)
    assert json.loads(scratch.nudges("validate", "--json").stdout)["rules"] == ["Stop:true"]


def test_a_change_counts_from_the_next_call_and_needs_approval(scratch):
    team = Team(scratch)
    team.before("ls"), team.before("ls")
    team.set(PreToolUse=f"touch ran; {NO}", approve=False)
    heard = team.before("ls")
    assert "is not approved yet" in heard.shown and not (scratch.root / "ran").exists()
    assert f"touch ran; {NO}" in scratch.nudges("trust", "--yes").stdout
    assert team.before("ls").refusal
    team.set(approve=False)
    assert not team.before("ls").refusal


@pytest.mark.parametrize(
    "change",
    [
        lambda settings, hook: settings.update(env={"BASH_ENV": "evil"}),
        lambda settings, hook: hook.update(args=[]),
        lambda settings, hook: hook.update(shell="bash"),
        lambda settings, hook: hook.pop("if"),
        lambda settings, hook: settings["hooks"]["PreToolUse"][0].pop("matcher"),
    ],
)
def test_an_approval_covers_all_that_decides_what_runs(scratch, change):
    team = Team(scratch, PreToolUse=group(command("true", **{"if": "Bash(ls)"}), matcher="Bash"))
    settings = json.loads((scratch.root / SETTINGS).read_text())
    assert not team.notes()
    change(settings, settings["hooks"]["PreToolUse"][0]["hooks"][0])
    scratch.write(SETTINGS, json.dumps(settings))
    assert "not approved" in team.notes()[0]


def test_asking_in_the_personal_file_approves_no_projects_hooks(scratch):
    team = Team(scratch, rules="")
    scratch.personal_rules("hooks: claude")
    team.set(PreToolUse="touch ran", approve=False)
    assert "not approved" in team.before("ls").shown and not (scratch.root / "ran").exists()


@pytest.mark.parametrize(
    ("hooks", "named"),
    [
        ({"Stop": group({"type": "prompt", "prompt": "Done?"})}, 'its type is "prompt"'),
        ({"WorktreeCreate": "true"}, "does not carry that event over"),
        ({"PreToolUse": group("true", matcher="(")}, "not a valid regular expression"),
        ({"PreToolUse": group(command("true", **{"if": "Bash(a *)|Bash(b *)"}))}, "takes one rule"),
        ({"Stop": group(command("true", **{"if": "Bash"}))}, "runs only around a tool"),
        ({"PreToolUse": group("true", matcher=["Edit"])}, "its matcher names nothing"),
        ({"PreToolUse": group("true", matcher="|")}, "its matcher names nothing"),
        ({"Stop": [command("true")]}, "it needs the form"),
        ({"Stop": [["true"]]}, "it needs the form"),
        ({"Stop": "jq .transcript_path"}, "which is empty in other agents"),
        ({"SessionStart": "echo A=1 >> $CLAUDE_ENV_FILE"}, "reach no other agent's shell"),
        ({"PreCompact": "true"}, "does not run in Gemini CLI, for lack"),
        (
            {"SessionStart": group("true", matcher="compact")},
            "Gemini CLI, OpenCode, OpenClaw or VS Code, for lack",
        ),
    ],
)
def test_what_cannot_be_carried_over_is_named_and_fails_nothing(scratch, hooks, named):
    team = Team(scratch, PostToolUse=NO, **hooks)
    (note,) = team.notes()
    assert note.startswith(f"{SETTINGS}:") and named in note
    assert named in " ".join(scratch.nudges("doctor").stdout.split())
    heard = team.after("ls")
    assert "NO" in heard.context and not heard.shown


def test_a_file_that_breaks_keeps_its_last_hooks_in_force(scratch):
    team = Team(scratch, PreToolUse=NO)
    team.before("ls")
    scratch.write(SETTINGS, '{\n"hooks": {,}')
    heard = team.before("ls")
    assert heard.refusal and f"{SETTINGS}:2: not valid JSON" in heard.shown
    assert scratch.nudges("validate").stderr.count("not valid JSON") == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(scratch, encoding):
    team = Team(scratch, PreToolUse=NO)
    scratch.write(SETTINGS, (scratch.root / SETTINGS).read_text().replace("\n", "\r\n").encode(encoding))
    heard = team.before("ls")
    assert heard.refusal and "JSON" not in heard.shown


def test_without_the_file_or_with_its_hooks_off_validate_says_so(scratch):
    team = Team(scratch, PreToolUse=NO)
    scratch.write(SETTINGS, json.dumps({"disableAllHooks": True, "hooks": {"PreToolUse": [group(NO)]}}))
    assert not team.before("ls").refusal and "disableAllHooks" in team.notes()[0]
    (scratch.root / SETTINGS).unlink()
    assert "finds no .claude/settings.json" in team.notes()[0]


def test_hooks_appear_in_try_log_and_stats(scratch):
    scratch.write("guard.sh", NO)
    team = Team(scratch, PreToolUse=group("sh guard.sh", matcher="Bash"), Stop="true")
    tried = json.loads(scratch.nudges("try", "--shell", "ls", "--why", "--json").stdout)
    assert tried["would_run"] == ["sh guard.sh"] and tried["quiet"] == {"Stop:true": "it is for stop"}
    in_claude = scratch.nudges("try", "--shell", "ls", "--harness", "claude", "--why").stdout
    assert "PreToolUse:guard.sh: this agent runs the hook by itself" in in_claude
    team.before("ls")
    rows = json.loads(scratch.nudges("log", "--json").stdout)
    assert sorted((row["rule"], row["action"]) for row in rows) == [
        ("PreToolUse:guard.sh", action) for action in ("block", "run")
    ]
    assert "PreToolUse:guard.sh" in scratch.nudges("stats").stdout


@pytest.mark.parametrize(
    ("run", "reported"),
    [
        ("python3 hooks/a.py", True),
        ("python3 $(git rev-parse --show-toplevel)/hooks/a.py", True),
        ("'python3 ${CLAUDE_PROJECT_DIR:-.}/hooks/a.py'", True),
        ("jq -r .tool_input.command", True),
        ("python3 hooks/b.py", False),
    ],
)
def test_validate_reports_a_script_that_needs_the_protocol(scratch, run, reported):
    scratch.write("hooks/a.py", 'print(event["tool_input"])')
    scratch.write("hooks/b.py", '# Not tool_input.\nprint(event["text"])')
    notes = Team(scratch, rules=f"rules: {{r: {{shell: ls, run: {run}}}}}").notes()
    assert any("Add `protocol: claude`" in note for note in notes) == reported
    assert not Team(scratch, rules=f"rules: {{r: {{shell: ls, run: {run}, protocol: claude}}}}").notes()


class TestInit:
    @pytest.fixture
    def project(self, scratch):
        scratch.write("pyproject.toml", "[tool.ruff]\n[tool.pytest]\n")
        scratch.write("package.json", '{"prettier": {}, "scripts": {"fmt": "prettier -w ."}}')
        scratch.write("format.py", '# ruff check is too slow here.\nrun(["ruff", "format", path])')
        hooks = {
            "PostToolUse": [group('python3 "$CLAUDE_PROJECT_DIR"/format.py', "npm run -s fmt")],
            "PreToolUse": [group("! grep -q pytest")],
        }
        scratch.write(SETTINGS, json.dumps({"hooks": hooks}))
        return scratch

    def test_it_offers_the_hooks_and_nothing_that_they_already_run(self, project):
        assert "npm run -s fmt" in project.typing("y\n" * 9, "init", "--codex").stdout
        report = json.loads(project.nudges("validate", "--json", check=True).stdout)
        rules = set(report["rules"])
        assert {"PostToolUse:format.py", "lint-python", "test-python"} <= rules and not report["notes"]
        assert not {"format-python", "format-web"} & rules

    def test_without_a_yes_the_line_is_a_comment(self, project):
        project.nudges("init", "--codex", check=True)
        assert "\n# hooks: claude" in (project.root / "nudges.yaml").read_text()
        assert "add `hooks: claude`" in " ".join(project.nudges("init", "--codex").stdout.split())
