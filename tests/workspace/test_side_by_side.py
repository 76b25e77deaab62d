"""Calls that run at the same time in one checkout: who is blamed, and what a passing run vouches for."""

import itertools
import random
import subprocess

import pytest

from nudges.model.event import Edit, Event
from nudges.projects.project import discover
from nudges.rules.load import load
from nudges.runtime.respond import respond
from tests.scratch import Scratch
from tests.story import Story, Work

RULES = """
    rules:
      no-print: {edit: "*.py", adds: print(, block: Use the logger.}
      lockfile: {edit: uv.lock, made-by: uv add, block: Use uv.}
      tested: {on: [stop, subagent-stop, pre-commit], changed: "*.py", needs: pytest, block: Run pytest.}
"""
SURE, IN_DOUBT = "Your last command made this change", "or another that ran at the same time"
A, B, ELSEWHERE = {"subagent_id": "a"}, {"subagent_id": "b"}, {"session": "another"}


class Team(Work):
    """Each call has three steps that a test can take apart: its first hook, its effect, and its last hook."""

    # Whether calls overlap goes by the clock, and a twin's calls would begin at other times.
    has_twin = False

    def begin(self, command, **who):
        call = {"call": str(next(self._calls)), **who}
        assert not Story.shell(self, command, **call).refusal
        return lambda: Story.shell(self, command, after=True, succeeded=True, **call).context

    def append(self, name, text):
        with (self.scratch.root / name).open("a") as file:
            file.write(text)

    def announce(self, name, text, **who):
        """The hook before an edit that appends. Returns what makes the edit."""
        content = (self.scratch.root / name).read_text() + text
        assert not self.tell("edit", edits=(Edit(name, content),), **who).refusal
        return lambda: self.scratch.write(name, content)

    def is_held(self, **who):
        return bool(self.tell("subagent-stop" if "agent" in who else "stop", **who).refusal)


def set_up(scratch):
    scratch.rules(RULES)
    for name in ("a.py", "b.py", "uv.lock"):
        scratch.write(name, "start\n")
    scratch.commit()
    team = Team(scratch)
    team.prompt(), team.prompt(**ELSEWHERE)
    return team


@pytest.fixture
def team(inside):
    return set_up(inside)


def by_edit(team, who):
    team.announce("a.py", "broken\n", **who)()


def by_command(team, who, line="sed -i s/a/b/ a.py"):
    end = team.begin(line, **who)
    team.append("a.py", "broken\n")
    end()


WAYS = {
    "an edit": by_edit,
    "a command": by_command,
    "a script": lambda team, who: by_command(team, who, "./generate"),
    "a person": lambda team, _: team.append("a.py", "broken\n"),
}


@pytest.mark.parametrize("who", [B, ELSEWHERE], ids=["a subagent", "another session"])
@pytest.mark.parametrize("way", WAYS)
def test_a_run_does_not_vouch_for_what_changed_while_it_ran(team, way, who):
    team.announce("a.py", "fine\n")()
    end = team.begin("pytest", **A)
    WAYS[way](team, who)
    end()
    assert "changed while the last run was going on" in team.stop().refusal
    team.scratch.git("add", "a.py")
    assert team.scratch.nudges("event", "pre-commit").returncode == 1
    team.begin("pytest")()
    assert not team.is_held() and team.scratch.nudges("event", "pre-commit").returncode == 0


def test_outside_git_a_run_does_not_vouch_for_an_edit_made_while_it_ran(inside, tmp_path):
    plain = Scratch(tmp_path / "plain", inside.home, git=False)
    plain.rules(RULES), plain.write("a.py")
    team = Team(plain)
    end = team.begin("pytest", **A)
    by_edit(team, B), end()
    assert team.is_held(**B) and not team.is_held(**A)


def test_a_run_does_not_vouch_for_an_edit_that_was_still_waiting_for_approval(team):
    team.announce("a.py", "first\n", **B)()
    make = team.announce("a.py", "second\n", **B)
    team.begin("pytest", **A)()
    make()
    assert team.is_held(**B) and not team.is_held(**A)


