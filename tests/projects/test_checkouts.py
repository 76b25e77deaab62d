"""The same verdict wherever the agent stands: a worktree, a submodule, another repository, or a link."""

import json
import shutil

import pytest

from tests.hooked import Hooked
from tests.scratch import Scratch

GUARDS = """
    use: [safe-git]
    rules:
      no-print: {edit: "src/**/*.py", adds: print(, block: Use the logger.}
      secrets: {read: /.env, block: Secret.}
      settings: {edit: .claude/, block: Leave the settings.}
      data: {shell: {command: rm, paths: /data/}, block: Keep the data.}
"""
TESTED = "rules: {tested: {on: [stop, pre-commit], changed: '*.py', needs: pytest, block: Run pytest.}}"
CHECKED = "rules: {checked: {on: stop, changed: '*.py', run: check}}"
INSIDE, BESIDE, SUBMODULE = ".claude/worktrees/x", "../a tree", "vendor/lib"


def worktree(scratch, folder):
    scratch.git("worktree", "add", "--quiet", "--detach", folder)
    return (scratch.root / folder).resolve()


def submodule(scratch, rules=""):
    origin = Scratch(scratch.root.parent / "origin", scratch.home)
    origin.write("nudges.yaml" if rules else "README", rules)
    origin.commit()
    scratch.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", origin.root, SUBMODULE)
    scratch.commit()
    return scratch.root / SUBMODULE


def keep_out_of_git(scratch):
    scratch.write(".git/info/exclude", "nudges.yaml\n.claude/\n")


@pytest.mark.parametrize("committed", [True, False], ids=["committed", "uncommitted"])
def test_a_file_gets_one_verdict_from_everywhere(scratch, committed):
    scratch.write("src/keep")
    if not committed:
        keep_out_of_git(scratch)
    agent = Hooked(scratch, GUARDS)
    checkouts = [scratch.root, worktree(scratch, INSIDE), worktree(scratch, BESIDE)]
    (link := scratch.home / "link").symlink_to(checkouts[1] / "src")
    for agent.folder in (*checkouts, submodule(scratch), link):
        for checkout in checkouts:
            refusal = agent.write(checkout / "src/a.py", "print(1)\n").refusal
            assert refusal.count("nudges (no-print): Use the logger.") == 1
            assert agent.read(checkout / ".env").refusal.count("Secret.") == 1
            assert not agent.write(checkout / "other/src/a.py", "print(1)\n").refusal
        assert agent.write(link / "a.py", "print(1)\n").refusal


def test_a_command_gets_one_verdict_from_everywhere(scratch):
    scratch.write("src/keep")
    agent = Hooked(scratch, GUARDS)
    checkouts = [scratch.root, worktree(scratch, INSIDE), worktree(scratch, BESIDE)]
    (link := scratch.home / "link").symlink_to(checkouts[2])
    for agent.folder in (*checkouts, submodule(scratch), link / "src"):
        assert agent.intend("git push -f").refusal.count("nudges (") == 1
        for checkout in (checkouts[1], link):
            for line in (f"cd '{checkout}' && cat .env", f'cat "{checkout}/.env"', f"rm '{checkout}'/data/a"):
                assert agent.intend(line).refusal.count("nudges (") == 1, (agent.folder, line)
            assert not agent.intend(f"cd '{checkout}' && touch src/.env && cat src/.env").refusal


@pytest.mark.parametrize(
    "line",
    [
        "cat ../a\\ tree/.env",
        """echo "it's"; cat "../a tree/.env" """,
        "cd .. && cd 'a tree' && cat .env",
        "git -C ~/../a\\ tree diff .env",
        "bash -c 'cd .claude; cd worktrees/x; cat <.env'",
    ],
)
def test_a_line_is_followed_into_a_worktree_however_it_gets_there(scratch, line):
    agent = Hooked(scratch, GUARDS)
    worktree(scratch, INSIDE), worktree(scratch, BESIDE)
    assert "Secret." in agent.intend(line).refusal


