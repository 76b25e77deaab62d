"""A program in one of Git's hooks sees what is being committed, and its tests' own repositories do not."""

import json
import shutil

import pytest

from tests.hooked import Hooked
from tests.scratch import Scratch

# The fixture has content that the project has too, so Git would not notice a missing object.
SUITE = """
import subprocess

def git(*arguments, cwd=None):
    return subprocess.check_output([GIT, *map(str, arguments)], cwd=cwd, text=True)

def test_a_repository_of_its_own(tmp_path):
    git("init", tmp_path / "own")
    (tmp_path / "own/fixture").write_text("shared\\n")
    git("add", "-A", cwd=tmp_path / "own")
    git("-C", tmp_path / "own", "commit", "-m", "x")
    git("clone", tmp_path / "own", tmp_path / "clone")
    for folder in ("own", "clone"):
        assert git("ls-files", cwd=tmp_path / folder) == "fixture\\n"
        assert git("status", "--porcelain", cwd=tmp_path / folder) == ""
"""
COMMITS = {
    "staged": ["commit", "-mx"],
    "all": ["commit", "-amx"],
    "path": ["commit", "-mx", "a.txt"],
    "include": ["commit", "-mx", "--include", "a.txt"],
    "named repository": ["--git-dir=.git", "--work-tree=.", "commit", "-amx"],
}


@pytest.fixture(params=["main checkout", "worktree"])
def checkout(scratch, request):
    """Gives a checkout in which a.txt is edited, and whose commits and pushes run that program."""

    def make(run, git="git"):
        scratch.write("a.txt", "old\n"), scratch.write("sub/kept", "shared\n")
        scratch.write("test_git.py", f"GIT = {git!r}\n{SUITE}")
        agent = Hooked(scratch, json.dumps({"rules": {"r": {"on": ["pre-commit", "pre-push"], "run": run}}}))
        agent.with_remote()
        scratch.nudges("install", "git", check=True)
        chosen = scratch
        if request.param == "worktree":
            scratch.git("worktree", "add", "../linked")
            chosen = Scratch(scratch.root.parent / "linked", scratch.home, git=False)
        chosen.write("a.txt", "new\n")
        return chosen

    return make


def commit(scratch, form, **options):
    if form == "staged":
        scratch.git("add", "a.txt")
    assert "nudges" not in scratch.git(*COMMITS[form], **options).stderr
    assert scratch.git("show", "--format=", "--name-status").stdout == "M\ta.txt\n"
    assert scratch.git("status", "--porcelain", "--untracked-files=no").stdout == ""


@pytest.mark.parametrize("git", ["git", shutil.which("git")], ids=["on PATH", "by its whole path"])
def test_a_real_suite_that_makes_repositories_leaves_the_commit_and_the_push_alone(checkout, git):
    scratch = checkout("pytest -q -p no:hypothesispytest --basetemp ~/tests && echo passed >> ~/runs", git)
    commit(scratch, "all")
    scratch.git("push", "origin", "HEAD")
    assert (scratch.home / "runs").read_text() == "passed\npassed\n"
    assert scratch.git("config", "core.bare").stdout == "false\n"


@pytest.mark.parametrize("form", COMMITS)
def test_the_program_sees_the_commit_and_nothing_else_changes_it(checkout, form):
    scratch = checkout("""
        set -e
        git init -q ~/own; (cd ~/own; echo shared > fixture; git add -A; git commit -qmx)
        git -C ~/own worktree add -q ~/own-linked; git --git-dir ~/own/.git read-tree HEAD
        git worktree add -q --detach ~/linked
        git diff --cached --name-only > ~/seen
        (cd sub; git -c a.b=c diff --cached --name-only) >> ~/seen
        (here=$PWD; cd /; git -C "$here" show :a.txt) >> ~/seen
    """)
    commit(scratch, form)
    assert (scratch.home / "seen").read_text() == "a.txt\na.txt\nnew\n"


def test_what_the_program_stages_is_committed(checkout):
    scratch = checkout("echo formatted > a.txt; git add a.txt")
    commit(scratch, "all")
    assert scratch.git("show", "HEAD:a.txt").stdout == "formatted\n"


def test_another_repository_gets_no_variable_that_git_gave_the_hook(checkout):
    """Git's own shell alias shows what a command there has, as it would with no hook around it."""
    show = (
        "git -C ~/own -c 'alias.show-env=!env' show-env | grep ^GIT_ | grep -v ^GIT_EDITOR=: | sort >> ~/seen"
    )
    scratch = checkout(show)
    scratch.git("init", scratch.home / "own")
    scratch.git("config", "user.name", "Test"), scratch.git("config", "user.email", "test@example.com")
    scratch.env = {name: value for name, value in scratch.env.items() if "_NAME" not in name}
    scratch.run("sh", "-c", show, check=True)
    outside = (scratch.home / "seen").read_text()
    options = [
        "-c",
        "core.hooksPath=" + str(scratch.root.parent / "project/.git/hooks"),
        "--literal-pathspecs",
    ]
    scratch.git(*options, "commit", "-amx", "--date=2001-01-01")
    scratch.git(*options, "--namespace=n", "push", "origin", "HEAD")
    assert (scratch.home / "seen").read_text() == outside * 3


def test_a_program_that_bypasses_path_sees_the_commit_in_a_main_checkout(scratch):
    scratch.write("a.txt", "old\n")
    Hooked(scratch, f"rules: {{r: {{on: pre-commit, run: '{shutil.which('git')} show :a.txt > ~/seen'}}}}")
    scratch.nudges("install", "git", check=True)
    scratch.write("a.txt", "new\n")
    commit(scratch, "all")
    assert (scratch.home / "seen").read_text() == "new\n"


def test_a_repository_that_is_not_in_its_work_tree_is_spared_too(scratch):
    scratch.write("a.txt", "old\n")
    run = "git init -q ~/own && cd ~/own && echo old > b && git add b && cd - && git show :a.txt > ~/seen"
    Hooked(scratch, f"rules: {{r: {{on: pre-commit, run: '{run}'}}}}")
    scratch.nudges("install", "git", check=True)
    (scratch.root / ".git").rename(apart := scratch.home / "apart.git")
    scratch.env |= {"GIT_DIR": str(apart), "GIT_WORK_TREE": str(scratch.root)}
    scratch.write("a.txt", "new\n")
    commit(scratch, "all")
    assert (scratch.home / "seen").read_text() == "new\n"
