"""What a script's exit status and reply lead to."""

import json

import pytest

from tests.agents.rig import edit, spawn, write
from tests.hooked import Hooked
from tests.scripts.team import SETTINGS, Team, command, group, printing

PRE, POST = "PreToolUse", "PostToolUse"
DENY = printing(PRE, permissionDecision="deny", permissionDecisionReason="WHY")
ALLOW = printing(PRE, permissionDecision="allow")


def becoming(**fields):
    return printing(PRE, updatedInput=fields)


@pytest.mark.parametrize(
    "line",
    [
        "echo WHY >&2; exit 2",
        "echo other; echo WHY >&2; exit 2",
        DENY,
        f"{DENY}; exit 1",
        f"{DENY}; echo other >&2; exit 2",
        f"{ALLOW}; echo WHY >&2; exit 2",
        "echo '{broken'; echo WHY >&2; exit 2",
        printing(decision="block", reason="WHY"),
        printing(decision="block", reason="WHY", unknown=[1]),
    ],
)
def test_each_form_of_refusal_refuses(scratch, line):
    assert Team(scratch, PreToolUse=line).before("ls").refusal.endswith("): WHY")


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("echo Traceback >&2; exit 1", "failed with exit status 1"),
        ("kill -9 $$", "signal 9"),
        ("no-such-program", "was not found"),
        ("python3 gone.py", "can't open file"),
        ("sh gone.sh", "gone.sh"),
        ("cd gone && true", "can't cd"),
        ("if true; then", "failed with exit status 2"),
        (command("sleep 30; exit 2", timeout=0.2), "still running after 0.2 s"),
        (f"echo debug; {DENY}", "is not one JSON object"),
        ("""echo '{"decision": "block"'""", "is not one JSON object"),
        ("""printf '{"decision": "block", "reason": "%03000000d"}' 1""", "has more than 1 MB"),
        ('python3 -c "print(\'{\\"a\\":\' * 100000)"', "is not one JSON object"),
        (printing(decision="deny"), 'a value for "decision"'),
        (printing(decision="block", reason=None), 'a value for "reason"'),
        (printing(permissionDecision="deny"), "where Claude Code does not look"),
        (printing("Stop", permissionDecision="deny"), 'needs "hookEventName": "PreToolUse"'),
        (becoming(command=7), 'has no "command"'),
    ],
)
def test_a_script_that_goes_wrong_holds_nothing_back_and_the_user_is_told(scratch, line, told):
    heard = Team(scratch, PreToolUse=group(line)).before("ls")
    assert (heard.refusal, heard.context, heard.arguments) == ("", "", None) and told in heard.shown


def test_a_syntax_error_in_the_agents_file_is_still_an_objection(scratch):
    scratch.write("new.sh", "if true; then"), scratch.write("check", "sh -n new.sh")
    assert "Syntax error" in Team(scratch, PostToolUse="sh check").after("ls").context


def test_a_hook_that_asks_for_it_refuses_when_it_fails(scratch):
    team = Team(scratch, PreToolUse=group(command("exit 1", onFailure="block")))
    assert "has to answer before this call can run" in team.before("ls").refusal


@pytest.mark.parametrize(
    "line",
    [ALLOW, printing(decision="approve"), "echo text", """echo '{"async": true}'; """ + DENY + "; exit 2"],
)
def test_these_say_nothing_and_approve_nothing(scratch, line):
    Hooked(scratch, json.dumps({"rules": {"r": {"shell": "ls", "run": line, "protocol": "claude"}}}))
    assert (
        scratch.hook(scratch.payload("claude/PreToolUse-Bash", tool_input={"command": "ls"}), "claude") == {}
    )


def test_a_question_is_asked_or_else_blocks(scratch):
    asking = printing(PRE, permissionDecision="ask", permissionDecisionReason="SURE?")
    assert Team(scratch, "openclaw", PreToolUse=asking).before("ls").asks
    assert "SURE?\nThis needs the user's approval" in Team(scratch, PreToolUse=asking).before("ls").refusal


