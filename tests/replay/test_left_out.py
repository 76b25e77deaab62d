"""Each call in a transcript is replayed once, or is counted and said."""

import json

import pytest

from tests.replay.transcripts import Claude, Codex

RULES = """
rules:
  workers: {shell: rm, role: worker, block: No.}
  main: {shell: rm, role: main, block: No.}
  loud: {edit: "*.py", adds: "print(", block: No.}
  stopped: {on: subagent-stop, tell: Done.}
"""


def fired(found):
    return {name: one["fired"] for name, one in found["rules"].items() if one["fired"]}


def delegation(scratch):
    """A main agent that has started a subagent, with the id of that call."""
    scratch.rules(RULES)
    main, worker = Claude(scratch), Claude(scratch)
    worker.agent, worker.ids = "worker", (f"worker-{number}" for number in range(99))
    spawn = main.prompt("Go.").use("Task", prompt="Tidy up.")
    return main, worker.wait(1), spawn


@pytest.mark.parametrize("lines_in_own_file", [0, 2, 3, 7])
def test_a_subagents_calls_count_once_whichever_file_has_them(inside, report, lines_in_own_file):
    main, worker, spawn = delegation(inside)
    worker.shell("rm a").shell("rm a").write("a.py", "print(1)").say()
    main.progress(worker, spawn).progress(worker, spawn).wait(5)
    main.result(spawn, status="completed", agentId="worker").shell("rm b").save()
    del worker.lines[lines_in_own_file:]
    if worker.lines:
        worker.save()
    found = report("replay")

    stops = {"stopped": 1} if lines_in_own_file in (0, 7) else {}
    assert (found["calls"], fired(found)) == (5, {"workers": 2, "main": 1, "loud": 1, **stops})


def test_the_subagents_own_file_says_what_an_edit_replaced(inside, report):
    main, worker, spawn = delegation(inside)
    worker.write("a.py", "print(1)\nx\n", before="print(1)\n").save()
    main.progress(worker, spawn).save()
    found = report("replay")
    assert (found["calls"], fired(found)) == (2, {})


def test_a_command_in_progress_lines_ends_and_counts_for_the_main_agents_stop(inside, report):
    main, worker, spawn = delegation(inside)
    inside.rules("rules: {tested: {on: stop, changed: '*.py', needs: pytest, block: Test.}}")
    main.write("a.py", "1").progress(worker.shell("pytest"), spawn).wait(5).result(spawn).say()
    main.prompt("More.").write("b.py", "1").say().save()
    assert [one["text"] for one in report("replay")["rules"]["tested"]["examples"]] == ["Changed: b.py"]


def test_a_sidechain_in_the_main_transcript_is_a_subagent(inside, report):
    main, worker, _ = delegation(inside)
    worker.agent = ""
    main.lines += [
        json.dumps(json.loads(line) | {"isSidechain": True}) for line in worker.shell("rm a").lines
    ]
    main.save()
    assert fired(report("replay")) == {"workers": 1}


def test_naming_a_session_brings_a_subagents_file_that_lies_beside_it(inside, report):
    main, worker, _ = delegation(inside)
    worker.shell("rm a").save(main.path.with_name("agent-worker.jsonl"))
    assert fired(report("replay", main.save())) == {"workers": 1}


def test_what_is_left_out_of_a_claude_transcript_is_said(inside, report, nudges):
    inside.rules(RULES)
    session = Claude(inside).entry("user", forkedFrom={}, message={"content": "Old."})
    session.shell("rm", "<tool_use_error>Invalid.</tool_use_error>", failed=True)
    session.entry("assistant", message={"content": [{"type": "server_tool_use", "name": "web_search"}]})
    for kind in ("bash_progress", "team_progress", "agent_progress"):
        session.entry("progress", data={"type": kind})
    session.save()
    found, shown = report("replay"), nudges("replay").stdout

    assert found["left_out"] == {"copied": 1, "unhooked": 2, "unrecorded": 0}
    assert found["unknown_kinds"] == {"progress/team_progress": 1, "progress/agent_progress": 1}
    assert "2 calls for which the agent runs no hook" in shown
    assert "progress/team_progress" in shown


def test_what_is_left_out_of_a_codex_transcript_is_said(inside, report):
    inside.rules(RULES)
    session = Codex(inside).begin().event("token_count").response("web_search_call")
    session.response("function_call", call_id="a", name="write_stdin", arguments="{}")
    session.response("teleport_call").item("Teleport")
    session.response("local_shell_call", call_id="b", action={"command": ["bash", "-lc", "rm a"]})
    session.response("function_call_output", call_id="b", output="Exit code: 0")
    computed = "for (const cmd of all) await tools.exec_command({cmd})"
    session.script(computed, "rm b", "rm c").script(computed).script("tools.x(").save()
    found = report("replay")

    assert fired(found) == {"main": 3}
    assert found["left_out"] == {"copied": 0, "unhooked": 2, "unrecorded": 2}
    assert found["unknown_kinds"] == {"teleport_call": 1, "Teleport": 1}
