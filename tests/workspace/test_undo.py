"""Uncommitted work that an agent destroys is named, and comes back byte for byte."""

import json
import os
import stat
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from nudges.projects.project import Project
from nudges.workspace import pruning, snapshot
from tests.hooked import Hooked

DRAFT = b"\xef\xbb\xbfmy draft\r\nwith \xff in it\r\nand no line end"
EDITED = b"committed\nand a line of mine\n"


@pytest.fixture(params=["with the front", "without it"])
def both_ways(scratch, request):
    scratch.has_front = request.param == "with the front"


def at_work(scratch, rules="undo: on"):
    """The person has an untracked draft and an edit of a tracked file."""
    scratch.write("src/app.txt", "committed\n")
    scratch.write(".gitignore", "build/\n.env\n")
    agent = Hooked(scratch, rules)
    scratch.write("notes/draft.md", DRAFT).chmod(0o771)
    scratch.write("src/app.txt", EDITED)
    agent.prompt()
    return agent


def content(scratch, name):
    return (scratch.root / name).read_bytes()


def listed(scratch):
    return [one["path"] for one in json.loads(scratch.nudges("undo", "--list", "--json").stdout)]


def stored(scratch):
    return [path.read_bytes() for path in scratch.root.glob(".git/nudges/snapshots/objects/*")]


@pytest.mark.usefixtures("both_ways")
@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("rm notes/draft.md", "notes/draft.md"),
        ("python -c 'import shutil; shutil.rmtree(\"notes\")'", "notes/draft.md"),
        ("python -c 'import os; os.remove(\"notes/draft.md\"); 1/0'", "notes/draft.md"),
        (": > notes/draft.md", "notes/draft.md"),
        ("echo > notes/draft.md", "notes/draft.md"),
        ("git clean -fdq", "notes/draft.md"),
        ("git restore src/app.txt", "src/app.txt"),
        ("git reset -q --hard", "src/app.txt"),
        ("git show HEAD:src/app.txt > src/app.txt", "src/app.txt"),
        ("git rm -qf src/app.txt && git commit -qm x", "src/app.txt"),
        ("git stash -q && git stash drop -q", "src/app.txt"),
    ],
)
def test_a_loss_is_named_to_both_and_comes_back(scratch, command, name):
    agent = at_work(scratch)
    before, mode = content(scratch, name), (scratch.root / name).stat().st_mode
    heard = agent.shell(command)
    assert name in heard.context and "`nudges undo`" in heard.context and name in heard.shown
    assert listed(scratch) == [name]
    assert scratch.nudges("undo", check=True).stdout.startswith(f"Restored {name}.")
    assert (content(scratch, name), (scratch.root / name).stat().st_mode) == (before, mode)
    assert not agent.shell("true; make -v").context and not agent.stop().shown


@pytest.mark.parametrize(
    "rules", ["use: [safe-git]", "use: [safe-shell]", "rules: {r: {edit: x, block: No.}}"]
)
def test_the_presets_and_any_rule_that_watches_files_turn_it_on(scratch, rules):
    assert (
        "notes/draft.md" in at_work(scratch, rules).shell('python -c \'open("notes/draft.md", "w")\'').context
    )


@pytest.mark.parametrize(
    "command",
    [
        "echo more >> notes/draft.md",
        "sed -i s/mine/yours/ src/app.txt",
        "mv notes/draft.md notes/final.md",
        "mv notes/draft.md final.md && echo more >> final.md",
        "mkdir build && mv notes build/",
        "mv notes/draft.md ~/kept.md",
        "cp notes/draft.md copy.md && rm notes/draft.md",
        "git add -A && git commit -qm x",
        "git add -A && git commit -qm x && git rm -qr notes",
        "git stash -qu",
        "git switch -qc topic && git commit -qam x && git switch -q main",
        "echo more >> src/app.txt && git commit -qam x",
        "echo notes >> .gitignore",
    ],
)
def test_work_that_is_edited_or_kept_elsewhere_is_no_loss(scratch, command):
    agent = at_work(scratch)
    heard = agent.shell(command)
    assert (heard.context, heard.shown, agent.stop().shown) == ("", "", "")
    assert "no agent has lost" in scratch.nudges("undo").stderr


