"""Agents change. A call that nudges cannot understand passes, and the user is told once."""

import time

import pytest

from nudges.agents import registry
from tests.adapters.wires import WIRES


@pytest.fixture(params=WIRES)
def wire(request, scratch):
    scratch.rules("use: [safe-git]")
    time.sleep(0.025)  # No skip list is written from a rule file that has only just changed.
    return WIRES[request.param](scratch)


def said(wire, tool="", arguments=None):
    """All that follows from two calls of that tool, or of a harmless command."""
    if not tool:
        tool, arguments = wire.tool({"neutral": "shell", "command": "ls"})
    heard = [wire.send(moment, tool=tool, arguments=arguments) for moment in ("before", "after") * 2]
    assert not any(one.refusal for one in heard)
    return "".join(one.context + one.shown for one in heard)


def test_a_new_tool_is_told_once(wire):
    said(wire)
    assert said(wire, "Execute", {"script": "git push -f"}).count('does not know the tool "Execute"') == 1
    assert "Execute" not in said(wire, "Execute", {"script": "git push -f"})


def test_a_new_event_is_told_once_with_the_next_reply(wire):
    said(wire)
    recording = f"{wire.folder or wire.name}/{wire.recordings['before']}"
    for _ in range(2):
        payload = wire.scratch.payload(recording)
        wire.fill(payload, "before", "", "", None, 0, "")
        payload.update({"hook_event_name": "BeforeCall"} if "hook_event_name" in payload else {})
        assert wire.scratch.hook(payload, *wire.command("BeforeCall")) == {}
    assert said(wire).count('does not know the event "BeforeCall"') == 1


def test_a_payload_that_names_no_event_is_told_at_once(scratch):
    scratch.rules("use: [safe-git]")
    payload = scratch.payload("claude/PreToolUse-Bash")
    payload["event"] = payload.pop("hook_event_name")
    assert "its event has no name" in scratch.hook(payload, "claude")["systemMessage"]
    assert scratch.hook(payload, "claude") == {}


def test_a_call_that_names_no_tool_is_told(scratch):
    scratch.rules("use: [safe-git]")
    payload = scratch.payload("claude/PreToolUse-Bash")
    payload["tool"] = payload.pop("tool_name")
    assert "Claude Code did not name its tool" in scratch.hook(payload, "claude")["systemMessage"]


@pytest.mark.parametrize("name", registry.NAMES)
def test_every_event_that_an_agents_entries_have_is_known(name):
    settings = registry.settings(name)
    owner = registry.adapter(settings.entries_of or name)
    known = {event.lower() for event in owner.events}
    assert {event.lower() for event in (*settings.events, *settings.further_events)} <= known
