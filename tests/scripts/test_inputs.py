"""What a script written for Claude Code is given in other agents."""

import pytest

from tests.agents.rig import edit, mcp, read, search, spawn, write
from tests.hooked import Hooked
from tests.scratch import Scratch
from tests.scripts.team import RECORD, Team, command, group

OTHERS = ["codex", "gemini", "opencode", "openclaw"]
PATCH = """*** Begin Patch
*** Add File: new.txt
+é
*** Update File: old.txt
@@
-a
+b
@@
-y
+z
*** Delete File: gone.txt
*** End Patch"""


def calls(team):
    return [(one["tool_name"], one["tool_input"]) for one in team.given()]


@pytest.mark.parametrize("agent", OTHERS)
def test_tools_have_claudes_names_and_shapes(scratch, agent):
    team, path = Team(scratch, agent, PreToolUse=RECORD), str(scratch.root / "a.txt")
    for step in ("ls", write("a.txt", "one\n"), edit("a.txt", "one", "two")):
        team.before(step)
    (_, first), second, third = found = calls(team)
    assert found[0][0] == "Bash" and first["command"] == "ls"
    assert second == ("Write", {"file_path": path, "content": "one\n"})
    swap = {"old_string": "one", "new_string": "two", "replace_all": False}
    assert third == ("Edit", {"file_path": path, **swap})


@pytest.mark.parametrize("agent", ["gemini", "opencode"])
def test_so_do_reads_searches_and_subagents(scratch, agent):
    team = Team(scratch, agent, PreToolUse=RECORD)
    for step in (read("a.txt"), search("x", "src", "*.py"), spawn("Look")):
        team.before(step)
    reading, searching, spawning = calls(team)
    assert reading == ("Read", {"file_path": str(scratch.root / "a.txt")})
    assert searching == ("Grep", {"pattern": "x", "path": "src", "glob": "*.py"})
    assert (spawning[0], spawning[1]["prompt"]) == ("Agent", "Look")


def test_a_patch_is_one_call_for_each_file(scratch):
    team = Team(scratch, PreToolUse=RECORD, PostToolUse=group(RECORD, matcher="Edit|Write"))
    team.before(("apply_patch", {"command": PATCH}))
    before = calls(team)
    found = [(tool, given["file_path"].rpartition("/")[2]) for tool, given in before]
    assert found == [("Write", "new.txt"), ("Edit", "old.txt"), ("Write", "gone.txt")]
    assert [before[0][1]["content"], before[1][1]["new_string"], before[2][1]["content"]] == [
        "é\n",
        "b\nz",
        "",
    ]
    team.after(("apply_patch", {"command": PATCH}))
    assert [one["tool_response"]["filePath"].rpartition("/")[2] for one in team.given()] == [
        "new.txt",
        "old.txt",
    ]


def test_a_matcher_chooses_among_the_files_of_a_patch(scratch):
    team = Team(scratch, PreToolUse=group(RECORD, matcher="Edit"))
    team.before(("apply_patch", {"command": PATCH}))
    assert [tool for tool, _ in calls(team)] == ["Edit"]


@pytest.mark.parametrize(
    ("agent", "tool"),
    [("codex", "mcp__my_db__run_query"), ("gemini", "mcp_my-db_run-query"), ("opencode", "my-db_run-query")],
)
@pytest.mark.parametrize("matcher", ["mcp__my-db__run-query", "mcp__my-db__.*query", "mcp__.*"])
def test_an_mcp_tool_is_found_however_the_agent_spells_it(scratch, agent, tool, matcher):
    team = Team(scratch, agent, PreToolUse=group(RECORD, matcher=matcher))
    for _ in range(2):  # The second meets a skip list.
        team.before((tool, {"query": "all"}))
    team.before("ls")
    (name, given), _ = calls(team)
    assert name.replace("-", "_") == "mcp__my_db__run_query" and given == {"query": "all"}


@pytest.mark.parametrize("agent", OTHERS)
def test_a_failure_is_another_event_than_a_success(scratch, agent):
    team = Team(scratch, agent, PostToolUse=RECORD, PostToolUseFailure=RECORD)
    team.after("make", output="built\n")
    team.after("make", output="broken", code=3)
    team.after("ls | grep x", code=1)
    passed, failed, answered = team.given()
    assert (passed["hook_event_name"], passed["tool_response"]["stdout"]) == ("PostToolUse", "built")
    assert (failed["hook_event_name"], failed["error"]) == ("PostToolUseFailure", "Exit code 3\nbroken")
    assert answered["hook_event_name"] == "PostToolUse"