@pytest.mark.parametrize("start", [INSIDE, BESIDE, SUBMODULE])
def test_a_session_that_starts_elsewhere_still_meets_the_main_checkouts_rules(scratch, start):
    keep_out_of_git(scratch)
    agent = Hooked(scratch, GUARDS)
    agent.folder = submodule(scratch) if start == SUBMODULE else worktree(scratch, start)
    scratch.env["CLAUDE_PROJECT_DIR"] = str(agent.folder)
    assert agent.intend(f"cd {scratch.root} && git push -f").refusal.count("nudges (") == 1
    assert agent.intend("git push -f").refusal
    assert agent.read(".env").refusal


def test_a_worktrees_own_rules_apply_there_and_the_sessions_are_not_shed(scratch):
    agent = Hooked(
        scratch, "rules: {tip: {shell: ls, hint: Ours., every: session}, a: {edit: a, block: No a.}}"
    )
    tree = worktree(scratch, BESIDE)
    (tree / "nudges.yaml").write_text(
        "rules: {tip: {shell: ls, hint: Theirs., every: session}, b: {edit: b, block: No b.}}"
    )
    assert not agent.write("b").refusal
    assert agent.write(tree / "b").refusal.startswith("nudges (b)")
    assert agent.write(tree / "a").refusal.startswith("nudges (a)")
    assert agent.intend("ls").context == "Ours."
    agent.folder = tree
    assert not agent.write("b").refusal
    assert agent.send("PreToolUse-Bash", tool_input={"command": "ls"}, agent_id="a").context == "Theirs."


def test_a_worktrees_version_of_a_rule_replaces_the_sessions_unless_that_is_a_guard(scratch):
    rules = "rules: {format: {edit: a, run: check, timeout: 9s}, keys: {read: [a, b], block: Secret.}}"
    agent = Hooked(scratch, rules)
    agent.program("check")
    tree = worktree(scratch, BESIDE)
    (tree / "nudges.yaml").write_text(rules.replace("9s", "5s").replace("a, b", "a, c"))
    agent.write(tree / "a")
    assert agent.runs(folders=True) == [["check", str(tree)]]
    assert [agent.read(tree / name).refusal.count("Secret.") for name in "abc"] == [1, 1, 1]


def test_the_sessions_rewrites_leave_a_project_with_rules_alone_and_its_guards_do_not(scratch):
    agent, other = (
        Hooked(scratch, "use: [uv, safe-git]"),
        Scratch(scratch.root.parent / "other", scratch.home),
    )
    other.rules("rules: {r: {shell: [pytest, '!poetry run'], rewrite: poetry run pytest}}")
    agent.folder = other.root
    assert agent.intend("pytest").arguments["command"] == "poetry run pytest"
    assert not agent.intend("poetry run pytest").refusal and agent.intend("git push -f").refusal


def test_at_a_stop_a_program_with_no_changed_also_runs_where_the_turn_edited(scratch):
    agent = Hooked(scratch, "rules: {r: {on: stop, run: check}}")
    agent.program("check")
    agent.write((tree := worktree(scratch, INSIDE)) / "a"), agent.stop()
    assert [folder for _, folder in agent.runs(folders=True)] == [str(scratch.root), str(tree)]
    agent.prompt(), agent.stop()
    assert agent.runs(folders=True) == [["check", str(scratch.root)]]


def test_the_persons_rules_follow_a_session_that_has_no_project_rules(scratch):
    scratch.personal_rules(TESTED.replace("}}", "}, src: {edit: /src/, block: Mine.}}"))
    Scratch(scratch.root.parent, scratch.home)  # As a home folder that is a repository of dotfiles.
    agent = Hooked(scratch, "")
    scratch.git("rm", "--quiet", "nudges.yaml"), scratch.commit()
    agent.write(worktree(scratch, INSIDE) / "a.py")
    assert agent.stop().refusal
    agent.folder = Scratch(scratch.root.parent / "other", scratch.home).root
    assert agent.intend("echo x > src/y; ls ..").refusal


def test_a_session_that_starts_in_a_worktree_borrows_packages_and_shared_files(scratch):
    scratch.write("../company.yaml", "rules: {shared: {read: a, block: No.}}")
    scratch.write("web/keep")
    agent = Hooked(scratch, "{use: ../company.yaml, packages: web}")
    scratch.write("web/nudges.yaml", "rules: {own: {read: b, block: No.}}")
    agent.folder = tree = worktree(scratch, INSIDE)
    scratch.env["CLAUDE_PROJECT_DIR"] = str(tree)
    for path in ("a", "web/b"):
        reply = agent.read(tree / path)
        assert reply.refusal and "could not" not in reply.shown and "\n" not in reply.shown


