"""`changed`, `unchanged` and `new`, against real commits and pushes."""

import pytest

from tests.hooked import Hooked


@pytest.fixture
def agent(scratch):
    agent = Hooked(scratch, "rules: {r: {on: [pre-commit, pre-push], changed: '*.py', run: 'note {files}'}}")
    agent.program("note")
    scratch.nudges("install", "git", check=True)
    return agent


def test_a_commit_goes_by_what_is_staged(agent):
    scratch = agent.scratch
    for name in ("a.txt", "sub/my b.py", "unstaged.py"):
        scratch.write(name)
    agent.commit("a.txt")
    assert agent.runs() == []
    agent.commit("sub", cwd="sub")
    assert agent.runs() == [["note", "sub/my b.py"]]
    scratch.write("sub/my b.py", "changed")
    scratch.git("commit", "--all", "-mx")
    assert agent.runs() == [["note", "sub/my b.py"]]
    scratch.git("rm", "sub/my b.py")
    scratch.git("commit", "-mx")
    assert agent.runs() == []


def test_a_pass_at_a_commit_is_remembered_for_those_staged_changes_alone(agent):
    scratch = agent.scratch
    scratch.git("add", scratch.write("a.py"))
    scratch.write("b.py")
    for _ in range(2):
        scratch.nudges("event", "pre-commit", check=True)
    scratch.git("add", "b.py")
    scratch.nudges("event", "pre-commit", check=True)
    assert agent.runs() == [["note", "a.py"], ["note", "a.py", "b.py"]]


def test_a_push_goes_by_the_commits_that_the_remote_lacks(agent):
    scratch = agent.scratch
    agent.with_remote()

    def push(*names, to="main"):
        for name in names:
            scratch.write(name, name + to)
            scratch.commit()
        scratch.git("push", "origin", to)
        return [sorted(names) for _, *names in agent.runs()]

    assert push("a.py", "b.py") == [["a.py", "b.py"]]
    assert push("c.txt") == []
    assert push("a b.py", "d.txt", to="HEAD:refs/heads/topic") == [["a b.py"]]
    assert push(to=":topic") == []


def test_unchanged_goes_by_the_whole_turn_and_a_change_that_is_undone_does_not_count(scratch):
    scratch.write("docs.md", "old")
    agent = Hooked(scratch, "rules: {r: {on: stop, changed: '*.py', unchanged: docs.md, block: Docs too.}}")
    agent.shell("echo new > docs.md")
    agent.write("a.py")
    assert not agent.stop().refusal
    agent.prompt()
    agent.write("docs.md", "newer"), agent.write("a.py", "y"), agent.write("docs.md", "new\n")
    assert agent.stop().refusal == "nudges (r): Docs too.\nChanged: a.py"


def test_unchanged_can_stand_alone(scratch):
    agent = Hooked(scratch, "rules: {r: {on: [stop, pre-commit], unchanged: LOG, block: Log it.}}")
    assert agent.stop().refusal and agent.commit()
    agent.write("LOG")
    assert not agent.stop().refusal and not agent.commit()


def test_new_goes_by_the_commit_from_which_a_command_started(scratch):
    scratch.write("db/old.sql")
    agent = Hooked(scratch, "rules: {r: {edit: db/, new: false, block: FROZEN}}")
    assert agent.shell("echo > db/old.sql").refusal and agent.shell("rm -r db").refusal
    hidden = "f=$(basename {}.sql); cd db; {} $f; git add -A; git commit -qmx"
    assert not agent.shell(hidden.format("new", "touch")).context
    assert "FROZEN" in agent.shell(hidden.format("old", "rm")).context


def test_outside_git_a_file_is_new_until_it_exists(scratch):
    agent = Hooked(scratch, "rules: {r: {edit: '*.md', new: true, block: 'No {{ file }}.'}}")
    (scratch.root / ".git").rename(scratch.home / "git")
    scratch.write("old.md")
    assert "No new.md." in agent.write("new.md").refusal
    assert not agent.write("old.md").refusal


def test_a_commit_waits_for_what_a_formatter_changed_to_be_staged(agent):
    agent.program("note", 'echo tidy > "$1"')
    agent.scratch.write("a.py", "untidy")
    assert "changed a.py. Stage that" in agent.commit()
    assert not agent.commit()
    assert agent.scratch.git("show", "HEAD:a.py").stdout == "tidy\n"


def test_a_program_with_a_repository_of_its_own_leaves_a_worktrees_alone(agent):
    scratch = agent.scratch
    agent.program("note", "mkdir ~/own && cd ~/own && git init -q && touch fixture && git add fixture")
    scratch.git("worktree", "add", "../linked")
    scratch.nudges("trust", "--yes", cwd="../linked", check=True)
    scratch.git("add", scratch.write("../linked/a.py"), cwd="../linked")
    scratch.git("commit", "-mx", cwd="../linked")
    assert agent.runs() and scratch.git("show", "--name-only", "--format=", "linked").stdout == "a.py\n"
    assert scratch.git("config", "core.bare").stdout == "false\n"


def test_what_a_commits_program_writes_is_not_blamed_on_the_agents_command(scratch):
    agent = Hooked(scratch, "rules: {r: {on: pre-commit, run: date > made}, g: {edit: made, block: GUARDED}}")
    scratch.nudges("install", "git", check=True)
    assert not agent.shell("git commit --allow-empty -mx").context
    assert (scratch.root / "made").exists()
