"""The JavaScript bridges, in Node, under a stand-in for their host."""

import json
import re
from pathlib import Path

import pytest

from nudges import agents
from tests.programs import require

AGENTS = Path(agents.__file__).parent
FILES = {"opencode": AGENTS / "opencode/bridge.js", "openclaw": AGENTS / "openclaw/bridge/index.js"}
BEFORE = {"opencode": "tool.execute.before-bash", "openclaw": "before_tool_call-exec"}
BROKEN_ENGINES = {
    "not-installed": None,
    "failed": "echo SECRET >&2; exit 1",
    "bad-reply": "echo SECRET",
    "timeout": "exec sleep 600",
}
TESTED = "rules: {tested: {on: stop, changed: '*.txt', needs: pytest, block: UNTESTED}}"


def host(scratch, name, calls, file=None, **constants):
    require("node")
    source = (file or FILES[name]).read_text()
    for constant, value in constants.items():
        source, found = re.subn(rf"(?m)^const {constant} = .*;", f"const {constant} = {value!r};", source)
        assert found == 1
    job = {"bridge": str(scratch.write(scratch.home / "bridge.mjs", source)), "calls": calls}
    done = scratch.run("node", Path(__file__).with_name("host.mjs"), stdin=json.dumps(job), check=True)
    return json.loads(done.stdout)


def call(scratch, name):
    payload = scratch.payload(name)
    return [name.partition("/")[2].partition("-")[0], *payload.values()]


def event(kind, session, **more):
    return ["event", {"event": {"type": kind, "properties": {"sessionID": session, **more}}}]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("code", BROKEN_ENGINES)
def test_a_broken_engine_blocks_nothing_and_is_told_once_by_its_code(scratch, name, code):
    engine = scratch.home / "engine"
    if BROKEN_ENGINES[code]:
        scratch.write(engine, f"#!/bin/sh\n{BROKEN_ENGINES[code]}\n").chmod(0o755)
    before = call(scratch, f"{name}/{BEFORE[name]}")
    patience = {"PATIENCE_MS": 50} if code == "timeout" else {}
    seen = host(scratch, name, [before, before], COMMAND=str(engine), **patience)

    assert seen["results"] == [{"returned": None, "given": before[1:]}] * 2
    assert seen["warnings"] == [f"nudges: rules are not being applied ({code}). Check with `nudges doctor`."]


def test_openclaws_installed_plugin_says_how_to_get_nudges_back(scratch):
    scratch.nudges("install", "openclaw", check=True)
    (installed,) = (scratch.home / ".openclaw").rglob("index.js")
    before = call(scratch, f"openclaw/{BEFORE['openclaw']}")
    (warning,) = host(scratch, "openclaw", [before], installed, COMMAND=str(scratch.home / "gone"))[
        "warnings"
    ]
    assert "Run uv tool install " in warning and warning.endswith("and then nudges install openclaw")


@pytest.mark.parametrize("name", FILES)
def test_arguments_of_an_unknown_shape_block_nothing(scratch, name):
    hook = BEFORE[name].partition("-")[0]
    assert host(scratch, name, [[hook, None, None]])["results"] == [{"returned": None, "given": [None, None]}]


@pytest.mark.parametrize("name", FILES)
def test_the_installer_finds_its_two_lines(name):
    lines = FILES[name].read_text().splitlines()
    assert lines.count('const COMMAND = "nudges";') == lines.count("const FLAGS = [];") == 1


def test_opencode_continues_with_the_same_agent_but_not_after_an_interruption(scratch):
    scratch.rules("rules: {review: {on: stop, checklist: [ONE, TWO]}}")
    prompt = call(scratch, "opencode/chat.message")
    prompt[2]["message"]["agent"] = "plan"
    session = prompt[1]["sessionID"]
    idle = event("session.idle", session)

    (request,) = host(scratch, "opencode", [prompt, idle, event("session.error", session), idle])["prompts"]
    assert request["body"]["agent"] == "plan"
    assert "ONE" in request["body"]["parts"][0]["text"]


def test_an_opencode_subagents_change_counts_as_untested(scratch):
    scratch.rules(TESTED)
    prompt, write = (call(scratch, f"opencode/{n}") for n in ("chat.message", "tool.execute.before-write"))
    main, write[1]["sessionID"] = prompt[1]["sessionID"], "grandchild"
    children = [("child", main), ("grandchild", "child")]
    created = [event("session.created", own, info={"parentID": parent}) for own, parent in children]
    host(scratch, "opencode", [prompt, *created, write])
    scratch.write("new.txt", "hi\n")

    assert "UNTESTED" in str(host(scratch, "opencode", [event("session.idle", main)])["prompts"])


def test_an_openclaw_subagents_change_counts_as_untested(scratch):
    scratch.rules(TESTED)
    names = ("before_prompt_build", "subagent_spawned", "before_tool_call-write", "before_agent_finalize")
    prompt, spawned, write, stop = (call(scratch, f"openclaw/{name}") for name in names)
    write[2].update(sessionKey=spawned[2]["childSessionKey"], sessionId="child", runId="its own")
    host(scratch, "openclaw", [prompt, spawned, write])
    scratch.write("new.txt", "hi\n")

    assert "UNTESTED" in host(scratch, "openclaw", [stop])["results"][0]["returned"]["reason"]


def test_opencode_does_not_loop_without_a_journal(scratch):
    scratch.rules("rules: {never: {on: stop, block: GO_ON}}")
    scratch.write(".git/nudges", "in the way of the journal's folder")
    assert len(host(scratch, "opencode", [event("session.idle", "main")] * 2)["prompts"]) == 1


def test_an_openclaw_result_waits_for_the_judgement_of_the_calls_inside_it(scratch):
    script = """case $3 in after_tool_call) sleep 0.5; echo '"judged"' > mail;; *) cat mail;; esac"""
    engine = scratch.write("engine", f"#!/bin/sh\n{script}\n")
    engine.chmod(0o755)
    calls = [call(scratch, f"openclaw/{hook}-exec") for hook in ("after_tool_call", "tool_result_middleware")]
    assert host(scratch, "openclaw", calls, COMMAND=str(engine))["results"][1]["returned"] == "judged"
