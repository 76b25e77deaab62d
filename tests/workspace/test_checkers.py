import time

import pytest

from nudges.engine.facts import Unavailable
from nudges.model.area import Area
from nudges.projects.project import discover
from nudges.rules import programs
from nudges.workspace.facts import Workspace
from tests.programs import require
from tests.scratch import Scratch
from tests.story import Work

LINT = """
    rules:
      lint:
        edit: '*.py'
        adds: {run: [sh, lint.sh, '{file}'], timeout: 60s}
        block: 'Lint: {{ status }}.'
"""


def approve(scratch, answer="y"):
    return scratch.typing(answer, "trust")


@pytest.fixture
def work(inside):
    inside.rules(LINT)
    inside.write("lint.sh", 'touch ../ran; ! grep -n bad | sed "s|^|$1:|" | grep .')
    return Work(inside)


def test_a_projects_checker_is_skipped_with_a_note_until_a_person_approves_it(work):
    verdict = work.write("a.py", "bad\n")
    assert not verdict.refusal
    assert 'rule "lint" runs a program and is not approved yet' in verdict.note
    assert work.scratch.nudges("trust", stdin="y\n").returncode == 2
    assert approve(work.scratch, "n").returncode == 1
    assert "not approved" in work.scratch.nudges("try", "--edit", "a.py", "--content", "bad").stderr
    assert not (work.scratch.root / "../ran").exists()
    assert "sh lint.sh '{file}'" in approve(work.scratch).stdout
    assert (
        work.write("b.py", "ok\nbad\n").refusal == "nudges (lint): Lint: exit status 1.\nb.py\n  b.py:2:bad"
    )
    work.scratch.nudges("trust", "--revoke", check=True)
    assert not work.write("b.py", "bad\n").refusal


def test_a_checker_that_is_missing_in_one_package_still_runs_in_another(scratch):
    scratch.write("a/keep"), scratch.write("b/lint", "#!/bin/sh\nexit 1\n").chmod(0o755)
    checker = programs.checker(("./lint",))
    workspace = Workspace(discover(str(scratch.root)), approved=[checker.invocation])
    with pytest.raises(Unavailable):
        workspace.in_area(Area(package="a")).check(checker, "x.py", "")
    assert workspace.in_area(Area(package="b")).check(checker, "x.py", "")


def test_approval_is_for_that_program_at_that_path(work, tmp_path):
    approve(work.scratch)
    work.scratch.rules(LINT.replace("Lint:", "Reworded:"))
    assert work.write("a.py", "bad\n").refusal
    copy = Scratch(tmp_path / "copy", work.scratch.home)
    copy.rules(LINT)
    assert "not approved" in Work(copy).write("a.py", "bad\n").note
    work.scratch.rules(LINT.replace("[sh,", "[bash,"))
    assert "not approved" in work.write("a.py", "bad\n").note


def test_the_persons_own_checker_needs_no_approval_and_only_new_complaints_count(work):
    work.scratch.personal_rules(LINT)
    work.scratch.rules("")
    work.scratch.write("a.py", "bad one\n")
    assert not work.write("a.py", "ok\nbad one\n").refusal
    refusal = work.write("a.py", "bad two\nok\nbad one\n").refusal
    assert "bad two" in refusal
    assert "bad one" not in refusal
    assert "bad three" in work.shell("echo bad three >> a.py").context


def test_a_runaway_checker_is_ended_with_its_children_and_named(work):
    require("ps")
    work.scratch.personal_rules(LINT.replace(", timeout: 60s", ""))
    work.scratch.rules("rules: {other: {edit: '*.py', hint: Still here.}}")
    work.scratch.write("lint.sh", "sleep 600 & echo $! > ../child; wait")
    verdict = work.write("a.py", "x\n")
    assert 'rule "lint" was skipped: sh was still running after 1 s' in verdict.note
    assert verdict.hints == ("Still here.",)
    child = (work.scratch.root / "../child").read_text().strip()
    for _ in range(200):
        if work.scratch.run("ps", "-o", "state=", "-p", child).stdout.strip() in ("", "Z"):
            return
        time.sleep(0.05)
    pytest.fail("the checker's child is still running")


def test_a_checker_that_is_not_installed_is_named(work):
    work.scratch.personal_rules(LINT.replace("[sh,", "[no-such-linter,"))
    work.scratch.rules("")
    assert "no-such-linter could not be started" in work.write("a.py", "x\n").note


@pytest.mark.parametrize("strict", [False, True])
def test_a_workspace_starts_nothing_that_it_was_not_told_is_approved(work, strict):
    checker, project = programs.checker(("sh", "lint.sh", "{file}"), 60, strict=strict), discover()
    with pytest.raises(Unavailable, match="not approved"):
        Workspace(project, approved={("sh", "other.sh")}).check(checker, "a.py", "bad")
    assert not (work.scratch.root / "../ran").exists()
    assert Workspace(project, approved={checker.invocation}).check(checker, "a.py", "bad")
