"""A commit or a push is judged on what it contains, and what is not in it stays whole."""

import itertools
import json
import os
import shutil
import signal

import pytest

from nudges.engine.facts import Shown
from nudges.projects.project import Project
from nudges.workspace import aside
from tests.hooked import Hooked

RUNS = ["check {files}", "check *.py"]
DRAFT = b"good\nmore\r\nbad draft \xff"


def checking(scratch, run="check {files}", on="pre-commit", script='! grep -Hna bad "$@"', **keys):
    scratch.write("a.py", "good\n"), scratch.write("b.py", "good\n"), scratch.write("notes.md", "notes\n")
    agent = Hooked(scratch, json.dumps({"rules": {"r": {"on": on, "changed": "*.py", "run": run} | keys}}))
    agent.program("check", script)
    scratch.nudges("install", "git", check=True)
    return agent


def stage(scratch, staged, draft):
    scratch.write("a.py", staged), scratch.git("add", "a.py"), scratch.write("a.py", draft)


def commit(scratch, *options):
    done = scratch.git("commit", "--quiet", "-mx", *options, check=False)
    return done.stderr if done.returncode else ""


def work_tree(scratch):
    paths = (path for path in scratch.root.rglob("*") if ".git" not in path.parts)
    return {path: (path.lstat().st_mode, path.is_file() and path.read_bytes()) for path in paths}


@pytest.mark.parametrize("run", RUNS)
@pytest.mark.parametrize("mended", ["good again\n", None])
def test_a_staged_fault_is_refused_though_the_work_tree_has_mended_or_removed_it(scratch, run, mended):
    checking(scratch, run)
    stage(scratch, "bad\n", mended or "")
    if mended is None:
        (scratch.root / "a.py").unlink()
    before = work_tree(scratch)
    assert "a.py:1:bad" in commit(scratch) and work_tree(scratch) == before


@pytest.mark.parametrize("run", RUNS)
def test_a_broken_draft_stays_out_of_the_commit_and_whole(scratch, run):
    checking(scratch, run)
    stage(scratch, "good\nmore\n", DRAFT)
    scratch.write("b.py", "bad too\n").chmod(0o700)
    before = work_tree(scratch)
    assert commit(scratch) == "" and work_tree(scratch) == before
    assert scratch.git("show", "HEAD:a.py").stdout == "good\nmore\n"


def test_only_matching_tracked_files_are_set_aside(scratch):
    checking(scratch, "check", script="cat a.py notes.md new.py; false")
    stage(scratch, "staged\n", "draft\n")
    scratch.write("notes.md", "my notes\n"), scratch.write("new.py", "untracked\n")
    assert "staged\nmy notes\nuntracked" in commit(scratch)


def test_a_commit_of_one_path_is_judged_without_the_rest_of_the_index(scratch):
    checking(scratch, "check *.py")
    stage(scratch, "bad\n", "bad\n"), scratch.write("b.py", "better\n")
    assert commit(scratch, "b.py") == "" and "a.py:1:bad" in commit(scratch)


def test_a_retry_never_commits_a_partly_staged_file_unformatted(scratch):
    checking(scratch, script='sed -i s/more/MORE/ "$@"')
    stage(scratch, "good\nmore\n", DRAFT)
    for _ in range(2):
        assert "Stage the whole file" in commit(scratch) and (scratch.root / "a.py").read_bytes() == DRAFT


def test_what_the_person_saves_while_a_file_is_set_aside_is_kept_too(scratch):
    checking(scratch, script="echo saved meanwhile > a.py")
    stage(scratch, "good\nmore\n", DRAFT)
    assert "nudges undo" in commit(scratch) and (scratch.root / "a.py").read_bytes() == DRAFT
    scratch.nudges("undo", "a.py", check=True)
    assert (scratch.root / "a.py").read_text() == "saved meanwhile\n"


def test_the_agents_own_run_does_not_count_for_other_content(scratch):
    agent = checking(scratch, "check *.py", ["stop", "pre-commit"], needs="check")
    stage(scratch, "bad\n", "bad\n")
    agent.prompt(), agent.write("a.py", "mended\n"), agent.shell("check *.py")
    assert "a.py:1:bad" in commit(scratch)


@pytest.mark.parametrize("next_one", ["hook", "command", "commit"])
@pytest.mark.parametrize("name", ["KILL", "TERM"])
def test_after_a_kill_of_the_hook_the_draft_comes_back(scratch, name, next_one):
    kill = f"[ -e ~/killed ] || {{ touch ~/killed; kill -{name} $PPID; sleep 1; }}"
    agent = checking(scratch, ["check", "{files}"], script=kill)
    stage(scratch, "good\nmore\n", DRAFT)
    before = work_tree(scratch)
    assert scratch.git("commit", "-qmx", check=False).returncode
    assert (work_tree(scratch) == before) == (name == "TERM")
    if next_one == "hook":
        agent.prompt()
    else:
        scratch.nudges("stats") if next_one == "command" else commit(scratch)
    assert work_tree(scratch) == before


