"""Packages with rule files of their own, and the condition `in`."""

import json

import pytest

from tests.hooked import Hooked
from tests.story import Story

WEB = """
rules:
  no-log:
    edit: /src/*.js
    adds: console.log
    block: Use the logger in {{ file }}.
    examples: {fires: [{edit: src/a.js, content: console.log}], quiet: [{edit: a.js, content: console.log}]}
  use-pnpm: {shell: npm install, rewrite: pnpm install, examples: {fires: [npm i], quiet: [cd .. && npm i]}}
  keys: {read: "*.key", block: Secret.}
  format: {edit: "*.js", run: "format {file}"}
  tested: {on: [stop, pre-commit], changed: "*.js", needs: vitest, run: vitest}
"""
API = "rules: {checked: {on: [stop, pre-commit], run: check}}"


@pytest.fixture
def agent(scratch):
    scratch.write("packages/web/nudges.yaml", WEB)
    scratch.write("packages/api/nudges.yaml", API)
    scratch.write("packages/web/src/keep")
    hooked = Hooked(scratch, "{packages: ['packages/*'], use: safe-git}")
    for name in ("format", "vitest", "check"):
        hooked.program(name, "test ! -e broken")
    return hooked


def runs(agent):
    return [
        (name, folder.removeprefix(f"{agent.scratch.root}/"), *rest)
        for name, folder, *rest in agent.runs(folders=True)
    ]


def report(scratch):
    return json.loads(scratch.nudges("validate", "--json").stdout)


def test_a_packages_globs_start_from_its_folder_wherever_the_agent_stands(agent, scratch):
    for agent.folder in (scratch.root, scratch.root / "packages/web/src", scratch.root / "packages/api"):
        refusal = agent.write("packages/web/src/a.js", "console.log(1)\n").refusal
        assert refusal.startswith("nudges (packages/web:no-log): Use the logger in packages/web/src/a.js.")
        assert not agent.write("src/a.js", "console.log(1)\n").refusal
        assert agent.intend(f"cat {scratch.root}/packages/web/a.key").refusal
        assert not agent.read("packages/api/a.key").refusal


def test_a_packages_shell_rules_are_for_commands_that_run_there(agent, scratch):
    line = "npm i a && cd packages/web/src && npm i b && cd ../../api && npm i c"
    assert agent.intend(line).arguments["command"] == line.replace("npm i b", "pnpm install b")
    (link := scratch.home / "link").symlink_to(scratch.root / "packages/web")
    assert agent.intend("cd ~/link && npm i").arguments["command"] == "cd ~/link && pnpm install"
    agent.folder = link
    assert agent.intend("npm i").arguments["command"] == "pnpm install"
    assert agent.intend("git push -f").refusal


def test_checks_run_in_their_folder_and_only_for_the_packages_that_changed(agent):
    agent.write("packages/web/src/a.js")
    assert runs(agent) == [("format", "packages/web", "src/a.js")]
    agent.stop()
    assert runs(agent) == [("vitest", "packages/web")]
    agent.shell("touch packages/api/broken")
    assert "`cd packages/api && check` failed" in agent.stop().refusal
    assert runs(agent) == [("check", "packages/api")]
    assert not agent.commit("packages/web") and not runs(agent)
    assert "packages/api:checked" in agent.commit()


@pytest.mark.parametrize(
    ("folder", "counts"),
    [
        (".", True),
        ("packages", True),
        ("packages/web", True),
        ("packages/web/src", True),
        ("packages/api", False),
        ("..", False),
    ],
)
def test_a_needed_run_counts_in_the_package_or_above_it(agent, folder, counts):
    agent.write("packages/web/src/a.js")
    agent.shell(f"cd {folder} && vitest")
    agent.runs(), agent.stop()
    assert bool(agent.runs()) != counts


def test_packages_apply_in_a_worktree_with_the_same_approval(agent, scratch):
    scratch.git("worktree", "add", "--quiet", ".claude/worktrees/x")
    agent.write(".claude/worktrees/x/packages/web/src/a.js"), agent.stop()
    folder = ".claude/worktrees/x/packages/web"
    assert runs(agent) == [("format", folder, "src/a.js"), ("vitest", folder)]


