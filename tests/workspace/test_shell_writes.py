import os

import pytest

from tests.scratch import Scratch
from tests.story import Work

RULES = r"""
    rules:
      no-print: {edit: "*.py", adds: {regex: '\bprint\('}, block: Use the logger.}
      lockfile: {edit: [uv.lock, generated/], made-by: ./uv add, block: Use uv.}
"""


def hidden(path, text):
    """A write that the line does not show."""
    return f"python3 - <<'EOF'\nopen({path!r}, 'a').write({text!r})\nEOF"


@pytest.fixture
def work(inside):
    inside.rules(RULES.replace("./uv", "uv"))
    inside.write("app.py", "print('old')\nx = 1\n")
    inside.write("uv.lock", "v1\n")
    inside.write("generated/a.txt", "a\n")
    inside.write(".gitignore", "build/\n")
    inside.write("uv", "#!/bin/sh\necho added >> uv.lock\n").chmod(0o755)
    inside.commit()
    return Work(inside)


@pytest.mark.parametrize(
    "command",
    [
        "sed -i 's/x = 1/print(1)/' app.py",
        "printf \"print('old')\\nprint(1)\\n\" > app.py",
        hidden("app.py", "") + "\nsed -i 2d app.py; echo 'print(1)' >> app.py; false",
        "sed -i 's/x = 1/print(1)/' app.py && git commit -qam change",
    ],
)
def test_a_shell_write_is_judged_like_an_edit_and_told_once(work, command):
    told = work.shell(command).context
    assert "Use the logger.\napp.py:2:1" in told
    assert "app.py:1:" not in told
    assert "if the change was not yours, leave it" in told
    assert not work.shell("echo 'y = 2' >> app.py").hints


@pytest.mark.parametrize("name", ["new.py", "a b/c d.py", "line\nbreak.py", "é.py", "\udcff.py", "-x.py"])
def test_new_files_are_seen_whatever_their_names(work, name):
    (work.scratch.root / name).parent.mkdir(exist_ok=True)
    assert "Use the logger." in work.shell(hidden(name, "print(1)\n")).context


@pytest.mark.parametrize(
    "command",
    [
        "echo x > uv.lock",
        "sed -i s/1/2/ uv.lock",
        "date | tee -a uv.lock",
        "rm -rf generated",
        "cd generated && rm a.txt",
        "./uv add a && : > uv.lock",
    ],
)
def test_a_target_that_the_line_shows_is_blocked_before_it_runs(work, command):
    assert "Use uv." in work.shell(command).refusal
    assert work.scratch.git("status", "--short").stdout == ""


def test_a_guarded_file_is_reported_and_can_be_put_back(work):
    assert "Use uv.\nuv.lock" in work.shell(hidden("uv.lock", "v2\n")).context
    assert (work.scratch.root / "uv.lock").read_text() == "v1\nv2\n"
    assert work.write("uv.lock", "v3\n").refusal
    assert not work.write("uv.lock", "v1\n").refusal
    work.shell(hidden("uv.lock", "v2\n"))
    assert not work.shell("python3 -c \"open('uv.lock', 'w').write('v1\\n')\"").hints


def test_what_a_made_by_command_writes_passes(work):
    verdict = work.shell("./uv add httpx")
    assert not (verdict.refusal or verdict.hints)
    assert "added" in (work.scratch.root / "uv.lock").read_text()


def test_earlier_dirt_is_not_blamed_but_what_is_added_to_it_is(work):
    work.scratch.write("app.py", "print('old')\nprint('by a person')\n")
    work.scratch.write("notes.py", "print('untracked')\n")
    work.scratch.write("uv.lock", "by a person\n")
    assert not work.shell("touch app.py; echo 'y = 1' >> notes.py; git add -A; git commit -qm all").hints
    work.scratch.write("app.py", "print('old')\nprint('by a person')\nprint('again')\n")
    told = work.shell("echo 'print(4)' >> app.py").context
    assert [line for line in told.splitlines() if line.startswith("app.py")] == ["app.py:4:1"]


