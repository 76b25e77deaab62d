"""Rule files that `use` names by their path."""

import json

import pytest

from tests.hooked import Hooked

TEAM = """\
use: [safe-git, ./more.yaml]
wrappers: [proxy]
rules:
  no-curl: {shell: curl, block: Use the client.}
  tip: {shell: ls, hint: A tip., every: 1h}
  no-force-push: {block: Ask the lead.}
"""
MORE = "rules:\n  generated: {edit: /gen/, block: Generated.}\n"


@pytest.fixture(autouse=True)
def team(scratch):
    scratch.write("tools/team.yaml", TEAM)
    scratch.write("tools/more.yaml", MORE)


def loaded(scratch):
    report = json.loads(scratch.nudges("validate", "--json").stdout)
    return report["rules"], [f"{one['file']}:{one['line']}: {one['message']}" for one in report["problems"]]


def test_a_shared_file_acts_as_a_preset_does(scratch):
    agent = Hooked(scratch, "{use: [safe-git, ./tools/team.yaml], rules: {tip: {every: off}, no-curl: off}}")
    assert "Ask the lead." in agent.intend("proxy git push -f").refusal
    assert [agent.intend("ls").context for _ in range(2)] == ["A tip."] * 2
    assert not agent.intend("curl x").refusal
    assert agent.write("gen/a").refusal and not agent.write("tools/gen/a").refusal


def test_a_change_counts_from_the_next_call_and_a_broken_file_keeps_its_last_good_rules(scratch):
    agent = Hooked(scratch, "use: ./tools/team.yaml")
    scratch.write("tools/more.yaml", MORE.replace("gen/", "out/"))
    assert agent.write("out/a").refusal and not agent.write("gen/a").refusal
    scratch.write("tools/more.yaml", "\nrules: {")
    reply = agent.write("out/a")
    assert reply.refusal and "tools/more.yaml:2" in reply.shown and "last good" in reply.shown
    (scratch.root / "tools/more.yaml").unlink()
    assert "tools/team.yaml:1: ./more.yaml does not exist" in agent.read("a").shown


@pytest.mark.parametrize(
    ("more", "problem"),
    [
        (
            "\nuse: [./team.yaml]",
            "tools/more.yaml:2: the files use each other in a cycle: tools/team",
        ),
        ("use: [../nudges.yaml]", "tools/more.yaml:1: the files use each other in a cycle: nudges.yaml uses"),
        ("use: ./more.yaml", "tools/more.yaml:1: the files use each other in a cycle"),
        ("use:\n - uv\n - ./gone.yaml", "tools/more.yaml:3: ./gone.yaml does not exist"),
        ("use: [team.yaml]", 'tools/more.yaml:1: "team.yaml" is no preset. Start the path'),
        ("use: [../tools]", "tools:1: the file cannot be read"),
        ("packages: [a]", "tools/more.yaml:1: only the project's own rule file"),
        ("rules:\n\n  r: {shell: x, blok: y}", 'tools/more.yaml:3: unknown key "blok"'),
        (
            "rules: {no-force-push: {shell: x, block: y}}",
            'tools/team.yaml:1: a rule "no-force-push" comes from both the preset safe-git and tools/more',
        ),
    ],
)
def test_what_is_wrong_has_its_file_and_line_and_the_other_rules_apply(scratch, more, problem):
    scratch.rules("use: ./tools/team.yaml\nrules: {own: {shell: x, block: y}}")
    scratch.write("tools/more.yaml", more)
    rules, (found,) = loaded(scratch)
    assert found.startswith(problem)
    assert {"own", "no-curl", "no-force-push"} <= set(rules)


def test_a_file_that_comes_by_two_ways_is_no_clash_unless_both_override_a_rule(scratch):
    scratch.rules("use: [./tools/more.yaml, ./tools/team.yaml, ./tools/../tools/more.yaml, ./other.yaml]")
    scratch.write("other.yaml", "use: safe-git")
    rules, problems = loaded(scratch)
    assert rules.count("generated") == 1 and not problems
    scratch.write("other.yaml", "{use: safe-git, rules: {no-force-push: {ask: Sure}}}")
    assert "from both tools/team.yaml:6 and other.yaml:1" in loaded(scratch)[1][0]


@pytest.mark.parametrize("path", ["./tools/run.yaml", "../run.yaml", "~/run.yaml"])
def test_a_shared_files_program_needs_approval_and_again_when_it_changes(scratch, path):
    file = scratch.write(path.replace("~", str(scratch.home)), "rules: {r: {shell: ls, run: check}}")
    agent = Hooked(scratch, f"use: [{path}]")
    agent.program("check")
    agent.intend("ls")
    assert agent.runs(folders=True) == [["check", str(scratch.root)]]
    file.write_text("rules: {r: {shell: ls, run: check more}}")
    assert "run.yaml:1" in agent.intend("ls").shown and not agent.runs()


def test_packages_and_the_person_can_use_a_shared_file_too(scratch):
    scratch.write("web/nudges.yaml", "use: ../tools/more.yaml")
    scratch.write(scratch.home / "mine.yaml", "rules: {mine: {shell: rm, block: Mine.}}")
    scratch.personal_rules("use: ~/mine.yaml")
    agent = Hooked(scratch, "{packages: web, use: ~/mine.yaml}")
    assert agent.write("web/gen/a").refusal and not agent.write("gen/a").refusal
    assert loaded(scratch) == (["web:generated", "mine"], [])


def test_in_a_worktree_a_shared_files_rule_is_still_the_same_rule(scratch):
    agent = Hooked(scratch, "use: ./tools/team.yaml")
    scratch.git("worktree", "add", "--quiet", "../tree")
    assert agent.intend("ls").context and not agent.intend("cd ../tree && ls").context


@pytest.mark.parametrize("content", ["hunter2: hunter2\n", "[default]\nkey = hunter2\n", "hunter2"])
@pytest.mark.parametrize("by_link", [True, False])
def test_a_private_file_that_a_clone_points_at_is_neither_copied_nor_quoted(scratch, bash, content, by_link):
    private = scratch.write(scratch.home / "credentials", content)
    if by_link:
        (scratch.root / "nudges.yaml").symlink_to(private)
    else:
        scratch.rules("use: ~/credentials")
    note = bash("ls")["note"]
    assert note and "hunter2" not in note
    kept = (
        path
        for folder in (scratch.home, scratch.root / ".git")
        for path in folder.rglob("*")
        if path.is_file()
    )
    assert [path for path in kept if b"hunter2" in path.read_bytes()] == [private]
