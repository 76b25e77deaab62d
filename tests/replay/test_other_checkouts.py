"""A session from another checkout is judged as it was there, and what cannot be known is said to be so."""

import pytest

from tests.replay.transcripts import Claude, Codex


@pytest.fixture
def project(inside):
    inside.write("web/index.js")
    inside.write(".gitignore", "*.local\n")
    inside.git("add", ".")
    inside.git("commit", "--quiet", "--message", "Start")
    inside.git("branch", "--move", "main")
    return inside


def saved(scratch, agent, cwd, *commands, branch="main"):
    session = agent(scratch)
    session.cwd, session.branch = str(cwd), branch
    if agent is Codex:
        session.begin(git={"branch": branch})
    for command in commands:
        if agent is Codex:
            arguments = f"{{cmd: {command!r}}}"
            session.script(f"await tools.exec_command({arguments})", command)
        else:
            session.shell(command)
    return session.save()


def examples(found):
    rules = found["rules"].items()
    return {name: [case["text"] for case in one["examples"]] for name, one in rules if one["fired"]}


def said_not_to_fire(shown):
    return shown.partition("Would not have fired:")[2].partition("\n\n")[0]


@pytest.mark.parametrize("agent", [Claude, Codex])
@pytest.mark.parametrize("cwd", ["/Users/ana/shop", "/srv/gone/shop", "C:\\Users\\ana\\shop"])
@pytest.mark.parametrize(("branch", "times"), [("main", 1), ("topic", 0)])
def test_protect_main_judges_a_session_from_another_machine(project, report, agent, cwd, branch, times):
    project.rules("use: protect-main")
    rules = report("replay", saved(project, agent, cwd, "git commit", "git push", branch=branch))["rules"]
    assert [(one["fired"], one["skipped"]) for one in rules.values()] == [(times, {})] * 2


@pytest.mark.parametrize("agent", [Claude, Codex])
def test_a_default_branch_that_nothing_shows_is_unknown(project, nudges, agent):
    project.rules("use: protect-main")
    project.git("branch", "--move", "trunk")
    shown = nudges("replay", saved(project, agent, "/Users/ana/shop", "git commit", branch="trunk")).stdout
    assert "no-commit-on-main" not in said_not_to_fire(shown)
    assert "default branch" in shown


@pytest.mark.parametrize("agent", [Claude, Codex])
@pytest.mark.parametrize(
    "line", ["cd ../shop-fix && git commit", "git -C /srv/gone commit", "git -C .claude/worktrees/a commit"]
)
def test_a_commit_that_leaves_the_sessions_checkout_is_unknown(project, report, agent, line):
    project.rules("use: protect-main")
    rule = report("replay", saved(project, agent, "/Users/ana/shop", line))["rules"]["no-commit-on-main"]
    assert (rule["fired"], *rule["skipped"].values()) == (0, 1)


def test_codexs_branch_says_nothing_of_a_worktree_in_which_it_runs_a_command(project, report):
    project.rules("use: protect-main")
    project.git("worktree", "add", "--quiet", ".worktrees/fix")
    session = Codex(project).begin()
    session.cwd += "/.worktrees/fix"
    session.ran("git commit").save()
    rule = report("replay")["rules"]["no-commit-on-main"]
    assert (rule["fired"], *rule["skipped"].values()) == (0, 1)


@pytest.mark.parametrize("agent", [Claude, Codex])
@pytest.mark.parametrize("kind", ["worktree", "clone", "machine"])
def test_a_session_that_began_in_a_folder_of_another_checkout_has_its_paths(project, report, agent, kind):
    project.rules("rules: {r: {read: /web/index.js, block: No.}}")
    other = project.root.parent / "other"
    if kind == "worktree":
        project.git("worktree", "add", "--quiet", str(other))
    elif kind == "clone":
        project.git("clone", "--quiet", ".", str(other))
    else:
        other = f"/home/ana/{project.root.name}"
    path = saved(project, agent, f"{other}/web", "cat index.js")
    named = [] if kind == "worktree" else [path]
    assert examples(report("replay", *named)) == {"r": ["web/index.js"]}


def test_a_root_that_cannot_be_told_makes_rules_on_paths_unknown(project, nudges):
    project.rules("rules: {paths: {read: /web/index.js, block: No.}, words: {shell: rm, block: No.}}")
    shown = nudges("replay", saved(project, Claude, "/home/ana/shop/web", "cat index.js")).stdout
    assert said_not_to_fire(shown).strip() == "words."
    assert "may be its folder web: paths." in " ".join(shown.split())


@pytest.mark.parametrize(("home", "slash"), [("/Users/ana", "/"), ("C:\\Users\\ana", "\\")])
def test_the_home_folder_and_ignored_files_are_those_of_the_session(project, report, home, slash):
    project.rules("""
        rules:
          keys: {read: ~/.ssh/, block: No.}
          ignored: {read: "*", ignored: true, block: No.}
          drafts: {read: ["web/", not: {is: committed}], block: No.}
          ci: {shell: cat, env: {CI: "true"}, block: No.}
    """)
    session = Claude(project)
    session.cwd = f"{home}{slash}shop"
    for name in (".ssh/id", "shop/a.local", "shop/web/index.js", "shop/web/new.js"):
        session.result(session.use("Read", file_path=f"{home}/{name}".replace("/", slash)))
    found = report("replay", session.shell("cat ~/shop/b.local").save())
    shown = examples(found)

    assert [text.partition("/Users")[2] for text in shown.pop("keys")] == ["/ana/.ssh/id"]
    assert shown == {"ignored": ["a.local", "b.local"], "drafts": ["web/new.js"]}
    assert list(found["rules"]["ci"]["skipped"].values()) == [1]