@pytest.mark.usefixtures("both_ways")
@pytest.mark.parametrize("how", ["tool", "shell"])
def test_nobody_is_told_when_the_sessions_own_work_goes_but_its_path_brings_it_back(scratch, how):
    agent = at_work(scratch)
    for text in ("one\n", "one\ntwo\n"):
        agent.write("own.py", text) if how == "tool" else agent.shell(f"printf '{text}' | tee own.py")
    heard = agent.shell("rm own.py")
    assert (heard.context, heard.shown) == ("", "")
    assert scratch.nudges("undo").returncode == 2
    scratch.nudges("undo", "own.py", check=True)
    assert content(scratch, "own.py") == b"one\ntwo\n"


@pytest.mark.usefixtures("both_ways")
def test_a_draft_stays_the_persons_when_the_agent_has_added_to_it_or_moved_it(scratch):
    agent = at_work(scratch)
    agent.write("src/app.txt", EDITED.decode() + "and the agent's\n")
    agent.shell("mv notes/draft.md moved.md")
    assert "src/app.txt" in agent.shell("git restore src/app.txt").context
    assert "moved.md" in agent.shell("rm moved.md").context


def test_another_sessions_work_is_not_the_agents_own(scratch):
    agent = at_work(scratch)
    agent.write("theirs.py", "work\n", session_id="other")
    assert "theirs.py" in agent.shell("rm theirs.py").context


@pytest.mark.usefixtures("both_ways")
def test_an_edit_tool_that_empties_a_draft_loses_it_too(scratch):
    agent = at_work(scratch)
    agent.write("other.txt")
    assert "src/app.txt" in agent.write("src/app.txt", "").context
    scratch.nudges("undo", check=True)
    assert content(scratch, "src/app.txt") == EDITED


def test_what_an_mcp_tool_deletes_is_told_by_the_end_of_the_turn(scratch):
    agent = at_work(scratch)
    (scratch.root / "notes/draft.md").unlink()
    agent.send("PostToolUse-Bash", tool_name="mcp__files__delete", tool_input={})
    assert "notes/draft.md" in agent.stop().shown


def test_a_loss_comes_back_though_the_call_was_interrupted(scratch):
    agent = at_work(scratch)
    agent.intend("./clean.sh")
    (scratch.root / "notes/draft.md").unlink()
    scratch.nudges("undo", check=True)
    assert content(scratch, "notes/draft.md") == DRAFT


def test_what_the_person_deletes_between_turns_is_not_told(scratch):
    agent = at_work(scratch)
    agent.stop()
    (scratch.root / "notes/draft.md").unlink()
    heard = agent.prompt()
    assert (heard.context, heard.shown, listed(scratch)) == ("", "", ["notes/draft.md"])


def test_undo_takes_the_last_loss_and_a_path_its_own_and_neither_touches_other_files(scratch):
    agent = at_work(scratch)
    agent.shell("rm -r notes"), agent.shell("git restore src"), agent.write("later.txt", "later\n")
    scratch.nudges("undo", check=True)
    assert content(scratch, "src/app.txt") == EDITED and not (scratch.root / "notes").exists()
    assert "restored already" in scratch.nudges("undo", check=True).stdout
    assert scratch.nudges("undo", "../notes", cwd="src").stdout == "Restored ../notes/draft.md.\n"
    assert (content(scratch, "notes/draft.md"), content(scratch, "later.txt")) == (DRAFT, b"later\n")


def test_in_a_subfolder_the_list_shows_the_paths_that_undo_takes_there(scratch):
    at_work(scratch).shell("git restore src")
    shown = scratch.nudges("undo", "--list", cwd="notes").stdout.splitlines()[1].split()[2]
    scratch.nudges("undo", shown, cwd="notes", check=True)
    assert content(scratch, "src/app.txt") == EDITED


