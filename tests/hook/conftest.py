import pytest


@pytest.fixture
def bash(scratch):
    """Claude Code's reply to a shell command."""

    def call(command, env=None, **changes):
        payload = scratch.payload("claude/PreToolUse-Bash", tool_input={"command": command}, **changes)
        reply = scratch.hook(payload, "claude", env=env)
        specific = reply.get("hookSpecificOutput", {})
        return {
            "hint": specific.get("additionalContext"),
            "refusal": specific.get("permissionDecisionReason"),
            "note": reply.get("systemMessage"),
        }

    return call