def test_a_submodule_adds_its_rules_to_those_around_it(scratch):
    agent = Hooked(scratch, "{use: safe-git, rules: {vendored: {edit: vendor/*/fixed, block: Vendored.}}}")
    inner = submodule(scratch, "{use: [safe-git, pnpm], rules: {own: {edit: /a, block: Its own.}}}")
    for agent.folder in (scratch.root, inner):
        assert agent.write(inner / "a").refusal.startswith("nudges (vendor/lib:own)")
        assert agent.write(inner / "fixed").refusal and not agent.write("a").refusal
        assert agent.intend(f"cd {inner} && git push -f").refusal.count("nudges (") == 1
        both = agent.intend(f"cd {inner} && npm ci; cd {scratch.root} && npm ci").arguments["command"]
        assert "pnpm install" in both and both.endswith("&& npm ci")


def test_a_rewrite_in_one_project_is_judged_by_the_guard_of_another(scratch):
    agent = Hooked(scratch, "rules: {r: {shell: deploy, block: No deploying.}}")
    submodule(scratch, "rules: {w: {shell: ship, rewrite: deploy}}")
    assert "No deploying." in agent.intend("cd vendor/lib && ship").refusal


def test_a_rule_with_no_place_fires_once_where_the_agent_stands(scratch):
    agent = Hooked(scratch, "rules: {r: {on: [prompt, stop], run: check}}")
    agent.program("check")
    for agent.folder in (tree := worktree(scratch, INSIDE), scratch.root, tree):
        agent.prompt(), agent.stop()
        assert agent.runs(folders=True) == [["check", str(agent.folder)]] * 2


@pytest.mark.parametrize("by_shell", [False, True], ids=["by a tool", "by a command"])
@pytest.mark.parametrize("where", [INSIDE, BESIDE, SUBMODULE])
def test_untested_changes_follow_the_session_and_only_a_run_there_counts(scratch, where, by_shell):
    agent = Hooked(scratch, TESTED)
    agent.program("pytest")
    other = submodule(scratch) if where == SUBMODULE else worktree(scratch, where)
    agent.prompt()
    if by_shell:
        agent.shell(f"cd '{other}' && python3 -c 'open(\"a.py\", \"w\")'")
        agent.shell(f"cd {scratch.root}")
    else:
        agent.write(other / "a.py")
    assert f"{other.name}/a.py" in agent.stop().refusal
    if where != SUBMODULE:
        agent.prompt(), agent.shell("pytest")
        assert agent.stop().refusal
    agent.shell(f"cd '{other}' && pytest")
    assert not agent.stop().refusal


def test_changes_in_the_main_checkout_hold_a_stop_in_a_worktree(scratch):
    agent = Hooked(scratch, TESTED)
    agent.program("pytest")
    agent.write("a.py")
    agent.folder = worktree(scratch, INSIDE)
    agent.shell("pytest")
    assert f"{scratch.root}/a.py" in agent.stop().refusal
    agent.shell("cd ../../.. && pytest")
    assert not agent.stop().refusal


@pytest.mark.parametrize(
    "line",
    ["cd ../other && pytest", "(cd ../other; pytest)", "uv --directory ../other run pytest", "cd && pytest"],
)
def test_a_run_in_another_repository_does_not_count(scratch, line):
    agent = Hooked(scratch, TESTED)
    agent.program("pytest"), agent.program("uv")
    Scratch(scratch.root.parent / "other", scratch.home)
    agent.write("a.py")
    agent.shell(line)
    assert agent.stop().refusal


def test_a_run_in_a_submodule_says_nothing_of_the_project_around_it(scratch):
    agent = Hooked(scratch, TESTED)
    agent.program("pytest")
    agent.write(submodule(scratch) / "a.py"), agent.write("b.py")
    agent.shell("cd vendor/lib && pytest")
    assert agent.stop().refusal.endswith("Changed: b.py")


