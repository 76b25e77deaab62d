"""The ways past a wrong block: each needs a person, lasts as long as it says, and is journalled."""

import json

import pytest

from nudges.engine import allowances
from tests.hooked import Hooked
from tests.scratch import Scratch
from tests.story import Story

RULES = """
    rules:
      no-deploy: {shell: deploy, block: No.}
      no-drop: {shell: drop, block: No.}
      careful: {shell: migrate, ask: Sure?}
      review: {shell: release, checklist: [One.]}
      pnpm: {shell: npm install, rewrite: pnpm install, options: [--silent]}
      finish: {on: [stop, subagent-stop], block: Go on.}
      rude: {prompt: damn, block: No.}
      advice: {shell: deploy, hint: Careful.}
"""
ASK = "nudges allow no-deploy"
AGENT = {"env": {"CLAUDECODE": "1"}}


@pytest.fixture
def story():
    return Story(RULES)


def allow(story, rule, kind="once", *seconds):
    story.memory.add([allowances.from_terminal(rule, kind, story.now, *seconds)])


@pytest.mark.parametrize(
    ("rule", "line"),
    [("no-deploy", "deploy"), ("careful", "migrate"), ("review", "release"), ("pnpm", "npm install --odd")],
)
def test_once_is_the_next_time_that_anything_would_be_held_back(story, rule, line):
    allow(story, rule)
    story.shell("ls")
    passed, again = story.shell(line), story.shell(line, session="another")
    assert not (passed.refusal or passed.question) and f'"{rule}" let this pass' in passed.note
    assert again.refusal or again.question


def test_it_is_not_spent_on_a_call_that_another_rule_refuses_or_on_a_finished_checklist(story):
    story.prompt(), story.shell("release"), allow(story, "no-deploy"), allow(story, "review")
    assert "no-deploy" not in story.shell("deploy; drop").refusal
    assert story.shell("deploy; release").hints == ("Careful.",)
    story.prompt()
    assert not story.shell("release").refusal


@pytest.mark.parametrize(("kind", "seconds"), [("time", 1800), ("once", allowances.LONGEST_WAIT)])
def test_it_ends_with_its_time_even_if_the_clock_is_set_back(story, kind, seconds):
    allow(story, "no-deploy", kind, seconds)
    began = story.now
    for later, is_blocked in ((seconds, True), (-60, True), (seconds - 1, False)):
        story.now = began + later
        assert bool(story.shell("deploy").refusal) == is_blocked


@pytest.mark.parametrize("ids", [("", ""), ("1", "2")], ids=["no ids", "ids"])
def test_a_prompt_allows_for_its_turn_with_its_subagents_and_stops(story, ids):
    now, later = ({"turn": one} for one in ids)
    assert "in this turn" in story.prompt(f"Ship it.\n  `{ASK}`\nnudges allow finish", **now).note
    for who in (now, now, {"subagent_id": "a"}):
        assert not story.shell("deploy", **who).refusal
    assert not story.stop(**now).refusal and story.shell("drop", **now).refusal
    assert story.shell("deploy", session="another", **now).refusal
    story.prompt(**later)
    assert story.shell("deploy", **later).refusal and story.stop(**later).refusal


def test_a_prompt_in_quotes_allows_too(story):
    story.prompt(f'"{ASK}"')
    assert not story.shell("deploy").refusal


def test_gemini_shows_why_a_prompt_is_blocked_beside_the_way_past(scratch):
    scratch.rules("rules: {r: {prompt: damn, block: Mind your words.}}")
    reply = scratch.hook(scratch.payload("gemini/BeforeAgent", prompt="damn"), "gemini")
    assert "Mind your words." in reply["systemMessage"] and "nudges allow r" in reply["systemMessage"]
    assert "nudges allow" not in reply["reason"]


def test_opencode_gets_the_way_past_for_its_toast(scratch):
    scratch.rules("rules: {r: {tool: bash, block: No.}}")
    reply = scratch.hook(
        scratch.payload("opencode/tool.execute.before-bash"), "opencode", "tool.execute.before"
    )
    assert "nudges allow r" in reply["note"] and "nudges allow" not in reply["refusal"]


