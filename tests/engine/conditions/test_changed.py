import pytest

from tests.story import Work


@pytest.fixture
def work(inside, monkeypatch):
    inside.rules("""
        rules:
          tested: {on: [stop, subagent-stop], changed: "*.py", needs: pytest, block: Run pytest.}
    """)
    inside.write("app.py", "x = 1\n")
    inside.write("../bin/pytest", "#!/bin/sh\n! grep -q broken app.py\n").chmod(0o755)
    for wrapper in ("uv", "python"):
        inside.write(f"../bin/{wrapper}", '#!/bin/sh\nshift\nexec "$@"\n').chmod(0o755)
    monkeypatch.setenv("PATH", f"{inside.root.parent / 'bin'}:{inside.env['PATH']}")
    inside.commit()
    work = Work(inside)
    work.prompt()
    return work


def test_a_stop_is_held_until_the_needed_command_succeeds(work):
    work.write("app.py", "broken\n")
    assert work.stop().refusal == "nudges (tested): Run pytest.\nChanged: app.py"
    work.shell("pytest")
    assert "The last run failed." in work.stop().refusal
    work.write("app.py", "x = 2\n")
    work.shell("pytest")
    assert not work.stop().refusal


@pytest.mark.parametrize("command", ["uv run pytest -q", "python -m pytest", "cd . && pytest && echo ok"])
def test_other_ways_to_run_it_count(work, command):
    work.write("app.py", "x = 2\n")
    work.shell(command)
    assert not work.stop().refusal


@pytest.mark.parametrize("command", ["pytest | tail", "pytest || true", "pytest; echo done", "pytest &"])
def test_a_run_whose_status_is_hidden_does_not_count_and_the_message_says_so(work, command):
    work.write("app.py", "x = 2\n")
    work.shell(command)
    assert "exit status was hidden" in work.stop().refusal


@pytest.mark.parametrize("needs", ["{first: pytest}", "{line: pytest}", "[tox, {line: pytest}]"])
def test_a_pattern_for_the_whole_line_does_not_excuse_a_hidden_status(work, needs):
    work.scratch.rules(f"rules: {{r: {{on: stop, changed: app.py, needs: {needs}, block: No.}}}}")
    work.write("app.py", "broken\n")
    work.shell("pytest | tail")
    assert "exit status was hidden" in work.stop().refusal
    work.write("app.py", "x = 2\n")
    work.shell("pytest && echo ok")
    assert not work.stop().refusal


@pytest.mark.parametrize("command", ["pytest --version", "uv run pytest --co -q"])
def test_a_run_that_does_no_work_does_not_count(work, command):
    work.write("app.py", "x = 2\n")
    work.shell(command)
    assert work.stop().refusal


@pytest.mark.parametrize(
    ("command", "held"),
    [
        ("echo 'y = 2' >> app.py", True),
        ("echo 'y = 2' >> app.py && git commit -qam change", True),
        ("git rm -q app.py", True),
        ("echo 'y = 2' >> app.py && pytest", False),
        ("echo 'y = 2' >> app.py && pytest && echo ok", False),
        ("pytest && echo 'y = 2' >> app.py", True),
        ("pytest > log && python3 -c \"open('b.py', 'w')\"", True),
        ("mkdir out && pytest && sed -i s/1/2/ *.py", True),
        ("python3 -c \"open('b.py', 'w')\" && pytest && sed -n 1p *.py", False),
        ("python3 -c \"open('b.py', 'w')\" && pytest && git status --short", False),
        ("echo notes > notes.md; touch app.py; cat app.py", False),
    ],
)
def test_it_goes_by_content_however_a_file_is_written(work, command, held):
    work.shell(command)
    assert bool(work.stop().refusal) == held


def test_a_commit_does_not_hide_an_edit(work):
    work.write("app.py", "x = 2\n")
    work.shell("git commit -qam change")
    assert work.stop().refusal


def test_a_change_after_the_success_arms_it_again(work):
    work.write("app.py", "x = 2\n")
    work.shell("pytest")
    work.write("new.py", "")
    assert "Changed: new.py" in work.stop().refusal


@pytest.mark.parametrize("undo", ["echo 'x = 1' > app.py", "git checkout app.py", "git stash"])
def test_undoing_the_change_clears_it(work, undo):
    work.write("app.py", "x = 2\n")
    work.shell(undo)
    assert not work.stop().refusal


def test_stashing_a_change_and_bringing_it_back_does_not_clear_it(work):
    work.write("app.py", "x = 2\n")
    work.shell("git stash")
    work.shell("pytest")
    work.shell("git stash pop")
    assert work.stop().refusal


@pytest.mark.parametrize(
    "stash", ["git stash -q", "git stash && git stash list", "git stash && git stash show"]
)
def test_a_run_between_a_stash_and_its_return_does_not_count(work, stash):
    work.write("app.py", "broken\n")
    work.shell(f"{stash} && pytest && git stash pop -q")
    assert work.stop().refusal


def test_a_prompt_typed_while_a_subagent_works_does_not_clear_its_changes(work):
    work.write("app.py", "x = 2\n", subagent_id="a")
    work.tell("pause")
    work.prompt("How is it going?")
    work.tell("pause")
    assert work.tell("subagent-stop", subagent_id="a").refusal
    work.prompt(automatic=True)
    assert work.stop().refusal


def test_an_edit_that_never_happened_does_not_arm_it(work):
    work.edit("app.py", "x = 1", "x = 2")  # The user refused it.
    assert not work.stop().refusal


def test_earlier_dirt_and_a_persons_edits_between_turns_do_not_arm_it(work):
    work.scratch.write("app.py", "x = 'dirty'\n")
    work.shell("ls")
    assert not work.stop().refusal
    work.write("app.py", "x = 2\n")
    work.shell("pytest")
    work.scratch.write("app.py", "x = 'by a person'\n")
    work.prompt()
    work.shell("cat app.py")
    assert not work.stop().refusal


def test_after_three_holds_the_user_is_told_and_a_read_only_turn_passes(work):
    verdicts = [(work.write("app.py", f"broken {n}\n"), work.stop())[1] for n in range(4)]
    assert [bool(one.refusal) for one in verdicts] == [True, True, True, False]
    assert 'rule "tested" is still not met' in verdicts[-1].note
    work.prompt()
    assert not work.stop().refusal


def test_a_workers_change_holds_that_worker_and_the_main_agent(work):
    work.write("app.py", "x = 2\n", subagent_id="a", turn="its own")
    assert work.tell("subagent-stop", subagent_id="a", turn="its own").refusal
    assert not work.tell("subagent-stop", subagent_id="b").refusal
    assert work.stop().refusal
    assert not work.stop(session="another").refusal
