"""What makes a cycle, with real commits and pushes."""

import json

import pytest

from tests.install.repository import attempts, with_remote

COMMIT, PUSH = ["pre-commit 1/1"], ["pre-push 1/1"]


@pytest.fixture
def repository(nudges, machine):
    machine.write(".nudges.json", json.dumps({"pre-commit": ["Read the diff."], "pre-push": ["Test."]}))
    nudges("install git")
    return machine


def held(scratch, *arguments):
    return "NUDGE" in scratch.git(*arguments, check=False).stderr


def test_the_first_commit_is_held_and_so_is_each_new_tree(repository):
    for text in ("one", "two"):
        repository.git("add", repository.write("a", text))
        assert attempts(repository, "commit", "-mx") == COMMIT


@pytest.mark.parametrize("how", [["-a"], ["a"]], ids=["commit -a", "commit PATH"])
def test_what_git_stages_for_the_commit_itself_counts(repository, how):
    repository.write("a", "one")
    repository.commit()
    repository.write("a", "two")
    assert held(repository, "commit", "-mx", *how)
    repository.write("a", "three")
    assert attempts(repository, "commit", "-mx", *how) == COMMIT
    assert repository.git("show", "HEAD:a").stdout == "three"


def test_amending_is_held_only_for_new_content(repository):
    repository.git("add", repository.write("a", "one"))
    assert attempts(repository, "commit", "-mx") == COMMIT
    assert attempts(repository, "commit", "--amend", "-my") == []
    repository.git("add", repository.write("a", "two"))
    assert attempts(repository, "commit", "--amend", "-my") == COMMIT


def test_a_commit_from_a_subfolder_is_the_same_cycle(repository):
    repository.git("add", repository.write("web/a", "one"))
    assert held(repository, "commit", "-mx")
    assert attempts(repository, "commit", "-mx", cwd="web") == []


def test_each_set_of_pushed_refs_is_a_cycle_deletions_included(repository):
    with_remote(repository)
    assert held(repository, "push", "origin", "main")
    assert attempts(repository, "push", "origin", "main", "main:other") == PUSH
    assert attempts(repository, "push", "origin", "--delete", "other") == PUSH
    assert repository.git("ls-remote", "origin").stdout.count("refs/heads") == 1


def test_a_push_of_nothing_is_not_held(repository):
    with_remote(repository).git("push", "--no-verify", "origin", "main")
    assert attempts(repository, "push", "origin", "main") == []


def test_a_checklist_for_agents_lets_a_person_through(repository):
    (repository.root / ".nudges.json").unlink()
    repository.rules("rules: {review: {on: pre-commit, by: agent, checklist: [Read the diff.]}}")
    assert attempts(repository, "commit", "--allow-empty", "-mx") == []
    assert attempts(repository, "commit", "--allow-empty", "-mx", env={"CLAUDECODE": "1"}) == COMMIT


def test_a_malformed_file_holds_the_commit_with_its_line(repository):
    repository.write(".nudges.json", '{\n"pre-commit": ["a",]\n}')
    done = repository.run(".git/hooks/pre-commit")
    assert done.returncode == 2 and ".nudges.json:2: JSON allows no trailing comma" in done.stderr


def test_state_that_cannot_be_written_lets_the_commit_pass_with_a_warning(repository):
    repository.write(".git/nudges", "a file in the folder's place")
    assert "let the action pass" in repository.git("commit", "--allow-empty", "-mx").stderr
