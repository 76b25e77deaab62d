"""What makes a cycle, with real commits and pushes."""

import json

import pytest

from tests.install.repository import attempts, with_remote

COMMIT, PUSH = ["pre-commit 1/1"], ["pre-push 1/1"]


@pytest.fixture
def gated(nudges, machine):
    machine.write(".nudges.json", json.dumps({"pre-commit": ["Read the diff."], "pre-push": ["Test."]}))
    nudges("install git")
    return machine


def held(scratch, *arguments):
    return "NUDGE" in scratch.git(*arguments, check=False).stderr


def test_the_first_commit_is_held_and_so_is_each_new_tree(gated):
    for text in ("one", "two"):
        gated.git("add", gated.write("a", text))
        assert attempts(gated, "commit", "-mx") == COMMIT


@pytest.mark.parametrize("how", [["-a"], ["a"]], ids=["commit -a", "commit PATH"])
def test_what_git_stages_for_the_commit_itself_counts(gated, how):
    gated.write("a", "one")
    gated.commit()
    gated.write("a", "two")
    assert held(gated, "commit", "-mx", *how)
    gated.write("a", "three")
    assert attempts(gated, "commit", "-mx", *how) == COMMIT
    assert gated.git("show", "HEAD:a").stdout == "three"


def test_amending_is_held_only_for_new_content(gated):
    gated.git("add", gated.write("a", "one"))
    assert attempts(gated, "commit", "-mx") == COMMIT
    assert attempts(gated, "commit", "--amend", "-my") == []
    gated.git("add", gated.write("a", "two"))
    assert attempts(gated, "commit", "--amend", "-my") == COMMIT


def test_a_commit_from_a_subfolder_is_the_same_cycle(gated):
    gated.git("add", gated.write("web/a", "one"))
    assert held(gated, "commit", "-mx")
    assert attempts(gated, "commit", "-mx", cwd="web") == []


def test_each_set_of_pushed_refs_is_a_cycle_deletions_included(gated):
    with_remote(gated)
    assert held(gated, "push", "origin", "main")
    assert attempts(gated, "push", "origin", "main", "main:other") == PUSH
    assert attempts(gated, "push", "origin", "--delete", "other") == PUSH
    assert gated.git("ls-remote", "origin").stdout.count("refs/heads") == 1


def test_a_push_of_nothing_is_not_held(gated):
    with_remote(gated).git("push", "--no-verify", "origin", "main")
    assert attempts(gated, "push", "origin", "main") == []


def test_a_checklist_for_agents_lets_a_person_through(gated):
    (gated.root / ".nudges.json").unlink()
    gated.rules("rules: {review: {on: pre-commit, by: agent, checklist: [Read the diff.]}}")
    assert attempts(gated, "commit", "--allow-empty", "-mx") == []
    assert attempts(gated, "commit", "--allow-empty", "-mx", env={"CLAUDECODE": "1"}) == COMMIT


def test_a_malformed_file_holds_the_commit_with_its_line(gated):
    gated.write(".nudges.json", '{\n"pre-commit": ["a",]\n}')
    done = gated.run(".git/hooks/pre-commit")
    assert done.returncode == 2 and ".nudges.json:2: JSON allows no trailing comma" in done.stderr


def test_state_that_cannot_be_written_lets_the_commit_pass_with_a_warning(gated):
    gated.write(".git/nudges", "a file in the folder's place")
    assert "let the action pass" in gated.git("commit", "--allow-empty", "-mx").stderr
