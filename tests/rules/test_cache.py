"""The compiled rules are never stale, and a file that breaks keeps its last good ones."""

import os

import pytest

RULES = """
    rules:
      paced: {shell: ls, hint: Paced., every: 1h}
      guard: {shell: rm, block: Guarded.}
      review: {on: stop, checklist: [Review.]}
"""


@pytest.fixture(autouse=True)
def rules(scratch):
    scratch.rules(RULES)


def test_a_corrupt_cache_is_made_again(scratch, bash):
    bash("ls")
    (cache,) = scratch.home.glob(".cache/nudges/*/rules")
    good = cache.read_bytes()
    for damaged in (
        b"",
        good[: len(good) // 2],
        good[:4] + good[4:][::-1],
        b"Gutted!.".join(good.rsplit(b"Guarded.", 2)),
    ):
        cache.write_bytes(damaged)
        assert "Guarded." in bash("rm a")["refusal"]


def test_a_change_that_keeps_the_files_size_and_time_is_seen(scratch, bash):
    assert bash("rm a")["refusal"]
    before = (scratch.root / "nudges.yaml").stat()
    os.utime(scratch.rules(RULES.replace("rm,", "mv,")), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not bash("rm a")["refusal"]
    assert bash("mv a b")["refusal"]


def test_a_file_saved_halfway_keeps_its_last_good_rules_and_the_user_hears_once_a_session(scratch, bash):
    bash("ls")
    for cut in (RULES.index("Paced."), RULES.index("every")):
        scratch.rules("")
        bash("pwd")
        scratch.rules(RULES[:cut])
        reply = bash("rm a", session_id=str(cut))
        assert "Guarded." in reply["refusal"]
        assert "nudges.yaml:3" in reply["note"]
        assert "last good rules" in reply["note"]
        assert bash("pwd", session_id=str(cut))["note"] is None
    scratch.rules("")
    assert bash("rm a") == {"hint": None, "refusal": None, "note": None}


@pytest.mark.parametrize("folder", ["", "apps/web"])
@pytest.mark.parametrize("personal", [False, True])
def test_the_rules_of_a_deleted_file_do_not_return_with_a_new_one_that_is_broken(
    scratch, bash, folder, personal
):
    (scratch.root / "nudges.yaml").unlink()
    if personal:
        scratch.personal_rules("rules: {mine: {shell: pwd, hint: Mine.}}")
    file, cwd = scratch.write(f"./{folder}/nudges.yaml", RULES), str(scratch.root / folder)
    assert bash("rm a", cwd=cwd)["refusal"]
    file.unlink()
    assert not bash("rm a", cwd=cwd)["refusal"]
    file.write_text("rules: {broken")
    reply = bash("rm a", cwd=cwd)
    assert not reply["refusal"]
    assert "nudges.yaml:1" in reply["note"]
    assert "last good" not in reply["note"]


def test_gits_hooks_forget_a_deleted_file_too(scratch):
    file = scratch.rules("rules: {r: {on: pre-commit, block: No.}}")
    assert scratch.nudges("event", "pre-commit").returncode == 1
    file.unlink()
    scratch.nudges("event", "pre-commit", check=True)
    file.write_text("rules: [")
    assert "nudges.yaml:1" in scratch.nudges("event", "pre-commit", check=True).stderr


def test_a_call_in_a_subfolder_leaves_the_persons_last_good_rules_alone(scratch, bash, tmp_path):
    (inner := tmp_path / "outside-git/inner").mkdir(parents=True)
    file = scratch.personal_rules("rules: {mine: {shell: rm, block: Mine.}}")
    for cwd in (inner.parent, inner):
        bash("ls", {"CLAUDE_PROJECT_DIR": str(cwd)}, cwd=str(cwd))
    file.write_text("rules: [")
    assert (
        "Mine." in bash("rm a", {"CLAUDE_PROJECT_DIR": str(inner.parent)}, cwd=str(inner.parent))["refusal"]
    )
