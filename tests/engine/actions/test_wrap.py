import pytest
from hypothesis import given
from hypothesis import strategies as st

from nudges.engine.actions.wrap import wrap
from nudges.model.event import Event
from tests.story import Story

ANY_TEXT = st.text(st.characters() | st.characters(categories=["Cs"]) | st.sampled_from("\n\r="))
TASKS = ANY_TEXT | st.builds(
    "".join, st.lists(ANY_TEXT | st.sampled_from(wrap("Brief.", "a").splitlines(True)))
)


@given(ANY_TEXT, ANY_TEXT)
def test_the_task_stands_exactly_between_delimiters_that_it_does_not_hold(brief, task):
    begin, _, rest = wrap(brief, task).removeprefix(f"{brief}\n\n").partition("\n")
    inner, _, end = rest.rpartition("\n")
    assert inner == task
    assert begin not in task
    assert end not in task


@given(st.just("Brief.") | ANY_TEXT, TASKS)
def test_wrapping_twice_equals_wrapping_once(brief, task):
    assert wrap(brief, wrap(brief, task)) == wrap(brief, task)


@given(TASKS, st.data())
def test_an_altered_or_partial_wrapper_is_wrapped_again(task, data):
    wrapped = wrap("Brief.", task)
    start = data.draw(st.integers(0, len(wrapped)))
    altered = (
        wrapped[:start] + data.draw(st.text(max_size=2)) + wrapped[start + data.draw(st.integers(0, 3)) :]
    )
    assert (wrap("Brief.", altered) == altered) == (altered == wrapped)


def test_a_task_that_quotes_a_whole_wrapper_is_wrapped():
    task = f"Explain this:\n{wrap('Brief.', 'a')}"
    assert f"=\n{task}\n=" in wrap("Brief.", task)


def test_several_rules_make_one_wrapper_that_another_process_knows_again():
    wrapped = Story("use: [delegate]").tell("spawn", text="Review a.py").text
    assert wrapped.count("BEGIN TASK") == 1
    assert wrapped.index("only this slice") < wrapped.index("compact") < wrapped.index("Review a.py")
    assert Story("use: [delegate]").tell("spawn", text=wrapped).text is None


@pytest.mark.parametrize(
    ("requested", "limit"),
    [
        (None, 1800),
        (0, 1800),
        (-1, 1800),
        ("60", 1800),
        (True, 1800),
        (float("nan"), 1800),
        (1801, 1800),
        (1800, None),
        (5, None),
    ],
)
def test_the_run_limit_is_set_or_capped_even_for_a_wrapped_task(requested, limit):
    story = Story("use: [delegate]")
    first = story.tell("spawn", text="Task", limit=requested)
    assert first.limit == story.tell("spawn", text=first.text, limit=requested).limit == limit


def test_workers_get_no_reminder_and_their_spawns_are_not_wrapped():
    story = Story("use: [delegate]")
    assert story.prompt().hints
    assert not story.prompt(subagent_id="a").hints
    assert story.tell("spawn", text="Task", subagent_id="a").text is None


def test_each_part_can_be_turned_off():
    story = Story("{use: [delegate], rules: {delegate-report: off, delegate-reminder: off}}")
    assert not story.prompt().hints
    assert "compact" not in story.tell("spawn", text="Task").text


def test_where_the_task_cannot_be_changed_the_brief_is_the_starting_context():
    story = Story("use: [delegate]")
    assert story.tell("spawn", text="Task", can=Event("spawn").can - {"input"}).text is None
    assert "only this slice" in story.tell("subagent-start", can=frozenset({"context"})).context
    assert not story.tell("subagent-start", can=frozenset()).hints
