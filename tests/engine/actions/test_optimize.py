import pytest

from tests.story import Story

RULE = "rules: {sharpen: {on: prompt, optimize: Be specific.}}"
BLOCKING = frozenset({"context", "block", "note", "optimize"})
SUPERSEDING = BLOCKING | {"supersede"}
BETTER = "Fix the failing test in tests/test_app.py, then run the whole suite and report what changed."


@pytest.fixture
def story():
    return Story(RULE, answer=BETTER)


def test_only_the_first_prompt_of_a_session_is_optimised(story):
    first = story.prompt("fix {it}", can=SUPERSEDING)
    assert f"<optimized_prompt>\n{BETTER}\n</optimized_prompt>" in first.context
    assert "canonical" in first.context
    assert not story.prompt("and more", can=SUPERSEDING).hints
    assert story.prompt("fix {it}", can=SUPERSEDING, session="new").hints
    assert all(part in story.world.requests[0] for part in ("Be specific.", "fix {it}"))
    assert len(story.world.requests) == 2


@pytest.mark.parametrize("session", ["s", "new"])
@pytest.mark.parametrize("again", [BETTER, BETTER.replace(" ", "\n  "), f"{BETTER} Be quick.", "fix it"])
def test_where_a_prompt_cannot_be_replaced_it_is_blocked_and_its_resubmission_passes(story, session, again):
    assert BETTER in story.prompt("fix it", can=BLOCKING).refusal
    assert not story.prompt(again, can=BLOCKING, session=session).refusal
    assert not story.prompt("next", can=BLOCKING, session=session).refusal


def test_an_offer_serves_once_and_not_for_another_prompt(story):
    story.prompt("fix it", can=BLOCKING)
    story.world.answer = "Something else."
    assert story.prompt("write docs", can=BLOCKING, session="2").refusal
    assert not story.prompt(BETTER, can=BLOCKING, session="3").refusal
    assert story.prompt(BETTER, can=BLOCKING, session="4").refusal


def test_an_offer_taken_up_in_the_same_session_is_used_up(story):
    story.prompt("fix it", can=BLOCKING)
    story.prompt(BETTER, can=BLOCKING)
    assert story.prompt("fix it", can=BLOCKING, session="new").refusal


@pytest.mark.parametrize("can", [BLOCKING, SUPERSEDING])
def test_a_failure_blocks_once_and_loses_nothing(can):
    story, prompt = Story(RULE), "a long prompt\n" * 2000
    refusal = story.prompt(prompt, can=can).refusal
    assert "Submit it again" in refusal
    assert refusal.endswith(prompt)
    assert not story.prompt(prompt, can=can, session="new").refusal


def test_a_headless_run_is_never_blocked(story):
    assert BETTER in story.prompt(can=BLOCKING, headless=True).context
    failed = Story(RULE).prompt(can=BLOCKING, headless=True)
    assert not failed.refusal
    assert "was skipped" in failed.note


def test_commands_automatic_prompts_and_resumed_sessions_are_left_alone(story):
    story.tell("session-start", origin="resumed", session="old")
    for fields in (
        {"text": "/review x", "session": "begun by a command"},
        {"text": "yes, go on", "session": "begun by a command"},
        {"text": " "},
        {"automatic": True},
        {"subagent_id": "a"},
        {"session": "old"},
        {"session": ""},
    ):
        assert not story.prompt(can=BLOCKING, **fields).refusal
    assert not story.world.requests
    assert story.prompt("/usr/bin/env is broken", can=BLOCKING).refusal


def test_a_first_prompt_that_does_not_match_is_still_the_first():
    story = Story(RULE.replace("on: prompt", "prompt: fix"), answer=BETTER)
    story.prompt("hello", can=BLOCKING)
    assert not story.prompt("fix it", can=BLOCKING).refusal