@pytest.mark.parametrize("has_ended", [True, False])
def test_what_a_permitted_command_makes_is_not_blamed_on_one_beside_it(team, has_ended):
    end_a, end_b = team.begin("pytest", **A), team.begin("uv add httpx", **B)
    team.append("uv.lock", "httpx\n")
    assert not (has_ended and end_b()) and not end_a()
    assert team.write("uv.lock", "start\n", **A).refusal


def test_a_permitted_command_that_has_ended_does_not_excuse_a_later_write(team):
    end_a, end_b = team.begin("./script", **A), team.begin("uv add httpx", **B)
    team.append("uv.lock", "httpx\n"), end_b(), team.append("uv.lock", "by hand\n")
    assert IN_DOUBT in end_a()


def test_where_several_could_have_made_a_change_each_hears_so_and_none_may_overwrite_it(team):
    ends = team.begin("./one", **A), team.begin("./other", **ELSEWHERE)
    team.append("uv.lock", "by hand\n")
    for end, who in zip(ends, (A, ELSEWHERE), strict=True):
        assert IN_DOUBT in end()
        assert team.write("uv.lock", "start\n", **who).refusal


@pytest.mark.parametrize("line", ["git log", "pytest", "mkdir out && echo x > out/notes"])
def test_a_second_session_is_not_held_for_the_first_ones_edit(team, line):
    make = team.announce("a.py", "fine\n")  # It waits for approval.
    end = team.begin(line, **ELSEWHERE)
    make()
    assert not end() and not team.is_held(**ELSEWHERE) and team.is_held()


@pytest.mark.parametrize("line", ["echo 'print(1)' >> a.py", "./script"])
@pytest.mark.parametrize("edit_first", [True, False])
def test_an_edit_of_the_same_file_does_not_hide_a_commands_write(team, line, edit_first):
    end = team.begin(line, **A)
    steps = [lambda: by_edit(team, B), lambda: team.append("a.py", "print(1)\n")]
    for step in steps if edit_first else reversed(steps):
        step()
    assert "Use the logger." in end()


def test_a_command_that_never_ran_excuses_nothing_once_its_agent_has_gone_on(team):
    team.begin("uv add httpx", **B), team.begin("./never", **ELSEWHERE)  # The user refuses both.
    team.is_held(**B), team.prompt(**ELSEWHERE)
    end = team.begin("./script", **A)
    team.append("uv.lock", "by hand\n")
    assert "Use uv." in end()
    end = team.begin("./script", **A)
    team.append("a.py", "print(1)\n")
    assert SURE in end()


@pytest.mark.parametrize("has_ended", [True, False])
def test_another_agents_git_command_excuses_only_what_it_brought(team, has_ended):
    end_b, end_a = team.begin("git merge topic", **B), team.begin("./script", **A)
    team.append("a.py", "print(1)\n")
    assert not has_ended or IN_DOUBT in end_b()
    assert "Use the logger." in end_a()


def test_a_typed_prompt_ends_the_excuse_of_a_subagents_unfinished_command(team):
    team.begin("uv add httpx", **B), team.prompt()
    end = team.begin("./script", **ELSEWHERE)
    team.append("uv.lock", "by hand\n")
    assert "Use uv." in end()


@pytest.mark.parametrize("writes", [True, False])
def test_a_formatted_edit_explains_itself_and_no_more(team, writes):
    team.scratch.personal_rules(
        "rules: {format: {edit: '*.py', run: 'echo formatted >> {file}', harness: codex}}"
    )
    end = team.begin("./script", **A)
    by_edit(team, B)
    event = Event(
        "edit", "codex", str(team.scratch.root), session="s", edits=(Edit("a.py", ""),), after=True, **B
    )
    project = discover()
    respond(event, load(project).rules, project)
    assert "formatted" in (team.scratch.root / "a.py").read_text()
    if writes:
        team.append("a.py", "print(1)\n")
    assert bool(end()) == team.is_held(**A) == writes


def test_an_edit_that_cannot_be_placed_excuses_nothing(team):
    end = team.begin("./script", **A)
    team.edit("a.py", "not there", "x", **B), team.append("a.py", "print(1)\n")
    assert "Use the logger." in end()