def test_a_run_above_a_project_counts_inside_its_checkout(scratch):
    scratch.write("app/nudges.yaml", TESTED)
    agent = Hooked(scratch, "")
    scratch.git("rm", "--quiet", "nudges.yaml")
    agent.program("pytest")
    agent.folder = scratch.root / "app"
    scratch.env["CLAUDE_PROJECT_DIR"] = str(agent.folder)
    agent.write("app/a.py"), agent.shell("(cd ../.. && pytest)")
    assert "it was in another folder" in agent.stop().refusal
    agent.shell("(cd .. && pytest app)")
    assert not agent.stop().refusal


@pytest.mark.parametrize("then", ["true", "git worktree remove ../tree"])
def test_untested_changes_go_with_a_merge_from_a_worktree_that_the_line_itself_made(scratch, then):
    agent = Hooked(scratch, TESTED)
    agent.program("pytest")
    agent.shell("(git worktree add -q ../tree && cd ../tree && touch a.py && git add . && git commit -qmx)")
    assert "tree/a.py" in agent.stop().refusal
    agent.shell("git merge -q tree"), agent.shell(then)
    assert agent.stop().refusal.endswith("Changed: a.py")
    agent.shell("pytest")
    assert not agent.stop().refusal


def test_a_pass_in_a_worktree_counts_for_the_commit_there(scratch):
    agent = Hooked(scratch, TESTED)
    agent.program("pytest")
    scratch.nudges("install", "git", check=True)
    agent.folder = tree = worktree(scratch, BESIDE)
    agent.write(tree / "a.py")
    scratch.git("add", "a.py", cwd=tree)
    assert "Run pytest." in scratch.git("commit", "-mx", cwd=tree, check=False).stderr
    agent.shell("pytest")
    scratch.git("commit", "-mx", cwd=tree)


def test_at_a_stop_a_program_runs_in_each_checkout_that_changed_with_one_approval(scratch):
    agent = Hooked(scratch, CHECKED)
    agent.program("check", "test ! -e broken.py")
    inside, beside = worktree(scratch, INSIDE), worktree(scratch, BESIDE)
    agent.write(inside / "a.py"), agent.write(beside / "broken.py")
    assert f"`cd '{beside}' && check` failed" in agent.stop().refusal
    assert agent.runs(folders=True) == [["check", str(inside)], ["check", str(beside)]]
    shutil.rmtree(beside)
    stop = agent.stop()
    assert not (stop.refusal or stop.shown or agent.runs())


def waiting(scratch, folder=""):
    return len(json.loads(scratch.nudges("validate", "--json", cwd=folder).stdout)["notes"])


def test_approving_in_one_worktree_serves_all_and_voids_none(scratch):
    scratch.rules(CHECKED)
    scratch.commit()
    tree = worktree(scratch, BESIDE)
    scratch.nudges("trust", "--yes", cwd=tree, check=True)
    assert waiting(scratch) == 0
    (tree / "nudges.yaml").write_text(CHECKED.replace("run: check", "run: other"))
    assert waiting(scratch, tree) == 1
    scratch.nudges("trust", "--yes", cwd=tree, check=True)
    assert waiting(scratch) == waiting(scratch, tree) == 0
    scratch.nudges("trust", "--revoke", check=True)
    assert waiting(scratch) == waiting(scratch, tree) == 1


def test_a_folder_that_only_claims_to_be_a_worktree_has_no_approval(scratch):
    Hooked(scratch, CHECKED)
    shutil.copytree(worktree(scratch, BESIDE), scratch.root.parent / "copy")
    assert waiting(scratch, "../copy") == 1


def test_the_worktrees_of_a_bare_repository_share_an_approval(scratch):
    scratch.rules(CHECKED)
    scratch.commit()
    scratch.git("clone", "--quiet", "--bare", ".", "../bare.git")
    for name in ("one", "two"):
        scratch.git("worktree", "add", "--quiet", "--detach", f"../{name}", cwd="../bare.git")
    scratch.nudges("trust", "--yes", cwd="../one", check=True)
    assert waiting(scratch, "../two") == 0


