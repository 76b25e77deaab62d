"""No change to a command gets it past what the agent's own settings deny or ask about."""

import json

import pytest

from tests.adapters.wires import WIRES
from tests.agents.rig import shell

RULES = "rules: {r: {shell: pip install, rewrite: uv pip install}}"
CLAUDE, POLICY = ".claude/settings.json", "../home/.gemini/policies/own.toml"


def listed(decision, rule):
    return json.dumps({"permissions": {decision: [rule]}})


def policy(*rules):
    return "".join(f'[[rule]]\ntoolName = "run_shell_command"\n{rule}\n' for rule in rules)


def opencode(**decisions):
    return json.dumps({"permission": {"bash": decisions}})


def prefix_rule(decision):
    return f'prefix_rule(\n  pattern = ["pip", ["install", "add"]],  # Why.\n  decision = "{decision}",\n)\n'


@pytest.mark.parametrize(
    ("agent", "file", "text", "outcome"),
    [
        ("claude", CLAUDE, listed("deny", "Bash(pip install:*)"), "denied"),
        ("claude", CLAUDE, "\ufeff" + listed("deny", "Bash(* install *)"), "denied"),
        ("claude", ".claude/settings.local.json", listed("deny", "Bash(pip *)"), "denied"),
        ("claude", f"../home/{CLAUDE}", listed("deny", "Bash(pip install x)"), "denied"),
        ("claude", CLAUDE, listed("ask", "Bash(pip install *)"), "advised"),
        ("claude", CLAUDE, listed("ask", "Bash(* install *)"), "rewritten"),
        ("claude", CLAUDE, listed("deny", "Bash(pip uninstall:*)"), "rewritten"),
        ("claude", CLAUDE, listed("deny", "Read(pip install *)"), "rewritten"),
        ("claude", CLAUDE, '{"permissions": {"deny": 1', "rewritten"),
        ("codex", CLAUDE, listed("deny", "Bash(pip install:*)"), "rewritten"),
        ("codex", ".codex/rules/a.rules", prefix_rule("forbidden"), "denied"),
        ("codex", "../home/.codex/rules/default.rules", prefix_rule("prompt"), "advised"),
        ("codex", ".codex/rules/a.rules", prefix_rule("allow"), "rewritten"),
        ("gemini", POLICY, policy('commandPrefix = ["pip install"]\ndecision = "deny"'), "denied"),
        ("gemini", POLICY, policy('commandRegex = "pip (install|add)"\ndecision = "ask_user"'), "advised"),
        ("gemini", POLICY, policy("argsPattern = '\\x00\"command\":\"pip '\ndecision = 'deny'"), "denied"),
        ("gemini", POLICY, policy('commandRegex = "pip ("\ndecision = "deny"'), "rewritten"),
        (
            "gemini",
            POLICY,
            policy(
                'commandPrefix = "pip install"\ndecision = "allow"\npriority = 9',
                'commandPrefix = "pip"\ndecision = "deny"\npriority = 1',
            ),
            "rewritten",
        ),
        ("gemini", ".gemini/settings.json", '{"tools": {"exclude": ["run_shell_command(pip)"]}}', "denied"),
        ("opencode", "opencode.json", opencode(**{"*": "allow", "pip *": "deny"}), "denied"),
        ("opencode", "opencode.jsonc", "// Ours.\n" + opencode(**{"pip install*": "ask"}), "advised"),
        ("opencode", "opencode.json", opencode(**{"pip*": "deny", "pip install *": "allow"}), "rewritten"),
    ],
)
def test_a_rewrite_heeds_the_agents_own_settings(scratch, agent, file, text, outcome):
    scratch.rules(RULES), scratch.write(file, text)
    reply = intend(scratch, agent, "true && A=1 pip install x")
    assert ("settings deny this command" in reply) == (outcome == "denied")
    assert ("Use `uv pip install` here" in reply) == (outcome == "advised")
    assert ("true && A=1 uv pip install x" in reply) == (outcome == "rewritten")


@pytest.mark.parametrize(
    ("decision", "said"), [("deny", "settings deny"), ("ask", "Make the call with this")]
)
def test_a_script_cannot_change_a_command_past_them_either(scratch, decision, said):
    output = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": {"command": "other"}}}
    scratch.write("reply.json", json.dumps(output)), scratch.write(CLAUDE, listed(decision, "Bash(pip *)"))
    scratch.personal_rules("rules: {r: {shell: pip, run: cat reply.json, protocol: claude}}")
    reply = intend(scratch, "claude", "pip install x")
    assert said in reply and "updatedInput" not in reply


def test_cursors_are_read_too(scratch):
    scratch.rules(RULES), scratch.write(".cursor/cli.json", listed("deny", "Shell(pip)"))
    call = {"tool_name": "Shell", "tool_input": {"command": "pip install x"}, "conversation_id": "c"}
    assert "settings deny" in scratch.hook(call, "cursor", "preToolUse")["user_message"]


def intend(scratch, agent, command):
    wire = WIRES[agent](scratch)
    tool, arguments = wire.tool(shell(command))
    heard = wire.send("before", tool=tool, arguments=arguments)
    return json.dumps({"updatedInput": heard.arguments} if heard.arguments else heard.refusal)