def test_leave_to_put_a_file_back_ends_when_another_call_changes_it(team):
    for text in ("by hand\n", "again\n"):
        end = team.begin("./script", **A)
        team.append("uv.lock", text), end()
    assert not team.tell("edit", edits=(Edit("uv.lock", "start\n"),), **A).refusal
    end = team.begin("uv add httpx", **B)
    team.append("uv.lock", "httpx\n"), end()
    assert team.write("uv.lock", "start\n", **A).refusal


def test_a_run_that_always_writes_a_matching_file_counts_the_second_time(team):
    for is_held in (True, False):
        end = team.begin("pytest")
        team.append("b.py", "generated\n"), end()
        assert team.is_held() == is_held


def test_what_git_does_for_one_call_is_not_blamed_on_another(team):
    team.append("uv.lock", "by a person\n")
    end_a, end_b = team.begin("./script", **A), team.begin("git stash", **B)
    subprocess.run(["git", "stash", "--quiet"], check=True)
    assert not end_b() and not end_a()


AGENTS = [{}, A, B, ELSEWHERE]
LINES = {"reads": "grep -n x {}", "shows": "echo x >> {}", "hides": "./script", "tests": "pytest"}


class Model:
    """What really happened, for a story whose calls each change one file at most, and only by appending."""

    def __init__(self):
        self.clock = itertools.count()
        self.calls = []  # Each has who, kind, file, began, wrote and ended.

    def overlapping(self, call):
        return [
            one for one in self.calls if one is not call and one.get("ended", float("inf")) > call["began"]
        ]

    def untested(self, session):
        """Whether one of the session's writes has had no run that began after it."""
        own = [call for call in self.calls if call["who"].get("session") == session]
        last_run = max((call["began"] for call in own if call["kind"] == "tests"), default=-1)
        return any(call.get("wrote", -1) > last_run for call in own)


@pytest.mark.parametrize("seed", range(24))
def test_interleaved_calls_are_blamed_and_vouched_for_as_a_simple_model_has_it(team, seed):
    chance, model, running = random.Random(seed), Model(), {}
    for step in itertools.count():
        if step >= 22 and not running:
            break
        number = chance.choice(list(running) if step >= 22 else range(len(AGENTS)))
        if (call := running.get(number)) is None:
            kind, file = chance.choice([*LINES, "edits"]), chance.choice(["a.py", "b.py"])
            call = {"who": AGENTS[number], "kind": kind, "file": file, "began": next(model.clock)}
            model.calls.append(call)
            if kind == "edits":
                team.announce(file, f"edit {step}\n", **call["who"])()
                call["wrote"] = call["ended"] = next(model.clock)
            else:
                running[number] = call
                call["end"] = team.begin(LINES[kind].format(file), **call["who"])
        elif call["kind"] in ("shows", "hides") and "wrote" not in call:
            team.append(call["file"], f"print({step})\n")
            call["wrote"] = next(model.clock)
        else:
            told, others = running.pop(number)["end"](), model.overlapping(call)
            call["ended"] = next(model.clock)
            shown = {one["file"] for one in others if one["kind"] == "shows"}
            if call["kind"] == "reads" or not any(one["kind"] == "hides" for one in (call, *others)):
                assert bool(told) == (call["kind"] == "shows") or call["kind"] == "tests"
            if call["kind"] == "shows" or (call["kind"] == "hides" and call["file"] not in shown):
                assert f"{call['file']}:" in told, "a write went untold"
            else:
                call["excused"] = call["kind"] == "hides"
            if SURE in told:
                assert "wrote" in call and all(
                    f"{name}:" not in told for name in {"a.py", "b.py"} - {call["file"]}
                )
    for who in ({}, ELSEWHERE):
        own = [call for call in model.calls if call["who"].get("session") == who.get("session")]
        is_held = team.is_held(**who)
        if model.untested(who.get("session")) and not any(call.get("excused") for call in own):
            assert is_held, "an untested change passed"
        if all(call["kind"] == "reads" for call in own):
            assert not is_held
        team.begin("pytest", **who)()
        assert not team.is_held(**who)