def test_a_new_or_changed_package_counts_from_the_next_call_and_one_that_goes_is_told_of(agent, scratch):
    assert not agent.read("packages/new/a").refusal
    file = scratch.write("packages/new/nudges.yml", "rules: {r: {read: a, block: No.}}")
    assert agent.read("packages/new/a").refusal
    file.write_text("rules: {r: {read: b, block: No.}}")
    assert not agent.read("packages/new/a").refusal
    file.write_text("rules: {r: {")
    broken = agent.read("packages/new/b")
    assert broken.refusal and "packages/new/nudges.yml:1" in broken.shown
    file.unlink()
    assert "packages/new/nudges.yml is gone" in agent.read("packages/new/b").shown


def test_a_package_cannot_turn_off_the_roots_rules_or_list_packages(agent, scratch):
    scratch.write("packages/api/nudges.yaml", "use: safe-git\npackages: [x]\nrules: {no-force-push: off}")
    assert agent.intend("cd packages/api && git push -f").refusal
    assert agent.intend("cd packages/api && git reset --hard").refusal.count("nudges (") == 1
    assert [(one["file"], one["line"]) for one in report(scratch)["problems"]] == [
        ("packages/api/nudges.yaml", 2)
    ]


def test_a_package_that_is_a_link_is_the_folder_that_it_leads_to(agent, scratch):
    (scratch.root / "packages/web").rename(scratch.root / "web")
    for name in ("web", "alias"):
        (scratch.root / "packages" / name).symlink_to("../web")
    assert report(scratch)["rules"].count("web:keys") == 1
    assert agent.read("web/a.key").refusal and agent.intend("cd packages/alias && npm i").arguments


def test_an_approval_is_for_one_package(agent, scratch):
    scratch.write("packages/copy/nudges.yaml", API)
    assert (
        'rule "packages/copy:checked", on stop, pre-commit, runs in packages/copy'
        in scratch.nudges("trust").stdout
    )


def test_the_commands_know_packages(agent, scratch):
    assert "packages/web:no-log" in report(scratch)["rules"] and not report(scratch)["notes"]
    for folder in ("", "packages/api"):
        assert " 0 failed" in scratch.nudges("test", cwd=folder, check=True).stdout
    assert "2 examples passed" in scratch.nudges("test", "--rule", "packages/web:use-pnpm").stdout
    assert "pnpm install" in scratch.nudges("try", "--shell", "npm i", cwd="packages/web").stdout
    assert (
        "no matching command runs in packages/web"
        in scratch.nudges("try", "--shell", "npm i", "--why").stdout
    )
    assert (
        "cd packages/api && check"
        in scratch.nudges("try", "--on", "stop", "--changed", "packages/api/a").stdout
    )
    for path in ("src/a.js", "packages/web/src/a.js"):
        scratch.write(path, "console.log(1)\n")
    found = json.loads(scratch.nudges("check", "--json").stdout)["findings"]
    assert [(one["file"], one["rule"]) for one in found] == [("packages/web/src/a.js", "packages/web:no-log")]
    agent.intend("cd packages/web && npm i")
    stats = json.loads(scratch.nudges("stats", "--json").stdout)["rules"]
    assert [(one["rule"], one["exists"]) for one in stats if one["fired"]] == [
        ("packages/web:use-pnpm", True)
    ]


def test_a_packages_checker_and_hint_file_start_from_its_folder(scratch):
    rules = (
        "rules: {c: {edit: '*.c', adds: {run: [lint, '{file}', -]}, hint: {file: tip.md}, exists: tip.md}}"
    )
    scratch.write("lib/nudges.yaml", rules), scratch.write("lib/tip.md", "A tip.")
    agent = Hooked(scratch, "packages: lib")
    agent.program("lint", "false")
    assert (
        "A tip."
        in agent.send("PreToolUse-Write", tool_input={"file_path": "lib/a.c", "content": "x"}).context
    )
    scratch.write("lib/a.c", "x")
    assert "A tip." in scratch.nudges("check").stdout
    assert runs(agent) == [("lint", "lib", "a.c", "-")] * 2


