import errno
import itertools
import os
import sys

from nudges.agents.every import AGENTS
from nudges.install.settings import MOMENTS
from tests.install.files import commands, settings, snapshot

CLAUDE = ".claude/settings.json"
THEIRS = settings(Stop="./notify.sh")

# Dies without any clean-up just before its n-th step on the settings, or on their lock.
MORTAL = """
import itertools, os, sys
from nudges.projects.project import discover
from nudges.install import changes
from nudges.install import targets

plan = targets.install("claude", [], "project", discover())
steps = itertools.count()
def audit(event, arguments):
    writes = event == "open" and arguments[2] & os.O_WRONLY
    if (writes or event.startswith(("os.", "fcntl."))) and next(steps) == int(sys.argv[1]):
        os._exit(9)
sys.addaudithook(audit)
list(changes.apply(plan.changes[:2], discover()))
"""
# Every one is past its imports before any begins.
RACER = """
import os, sys
from nudges import cli

app, (wait, go), children = cli.build("install"), os.pipe(), []
for words in sys.argv[1:]:
    if not (child := os.fork()):
        os.close(go)
        os.read(wait, 1)
        os._exit(app(["install", *words.split()], standalone_mode=False) or 0)
    children.append(child)
os.close(go)
sys.exit(any([os.waitpid(child, 0)[1] for child in children]))
"""


def test_links_and_modes_survive(nudges, machine):
    real = machine.write(machine.home / "dotfiles/settings.json", THEIRS)
    real.chmod(0o640)
    link = machine.root / CLAUDE
    link.parent.mkdir()
    link.symlink_to(real)
    nudges("install claude")
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o640 and len(commands(real)["Stop"]) == 2
    nudges("uninstall claude")
    assert link.is_symlink() and real.read_text() == THEIRS


def test_a_linked_file_that_held_only_ours_is_emptied_and_not_removed(nudges, machine):
    real = machine.write(machine.home / "settings.json", "{}\n")
    (machine.root / ".claude").mkdir()
    (machine.root / CLAUDE).symlink_to(real)
    nudges("install claude")
    nudges("uninstall claude")
    assert (machine.root / CLAUDE).is_symlink() and real.read_text() == "{}\n"


def test_32_installs_at_once_leave_every_entry_and_no_litter(machine):
    path = machine.write(CLAUDE, THEIRS)
    jobs = itertools.islice(
        itertools.cycle([*(f"{moment} claude" for moment in MOMENTS), "git", "codex"]), 32
    )
    machine.run(sys.executable, "-c", RACER, *jobs, check=True)
    assert {event: len(lines) for event, lines in commands(path).items()} == {
        "Stop": 2,
        **{events["claude"][0]: 1 for moment, (_, events) in MOMENTS.items() if moment != "agent-stop"},
    }
    in_codex = {event: len(lines) for event, lines in commands(machine.root / ".codex/hooks.json").items()}
    assert in_codex == dict.fromkeys([*AGENTS["codex"].events, *AGENTS["codex"].further_events], 1)
    assert (machine.root / ".git/hooks/pre-commit").read_text().count(">>> nudges") == 1
    assert os.listdir(path.parent) == ["settings.json"]


def test_an_installer_killed_at_any_step_leaves_the_old_file_or_the_new(nudges, machine):
    path = machine.write(CLAUDE, THEIRS)
    nudges("install claude")
    finished, new = snapshot(machine.root), path.read_text()
    for step in itertools.count():
        path.write_text(THEIRS)
        done = machine.run(sys.executable, "-c", MORTAL, step)
        assert path.read_text() in (THEIRS, new)
        nudges("install claude")
        assert snapshot(machine.root) == finished
        if done.returncode != 9:
            break
    assert done.returncode == 0 and step > 4


def test_a_full_disk_loses_nothing(machine):
    machine.write(CLAUDE, THEIRS)
    before = snapshot(machine.root)
    done = machine.on_a_full_disk("install", "claude")
    assert done.returncode == 2 and f"{CLAUDE}: File too large. The file is as it was" in done.stderr
    assert snapshot(machine.root) == before


def test_a_read_only_disk_gets_a_plain_error(nudges, machine, monkeypatch):
    def refuse(path, flags, *rest, real=os.open, **named):
        if flags & os.O_WRONLY:
            raise OSError(errno.EROFS, os.strerror(errno.EROFS))
        return real(path, flags, *rest, **named)

    path = machine.write(CLAUDE, THEIRS)
    monkeypatch.setattr(os, "open", refuse)
    assert f"{CLAUDE}: Read-only file system" in nudges("install claude", 2)
    assert path.read_text() == THEIRS


def test_a_file_in_a_folders_place_is_named(nudges, machine):
    machine.write(".codex")
    assert ".codex: a folder is needed" in nudges("install claude codex", 2)
    assert not (machine.root / ".claude").exists()


def test_a_file_marked_read_only_is_not_replaced(nudges, machine):
    machine.write(CLAUDE, THEIRS).chmod(0o444)
    assert "the file is read-only" in nudges("install claude", 2)
