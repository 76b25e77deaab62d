"""A fault that one reply cannot carry is told by the next one that can, and only once."""

import pytest

from tests.adapters.wires import WIRES

RULES = """
    rules:
      lint: {edit: "*.py", adds: {run: [ruff, check]}, block: Lint.}
      guard: {edit: "*.py", block: Guarded.}
      secret: {prompt: password, block: No.}
      slow: {prompt: {regex: '(a|aa)+$'}, hint: Never.}
      review: {on: stop, checklist: [Review.]}
"""


@pytest.fixture(params=["opencode", "openclaw"])
def wire(request, scratch):
    """An agent that shows the user no note of ours."""
    scratch.rules(RULES)
    return WIRES[request.param](scratch)


def quiet_calls(wire):
    tool, arguments = wire.tool({"neutral": "shell", "command": "ls"})
    moments = ("before", "after", "before", "after")
    return "".join(wire.send(moment, tool=tool, arguments=arguments).context for moment in moments)


def test_a_fault_beside_a_refused_call(wire):
    tool, arguments = wire.tool({"neutral": "write", "path": "a.py", "content": "x"})
    assert "Guarded." in wire.send("before", tool=tool, arguments=arguments).refusal
    assert quiet_calls(wire).count('rule "lint" runs a program and is not approved') == 1


def test_a_fault_beside_a_refused_prompt(wire):
    assert wire.send("prompt", text=f"password {'a' * 60}!").refusal
    assert quiet_calls(wire).count('rule "slow" was skipped') == 1


def test_a_fault_at_a_stop_is_told_at_the_next_start(wire):
    wire.scratch.write(".git/nudges", "a file in the folder's place")
    assert not wire.send("stop").refusal
    assert 'rule "review" let the action pass' in wire.send("start").context
    assert "review" not in quiet_calls(wire)


def test_each_session_hears_of_a_broken_rule_once_and_none_after_it_is_mended(scratch):
    def said(hook, session):
        payload = scratch.payload(f"cursor-unrecorded/{hook}", conversation_id=session)
        return str(scratch.hook(payload, "cursor"))

    scratch.rules("rules:\n" + "".join(f"  r{n}: {{shell: ls, zzzz: no}}\n" for n in range(9)))
    first = said("sessionStart", "b")
    assert [n for n in range(9) if f'rule "r{n}"' in first] == list(range(9))
    said("stop", "a")
    assert ["zzzz" in said("beforeSubmitPrompt", session) for session in "baa"] == [False, True, False]
    said("stop", "c")
    scratch.rules("")
    assert "zzzz" not in said("sessionStart", "d")


def test_many_broken_rules_do_not_hide_another_fault(wire):
    wire.scratch.rules(RULES + "".join(f"      r{n}: {{shell: ls, zzzz: no}}\n" for n in range(12)))
    assert "and 2 more" in quiet_calls(wire)
    assert wire.send("prompt", text=f"password {'a' * 60}!").refusal
    assert quiet_calls(wire).count('rule "slow" was skipped') == 1
