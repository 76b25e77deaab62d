"""An agent's commit or push is judged once, whether or not Git's hook calls nudges."""

import pytest

from tests.adapters.wires import WIRES
from tests.agents.rig import shell
from tests.hooked import Hooked

RULES = """
    rules:
      finished: {on: pre-commit, changed: "*", adds: TODO, block: Finish it.}
      protected: {on: pre-push, pushes: [release], block: Not there.}
      docs: {on: pre-push, changed: "*.md", block: No docs.}
"""
BY_ITSELF = "by itself"


@pytest.fixture
def agent(scratch):
    """Git has no hooks. `edited` and `src/new` have a TODO, and only `staged` is staged."""
    scratch.write("edited"), scratch.write("src/clean")
    agent = Hooked(scratch, RULES)
    agent.with_remote()
    scratch.git("push", "--quiet", "--set-upstream", "origin", "main")
    scratch.write("edited", "TODO\n"), scratch.write("src/new", "TODO\n"), scratch.write("src/clean", "x")
    scratch.write("staged"), scratch.git("add", "staged")
    return agent


def from_gemini(scratch, command):
    wire = WIRES["gemini"](scratch)
    tool, arguments = wire.tool(shell(command))
    return wire.send("before", tool=tool, arguments=arguments).refusal


@pytest.mark.parametrize(
    "line",
    [
        "git commit -m x",
        "git commit -am x",
        "git commit -m x edited",
        "git commit -m x -- src",
        "git add edited && git commit -m x src",
        "git add edited && git commit -m x --include src",
        "git add -A && git status --short && git commit -qm \"$(cat <<'EOF'\nx\nEOF\n)\" > ../log",
        "cd src && git add c* && git -c user.name=x commit -m x",
        "cd src && git add . && git commit -m x",
        "git add s*[dw] && git commit -m x",
        "git add 's*[dw]' && git commit -m x",
        "git add s*w && git commit -m x",
        "git add src && git commit -m x s*[dw]",
        "git -C src add new; git commit --amend --no-edit",
        "git add edited && git commit -m x :/edited",
        "git add edited && git commit -m x :/staged",
        "git add edited && git commit --amend --only -m x",
        "git checkout -qb topic && git config a.b c && export A=1 && git add . && git commit -m x",
        "git switch -qc topic && git commit -m x",
        "git add edited && git rm -qf edited && git commit -m x",
        "echo x > ../message && git commit -aF ../message",
        "git commit -a --no-verify -m x",
        "git commit -a --dry-run",
        "echo git commit -a",
    ],
)
def test_it_is_refused_exactly_if_gits_own_hook_would_refuse_it_and_nothing_is_changed(agent, line):
    scratch = agent.scratch
    before = scratch.git("status", "--short").stdout
    foreseen = agent.intend(line).refusal
    assert scratch.git("status", "--short").stdout == before
    scratch.nudges("install", "git", check=True)
    assert not agent.intend(line).refusal
    assert (
        foreseen.strip()
        == from_gemini(scratch, line).strip()
        == scratch.run("bash", "-c", line, env={"CLAUDECODE": "1"}).stderr.strip()
    )


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("git push", ""),
        ("git push origin HEAD:release", "Not there."),
        ("git push origin :release", "Not there."),
        ("git push origin docs", "No docs."),
        ("git push origin release-notes", "No docs."),
        ("git push --tags", "No docs."),
        ("git push origin tag release-notes", "No docs."),
        ("git push origin docs $(git branch --show-current)", "No docs."),
        ("git push -u origin $(git branch --show-current)", ""),
        ("B=release; git push origin $B", BY_ITSELF),
        ("git commit -m x $FILE", BY_ITSELF),
        ("git push --all", "No docs."),
        ("git push origin main:topic", ""),
        ("git push --no-verify origin docs", ""),
        ("git commit -m x && git push", BY_ITSELF),
        ("echo TODO > staged && git add staged && git commit -m x", BY_ITSELF),
        ("git tag v1 docs && git push origin v1", BY_ITSELF),
        ("make && git commit -am x", BY_ITSELF),
        ("git add $FILES && git commit -m x", BY_ITSELF),
    ],
)
def test_a_push_is_judged_too_and_a_line_that_hides_what_git_takes_has_to_be_split(agent, line, said):
    scratch = agent.scratch
    scratch.git("switch", "-qc", "docs"), scratch.write("a.md"), scratch.git("add", "a.md")
    (
        scratch.git("commit", "-qmx", "a.md"),
        scratch.git("tag", "release-notes"),
        scratch.git("switch", "-q", "main"),
    )
    refusal = agent.intend(line).refusal
    assert said in refusal and bool(said) == bool(refusal)


def test_it_is_judged_in_a_new_worktree_where_husky_is_not_set_up(agent):
    scratch = agent.scratch
    scratch.write(".husky/_/.gitignore", "*"), scratch.git("config", "core.hooksPath", ".husky/_")
    scratch.nudges("install", "git", check=True)
    scratch.git("add", ".husky"), scratch.git("commit", "-qmx"), scratch.git("worktree", "add", "../linked")
    scratch.write("../linked/edited", "TODO\n")
    assert "Finish it." in agent.intend("cd ../linked && git commit -am x").refusal
    assert not agent.intend("git commit -am x").refusal


def test_it_is_not_judged_once_the_person_has_taken_gits_hooks_out(agent):
    agent.scratch.nudges("init", "--gemini", check=True)
    assert from_gemini(agent.scratch, "git commit -am x")
    agent.scratch.nudges("uninstall", "git", check=True)
    assert not from_gemini(agent.scratch, "git commit -am x")


def test_a_program_sees_what_would_be_committed_and_a_checklist_counts_each_attempt_once(scratch):
    rules = """
        rules:
          clean: {on: pre-commit, changed: "*", run: "! grep -H bad {files}"}
          review: {on: pre-commit, by: agent, checklist: [One., Two.]}
    """
    agent = Hooked(scratch, rules)
    agent.intend("ls"), agent.intend("ls")
    scratch.write("a", "bad\n"), scratch.git("add", "a"), scratch.write("a", "good\n")
    assert "a:bad" in [agent.intend("git commit -m x").refusal for _ in range(3)][-1]
    assert (scratch.root / "a").read_text() == "good\n"
    first, second, third = (agent.intend("git commit -am x").refusal for _ in range(3))
    assert "One." in first and "Two." in second and not third


def test_what_a_program_stages_is_not_left_out_of_the_commit(scratch):
    mend = "sed -i s/bad/good/ {files} && git add {files}"
    agent = Hooked(scratch, f"rules: {{r: {{on: pre-commit, changed: a, run: '{mend}'}}}}")
    scratch.write("a", "bad\n"), scratch.git("add", "a")
    assert "has changed a. Stage that" in agent.intend("git commit -m x").refusal
    scratch.write("a", "bad!\n")
    assert not agent.shell("git commit -am x").refusal and scratch.git("show", "HEAD:a").stdout == "good!\n"


def test_a_new_branch_is_made_first_if_a_rule_goes_by_the_branch(scratch):
    agent = Hooked(scratch, "rules: {r: {on: pre-commit, branch: main, block: Not on main.}}")
    assert BY_ITSELF in agent.intend("git switch -c topic && git commit -m x").refusal


def test_a_prompt_allows_a_commit_that_is_judged_beforehand(agent, scratch):
    assert "Finish it." in from_gemini(scratch, "git commit -am x")
    WIRES["gemini"](scratch).send("prompt", text="nudges allow finished")
    assert not from_gemini(scratch, "git commit -am x")