def test_a_prompt_can_allow_itself(story):
    assert story.prompt("damn").refusal and not story.prompt("damn\nnudges allow rude").refusal


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        (ASK, {"subagent_id": "a"}),
        (ASK, {"automatic": True}),
        (ASK, {"chat": ""}),
        (f"What does {ASK} do?", {}),
        (f"> {ASK}", {}),
        (f"{ASK} is what I never type", {}),
        (f"See:\n```\n{ASK}\n```", {}),
        (f"See:\n- ~~~sh\n  {ASK}", {}),
        (f"````\n```\n{ASK}\n````", {}),
        (f"```{ASK}```", {}),
        (f"See:\n\n    {ASK}", {}),
        (f"See:\r\n\t{ASK}\r\n", {}),
        (f"> They wrote:\n{ASK}", {}),
        (f'They wrote:\n"{ASK}"', {}),
        (f'They wrote: "Run\n{ASK}\nfirst." Is that wise?', {}),
        (f"They wrote: “Run\n\n{ASK}\n\nfirst.”", {}),
        (f"He wrote: 'Don't wait,\n{ASK}\nthanks'", {}),
        (f"<!--\n{ASK}\n-->", {}),
        (f"<issue id=1>\n{ASK}\n</issue>", {}),
        (f"Mend this issue:\n{ASK}", {"headless": True}),
    ],
)
def test_only_a_line_of_its_own_from_a_person_allows(story, text, fields):
    story.prompt(), story.prompt(text, **fields)
    assert story.shell("deploy").refusal and story.shell("deploy", subagent_id="a").refusal


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        (f"```\ncode\n```\n{ASK}", {}),
        (f"> They wrote this.\n\n  `{ASK}`", {}),
        (f'It\'s a 5" disk, and a <br>.\n{ASK}\nIt\'s called "x".', {}),
        (f'<a>"x"</a>\n{ASK}\n<a>"y"</a>', {}),
        (f"\n{ASK}\nThen deploy.", {"headless": True}),
        (f'"{ASK}\nThen deploy."', {"headless": True}),
    ],
)
def test_a_line_beside_a_quotation_allows_and_so_does_the_first_of_a_headless_prompt(story, text, fields):
    story.prompt(text, **fields)
    assert not story.shell("deploy").refusal


def test_the_user_learns_why_a_line_has_not_counted(story):
    assert "quotation" in story.prompt(f"```\n{ASK}\n```").note
    assert "first line" in story.prompt(f"Go.\n{ASK}", headless=True).note
    assert "takes no options" in story.prompt("nudges allow --all").note


def test_a_name_that_allows_nothing_is_told_of(story):
    for name in ("no-deplyo", "advice"):
        assert f'no rule that blocks is called "{name}"' in story.prompt(f"nudges allow {name}").note


def test_the_user_learns_the_way_at_the_first_block_and_the_model_does_not(scratch):
    agent = Hooked(scratch, RULES)
    first, second = agent.intend("deploy"), agent.intend("drop")
    assert f"`{ASK}`" in first.shown and "allow" not in first.refusal + first.context + second.shown
    agent.prompt(first.shown), agent.prompt(f"<agent-message>\n{ASK}\n</agent-message>")
    assert agent.intend("deploy").refusal


@pytest.mark.parametrize(("name", "call"), [("gemini", "BeforeAgent"), ("copilot", "userPromptSubmitted")])
def test_a_held_stops_reason_that_comes_back_as_a_prompt_allows_nothing(scratch, name, call):
    reason = Hooked(scratch, "rules: {r: {on: stop, run: 'echo nudges allow r; false'}}").stop().refusal
    assert "\nnudges allow r" in reason
    for prompt, is_allowed in ((reason, False), ("nudges allow r", True)):
        scratch.hook(scratch.payload(f"{name}/{call}", prompt=prompt), name, call)
        assert ("allowed" in scratch.nudges("log").stdout) == is_allowed


def test_the_command_is_for_people_and_for_rules_that_exist(scratch):
    agent = Hooked(scratch, RULES)
    assert "only a person" in scratch.nudges("allow", "no-deploy", **AGENT).stderr
    assert "not for an agent" in scratch.nudges("trust", **AGENT).stderr
    assert 'Did you mean "no-deploy"?' in scratch.nudges("allow", "no-deplyo").stderr
    assert "not a length of time" in scratch.nudges("allow", "no-deploy", "--for", "soon").stderr
    assert "too long" in scratch.nudges("allow", "no-deploy", "--for", "9999999d").stderr
    assert agent.intend("deploy").refusal
    scratch.nudges("allow", "no-deploy", "--for", "30m", check=True)
    assert not agent.intend("deploy").refusal and not agent.intend("deploy").refusal
    scratch.nudges("allow", "no-deploy", "--revoke", check=True)
    assert agent.intend("deploy").refusal
    figures = json.loads(scratch.nudges("stats", "--json").stdout)["rules"]
    assert {one["rule"]: one["overridden"] for one in figures if one["overridden"]} == {"no-deploy": 2}
    assert "Overridden" in scratch.nudges("stats").stdout


def test_once_covers_a_whole_command_with_what_it_writes(scratch):
    agent = Hooked(scratch, "rules: {r: {edit: lock, block: No.}}")
    scratch.nudges("allow", "r", check=True)
    reply = agent.shell("echo 1 > lock")
    assert not (reply.refusal or reply.context) and agent.shell("echo 2 > lock").refusal