def test_what_undo_overwrites_comes_back_too(scratch):
    agent = at_work(scratch)
    agent.shell("git restore src"), scratch.write("src/app.txt", "begun anew\n")
    assert "what it had until now" in scratch.nudges("undo", check=True).stdout
    scratch.nudges("undo", "src/app.txt", check=True)
    assert content(scratch, "src/app.txt") == b"begun anew\n"


@pytest.mark.parametrize(
    ("path", "error"), [("src/app.txt", "nothing to restore for src/app.txt"), ("../x", "is outside")]
)
def test_a_path_with_nothing_to_restore_is_an_error_and_nothing_changes(scratch, path, error):
    at_work(scratch).shell("rm -r notes")
    done = scratch.nudges("undo", "notes", path)
    assert done.returncode == 2 and error in done.stderr and not (scratch.root / "notes").exists()


def test_nothing_is_written_through_a_link(scratch):
    agent = at_work(scratch)
    outside = scratch.write(scratch.home / "outside/app.txt", "theirs\n")
    agent.shell("rm -r notes src/app.txt")
    (scratch.root / "notes").symlink_to(outside.parent)
    (scratch.root / "src/app.txt").symlink_to(outside)
    done = scratch.nudges("undo")
    assert done.returncode == 1 and "notes is a symbolic link" in done.stderr
    assert os.listdir(outside.parent) == ["app.txt"] and outside.read_text() == "theirs\n"
    assert content(scratch, "src/app.txt") == EDITED


@pytest.mark.parametrize("name", ["../outside.txt", "/outside.txt", ".git/hooks/pre-commit"])
def test_a_damaged_record_writes_nothing_outside_the_work_tree(scratch, name):
    at_work(scratch).shell("rm -r notes")
    (record,) = scratch.root.glob(".git/nudges/snapshots/losses/*")
    name = str(scratch.home) + name if name.startswith("/") else name
    record.write_text(record.read_text().replace("notes/draft.md", name))
    assert "not in the work tree" in scratch.nudges("undo").stderr
    assert not (scratch.root / name).exists()


def test_links_and_odd_names_come_back_as_they_were(scratch):
    agent, names = at_work(scratch), ["a b\n.txt", "-rf", "é\udcff", '"q"']
    for name in names:
        scratch.write(f"odd/{name}", os.fsencode(name))
    (scratch.root / "odd/link").symlink_to("../nowhere")
    agent.shell("rm -r odd")
    scratch.nudges("undo", check=True)
    assert [content(scratch, f"odd/{name}") for name in names] == list(map(os.fsencode, names))
    assert os.readlink(scratch.root / "odd/link") == "../nowhere"


def test_snapshots_are_private_store_a_content_once_and_leave_git_and_ignored_files_alone(scratch):
    def of_git():
        paths = (path for path in scratch.root.glob(".git/**/*") if ".git/nudges/" not in str(path))
        return {path: path.read_bytes() for path in paths if path.is_file()}

    agent = at_work(scratch)
    scratch.write(".env", "TOKEN=1"), scratch.write("twin.md", DRAFT)
    before = of_git()
    for session in "abc":
        agent.shell("touch twin.md", session_id=session), agent.stop(session_id=session)
    assert sorted(stored(scratch)) == sorted([DRAFT, EDITED]) and of_git() == before
    store = scratch.root / ".git/nudges/snapshots"
    assert not [path for path in (store, *store.rglob("*")) if path.is_dir() and path.stat().st_mode & 0o077]
    assert {stat.S_IMODE(path.stat().st_mode) for path in store.glob("objects/*")} == {0o600}


def test_no_filter_of_gits_changes_what_is_kept(scratch):
    scratch.write(".gitattributes", "*.md filter=upper text eol=lf\n")
    scratch.git("config", "filter.upper.clean", "tr a-z A-Z")
    at_work(scratch).shell("rm -r notes")
    scratch.nudges("undo", check=True)
    assert content(scratch, "notes/draft.md") == DRAFT


