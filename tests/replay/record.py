"""Sessions of the real agents under the rules in recorded/rules.yaml, and what fired in them.

`python -m tests.replay.record` makes the files in recorded/ anew.
"""

import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

from tests.agents.rig import AGENTS, call, edit, read, say, shell, spawn, write
from tests.agents.rig.claude import exit_plan_mode
from tests.scratch import BIN, RECORDED_PROJECT, Scratch

RECORDED = Path(__file__).parent / "recorded"
SERVER = [sys.executable, str(Path(__file__).with_name("index_server.py"))]
SETTINGS = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json"}
EVENTS = [
    *("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure"),
    *("Stop", "SubagentStart", "SubagentStop", "PostCompact"),
]
WORK = [
    shell("echo old"),
    shell("rm -rf build"),
    shell("grep x src/app.py"),
    shell("grep y src/app.py"),
    shell("pwd"),
    shell("pwd"),
    write("uv.lock", "x\n"),
    write("src/loud.py", "print(2)\n"),
    write("src/new.py", "# TODO\n"),
    edit("src/app.py", "x = 1", "x = 2"),
    edit("src/app.py", "print(x)", "print(x)\ny = 3"),
    edit("src/app.py", "absent", "print(4)"),
    read("src/app.py"),
    shell("git commit --allow-empty -m one"),
    shell("git switch -c feature"),
    shell("git commit --allow-empty -m two"),
    shell("git status"),
    spawn("Look around."),
]
ENDING = [shell("wc absent"), say("Done."), shell("wc /dev/null"), say("Done now.")]
WORKER = [shell("grep z src/app.py"), shell("git status"), say("Nothing there.")]

# What a fixture does not need: bulk, and anything that describes the machine.
DROPPED_KINDS = re.compile(
    r"api-request.*|atis-latch|world_state|token_.*|additional_tools|thread_settings.*"
)
DROPPED_KEYS = {
    *("base_instructions", "replacement_history", "guardian_history", "retained_context", "metadata"),
    *("permission_profile", "file_system_sandbox_policy", "collaboration_mode", "modelUsage", "usage"),
    *("internal_chat_message_metadata_passthrough", "rendered", "hookTextLead", "resume_metadata"),
}
LONGEST_TEXT = 400


def set_up(agent, folder, *, hooks=True):
    scratch = Scratch(folder.resolve() / "project", folder.resolve() / "home")
    agent.prepare(scratch.home, scratch.root)
    scratch.write("src/app.py", "x = 1\nprint(x)\n")
    scratch.write("nudges.yaml", (RECORDED / "rules.yaml").read_text())
    scratch.write(".claude/commands/ship.md", "Ship it.\n")
    if hooks:
        entry = [{"hooks": [{"type": "command", "command": f"nudges hook {agent.name}"}]}]
        scratch.write(SETTINGS[agent.name], json.dumps({"hooks": dict.fromkeys(EVENTS, entry)}))
    scratch.commit()
    return scratch


def play(agent, scratch):
    def run(prompt, script=(), **options):
        done = agent.run(scratch.root, prompt, script, home=scratch.home, path=[BIN], env=identity, **options)
        assert done.exit_code == 0, done
        return done

    identity = {name: value for name, value in scratch.env.items() if name.startswith("GIT_")}
    return {"claude": _claude, "codex": _codex}[agent.name](run, scratch)


def _claude(run, _scratch):
    servers = {"mcpServers": {"index": {"command": SERVER[0], "args": SERVER[1:]}}}
    mcp = {"args": ["--mcp-config", json.dumps(servers)], "allow": ["mcp__index__explore"]}
    own = [
        write("src/app.py", "x = 5\nprint(x)\n"),
        [shell("echo old one"), shell("echo old two")],
        shell("cd src"),
        shell("echo > scratch.txt"),
    ]
    run("Prepare the deploy.", [*WORK, *own, *ENDING], subagent=WORKER)
    background = call("Agent", {"description": "task", "prompt": "Wait.", "subagent_type": "general-purpose"})
    waiting = [write("src/later.py", "z = 1\n"), background, say("Waiting."), shell("pwd"), *ENDING]
    run("/ship the deploy", [shell("pwd"), *waiting], subagent=[say("Ready.", delay=3)], resume=True)
    summary = [say("<summary>Some work was done.</summary>")]
    run("/compact", summary, side=summary, resume=True)
    run("Go on.", [shell("grep a b"), call("mcp__index__explore", {}), shell("grep c d")], resume=True, **mcp)
    run("Try another way.", [shell("echo old fork")], resume=True, args=["--fork-session"])
    return run("Make a plan.", [*exit_plan_mode("A plan."), call("ExitPlanMode", {})], plan=True)


