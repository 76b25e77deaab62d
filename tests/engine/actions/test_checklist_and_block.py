import re

from tests.story import Story

TWO = "rules: {review: {on: [stop, subagent-stop, exit-plan-mode], checklist: [First., Second.]}}"


def steps(verdicts):
    return [" ".join(re.findall(r"^NUDGE \S+ (\S+)", one.refusal, re.MULTILINE)) for one in verdicts]


def test_a_checklist_gives_one_message_an_attempt_and_then_stays_finished():
    story = Story(TWO)
    verdicts = [story.stop(turn="1") for _ in range(4)]
    assert verdicts[0].refusal == "NUDGE stop 1/2\n\nFirst.\n\nThen try to stop again."
    assert steps(verdicts) == ["1/2", "2/2", "", ""]


def test_each_turn_agent_and_moment_has_its_own_cycle():
    story = Story(TWO)
    verdicts = [
        story.stop(turn="1"),
        story.stop(turn="2"),
        story.tell("exit-plan-mode", turn="2"),
        story.tell("subagent-stop", turn="2", subagent_id="a"),
        story.tell("subagent-stop", turn="2", subagent_id="b"),
        story.tell("subagent-stop", turn="2", subagent_id="a"),
    ]
    assert steps(verdicts) == ["1/2"] * 5 + ["2/2"]


def test_a_prompt_that_nobody_typed_starts_no_cycle():
    story = Story(TWO)
    story.prompt(turn="1")
    first = story.stop(turn="1")
    story.prompt(turn="2", automatic=True)
    assert steps([first, story.stop(turn="2"), story.stop(turn="2")]) == ["1/2", "2/2", ""]


def test_with_no_turn_id_and_no_prompt_hook_a_first_stop_starts_the_cycle():
    story = Story(TWO)
    verdicts = []
    for automatic in (False, True, True, False):
        story.now += 1
        verdicts.append(story.stop(automatic=automatic))
    assert steps(verdicts) == ["1/2", "2/2", "", "1/2"]


def test_a_changed_checklist_starts_again():
    story = Story(TWO)
    story.stop(turn="1")
    story.rules = Story(TWO.replace("Second", "Other")).rules
    assert steps([story.stop(turn="1")]) == ["1/2"]


def test_one_attempt_advances_one_checklist():
    story = Story("rules: {a: {on: stop, checklist: [A.]}, b: {on: stop, checklist: [B., C.]}}")
    assert steps(story.stop(turn="1") for _ in range(4)) == ["1/1", "1/2", "2/2", ""]


def test_the_last_hold_that_a_harness_honours_carries_every_message_left():
    story = Story(
        f"rules: {{a: {{on: stop, checklist: {list('abcdefghij')}}}, b: {{on: stop, checklist: [k]}}}}"
    )
    delivered = steps(story.stop(turn="1", holds=8) for _ in range(9))
    assert delivered == [*(f"{n}/10" for n in range(1, 8)), "8/10 9/10 10/10 1/1", ""]


def test_without_news_a_stop_is_blocked_once_a_turn_and_then_the_user_is_told_once():
    story = Story("rules: {a: {on: stop, block: A.}, b: {on: stop, block: B.}}")
    verdicts = [story.stop(turn="1") for _ in range(3)]
    assert [bool(one.refusal) for one in verdicts] == [True, False, False]
    assert [len(one.notes) for one in verdicts] == [0, 2, 0]
    assert story.stop(turn="2").refusal


def test_a_wrappers_stop_is_bounded_too():
    story, held = Story("rules: {a: {on: stop, block: A.}}"), []
    for _ in range(5):
        story.now += 1
        held.append(bool(story.stop(session="", cycle="one").refusal))
    assert held == [True] + [False] * 4


def test_a_stop_rule_lets_a_read_pass():
    assert not Story("rules: {a: {on: stop, block: A.}}").tell("read", targets=("a",)).refusal


def test_with_nothing_to_count_on_a_checklist_passes_and_a_block_holds_once():
    passed = Story(TWO).stop(session="")
    assert not passed.refusal
    assert "let the action pass" in passed.note
    story = Story("rules: {a: {on: stop, block: A.}}")
    assert story.stop(session="").refusal
    assert not story.stop(session="", automatic=True).refusal


def test_a_checklist_on_a_command_holds_its_rewrite_back_too():
    story = Story("rules: {ship: {shell: pnpm publish, checklist: [Bump.]}, r: {shell: npm, rewrite: pnpm}}")
    held, passed = (story.shell("npm publish", turn="1") for _ in range(2))
    assert (held.refusal.splitlines()[0], held.text) == ("NUDGE ship 1/1", None)
    assert (passed.refusal, passed.text) == ("", "pnpm publish")
