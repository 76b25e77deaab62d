"""A cloned repository is not trusted with where we write. The person's own links are."""

import pytest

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


def test_where_there_are_packages_agents_are_wired_for_a_start_in_one(nudges, machine):
    machine.rules("use: safe-git")
    (
        machine.write("packages/web/a"),
        machine.write(machine.home / ".gemini/a"),
        machine.write(machine.home / ".claude/a"),
    )
    machine.env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
    assert "packages/" not in nudges("init --claude --gemini")
    assert not (machine.root / ".claude/settings.local.json").exists()
    machine.rules("packages: packages/*")
    assert machine.nudges("doctor").stdout.count("Started in packages/web, it runs none of our hooks") == 2
    said = nudges("init --claude --gemini")
    assert ".claude/settings.local.json" in said and "packages/web/.gemini/settings.json" in said
    for folder in ("", "packages/web"):
        machine.nudges("doctor", cwd=folder, check=True)
    nudges("uninstall")
    assert not list(machine.root.rglob("settings*.json"))
