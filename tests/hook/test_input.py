"""Whatever comes in, the hook exits 0 with a reply that the agent accepts."""

import json
import sys
import time

import pytest

from tests.scratch import NUDGES

FRONT = {
    *("gc", "jiter", "jiter.jiter", "nudges", "nudges.__main__", "nudges.system", "nudges.front"),
    *(
        f"nudges.front.{name}"
        for name in ("skipping", "literals", "reading", "paths", "changes", "variables")
    ),
}


def imported(scratch, payload):
    """The modules that a warm call imports beyond those of a bare interpreter."""

    def modules(*arguments):
        done = scratch.run(
            sys.executable, "-X", "importtime", *arguments, stdin=json.dumps(payload), check=True
        )
        return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    time.sleep(0.05)  # No skip list is written from a rule file that has only just changed.
    scratch.hook(payload, "claude")
    return modules("-c", "from nudges.__main__ import main; main()", "hook", "claude") - modules("-c", "pass")


@pytest.mark.parametrize("event", ["PreToolUse-Bash", "PostToolUse-Bash", "PreToolUse-Read"])
def test_a_quiet_call_imports_only_these_modules(scratch, event):
    scratch.rules("use: [safe-git, uv, pnpm]")
    assert imported(scratch, scratch.payload(f"claude/{event}")) == FRONT


@pytest.mark.parametrize(
    "stdin", ["", "{", "[]", "null", "{} {}", '{"a": "\\x"}', "\udcff\0", "[" * 100_000], ids=range(8)
)
@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_broken_input_is_a_note_to_the_user(scratch, agent, stdin):
    done = scratch.nudges("hook", agent, stdin=stdin, check=True)
    assert list(reply := json.loads(done.stdout)) == ["systemMessage"]
    assert "not a JSON object" in reply["systemMessage"]


@pytest.mark.parametrize("payload", [{}, {"hook_event_name": "FromTheFuture"}, {"hook_event_name": 7}])
def test_an_unknown_event_is_refused_nothing(scratch, payload):
    scratch.rules("rules: {r: {tool: '*', block: No.}}")
    assert scratch.hook(payload, "claude").keys() <= {"systemMessage"}


@pytest.mark.parametrize(
    "field", ["cwd", "session_id", "tool_name", "tool_input", "prompt_id", "tool_use_id"]
)
def test_a_field_of_the_wrong_kind_is_no_crash(scratch, field):
    scratch.rules("rules: {r: {shell: git status, hint: Hi., every: turn}, e: {edit: a, block: No.}}")
    for value in (None, [1], "\0\ud800"):
        reply = scratch.hook(scratch.payload("claude/PreToolUse-Bash", **{field: value}), "claude")
        assert "deny" not in json.dumps(reply)


@pytest.mark.parametrize(
    "arguments", [["hook"], ["hook", "unheard-of"], ["hook", "a", "b", "c"], ["hook", "--x"], ["stop-hook"]]
)
def test_wrong_arguments_exit_0_and_say_so(scratch, arguments):
    done = scratch.nudges(*arguments, stdin="{}", check=True)
    assert (done.stdout, done.stderr[:8]) == ("", "nudges: ")


def test_closed_streams_exit_0(scratch):
    assert scratch.run("sh", "-c", '"$0" hook claude <&- >&- 2>&-', NUDGES).returncode == 0


def test_all_text_is_utf8_whatever_the_locale(scratch, bash):
    scratch.write("nudges.yaml", "rules:\r\n  r: {shell: écho, hint: Olé 🎉}\r\n".encode("utf-8-sig"))
    env = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert bash("écho", env)["hint"] == "Olé 🎉"
    assert "Olé 🎉" in scratch.nudges("try", "--shell", "écho", env={"LC_ALL": "C"}).stdout


def test_a_10_mb_write_and_a_1_mb_heredoc_are_judged_under_a_memory_cap(scratch, bash):
    scratch.rules(
        r"rules: {p: {edit: '*.py', adds: {regex: '\bprint\('}, block: No.}, n: {shell: npm, block: No.}}"
    )
    content = "value = compute(1, 2)\n" * 480_000 + "print(value)\n"
    payload = scratch.payload("claude/PreToolUse-Write", tool_input={"file_path": "a.py", "content": content})
    done = scratch.run("sh", "-c", 'ulimit -d 150000; "$0" hook claude', NUDGES, stdin=json.dumps(payload))
    assert "a.py:480001:1" in done.stdout
    heredoc = "cat > notes <<'EOF'\n" + "npm install\n" * 90_000 + "EOF\n"
    assert not bash(heredoc)["refusal"]
    assert bash(heredoc + "npm ci")["refusal"]


def test_a_payload_past_the_limit_passes_with_a_note(scratch, bash):
    assert "more than 32 MB" in bash("x" * (33 << 20))["note"]


def test_a_patch_that_cannot_be_read_passes_with_a_warning(scratch):
    scratch.rules("rules: {r: {edit: '*', block: No.}}")
    payload = scratch.payload("codex/PreToolUse-apply_patch", tool_input={"command": "--- a\n+++ b"})
    assert list(reply := scratch.hook(payload, "codex")) == ["systemMessage"]
    assert "a patch passed without being judged" in reply["systemMessage"]


def test_the_nested_optimiser_gets_no_nudge(scratch, bash):
    scratch.rules("rules: {r: {shell: ls, block: No.}}")
    assert not bash("ls", {"NUDGES_USER_PROMPT_SUBMIT_ACTIVE": "1"})["refusal"]


@pytest.mark.parametrize("scope", ["", "--user"])
def test_a_hook_whose_own_folder_is_gone_still_judges(scratch, scope):
    scratch.rules("rules: {no: {shell: ls, block: Not that.}}")
    payload = scratch.payload("codex/PreToolUse-Bash", tool_input={"command": "ls"})
    line = f"mkdir gone && cd gone && rmdir ../gone && nudges hook codex {scope}"
    assert "Not that." in scratch.run("sh", "-c", line, stdin=json.dumps(payload)).stdout
