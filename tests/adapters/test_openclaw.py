"""Delegation in OpenClaw: which chats it covers, and Headcrab's configuration."""

import pytest

from nudges.agents import registry
from nudges.model.verdict import Verdict

SPAWN = "openclaw/before_tool_call-sessions_spawn"


@pytest.mark.parametrize(
    ("key", "chat", "is_worker"),
    [
        ("agent:main:main", "dm:", False),
        ("agent:other:main:thread:9", "dm:", False),
        ("agent:main:direct:42", "dm:42", False),
        ("agent:main:telegram:direct:42", "dm:42", False),
        ("agent:main:telegram:work:direct:42:thread:9", "dm:42", False),
        ("agent:main:matrix:dm:@me:example.org", "dm:@me:example.org", False),
        ("agent:main:telegram:group:42", "", False),
        ("agent:main:telegram:group:direct:42", "", False),
        ("agent:main:slack:channel:42", "", False),
        ("agent:main:explicit:42", "", False),
        ("agent:main:subagent:42", "", True),
        ("agent:main:acp:direct:42", "", True),
        ("agent:main:cron:42", "", True),
        ("agent:main:telegram:direct:42:subagent:7", "", True),
        ("", "", False),
    ],
)
def test_only_a_direct_chat_is_in_scope(key, chat, is_worker):
    payload = {"event": {"prompt": "hi"}, "ctx": {"sessionKey": key, "sessionId": "id"}}
    event = registry.adapter("openclaw").parse(payload, "before_prompt_build")
    assert (event.chat, bool(event.subagent_id)) == (chat, is_worker)


def prompted(scratch, config, key="agent:main:telegram:direct:42"):
    payload = scratch.payload("openclaw/before_prompt_build", config=config)
    payload["ctx"]["sessionKey"] = key
    return scratch.hook(payload, "openclaw", "before_prompt_build").get("prependContext", "")


def test_the_plugins_configuration_selects_chats_and_features(scratch):
    assert "workers" in prompted(scratch, None)
    assert "workers" in prompted(scratch, {"scope": ["dm:42"]})
    assert not prompted(scratch, {"scope": ["dm:42"]}, "agent:main:main")
    assert not prompted(scratch, {"features": {"promptReminder": False}})


def test_a_wrong_configuration_turns_delegation_off_and_says_so(scratch):
    told = prompted(scratch, {"scope": ["group:*"]})
    assert "Delegation is off" in told
    assert "workers" not in told


@pytest.mark.parametrize(("given", "used"), [(9999, 1800), (0, 1800), ("soon", 1800), (60, 60)])
def test_a_workers_run_is_limited_and_wrapped_once(scratch, given, used):
    payload = scratch.payload(SPAWN)
    payload["event"]["params"]["runTimeoutSeconds"] = given
    params = scratch.hook(payload, "openclaw", "before_tool_call")["params"]
    assert (params["runTimeoutSeconds"], params["label"]) == (used, "look")

    payload["event"]["params"] = params | {"runTimeoutSeconds": 9999}
    again = scratch.hook(payload, "openclaw", "before_tool_call")["params"]
    assert again == params | {"runTimeoutSeconds": 1800}


def test_news_of_a_crash_does_not_displace_a_question_or_a_rewrite():
    harness = registry.adapter("openclaw")
    payload = {"event": {"toolName": "exec", "params": {"command": "npm i"}}}
    verdict = Verdict(question="Sure?", text="pnpm i", hints=("A hook stopped early.",))
    reply = harness.render(verdict, harness.parse(payload, "before_tool_call"), payload)
    assert (reply["requireApproval"]["description"], reply["params"]) == ("Sure?", {"command": "pnpm i"})


def test_a_hint_on_a_call_inside_code_mode_comes_with_the_wrappers_result(scratch):
    scratch.rules("rules: {r: {shell: make, hint: Use -j.}}")
    inner = scratch.payload("openclaw/before_tool_call-exec")
    inner["event"]["params"] = {"command": "make"}
    assert scratch.hook(inner, "openclaw", "before_tool_call") == {}
    outer = scratch.payload("openclaw/tool_result_middleware-exec")
    outer["event"]["args"], outer["ctx"]["sessionId"] = {"code": "await exec()"}, inner["ctx"]["sessionId"]
    assert "Use -j." in str(scratch.hook(outer, "openclaw", "tool_result_middleware"))