@pytest.mark.parametrize(
    ("globs", "found"),
    [
        (["apps/*"], "apps/a apps/b"),
        (["./apps/a/", "gone/*"], "apps/a"),
        (["apps/*", "!apps/b"], "apps/a"),
        (["apps/**"], "apps/a apps/a/deep apps/b"),
        (["*/*/*"], "apps/a/deep"),
        (["apps/.hidden"], "apps/.hidden"),
    ],
)
def test_only_the_listed_folders_are_packages(scratch, globs, found):
    folders = ("apps/a", "apps/a/deep", "apps/b", "apps/.hidden", "apps/node_modules/x")
    for folder in (*folders, "../outside"):
        scratch.write(f"{folder}/nudges.yaml", "rules: {r: {shell: ls, hint: Hi.}}")
    (scratch.root / "apps/link").symlink_to("../../outside")
    scratch.rules(json.dumps({"packages": globs}))
    result = report(scratch)
    assert result["rules"] == [f"{folder}:r" for folder in found.split()]
    assert len(result["notes"]) == len(folders) - len(found.split())


@pytest.mark.parametrize("glob", ["../x", "/x", ".", "{a,b}/*", "a/nudges.yaml", "a\\*", ["x"]])
def test_a_glob_that_cannot_name_a_package_is_an_error_and_the_rest_applies(scratch, glob):
    scratch.write("ok/nudges.yaml", "rules: {r: {shell: ls, hint: Hi.}}")
    scratch.rules(f"packages:\n  - ok\n  - {json.dumps(glob)}")
    result = report(scratch)
    assert result["rules"] == ["ok:r"] and [one["line"] for one in result["problems"]] == [3]


@pytest.mark.parametrize(
    ("folders", "line", "fires"),
    [
        ("web", "npm i", False),
        ("web", "cd web && npm i", True),
        ("web/", "cd apps/web/src; npm i", True),
        ("/web", "cd apps/web; npm i", False),
        ("web", "(cd web; ls); npm i", False),
        ("web", "cd web && cd .. && npm i", False),
        ("web", "npm --prefix web i", True),
        ("web", "cd website && npm i", False),
        ("web", "cd $DIR && npm i", False),
        ("apps/*", "cd apps && npm i", False),
        ("[apps/*, '!apps/old']", "cd apps/new/src && npm i", True),
        ("[apps/*, '!apps/old']", "cd apps/old/src && npm i", False),
        ("[., '!apps']", "npm i", True),
        ("[., '!apps']", "cd docs && npm i", True),
        ("[., '!apps']", "cd apps/a && npm i", False),
        (".", "cd /elsewhere && npm i", False),
        ("//srv/", "cd /srv/a && npm i", True),
        ("{regex: '^apps/[a-c]$'}", "cd apps/b/src && npm i", True),
    ],
)
def test_in_goes_by_the_folder_where_the_command_runs(folders, line, fires):
    story = Story(f"rules: {{r: {{shell: npm install, in: {folders}, block: No.}}}}")
    assert bool(story.shell(line).refusal) == fires


def test_in_beside_needs_says_where_the_run_counts(scratch):
    scratch.write("api/keep")
    agent = Hooked(scratch, "rules: {r: {on: stop, changed: '*.py', needs: pytest, in: api, block: Test.}}")
    agent.program("pytest")
    agent.write("api/a.py"), agent.shell("pytest")
    assert agent.stop().refusal
    assert "another folder" in scratch.nudges("try", "--shell", "pytest", "--why").stdout
    agent.shell("cd api && pytest")
    assert not agent.stop().refusal


def test_after_a_call_in_still_goes_by_where_the_line_started(scratch):
    scratch.write("web/keep")
    agent = Hooked(scratch, "rules: {r: {shell: 'false', in: /web, failed: true, hint: It failed.}}")
    assert not agent.shell("(false) || { cd web; exit 1; }").context
    assert agent.shell("false || { cd ..; exit 1; }").context == "It failed."


@pytest.mark.parametrize("rule", ["edit: a", "on: stop, changed: a"])
def test_in_with_no_command_to_go_with_is_an_error(scratch, rule):
    scratch.rules(f"rules: {{r: {{{rule}, in: web, block: No.}}}}")
    assert [one["message"][:3] for one in report(scratch)["problems"]][:1] == ["in "]
