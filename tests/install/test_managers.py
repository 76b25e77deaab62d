"""The real lefthook, prek and pre-commit: their hooks and ours both run, in any order of installing."""

import itertools
import json

import pytest

from nudges.agents.git.settings import OPEN
from nudges.install import blocks, git_script
from tests.install.repository import attempts, with_remote

CHECKLISTS = json.dumps({"pre-commit": ["Read the diff."], "pre-push": ["Name the tests."]})
COUNTER = itertools.count()
THEIRS = "sh -c 'echo ran >> ../theirs'"
JOB = f"pre-commit:\n  jobs:\n    - run: {THEIRS}\n"
AS_JSON = json.dumps({"pre-commit": {"jobs": [{"run": THEIRS}]}}, indent=2)
AS_TOML = f"[[pre-commit.jobs]]\nrun = {json.dumps(THEIRS)}\n"
HOOK = {
    "id": "x",
    "name": "x",
    "entry": THEIRS,
    "language": "system",
    "always_run": True,
    "pass_filenames": False,
    "stages": ["pre-commit"],
}
FRAMEWORK = ".pre-commit-config.yaml", json.dumps({"repos": [{"repo": "local", "hooks": [HOOK]}]})
MANAGERS = {"lefthook": ("lefthook.yml", JOB), "prek": FRAMEWORK, "pre-commit": FRAMEWORK}


@pytest.fixture
def repository(scratch):
    scratch.write(".nudges.json", CHECKLISTS)
    scratch.write("other.yml", "{}")
    return with_remote(scratch)


def both_run(repository, folder=""):
    log = repository.root.parent / "theirs"
    log.unlink(missing_ok=True)
    repository.write(f"./{folder}/file", str(next(COUNTER)))
    repository.git("add", "--all", cwd=folder)
    assert attempts(repository, "commit", "-mx", cwd=folder) == ["pre-commit 1/1"]
    assert log.exists()
    assert attempts(repository, "push", "origin", "HEAD", cwd=folder) == ["pre-push 1/1"]


def work_tree(repository):
    paths = (path for path in repository.root.rglob("*") if ".git" not in path.parts and path.name != "file")
    return {path: path.is_file() and path.read_bytes() for path in paths}


@pytest.mark.parametrize("ours_first", [True, False], ids=["ours first", "theirs first"])
@pytest.mark.parametrize("manager", MANAGERS)
def test_both_run_in_any_order_of_installing_and_uninstall_leaves_theirs(repository, manager, ours_first):
    repository.write(*MANAGERS[manager])
    before = work_tree(repository)
    steps = [("nudges", "install", "git"), (manager, "install")][:: 1 if ours_first else -1]
    for step in (*steps, *steps):
        repository.run(*step, check=True)
    both_run(repository)
    assert repository.nudges("doctor").returncode == 0
    repository.nudges("uninstall", check=True)
    assert work_tree(repository) == before
    assert not [path for path in (repository.root / ".git/hooks").iterdir() if OPEN in path.read_text()]
    (repository.root.parent / "theirs").unlink()
    repository.git("add", repository.write("file", "last"))
    assert attempts(repository, "commit", "-mx") == [] and (repository.root.parent / "theirs").exists()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("lefthook.yml", f"extends:\n# Ours.\n- other.yml\n{JOB}".rstrip("\n")),
        (".lefthook.yaml", f"extends: [other.yml]\n{JOB}".replace("\n", "\r\n")),
        (".config/lefthook.yml", f"---\n{JOB}  piped: true\n  exclude: ['*.yml', '.nudges/**']\n"),
        ("lefthook.yml", AS_JSON),
        ("lefthook.json", AS_JSON),
        ("lefthook.toml", AS_TOML),
        ("lefthook.toml", f'extends = ["other.yml"]\n{AS_TOML}'),
        ("lefthook-local.yml", JOB),
    ],
)
def test_each_form_of_lefthooks_settings_is_wired_and_given_back(repository, name, text):
    repository.write(name, text)
    repository.write(".git/info/exclude", "/lefthook-local.yml\n")
    repository.run("lefthook", "install", check=True)
    before = work_tree(repository)
    repository.nudges("init", "--no-agents", check=True)
    assert "updated" not in repository.nudges("install", "git", check=True).stdout
    both_run(repository)
    repository.nudges("uninstall", check=True)
    assert work_tree(repository) == before


def test_with_lefthook_a_teammate_needs_no_install_and_an_edit_of_its_settings_does_no_harm(repository):
    repository.write("lefthook.yml", JOB)
    repository.nudges("install", "git", check=True)
    repository.commit()
    repository.git("clone", "--quiet", "--config", "remote.origin.pushurl=../remote.git", ".", "../clone")
    repository.run("lefthook", "install", cwd="../clone", check=True)
    both_run(repository, "../clone")
    settings = repository.root / "../clone/lefthook.yml"
    settings.write_text(f"min_version: 1.0.0\n{settings.read_text()}")
    both_run(repository, "../clone")
    repository.write("../clone/.nudges.json", json.dumps({"pre-commit": ["With nothing staged."]}))
    assert attempts(repository, "commit", "--allow-empty", "-mx", cwd="../clone") == ["pre-commit 1/1"]


def test_with_local_nothing_that_the_team_shares_is_touched(repository):
    repository.write("lefthook.toml", AS_TOML)
    repository.commit()
    repository.nudges("install", "git", "--local", check=True)
    repository.run("lefthook", "install", check=True)
    assert not repository.git("status", "--porcelain").stdout
    both_run(repository)


@pytest.mark.parametrize("manager", ["lefthook", "prek"])
def test_a_block_that_the_first_release_put_into_a_managers_file_is_moved(repository, manager):
    repository.write(*MANAGERS[manager])
    repository.run(manager, "install", check=True)
    hook = repository.root / ".git/hooks/pre-commit"
    generated = hook.read_text()
    hook.write_text(blocks.put(generated, git_script.lines("pre-commit", "", committed=False), lambda _: 1))
    repository.nudges("install", "git", check=True)
    assert hook.read_text() == generated
    both_run(repository)


def test_the_user_hears_when_lefthook_comes_later_and_sets_our_hook_aside(repository):
    def session_start():
        payload = repository.payload("claude/SessionStart-startup", session_id=str(next(COUNTER)))
        return repository.hook(payload, "claude").get("systemMessage", "")

    repository.nudges("install", "git", check=True)
    assert not session_start()
    repository.write("lefthook.yml", JOB)
    repository.run("lefthook", "install", check=True)
    assert "Run `nudges install git`" in session_start()
    assert "pre-commit does not call nudges" in repository.nudges("doctor").stdout
    repository.nudges("install", "git", check=True)
    assert not session_start()
    both_run(repository)


def test_the_user_hears_of_a_worktree_whose_lefthook_does_not_call_us(repository):
    repository.write("lefthook.yml", JOB + "  skip: [{ref: main}]\n")
    repository.commit()
    repository.run("lefthook", "install", check=True)
    repository.nudges("install", "git", check=True)
    assert "`skip` or `only` for pre-commit" in repository.nudges("doctor").stdout
    repository.git("worktree", "add", "--quiet", "../tree")
    payload = repository.payload("claude/PreToolUse-Bash", cwd=str(repository.root.parent / "tree"))
    assert "tree and does not call nudges" in repository.hook(payload, "claude")["systemMessage"]
