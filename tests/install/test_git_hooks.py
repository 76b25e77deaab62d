"""Real commits and pushes, through hooks that were there before us."""

import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from nudges.agents.git.settings import CLOSE, OPEN
from nudges.install import blocks
from tests.install.files import script
from tests.install.repository import attempts, with_remote
from tests.scratch import PAYLOADS

CHECKLISTS = json.dumps({"pre-commit": ["Read the diff."], "pre-push": ["Name the tests."]})
COMMIT = ("commit", "--allow-empty", "-mx")


@pytest.fixture
def repository(machine):
    machine.write(".nudges.json", CHECKLISTS)
    return with_remote(machine)


@given(st.text("ab#\n\r ", max_size=12), st.integers(0, 5))
def test_taking_a_block_out_undoes_putting_it_in(text, place):
    put = blocks.put(text, "one\n", lambda lines: min(place, len(lines)))
    assert blocks.body(put) == "one\n"
    assert blocks.take(blocks.put(put, "two\n")) == text


def test_existing_commands_keep_their_arguments_stdin_and_exit_status(nudges, repository):
    old = '#!/bin/sh\nset -eu\n{ echo "$1"; cat; } >../seen\nexec test -e ../allowed\n'
    hook = script(repository, ".git/hooks/pre-push", old)
    nudges("install git pre-push")
    push = ("push", "origin", "main", "main:other")
    assert "NUDGE pre-push 1/1" in repository.git(*push, check=False).stderr
    refused = repository.git(*push, check=False)
    assert refused.returncode == 1 and "NUDGE" not in refused.stderr
    seen = (repository.root / "../seen").read_text()
    nudges("uninstall git")
    assert hook.read_text() == old
    repository.write("../allowed")
    repository.git(*push)
    assert seen == (repository.root / "../seen").read_text() and seen.count("refs/heads/main") == 3


def test_reinstalling_replaces_only_the_block(nudges, repository):
    before, after = "#!/bin/bash\necho before\n", "echo after\n"
    hook = script(repository, ".git/hooks/pre-commit", f"{before}{OPEN}\nold\n{CLOSE}\n{after}")
    nudges("install git")
    assert blocks.take(hook.read_text()) == before + after and hook.read_text().startswith(before)
    assert attempts(repository, *COMMIT) == ["pre-commit 1/1"]


@pytest.mark.parametrize(
    ("text", "mode", "cause"),
    [
        ("#!/usr/bin/env python3\nprint()\n", 0o755, "not a shell script"),
        ("#!/usr/bin/env fish\n", 0o755, "not a shell script"),
        ("\x7fELF\0", 0o755, "not a shell script"),
        ("#!/bin/sh\nexit 1\n", 0o644, "switched off"),
        (f"#!/bin/sh\n{OPEN}\nmine\n", 0o755, "Mend or delete"),
    ],
)
def test_a_hook_that_a_block_would_spoil_is_left_alone(nudges, repository, text, mode, cause):
    hook = repository.write(".git/hooks/pre-commit", text)
    hook.chmod(mode)
    assert cause in nudges("install git", 2)
    assert cause in nudges("init --claude")
    assert hook.read_text() == text and (repository.root / ".git/hooks/pre-push").exists()


def test_a_script_that_serves_several_hooks_is_left_alone(nudges, repository):
    shared = script(repository, "dispatch", "#!/bin/sh\n")
    for name in ("pre-commit", "commit-msg"):
        (repository.root / ".git/hooks" / name).symlink_to(shared)
    assert "several hooks share" in nudges("install git", 2)


def test_a_hooks_folder_in_the_work_tree_gets_a_block_fit_to_commit(nudges, repository):
    repository.git("config", "core.hooksPath", "my hooks")
    nudges("install git")
    assert "nudges_command=nudges\nif" in (repository.root / "my hooks/pre-commit").read_text()
    skipped = repository.git(*COMMIT, env={"PATH": str(repository.tools)})
    assert "nudges is not on PATH, so its pre-commit rules were skipped" in skipped.stderr
    assert attempts(repository, *COMMIT) == ["pre-commit 1/1"]


def test_gits_own_hooks_work_where_nudges_is_not_on_path(nudges, repository):
    nudges("install git")
    assert attempts(repository, *COMMIT, env={"PATH": str(repository.tools)}) == ["pre-commit 1/1"]


def test_installing_in_a_linked_worktree_serves_each_checkout_apart(nudges, repository, monkeypatch):
    repository.git("worktree", "add", "../linked")
    monkeypatch.chdir("../linked")
    nudges("install git")
    for folder in ("../linked", ""):
        assert attempts(repository, *COMMIT, cwd=folder) == ["pre-commit 1/1"]


def test_the_shipped_hooks_work_in_the_pre_commit_framework(nudges, repository):
    shipped = yaml.safe_load((PAYLOADS.parents[1] / ".pre-commit-hooks.yaml").read_text())
    # As `system`, so that this nudges is run and none is downloaded.
    hooks = [hook | {"language": "system"} for hook in shipped]
    repository.write(".pre-commit-config.yaml", yaml.dump({"repos": [{"repo": "local", "hooks": hooks}]}))
    repository.rules("rules: {tabs: {edit: '*.py', adds: TODO, block: Finish it.}}")
    repository.commit()
    repository.run("pre-commit", "install", "-t", "pre-commit", "-t", "pre-push", check=True)
    assert nudges("install git").count("unchanged") == 2
    assert attempts(repository, "push", "origin", "main") == ["pre-push 1/1"]
    repository.git("add", repository.write("a.py", "TODO\n"))
    said = repository.git(*COMMIT, check=False).stderr
    assert "NUDGE pre-commit 1/1" in said and "Finish it." in said


def test_outside_git_or_with_hooks_turned_off_the_cause_is_named(nudges, machine, monkeypatch):
    machine.git("config", "core.hooksPath", "/dev/null")
    assert "core.hooksPath turns Git's hooks off" in nudges("install git", 2)
    monkeypatch.chdir(machine.home)
    assert "not in a Git repository" in nudges("install git", 2)