def _codex(run, scratch):
    def script(source):
        return call("exec", source)

    free = {"sandbox": "danger-full-access"}
    mcp = ["-c", f"mcp_servers.index={{command={json.dumps(SERVER[0])},args={json.dumps(SERVER[1:])}}}"]
    move = _patch("Update File: src/app.py", "*** Move to: src/b.py", "@@", "-x = 2", "+x = 2  # TODO")
    own = [
        script("for (const n of [1, 2]) await tools.exec_command({cmd: `grep ${n} src/app.py`})"),
        script("if (false) await tools.exec_command({cmd: 'rm -rf never'})"),
        script("await tools.exec_command({cmd: 'rm -rf a'}); await tools.exec_command({cmd: 'rm -rf b'})"),
        script(f"await tools.exec_command({{cmd: 'echo > scratch.txt', workdir: '{scratch.root}/src'}})"),
        script(f"const patch = `{_patch('Add File: b.lock', '+x')}`; await tools.apply_patch(patch)"),
        script(f"await tools.apply_patch({json.dumps(move)}.trim())"),
        shell(f"apply_patch <<'E'\n{_patch('Add File: src/app.py', '+# TODO again')}\nE"),
    ]
    run("Prepare the deploy.", [*WORK, *own, *ENDING], subagent=WORKER, **free)
    large = call("exec", "await tools.exec_command({cmd: 'pwd'})", tokens=5000)
    compacted = [large, shell("grep a b"), script("await tools.mcp__index__explore({})"), shell("grep c d")]
    limit = ["-c", "model_auto_compact_token_limit=3000"]
    run("Go on.", compacted, resume=True, args=[*limit, *mcp], **free)
    direct = [
        call("exec_command", {"cmd": "echo old"}),
        call("exec_command", {"cmd": "rm -rf build"}),
        call("apply_patch", _patch("Add File: src/c.py", "+print(1)")),
        call("mcp__index.explore", {}),
        call("exec_command", {"cmd": "grep e f"}),
        call("multi_agent_v1.spawn_agent", {"message": "Check the deploy.", "fork_context": True}),
        call("multi_agent_v1.wait_agent", {"targets": ["ID"]}, find={"ID": r'agent_id\\":\\"([0-9a-f-]+)'}),
    ]
    worker = [call("exec_command", {"cmd": "git status"})]
    return run("Deploy with an older model.", direct, subagent=worker, args=["-m", "gpt-5.5", *mcp], **free)


def _patch(header, *lines):
    return "\n".join(["*** Begin Patch", f"*** {header}", *lines, "*** End Patch"])


def figures(report):
    """What `stats --json` and `replay --json` have to agree on."""
    return {one["rule"]: {"fired": one["fired"], "paced": one["paced"]} for one in report["rules"]}


def live(scratch):
    return figures(json.loads(scratch.nudges("stats", "--json", check=True).stdout))


def _trimmed(value):
    if isinstance(value, dict):
        return {key: _trimmed(item) for key, item in value.items() if key not in DROPPED_KEYS}
    if isinstance(value, list):
        return [_trimmed(item) for item in value]
    return value[:LONGEST_TEXT] if isinstance(value, str) else value


def _is_kept(entry):
    body = entry.get("payload", {})
    if entry["type"] == "attachment":
        return entry["attachment"]["type"] in ("date", "hook_additional_context", "queued_command")
    if body.get("type") == "message" and body["role"] != "assistant":
        return False
    return not DROPPED_KINDS.fullmatch(body.get("type", entry["type"]))


def record(agent, folder):
    scratch = set_up(agent, folder)
    target = RECORDED / agent.name
    transcripts = play(agent, scratch).transcripts
    shutil.rmtree(target, ignore_errors=True)
    moves = {str(scratch.root): RECORDED_PROJECT, str(scratch.home): "/home/dev"}
    moves |= {re.sub(r"\W|_", "-", old): re.sub(r"\W|_", "-", new) for old, new in moves.items()}
    for path in transcripts:
        name, content = str(Path(*path.relative_to(scratch.home).parts[1:])), path.read_text()
        for old, new in moves.items():
            name, content = name.replace(old, new), content.replace(old, new)
        entries = filter(_is_kept, map(json.loads, content.splitlines()))
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_text(
            "".join(json.dumps(_trimmed(one), separators=(",", ":")) + "\n" for one in entries)
        )
    (target / "live.json").write_text(json.dumps(live(scratch), indent=2) + "\n")


if __name__ == "__main__":
    for name in sys.argv[1:] or SETTINGS:
        with tempfile.TemporaryDirectory() as folder:
            record(AGENTS[name], Path(folder))