def test_all_scripts_run_and_all_their_reasons_arrive(scratch):
    team = Team(scratch, PreToolUse=group("echo ONE >&2; exit 2", "touch ran", "echo TWO >&2; exit 2"))
    refusal = team.before("ls").refusal
    assert "ONE" in refusal and "TWO" in refusal and (scratch.root / "ran").exists()


@pytest.mark.parametrize("agent", ["codex", "gemini", "opencode", "openclaw"])
def test_a_changed_command_keeps_the_agents_other_arguments(scratch, agent):
    team = Team(scratch, agent, PreToolUse=becoming(command="ls -l", timeout=5))
    tool, _ = team.wire.tool({"neutral": "shell", "command": "ls"})
    heard = team.before((tool, {"command": "ls", "own": 1}))
    assert (heard.arguments, heard.approves, heard.context) == ({"command": "ls -l", "own": 1}, False, "")


def test_a_changed_edit_has_the_agents_own_names_or_else_is_described(scratch):
    line = becoming(file_path=str(scratch.root / "a"), old_string="1", new_string="3")
    step = edit(str(scratch.root / "a"), "1", "2")
    assert Team(scratch, "opencode", PreToolUse=line).before(step).arguments["newString"] == "3"
    for agent in ("codex", "openclaw"):
        assert '"new_string": "3"' in Team(scratch, agent, PreToolUse=line).before(step).refusal


def test_the_input_of_an_mcp_tool_is_replaced_whole(scratch):
    team = Team(scratch, "gemini", PreToolUse=becoming(query="safe"))
    assert team.before(("mcp_db_run", {"query": "all", "force": True})).arguments == {"query": "safe"}


@pytest.mark.parametrize(
    ("step", "changed", "rule"),
    [
        ("ls", {"command": "git push --force"}, "shell: git push"),
        ("ls", {"command": "cat a.key"}, "read: '*.key'"),
        ("ls", {"command": "git push"}, "shell: git push, run: 'false'"),
        (write("a.py", "x"), {"file_path": "b.lock", "content": "x"}, "edit: '*.lock'"),
        (write("a.py", "x"), {"file_path": "a.py", "content": "print()"}, "edit: '*.py', adds: print"),
    ],
)
def test_a_changed_call_does_not_get_past_a_guard(scratch, step, changed, rule):
    rules = f"hooks: claude\nrules: {{guard: {{{rule}, block: GUARDED}}}}"
    assert "GUARDED" in Team(scratch, "gemini", rules, PreToolUse=becoming(**changed)).before(step).refusal


def test_a_changed_task_is_still_wrapped(scratch):
    rules = "hooks: claude\nrules: {brief: {on: spawn, wrap: BRIEF}}"
    task = Team(scratch, "opencode", rules, PreToolUse=becoming(prompt="NEW")).before(spawn("OLD")).arguments
    assert "BRIEF" in task["prompt"] and "NEW" in task["prompt"] and "OLD" not in task["prompt"]


def test_a_replaced_result_is_still_masked(scratch):
    scratch.write("hide.py", HIDE)
    rules = "hooks: claude\nrules: {ids: {shell: cat, mask: {regex: 'ID-\\d+'}}}"
    heard = Team(scratch, "codex", rules, PostToolUse="python3 hide.py").after("cat a", output="card ID-7")
    assert heard.refusal.endswith("HIDDEN [masked by nudges: ids]")


HIDE = """
import json, sys
response = json.load(sys.stdin)["tool_response"]
response["stdout"] = response["stdout"].replace("card", "HIDDEN")
print(json.dumps({"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": response}}))
"""


def test_a_result_of_the_wrong_shape_replaces_nothing(scratch):
    heard = Team(scratch, PostToolUse=printing(POST, updatedToolOutput="bare")).after("ls", output="a")
    assert not heard.refusal and "does not have the shape" in heard.shown


