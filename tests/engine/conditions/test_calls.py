"""`args`, `output`, `failed` and `says`."""

import pytest

from tests.story import Story


@pytest.mark.parametrize(
    ("args", "arguments", "fires"),
    [
        ("{query: {regex: '(?i)drop table'}}", {"query": "x; DROP TABLE a"}, True),
        ("{query: DROP*}", {"query": "DROP\na"}, True),
        ("{query: DROP*}", {"query": "SELECT 'DROP'"}, False),
        ("{query: '*'}", {"sql": "DROP"}, False),
        ("{repo: ['acme/*', '!acme/docs']}", {"repo": "acme/docs"}, False),
        ("{force: true, n: 3}", {"force": True, "n": 3}, True),
        ("{force: true, n: 3}", {"force": False, "n": 3}, False),
        ("{labels: urgent}", {"labels": ["bug", "urgent"]}, True),
        ("{filter: '*Zürich*'}", {"filter": {"city": "Zürich"}}, True),
    ],
)
def test_args(args, arguments, fires):
    story = Story(f"rules: {{r: {{tool: db, args: {args}, block: No.}}}}")
    assert bool(story.tell("tool", tool="db", arguments=arguments).refusal) == fires


@pytest.mark.parametrize(
    ("condition", "result", "fires"),
    [
        ("failed: true", {"succeeded": False}, True),
        ("failed: true", {"succeeded": True}, False),
        ("failed: false", {"succeeded": True}, True),
        ("failed: false", {"succeeded": False}, False),
        ("failed: false", {"succeeded": None}, False),
        ("output: Refused", {"output": "Connection Refused"}, True),
        ("output: Refused", {"output": "refused"}, False),
        ("output: Refused, failed: true", {"output": "Refused", "succeeded": True}, False),
    ],
)
@pytest.mark.parametrize("trigger", ["shell: make", "tool: Bash"])
def test_a_result_is_judged_after_the_call_and_only_then(trigger, condition, result, fires):
    story = Story(f"rules: {{r: {{{trigger}, {condition}, hint: H}}}}")
    assert not story.shell("make", **result).hints
    assert bool(story.shell("make", after=True, **result).hints) == fires


def test_what_a_hint_on_a_result_wants_is_still_seen_before_a_call():
    story = Story("rules: {r: {shell: make, failed: true, hint: H, wants: {shell: make clean}}}")
    story.shell("make clean")
    assert not story.shell("make", after=True, succeeded=False).hints


def test_groups_of_a_condition_fill_the_text():
    story = Story(
        r"""rules: {r: {shell: python, output: {regex: "named '(\\w+)'"}, block: 'Add {{ 1 }}.'}}"""
    )
    assert "Add yaml." in story.shell("python a.py", after=True, output="No module named 'yaml'").context


def test_says_ignores_case_and_is_never_silently_dead():
    story = Story("rules: {r: {on: stop, says: should work, block: Try it.}}")
    assert story.stop(message="It Should Work now.").refusal
    assert not story.stop(message="It works.").refusal
    assert "did not send the model's last message" in story.stop().note


def test_tell_is_paced_and_gives_the_model_nothing():
    story = Story("rules: {r: {read: '*.sql', tell: '{{ file }} was read.', max: 1}}")
    first, second = (story.tell("read", targets=("a.sql",)) for _ in range(2))
    assert (first.notes, first.hints, second.notes) == (('rule "r": a.sql was read.\na.sql',), (), ())