@pytest.mark.parametrize("where", ["project", "personal"])
def test_undo_off_keeps_no_content(scratch, where):
    rules = "use: [safe-git]\nrules: {r: {on: stop, changed: '*', run: 'true {files}', per-file: true}}\n"
    scratch.personal_rules("undo: off" if where == "personal" else "")
    agent = at_work(scratch, rules + ("undo: off" if where == "project" else ""))
    agent.write("src/app.txt"), agent.shell("rm notes/draft.md"), agent.stop()
    everything = (path for top in (scratch.root, scratch.home) for path in top.rglob("*") if path.is_file())
    assert not [path for path in everything if b"my draft" in (data := path.read_bytes()) or EDITED in data]


def test_a_lost_file_that_was_too_large_is_named_as_such(scratch):
    agent = at_work(scratch)
    scratch.write("large.bin", b"x" * (snapshot.LARGEST_FILE + 1))
    heard = agent.shell("rm large.bin").context
    assert "No snapshot has large.bin" in heard and "brings it back" not in heard


@pytest.mark.parametrize(("blocks", "hook"), [(1, "Stop"), (1000, "PreToolUse-Bash")])
def test_a_snapshot_that_finds_no_room_is_told(scratch, blocks, hook):
    at_work(scratch), scratch.write("long.md", b"x" * 2_000_000)
    payload = scratch.payload(f"claude/{hook}", tool_input={"command": "make"}, session_id="s")
    done = scratch.on_a_full_disk("hook", "claude", stdin=json.dumps(payload), blocks=blocks)
    assert "snapshot" in json.loads(done.stdout)["systemMessage"]
    assert sorted(stored(scratch)) == sorted([DRAFT, EDITED])


def test_on_a_full_disk_a_restore_leaves_the_file_whole(scratch):
    agent, long = at_work(scratch), b"a long draft\n" * 1000
    scratch.write("long.md", long)
    assert "long.md" in agent.shell("echo > long.md").context
    assert "was not restored" in scratch.on_a_full_disk("undo").stderr
    assert content(scratch, "long.md") == b"\n" and not list(scratch.root.glob(".*_nudges_copy"))
    scratch.nudges("undo", check=True)
    assert content(scratch, "long.md") == long


def test_32_hooks_at_once_lose_nothing(scratch):
    agent, numbers = at_work(scratch), range(32)
    for n in numbers:
        scratch.write(f"drafts/{n}.md", f"draft {n}\n")

    def remove(n):
        call = {"tool_input": {"command": f"rm drafts/{n}.md"}, "tool_use_id": f"c{n}", "agent_id": f"a{n}"}
        agent.send("PreToolUse-Bash", **call)
        (scratch.root / f"drafts/{n}.md").unlink()
        return agent.send("PostToolUse-Bash", **call).context

    with ThreadPoolExecutor(32) as pool:
        heard = list(pool.map(remove, numbers))
    assert [n for n in numbers if f"drafts/{n}.md" not in heard[n]] == []
    scratch.nudges("undo", "drafts", check=True)
    assert [content(scratch, f"drafts/{n}.md") for n in numbers] == [b"draft %d\n" % n for n in numbers]
    scratch.git("fsck", "--strict")


def age(scratch, seconds):
    for path in scratch.root.glob(".git/nudges/snapshots/**/*"):
        os.utime(path, (time.time() - seconds,) * 2)


def test_a_stop_prunes_what_is_a_week_old_and_what_nothing_needs(scratch):
    agent = at_work(scratch)
    agent.shell("rm -r notes"), agent.shell("echo more >> src/app.txt")
    age(scratch, pruning.KEPT_SECONDS - 3600), agent.stop()
    assert sorted(stored(scratch)) == sorted([DRAFT, EDITED + b"more\n"])
    age(scratch, pruning.KEPT_SECONDS + 1), agent.prompt(), agent.stop()
    assert (stored(scratch), listed(scratch)) == ([EDITED + b"more\n"], [])


def test_past_the_room_the_oldest_losses_go(inside, monkeypatch):
    agent = at_work(inside)
    for name in "ab":
        inside.write(name, name * 1000), agent.shell(f"rm {name}")
    monkeypatch.setattr(pruning, "ROOM", 1500)
    monkeypatch.setattr(pruning, "GRACE", -1)
    pruning.prune(Project.at(str(inside.root)))
    assert listed(inside) == ["b"] and b"a" * 1000 not in stored(inside)