STEPS = ("rename", "replace", "unlink", "mkdir", "rmdir", "open", "utime", "fsync", "chmod", "symlink")


def killed_at(step, work):
    """Does the work in a process that is killed before its nth use of the disk. Returns whether it was."""
    if (process := os.fork()) == 0:
        steps = itertools.count()

        def counted(function):
            return lambda *a, **k: os.kill(os.getpid(), 9) if next(steps) == step else function(*a, **k)

        try:
            for name in STEPS:
                setattr(os, name, counted(getattr(os, name)))
            work()
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return bool(status)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_kill_at_any_step_of_setting_aside_or_of_recovering_loses_nothing(inside):
    inside.write("a.py", DRAFT).chmod(0o750), inside.write("unstaged.py", "")
    (inside.root / "link.py").symlink_to("a.py")
    contents = {"a.py": b"staged\n", "unstaged.py": None, "gone/deep/c.py": b"c\n", "link.py": b"plain\n"}
    shown = [Shown(str(inside.root / name), data, 0o100644) for name, data in contents.items()]
    project, before = Project.at(str(inside.root)), work_tree(inside)

    def show():
        with aside.showing(project, shown, []):
            assert (inside.root / "a.py").read_bytes() == b"staged\n"

    for step in itertools.count():
        was_killed = killed_at(step, show)
        for further in itertools.count():
            if not killed_at(further, lambda: aside.recover(project)):
                break
        assert work_tree(inside) == before, step
        shutil.rmtree(project.aside_dir, ignore_errors=True)
        if not was_killed:
            break
    assert step > 30


def test_a_file_that_was_worked_on_after_a_kill_is_left_and_the_draft_is_offered(scratch):
    agent = checking(scratch, ["check", "{files}"], script="kill -KILL $PPID")
    stage(scratch, "good\nmore\n", DRAFT), commit(scratch), scratch.write("a.py", "gone on\n")
    assert "`nudges undo` brings back" in agent.prompt().shown
    assert (scratch.root / "a.py").read_text() == "gone on\n"
    scratch.nudges("undo", check=True)
    assert (scratch.root / "a.py").read_bytes() == DRAFT


def test_on_a_full_disk_the_commit_is_refused_and_the_draft_stays(scratch):
    checking(scratch)
    stage(scratch, "good\n" * 1000, DRAFT)
    before = work_tree(scratch)
    done = scratch.on_a_full_disk("event", "pre-commit")
    assert done.returncode == 1 and "cannot be set aside" in done.stderr and work_tree(scratch) == before


def with_topic(scratch, run, content):
    checking(scratch, run, "pre-push").with_remote()
    scratch.git("push", "--quiet", "--no-verify", "origin", "main")
    scratch.git("switch", "--quiet", "--create", "topic")
    scratch.write("a.py", content), scratch.write("new/c.py", content), scratch.commit()


def push(scratch, *refs):
    done = scratch.git("push", "--quiet", "origin", *refs, check=False)
    return done.stderr if done.returncode else ""


@pytest.mark.parametrize("run", RUNS)
@pytest.mark.parametrize(("pushed", "draft"), [("bad\n", "fine\n"), ("fine\n", "bad\n")])
def test_a_push_is_judged_without_what_is_uncommitted(scratch, run, pushed, draft):
    with_topic(scratch, run, pushed)
    stage(scratch, draft, draft)
    before = work_tree(scratch)
    assert bool(push(scratch, "topic")) == (pushed == "bad\n") and work_tree(scratch) == before


@pytest.mark.parametrize("content", ["bad\n", "fine\n"])
def test_a_branch_that_is_not_checked_out_is_judged_in_copies(scratch, content):
    with_topic(scratch, "check {files}", content)
    scratch.git("switch", "--quiet", "main")
    before = work_tree(scratch)
    refusal = push(scratch, "main", "topic")
    assert "a.py:1:bad\nnew/c.py:1:bad" in refusal if content == "bad\n" else not refusal
    assert work_tree(scratch) == before


def test_a_program_that_takes_no_files_asks_for_the_branch_to_be_checked_out(scratch):
    with_topic(scratch, "check *.py", "fine\n")
    scratch.git("switch", "--quiet", "main")
    assert "topic is not. Check it out" in push(scratch, "topic")


def test_of_a_merge_only_the_resolution_is_judged(scratch):
    agent = checking(scratch)
    scratch.git("switch", "--quiet", "--create", "topic")
    scratch.write("a.py", "theirs\n"), scratch.write("b.py", "bad, but theirs\n"), scratch.commit()
    scratch.git("switch", "--quiet", "main"), scratch.write("a.py", "ours\n"), scratch.commit()
    assert scratch.git("merge", "topic", check=False).returncode
    stage(scratch, "bad\n", "bad\n")
    assert "a.py:1:bad" in commit(scratch)
    stage(scratch, "both\n", "both\n")
    assert commit(scratch) == "" and agent.runs() == [["check", "a.py"]] * 2