@pytest.mark.parametrize("agent", OTHERS)
def test_moments_have_claudes_fields(scratch, agent):
    holds_once = f"{RECORD}; test -e held && exit; touch held; exit 2"
    team = Team(scratch, agent, SessionStart=RECORD, UserPromptSubmit=RECORD, Stop=holds_once)
    team.wire.send("start")
    team.wire.send("prompt", text="Hello")
    assert team.wire.send("stop", output="Done.").refusal
    assert not team.wire.send("stop", again=True).refusal
    start, prompt, first, second = team.given()
    assert (start["hook_event_name"], start["source"], prompt["prompt"]) == (
        "SessionStart",
        "startup",
        "Hello",
    )
    assert (first["stop_hook_active"], first["last_assistant_message"]) == (False, "Done.")
    assert second["stop_hook_active"] is True
    assert {"session_id", "transcript_path", "cwd"} <= start.keys() and "timestamp" not in start


def test_the_script_has_the_variables_and_runs_in_the_root(scratch):
    line = 'echo "$PWD $CLAUDE_PROJECT_DIR $CLAUDECODE $CLAUDE_CODE_SESSION_ID" >&2; exit 2'
    team = Team(scratch, "opencode", PreToolUse=line)
    scratch.write("sub/a")
    refusal = team.before(("bash", {"command": "ls", "workdir": "sub"})).refusal
    assert refusal.endswith(f"{scratch.root} {scratch.root} 1 the-session")


def test_geminis_own_word_for_the_server_counts(scratch):
    team = Team(scratch, "gemini", PreToolUse=RECORD)
    about = {"server_name": "my_db", "tool_name": "get_row"}
    scratch.hook(
        scratch.payload("gemini/BeforeTool-glob", tool_name="mcp_my_db_get_row", mcp_context=about), "gemini"
    )
    assert calls(team)[0][0] == "mcp__my_db__get_row"


def test_in_the_exec_form_no_shell_reads_the_words(tmp_path):
    scratch = Scratch(tmp_path / "a $b; c", tmp_path / "home")
    words = ["-c", 'printf "%s|" "$@" >&2; exit 2', "sh", "${CLAUDE_PROJECT_DIR}/x", "$(date) *", "{file}"]
    team = Team(scratch, PreToolUse=group(command("sh", args=words)))
    assert team.before("ls").refusal.endswith(f"{scratch.root}/x|$(date) *|{{file}}|")


def test_in_claude_code_a_rules_script_gets_the_real_payload_with_the_rewritten_command(scratch):
    rules = {
        "first": "{shell: npm install, rewrite: pnpm install}",
        "script": "{shell: pnpm, run: cat > given, protocol: claude}",
    }
    session = Hooked(scratch, f"rules: {{{', '.join(f'{name}: {rule}' for name, rule in rules.items())}}}")
    assert session.intend("npm install", a_new_field=1).arguments == {"command": "pnpm install"}
    text = (scratch.root / "given").read_text()
    assert (
        '"tool_input":{"command":"pnpm install"}' in text and '"a_new_field":1' in text and ".jsonl" in text
    )


def test_files_that_a_command_reads_or_has_written_come_as_calls_of_their_own(scratch):
    rules = f"""
        rules:
          reads: {{read: "*.key", run: '{RECORD}', protocol: claude}}
          writes: {{edit: "*.py", run: '{RECORD}', protocol: claude}}
        """
    scratch.write("a.key")
    session = Hooked(scratch, rules)
    session.shell("cat a.key; echo 1 > b.py")
    assert calls(Team(scratch)) == [
        ("Read", {"file_path": str(scratch.root / "a.key")}),
        ("Write", {"file_path": str(scratch.root / "b.py"), "content": "1\n"}),
    ]


def test_a_tool_of_another_kind_has_its_counterparts_name(scratch):
    team = Team(scratch, "gemini", PreToolUse=group(RECORD, matcher="WebSearch"))
    team.before(("google_web_search", {"query": "x"}))
    team.before(mcp("db", "search", {}))
    assert calls(team) == [("WebSearch", {"query": "x"})]
