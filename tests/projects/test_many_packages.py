"""A package's rules are tried only on the files that they can match, and still on all of those."""

import json
import sys

import pytest

from nudges.engine.matching.patterns import match_places
from nudges.model.area import Area
from nudges.model.rule import Trigger
from nudges.rules import patterns
from nudges.workspace.by_folder import FilesByFolder, RulesByFolder
from tests.hooked import Hooked

ROOT = """
packages: packages/*
rules:
  checked: {packages: packages/*, on: [stop, pre-commit], changed: "*.py", run: "true"}
"""
PACKAGE = """
rules:
  guard: {edit: "*.py", adds: print, hint: No print.}
  locked: {edit: "*.lock", block: Locked.}
  tested: {on: stop, changed: "*.py", needs: pytest, block: Run pytest.}
"""
# The `nudges` command, which also writes down how many functions it has called.
COUNTING = """
import cProfile, os, pathlib
from nudges.__main__ import main

def end(status, exit=os._exit):
    pathlib.Path.home().joinpath("calls").write_text(str(sum(one.callcount for one in profile.getstats())))
    exit(status)

os._exit, profile = end, cProfile.Profile()
try:
    profile.runcall(main)
finally:
    end(0)
"""


def monorepo(scratch, count, rules=ROOT, package=PACKAGE):
    for n in range(count):
        scratch.write(f"packages/p{n}/nudges.yaml", package)
        scratch.write(f"packages/p{n}/app.py")
    return Hooked(scratch, rules)


def test_one_command_that_changes_many_packages_is_judged_in_each(scratch):
    agent = monorepo(scratch, 40, "packages: packages/*")
    reply = agent.shell("for one in packages/*; do echo x > $one/a.lock; echo y >> $one/app.py; done")
    refusal = agent.stop().refusal
    for n in range(40):
        assert f"nudges (packages/p{n}:locked): Locked.\npackages/p{n}/a.lock\n" in reply.context
        assert f"nudges (packages/p{n}:tested): Run pytest.\nChanged: packages/p{n}/app.py" in refusal


def calls_in_a_turn(scratch, count):
    """By step, the function calls that it takes. Unlike a time, that number is the same on a busy machine."""
    monorepo(scratch, count).prompt()

    def counted(*arguments, stdin=""):
        scratch.run(sys.executable, "-c", COUNTING, *arguments, stdin=stdin, check=True)
        return int((scratch.home / "calls").read_text())

    def hook(name, command=""):
        call = {"tool_input": {"command": command}} if command else {}
        payload = scratch.payload(f"claude/{name}", session_id=str(count), cwd=str(scratch.root), **call)
        return counted("hook", "claude", stdin=json.dumps(payload))

    calls = {"before": hook("PreToolUse-Bash", "make")}
    for n in range(count):
        scratch.write(f"packages/p{n}/app.py", "print(1)\n")
    calls["after"] = hook("PostToolUse-Bash", "make")
    calls["stop"] = hook("Stop")
    hook("PreToolUse-Bash", "pytest")
    calls["needed run"] = hook("PostToolUse-Bash", "pytest")
    scratch.git("add", "--all")
    calls["commit"] = counted("event", "pre-commit")
    return calls


def test_each_further_package_takes_about_as_much_work_as_the_one_before(scratch):
    few, more, most = (calls_in_a_turn(scratch, count) for count in (8, 16, 32))
    growth = {step: (most[step] - more[step]) / (more[step] - few[step]) for step in few}
    assert all(1.5 < ratio < 2.15 for ratio in growth.values()), growth


def test_a_link_that_is_committed_outside_a_package_counts_for_the_file_that_it_leads_to(scratch):
    agent = monorepo(
        scratch, 2, "packages: packages/*", "rules: {held: {on: pre-commit, changed: '*.py', block: Held.}}"
    )
    (scratch.root / "shortcut").symlink_to("packages/p1/app.py")
    refusal = agent.commit()
    assert "packages/p1:held" in refusal and "packages/p0:held" not in refusal


def test_a_pass_is_for_the_content_that_an_earlier_program_has_left(scratch):
    rules = """
    rules:
      first: {on: [stop, pre-commit], changed: "*.py", run: generate}
      checked: {packages: packages/*, on: [stop, pre-commit], changed: "*.py", run: check}
    """
    agent = monorepo(scratch, 1, rules)
    agent.program("generate", "echo x > packages/p0/made.py")
    agent.program("check")
    agent.write("packages/p0/app.py", "y\n")
    agent.stop()
    assert agent.runs() == [["generate"], ["check"]]
    assert not agent.commit() and agent.runs() == [["generate"]]


def test_what_a_packages_program_writes_elsewhere_during_a_commit_is_not_blamed_on_the_agent(scratch):
    scratch.write("uv.lock")
    rules = """
    rules:
      locked: {edit: uv.lock, block: Locked.}
      checked: {packages: packages/*, on: pre-commit, changed: "*.py", run: check}
    """
    agent = monorepo(scratch, 1, rules)
    agent.program("check", "echo new >> ../../uv.lock")
    scratch.nudges("install", "git", check=True)
    agent.write("packages/p0/app.py", "y\n")
    reply = agent.shell("git commit -qam x")
    assert agent.runs() == [["check"]] and "Locked." not in reply.context
    assert "Locked." in agent.shell("cd packages/p0 && check").context


PATHS = ["/r/a.py", "/r/p/a.py", "/r/p/q/b.PY", "/r/p2/a.py", "/r/P/a.py", "/r2/p/a.py", "/etc/a.py"]


@pytest.mark.parametrize("package", ["", "p", "p/q", "P"])
@pytest.mark.parametrize("glob", ["*.py", "/a.py", "q/", "//etc/*", "//r/**"])
def test_a_look_up_by_folder_leaves_out_nothing_that_matches(package, glob):
    area, trigger = Area(package, "/r"), Trigger("edit", (patterns.glob(glob),))
    places = {path: area.place(path)._replace(ignores_case=True) for path in PATHS}
    matching = {path for path in PATHS if match_places(trigger, [places[path]])}
    assert matching <= set(FilesByFolder(PATHS, lambda path: [path]).candidates(area, trigger))
    assert matching <= set(filter(RulesByFolder([(area, "rule")]).candidates, PATHS))
