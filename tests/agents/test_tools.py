"""No tool of a real agent gets past the rules unseen."""

import sys
from pathlib import Path

import pytest

from nudges.agents import registry
from tests.agents.rig import call, mcp, say, search, shell
from tests.agents.rig.codex import LIST_TOOLS
from tests.agents.wired import Wired

SERVER = Path(__file__).parent / "rig/mcp_server.py"
claude = pytest.mark.parametrize("agent", ["claude"], indirect=True)


def wired(agent, project, home, rules):
    made = Wired(agent, project, home)
    made.scratch.rules(rules)
    made.init()
    return made


@pytest.mark.oldest
def test_every_tool_that_the_agent_offers_is_classed(agent, project, home):
    script = [LIST_TOOLS] if agent.name == "codex" else []
    variants = [{"allow": ["Grep", "Glob"]}, {"plan": True}] if agent.name == "claude" else [{}]
    for options in variants:
        offered = agent.offered(agent.run(project, "go", script, home=home, **options))
        assert len(offered) >= 10
        assert offered - registry.adapter(agent.name).tools.keys() == set()


@pytest.mark.oldest
def test_one_spelling_of_an_mcp_tool_serves_every_agent(agent, project, home):
    agent.add_mcp_server(home, "my-db", [sys.executable, str(SERVER), str(home / "calls")])
    rules = """
        rules:
          named: {tool: mcp__my-db__drop-table, block: NO_DROPPING}
          by-argument: {tool: mcp__my-db__*, args: {query: DELETE*}, block: NO_DELETING}
          by-result: {tool: mcp__*, output: answer to SELECT, hint: ANSWERED}
          failing: {tool: mcp__*, failed: true, hint: IT_FAILED}
          no-spawn: {on: spawn, block: NO_SPAWNING}
    """
    calls = [
        ("drop-table", "a"),
        ("run-query", "DELETE a"),
        ("run-query", "SELECT a"),
        ("spawn_agent", "b"),
        ("run-query", "wrong"),
    ]
    script = [
        *(mcp("my-db", tool, {"query": query}) for tool, query in calls),
        shell("echo answer to SELECT"),
    ]
    options = {"allow": ["mcp__my-db"]} if agent.name == "claude" else {}
    out = wired(agent, project, home, rules).play("go", script, **options)
    assert (home / "calls").read_text() == "run-query SELECT a\nspawn_agent b\nrun-query wrong\n"
    assert out.times("NO_DROPPING") and out.times("NO_DELETING") and out.times("ANSWERED") == 1
    assert out.times("IT_FAILED") == out.can("after-tool", "failures")


@pytest.mark.parametrize("agent", ["claude", "gemini", "copilot", "opencode"], indirect=True)
@pytest.mark.oldest
def test_a_search_tool_does_not_show_a_guarded_file(agent, project, home):
    session = wired(agent, project, home, "rules: {r: {read: .token, block: GUARDED}}")
    session.scratch.write(".token", "KEY=hunter2\n")
    session.scratch.write("src/a.py", "KEY = HARMLESS\n")
    blocked = [
        search("KEY", ".token"),
        search("KEY", glob=".token"),
        search("KEY", glob="**/.{token,npmrc}*"),
    ]
    passing = [search("KEY", glob=".token", lines=False), search("KEY", "src")]
    options = {"allow": ["Grep"]} if agent.name == "claude" else {}
    out = session.play("go", blocked + passing, **options)
    assert out.news("GUARDED") == [False, True, True, True, False, False]
    assert out.times("HARMLESS") and not out.times("hunter2")


@claude
def test_a_command_is_judged_when_the_monitor_runs_it(agent, project, home):
    rules = "rules: {r: {shell: touch blocked, block: THE_REASON}, w: {shell: touch old, rewrite: touch new}}"
    monitors = [
        call("Monitor", {"command": f"touch {name}", "description": "d", "timeout_ms": 5000})
        for name in ("blocked", "old")
    ]
    script = [call("ToolSearch", {"query": "select:Monitor"}), *monitors, say("waiting", delay=1)]
    out = wired(agent, project, home, rules).play("go", script, allow=["Monitor"])
    assert out.times("THE_REASON")
    assert [out.made(name) for name in ("blocked", "old", "new")] == [False, False, True]


@claude
def test_a_workflows_agents_get_the_brief_and_the_turn_ends_only_after_them(agent, project, home):
    rules = "rules: {b: {on: spawn, role: main, wrap: THE_BRIEF}, r: {on: stop, checklist: [REVIEW]}}"
    workflow = call(
        "Workflow",
        {"script": "export const meta = {name: 'w', description: 'd'}\nreturn await agent('Look')"},
    )
    script, subagent = [workflow, say("waiting")], [say("FOUND", delay=3)]
    out = wired(agent, project, home, rules).play("go", script, subagent=subagent, allow=["Workflow"])
    assert out.times("THE_BRIEF", "sub") == 1
    assert out.main[-1].index("FOUND") < out.main[-1].index("REVIEW")


@claude
def test_a_long_hint_does_not_cost_the_next_one(agent, project, home):
    rules = f"rules: {{a: {{shell: ls, hint: {'word ' * 2100}}}, b: {{shell: ls, hint: SECOND}}}}"
    assert wired(agent, project, home, rules).play("go", [shell("ls")]).times("SECOND")