@pytest.mark.parametrize("dirty", [False, True])
def test_a_moved_file_keeps_its_old_violations(work, dirty):
    if dirty:
        work.scratch.write("app.py", "print('by a person')\n")
    assert not work.shell("mv app.py moved.py").hints


def test_a_binary_file_has_no_content_to_judge(work):
    assert not work.shell(r"printf '\0print(1)' > blob.py").hints


def test_ignored_files_and_files_outside_the_project_are_not_blamed(work):
    assert not work.shell("mkdir build; echo 'print(1)' | tee build/a.py ../outside.py").hints
    assert not work.write("../outside.py", "print(2)").refusal


@pytest.fixture
def other_branch(work):
    work.scratch.git("switch", "-qc", "other")
    work.scratch.write("theirs.py", "print('theirs')\n")
    work.scratch.write("uv.lock", "theirs\n")
    work.scratch.commit()
    work.scratch.git("switch", "-q", "main")


@pytest.mark.usefixtures("other_branch")
@pytest.mark.parametrize(
    "command",
    [
        "git checkout other",
        "git merge other",
        "git merge --squash other",
        "git rebase other",
        "git pull . other",
        "git checkout other -- .",
        "sh ../sync.sh",
    ],
)
def test_what_git_brings_is_not_blamed(work, command):
    work.scratch.write("../sync.sh", "git merge other")
    assert not work.shell(command).hints
    assert (work.scratch.root / "theirs.py").exists()


@pytest.mark.usefixtures("other_branch")
def test_a_conflict_is_not_blamed(work):
    work.scratch.write("uv.lock", "ours\n")
    work.scratch.commit()
    assert not work.shell("git merge other").hints
    assert "<<<<<<<" in (work.scratch.root / "uv.lock").read_text()


@pytest.mark.usefixtures("other_branch")
def test_a_write_beside_a_checkout_is_still_blamed_and_only_for_its_own_part(work):
    told = work.shell("git checkout -q other && " + hidden("theirs.py", "print('mine')\n")).context
    assert [line for line in told.splitlines() if line.startswith("theirs.py")] == ["theirs.py:2:1"]
    assert "Use uv." not in told


@pytest.mark.usefixtures("other_branch")
@pytest.mark.parametrize(
    "line",
    [
        "git checkout -qb fix && %s && git commit -qam x",
        "git switch -qc fix && %s && git add app.py",
        "git checkout -q other && %s && git commit -qam x",
        "%s && git restore --staged .",
        "%s && git add -A && git reset -q uv.lock",
        "git stash list; %s",
    ],
)
def test_a_git_command_in_the_line_does_not_hide_a_scripts_write(work, line):
    work.scratch.write("../write.sh", "echo 'print(1)' >> app.py")
    assert "app.py:3:1" in work.shell(line % "sh ../write.sh").context


@pytest.mark.usefixtures("other_branch")
def test_what_git_merges_into_earlier_dirt_is_not_blamed(work):
    work.scratch.git("switch", "-q", "other")
    work.scratch.write("app.py", "print('old')\nx = 1\n\n\nprint('theirs')\n")
    work.scratch.commit()
    work.scratch.git("switch", "-q", "main")
    work.scratch.write("app.py", "import os\nprint('old')\nx = 1\n")
    assert not work.shell("git pull --rebase --autostash . other").hints
    assert "import os\nprint('old')\nx = 1\n\n\nprint('theirs')" in (work.scratch.root / "app.py").read_text()


def test_a_file_that_is_no_longer_ignored_is_not_blamed(work):
    work.scratch.write("build/a.py", "print(1)\n")
    work.shell("sleep 0.05")  # File times are coarse.
    assert not work.shell("rm .gitignore").hints


def test_a_folder_that_is_moved_in_is_judged(work):
    work.scratch.write("../outside/deep/a.py", "print(1)\n")
    work.shell("sleep 0.05")
    assert "inside/deep/a.py:1:1" in work.shell("mv ../outside inside").context