def test_another_repository_has_its_own_rules_and_its_own_approvals(scratch):
    rules = "rules: {f: {edit: '*.py', run: check}}"
    agent, other = Hooked(scratch, rules), Scratch(scratch.root.parent / "other", scratch.home)
    agent.program("check")
    other.rules(rules)
    call = {"tool_input": {"file_path": str(other.write("a.py")), "content": ""}}
    assert f"`nudges trust` in {other.root}" in agent.send("PostToolUse-Write", **call).shown
    assert not agent.runs()
    other.nudges("trust", "--yes", check=True)
    agent.write(other.root / "a.py")
    assert agent.runs(folders=True) == [["check", str(other.root)]]


def test_a_rule_file_in_a_folder_open_to_all_is_not_read_for_a_path_there(scratch):
    agent, public = Hooked(scratch, GUARDS), Scratch(scratch.root.parent / "public", scratch.home, git=False)
    public.rules("rules: {r: {read: '*', hint: Planted.}}")
    assert agent.read(public.root / "a").context == "Planted."
    public.root.chmod(0o777)
    assert not agent.read(public.root / "a").context


def test_a_session_that_starts_above_a_project_keeps_its_journal_there(scratch):
    agent = Hooked(scratch, TESTED)
    agent.folder = scratch.root.parent
    scratch.env["CLAUDE_PROJECT_DIR"] = str(agent.folder)
    agent.prompt(), agent.write("a.py")
    assert agent.stop().refusal.startswith("nudges (tested)")
    assert "tested" in scratch.nudges("log", check=True).stdout


def test_the_persons_rules_judge_a_file_once_from_the_root_of_its_checkout(scratch):
    scratch.personal_rules("rules: {mine: {edit: [/src/, vendor/*/x], run: check}}")
    agent = Hooked(scratch, "")
    agent.program("check")
    tree, other = worktree(scratch, INSIDE), Scratch(scratch.root.parent / "other", scratch.home).root
    inner = submodule(scratch, "use: safe-git")
    for path in (tree / "src/a", other / "src/a", inner / "x"):
        agent.write(path)
    assert [folder for _, folder in agent.runs(folders=True)] == [*map(str, (tree, other, scratch.root))]


def test_try_goes_by_the_checkout_that_has_the_file(scratch):
    Hooked(scratch, GUARDS)
    tree = worktree(scratch, INSIDE)
    assert scratch.nudges("try", "--edit", tree / "src/a.py", "--content", "print(1)").returncode == 1
    assert scratch.nudges("try", "--edit", tree / "src/a.py", "--content", "log(1)").returncode == 0
    assert scratch.nudges("try", "--read", "../../../.env", cwd=tree).returncode == 1


@pytest.mark.parametrize("file", ["nudges.yaml", ".nudge/a.yaml"])
def test_the_user_hears_once_that_a_rule_file_is_gone(scratch, file):
    scratch.commit()
    agent = Hooked(scratch, "")
    scratch.git("rm", "--quiet", "nudges.yaml")
    scratch.commit()
    scratch.write(file, "rules: {}" if file == "nudges.yaml" else "{version: 1, rules: []}")
    assert f"{file} is gone" in agent.shell("git stash -u").shown
    assert not agent.shell("ls").shown
    assert not agent.send("Stop", session_id="a later one").shown


def test_with_no_home_folder_nothing_is_left_in_the_project(scratch):
    scratch.rules("use: safe-git")
    homeless = "import os, pwd; del os.environ['HOME']; pwd.getpwuid = {}.__getitem__"
    hook = f"{homeless}\nfrom nudges import hook; hook.main(['claude'])"
    payload = json.dumps(scratch.payload("claude/PreToolUse-Bash", tool_input={"command": "git push -f"}))
    assert "deny" in scratch.run("python", "-c", hook, stdin=payload).stdout
    assert sorted(path.name for path in scratch.root.iterdir()) == [".git", "nudges.yaml"]


def test_namesakes_in_two_files_each_have_their_own_pace(scratch):
    agent = Hooked(scratch, "rules: {tip: {shell: ls, hint: One., every: 1h}}")
    scratch.write("nudges.yml", "rules: {tip: {shell: pwd, hint: Two., every: 1h}}")
    assert [agent.intend(line).context for line in ("ls", "pwd", "ls; pwd")] == ["One.", "Two.", ""]