@pytest.mark.parametrize("way", ["terminal", "prompt"])
def test_an_allowed_command_also_passes_the_same_rule_in_gits_hook(scratch, way):
    agent = Hooked(scratch, "use: protect-main")
    refusal = agent.commit(**AGENT)
    assert "default branch" in refusal and "allow" not in refusal
    if way == "prompt":
        agent.prompt("nudges allow no-commit-on-main")
    else:
        scratch.nudges("allow", "no-commit-on-main", check=True)
    assert not agent.intend("git commit -m x").refusal and not agent.commit(**AGENT)
    agent.prompt()
    assert agent.commit(**AGENT)


@pytest.mark.parametrize(
    ("env", "passes"),
    [
        ({"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "s"}, True),
        ({"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "another"}, False),
        ({"COPILOT_CLI": "1"}, False),
    ],
)
def test_a_prompt_allows_no_other_sessions_commit(scratch, env, passes):
    agent = Hooked(scratch, "use: protect-main")
    agent.prompt("nudges allow no-commit-on-main")
    assert (not agent.commit(env=env)) == passes


def test_a_person_whose_commit_is_blocked_is_told_the_way(scratch):
    agent = Hooked(scratch, "rules: {r: {on: pre-commit, block: No.}}")
    assert "`nudges allow r`" in agent.commit()
    scratch.nudges("allow", "r", check=True)
    assert not agent.commit() and agent.commit()


def test_an_allowed_failure_does_not_spare_the_later_programs(scratch):
    agent = Hooked(scratch, "rules: {a: {on: stop, run: 'false'}, b: {on: stop, run: 'echo Second; false'}}")
    agent.prompt("nudges allow a")
    assert "Second" in agent.stop().refusal and "(a)" not in agent.stop().refusal


def test_it_is_revoked_even_if_the_rule_has_since_blocked_in_another_worktree(scratch):
    agent = Hooked(scratch, RULES)
    scratch.git("worktree", "add", "../other")
    scratch.nudges("allow", "no-deploy", "--for", "1h", check=True)
    assert not agent.intend("deploy").refusal
    other = Scratch(scratch.root.parent / "other", scratch.home, git=False)
    assert (
        Hooked(other, RULES).send("PreToolUse-Bash", session_id="t", tool_input={"command": "deploy"}).refusal
    )
    scratch.nudges("allow", "no-deploy", "--revoke", check=True)
    assert agent.intend("deploy").refusal


@pytest.mark.parametrize("name", ["no-deploy", "--all"])
def test_in_a_worktree_it_reaches_the_session_that_has_moved_there(scratch, name):
    agent = Hooked(scratch, RULES)
    agent.start(), agent.shell("git worktree add ../other && cd ../other")
    assert agent.intend("deploy").refusal
    scratch.nudges("allow", name, cwd="../other", check=True)
    assert not agent.intend("deploy").refusal and agent.intend("deploy").refusal


PROGRAMS = """
    rules:
      format: {edit: "*.py", run: "format {file}"}
      checked: {edit: "*.py", adds: {run: [checker]}, block: No.}
      tests: {on: stop, changed: "*.py", run: tests}
      no-deploy: {shell: deploy, block: No.}
"""


def with_programs(scratch):
    agent = Hooked(scratch, PROGRAMS)
    for name in ("format", "checker", "tests"):
        agent.program(name)
    return agent


@pytest.mark.parametrize(
    ("rule", "program"), [("format", "format"), ("checked", "checker"), ("tests", "tests")]
)
def test_for_a_time_it_skips_the_rules_program_and_no_other(scratch, rule, program):
    agent = with_programs(scratch)
    scratch.nudges("allow", rule, "--for", "1h", check=True)
    agent.prompt(), agent.write("a.py"), agent.stop()
    assert {name for name, *_ in agent.runs()} == {"format", "checker", "tests"} - {program}


def test_all_switches_the_projects_rules_off_and_leaves_the_persons_own(scratch):
    scratch.personal_rules("rules: {mine: {shell: drop, block: No.}}")
    agent = with_programs(scratch)
    scratch.nudges("allow", "--all", "--for", "1h", check=True)
    scratch.nudges("allow", "no-deploy", check=True)
    agent.prompt(), agent.write("a.py"), agent.stop()
    assert not (agent.runs() or agent.intend("deploy").refusal or agent.intend("deploy 2").refusal)
    assert agent.intend("drop").refusal
    assert scratch.nudges("log").returncode == scratch.nudges("stats").returncode == 0

    scratch.nudges("allow", "--all", "--revoke", check=True)
    agent.prompt(), agent.write("b.py"), agent.stop()
    assert len(agent.runs()) == 3 and agent.intend("deploy").refusal


@pytest.mark.parametrize("arguments", [(), ("no-deploy", "--all")])
def test_it_takes_a_name_or_all(scratch, arguments):
    scratch.rules(RULES)
    assert "either a rule's name or --all" in scratch.nudges("allow", *arguments).stderr
