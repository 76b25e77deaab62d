"""A cloned repository is not trusted with where we write. The person's own links are."""

import pytest

from tests.install.files import script

LINKS = {
    ".nudges.schema.json": "file",
    "nudges.yaml": "missing",
    ".claude": "folder",
    ".claude/settings.json": "file",
    ".claude/skills": "folder",
    ".husky": "folder",
    "lefthook.yml": "file",
}


def link(machine, name, target):
    machine.write(machine.home / "outside/file", "\n")
    machine.write(machine.home / "outside/folder/keep")
    (machine.root / name).parent.mkdir(exist_ok=True)
    (machine.root / name).symlink_to(machine.home / "outside" / target)


def outside(machine):
    return {path: path.is_file() and path.read_bytes() for path in (machine.home / "outside").rglob("*")}


@pytest.mark.parametrize(("name", "target"), LINKS.items())
def test_nothing_is_written_through_a_tracked_link_that_leads_out(nudges, machine, name, target):
    link(machine, name, target)
    machine.commit()
    before = outside(machine)
    assert f"{name}: Git tracks this link" in nudges("init --claude", 2)
    assert outside(machine) == before and not machine.git("status", "--porcelain").stdout


@pytest.mark.parametrize(("name", "target"), LINKS.items())
def test_a_link_that_the_person_made_is_written_through(nudges, machine, name, target):
    link(machine, name, target)
    before = outside(machine)
    nudges("init --claude")
    assert outside(machine) != before
    assert (machine.root / name).is_symlink()


def test_a_tracked_link_may_stay_inside_but_not_lead_into_gits_folder_or_on_to_another(nudges, machine):
    schema = machine.root / ".nudges.schema.json"
    link(machine, "hop", "file")
    for target, status in ((".git/config", 2), ("hop", 2), ("docs/schema.json", 0)):
        schema.unlink(missing_ok=True)
        schema.symlink_to(target)
        machine.commit()
        nudges("init --no-agents --no-git", status)
    assert (machine.root / "docs/schema.json").exists()


def test_uninstall_keeps_hooks_that_held_only_a_comment(nudges, machine):
    text = '{\n  "hooks": {\n    // None yet.\n  }\n}\n'
    settings = machine.write(".gemini/settings.json", text)
    nudges("install gemini")
    nudges("uninstall gemini")
    assert settings.read_text() == text


def test_a_start_in_a_subfolder_is_served_by_local_entries_or_by_personal_ones_on_request(nudges, machine):
    machine.rules("packages: packages/*"), machine.write("packages/web/a")
    machine.env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
    script(machine, machine.tools / "gemini", "")
    said = machine.typing("", "init", "--claude", "--gemini").stdout
    assert "packages/" not in said and said.count("`nudges install gemini --user`") == 1
    assert machine.nudges("doctor").stdout.count("Started in a subfolder, it runs none of our hooks") == 1
    assert not (machine.home / ".gemini").exists()
    assert "--user" not in machine.typing("y", "init", "--claude", "--gemini").stdout
    for folder in ("", "packages/web"):
        assert "subfolder" not in machine.nudges("doctor", cwd=folder, check=True).stdout
    machine.write("packages/web/.gemini/settings.json", (machine.root / ".gemini/settings.json").read_text())
    nudges("uninstall")
    assert not list(machine.root.rglob("settings*.json"))