def test_a_command_is_judged_from_the_folder_and_branch_in_which_it_started(work):
    work.scratch.rules("""
        rules:
          sure: {edit: generated/a.txt, ask: Really.}
          frozen: {edit: "*.py", branch: main, block: Frozen.}
    """)
    line = "cd generated && echo b > a.txt && python3 -c \"open('../b.py', 'w')\" && git switch -qc topic"
    assert work.tell("shell", text=line).question
    work.scratch.run("sh", "-c", line)
    told = work.tell("shell", text=line, after=True, cwd=str(work.scratch.root / "generated")).context
    assert ("Frozen." in told, "Really." in told) == (True, False)


def test_a_command_is_not_blamed_for_an_edit_made_while_it_ran(work):
    work.scratch.rules("rules: {sure: {edit: uv.lock, ask: Really.}}")
    work.tell("shell", text="sleep 5", subagent_id="worker")
    work.scratch.run("sleep", "0.05")  # File times are coarse.
    work.write("uv.lock", "approved\n")
    assert not work.tell("shell", text="sleep 5", subagent_id="worker", after=True).hints


def test_a_removed_files_violations_excuse_one_new_file_only(work):
    assert work.shell("cp app.py b.py; mv app.py c.py").context.count(":1:1") == 1


def test_what_a_stash_brings_is_not_blamed(work):
    work.scratch.write("app.py", "print('by a person')\nprint(2)\n")
    work.scratch.write("uv.lock", "by a person\n")
    assert not work.shell("git stash").hints
    assert not work.shell("git stash pop").hints


def test_the_repository_is_left_exactly_as_it_was(work):
    def state():
        files = (path for path in (work.scratch.root / ".git").rglob("*") if path.is_file())
        return {path: path.read_bytes() for path in files if ".git/nudges/" not in str(path)}

    os.utime(work.scratch.root / "uv.lock", (1, 1))  # A plain `git status` would now refresh the index.
    before = state()
    assert work.shell("echo 'print(1)' >> app.py").hints
    assert state() == before


def test_line_ends_and_other_encodings_do_not_make_old_matches_new(work):
    work.scratch.write("old.py", b"# caf\xe9\r\nprint(1)\r\n")
    work.scratch.write("wide.py", "print(1)\n".encode("utf-16"))
    work.scratch.commit()
    assert not work.shell(r"sed -i 's/\r//' old.py; iconv -f utf-16 -t utf-8 -o wide.py wide.py").hints
    assert "old.py:3:1" in work.shell("echo 'print(2)' >> old.py").context


def test_an_edit_of_a_crlf_file_has_true_line_numbers(work):
    work.scratch.write("dos.py", "a = 1\r\nb = 2\r\nc = 3\r\n")
    assert "dos.py:3:1" in work.edit("dos.py", "b = 2\nc = 3", "b = 2\nprint(3)").refusal


def test_a_link_does_not_hide_a_guarded_file(work):
    (work.scratch.root / "alias").symlink_to("uv.lock")
    assert work.write("alias", "x").refusal
    assert work.shell("echo x > alias").refusal


def test_a_project_reached_through_a_link_is_the_same_project(work, tmp_path):
    (link := tmp_path / "link").symlink_to(work.scratch.root)
    assert work.write(str(work.scratch.root / "uv.lock"), "x", cwd=str(link)).refusal
    assert "app.py:3:1" in work.shell("echo 'print(1)' >> app.py", cwd=str(link)).context


def test_a_repository_with_no_commit_yet_is_watched(inside):
    inside.rules(RULES)
    assert Work(inside).shell("echo 'print(1)' > a.py; git add -A; git commit -qm first").hints


def test_outside_git_the_user_hears_once_what_is_unavailable(inside, tmp_path):
    plain = Scratch(tmp_path / "plain", inside.home, git=False)
    plain.rules(RULES)
    work = Work(plain)
    assert "not in Git" in work.shell("echo 'print(1)' > a.py").note
    assert not work.shell("ls").note
    assert work.shell("echo x > uv.lock").refusal
    assert work.write("b.py", "print(1)").refusal


def test_a_project_with_only_hints_on_paths_is_not_watched(inside):
    inside.rules("rules: {r: {edit: '*.sql', hint: Add a migration.}}")
    Work(inside).shell("ls")
    assert not (inside.root / ".git/nudges/snapshots").exists()