def test_what_a_script_says_has_its_secrets_masked(scratch):
    scratch.write(".gitignore", ".env"), scratch.write(".env", "API_KEY=k3rnel-panic-at-noon\n")
    team = Team(scratch, PreToolUse=group("cat .env >&2; exit 2", "cat .env >&2; exit 1"))
    heard = team.before("ls")
    assert "k3rnel" not in heard.refusal + heard.shown
    assert "masked by nudges" in heard.refusal and "masked by nudges" in heard.shown


def test_a_secret_in_the_settings_env_is_masked_too(scratch):
    team = Team(scratch)
    hooks = {"PreToolUse": [group("echo $API_TOKEN >&2; exit 2")]}
    scratch.write(SETTINGS, json.dumps({"env": {"API_TOKEN": "k3rnel-panic-at-noon"}, "hooks": hooks}))
    for said in (scratch.nudges("trust", "--yes").stdout, team.before("ls").refusal):
        assert "[masked by nudges: API_TOKEN]" in said and "k3rnel" not in said


def test_context_comes_with_a_refusal(scratch):
    line = printing(PRE, permissionDecision="deny", permissionDecisionReason="WHY", additionalContext="MORE")
    assert Team(scratch, PreToolUse=line).before("ls").refusal.endswith("WHY\nMORE")


def test_text_reaches_the_model_only_where_it_does_in_claude_code(scratch):
    noting = printing(systemMessage="FOR_YOU")
    team = Team(
        scratch, SessionStart="echo ONE", UserPromptSubmit="echo TWO", PostToolUse=group("echo X", noting)
    )
    assert (team.wire.send("start").context, team.wire.send("prompt", text="Hi").context) == ("ONE", "TWO")
    heard = team.after("ls")
    assert not heard.context and "FOR_YOU" in heard.shown


def test_status_2_drops_a_prompt_and_is_only_told_at_a_sessions_start(scratch):
    team = Team(scratch, SessionStart="echo ONE >&2; exit 2", UserPromptSubmit="echo TWO >&2; exit 2")
    start = team.wire.send("start")
    assert "ONE" in start.shown and not (start.context or start.refusal)
    assert "TWO" in team.wire.send("prompt", text="Hi").refusal


@pytest.mark.parametrize("line", ["echo MORE >&2; exit 2", printing("Stop", additionalContext="MORE")])
def test_a_stop_is_held_three_times_at_most(scratch, line):
    team = Team(scratch, Stop=line)
    team.wire.send("prompt", text="Go")
    assert ["MORE" in team.wire.send("stop", again=n > 0).refusal for n in range(5)] == [True] * 3 + [
        False
    ] * 2


def test_ending_the_turn_outranks_holding_a_stop(scratch):
    ending = printing(**{"continue": False, "stopReason": "ENOUGH"})
    team = Team(scratch, Stop=group("exit 2", ending), PostToolUse=ending)
    heard = team.wire.send("stop")
    assert not heard.refusal and "ENOUGH" in heard.shown
    assert "End your turn now" in team.after("ls").context


def test_a_person_can_allow_a_call_past_a_script(scratch):
    team = Team(scratch, PreToolUse="sh -c 'exit 2' guard.sh")
    assert "nudges allow PreToolUse:guard.sh" in team.before("ls").shown
    scratch.typing("", "allow", "PreToolUse:guard.sh")
    assert [bool(team.before("ls").refusal) for _ in range(2)] == [False, True]


def test_a_formatter_that_is_cut_short_loses_nothing(scratch):
    path = scratch.write("a.txt", "mine\n")
    team = Team(scratch, "gemini", PostToolUse=group(command(": > a.txt; sleep 30", timeout=0.3)))
    team.after(write(str(path), "mine\n"))
    assert path.read_text() == "mine\n"
