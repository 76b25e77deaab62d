"""Our tables of options, against the real programs' own help."""

import sys
from pathlib import Path

import pytest

from nudges.shell import git_options, programs
from nudges.shell.arguments import options_of
from nudges.shell.commands import read
from nudges.shell.options import REHEARSALS
from tests.programs import require
from tests.shell.help_texts import npm_rows, printed, rows

BIN = Path(sys.executable).parent
GIT = [scope for scope in git_options.COMMANDS if scope not in ("git stash", "git worktree")]
GIT += ["git stash push", "git worktree add", "git worktree remove"]
UV = ["run", "tool run", "add", "remove", "sync", "lock", "pip install", "pip uninstall"]


def disagreements(scope, real, *, whole=False):
    """Without `whole`, a table may leave out an option that takes no value."""
    assert real, f"no option was found in the help of {scope}"
    known, wrong = options_of(scope), []
    for names, mark in real.items():
        ours = [known.get(name) for name in names]
        if not any(ours) and mark != "=" and not whole:
            continue
        if not all(ours) or len({one[0] for one in ours}) > 1 or (ours[0][1] == "=") != (mark == "="):
            wrong.append("/".join(names) + mark)
    return wrong


@pytest.mark.parametrize("scope", GIT)
def test_git(scope, scratch):
    real = rows(printed(*scope.split(), "--help-all", cwd=scratch.root))
    assert disagreements(scope, real, whole=True) == []


@pytest.mark.parametrize("command", UV)
def test_uv(command):
    assert disagreements(f"uv {command}", rows(printed(BIN / "uv", *command.split(), "--help"))) == []


@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_pip(command):
    assert disagreements(f"pip {command}", rows(printed(BIN / "pip", command, "--help"))) == []


@pytest.mark.parametrize(
    "command", ["install", "ci", "uninstall", "update", "run", "test", "exec", "publish"]
)
def test_npm(command):
    require("npm")
    assert disagreements(f"npm {command}", npm_rows(printed("npm", command, "-h"))) == []


@pytest.mark.parametrize("command", ["install", "add", "remove", "run", "exec", "dlx", "publish"])
def test_pnpm(command):
    require("pnpm")
    assert disagreements(f"pnpm {command}", rows(printed("pnpm", command, "--help"))) == []


def test_ripgrep():
    require("rg")
    assert disagreements("rg", rows(printed("rg", "--help"))) == []


def test_a_table_that_is_wrong_is_found_out():
    real = rows("  -m, --max-count <N>  Stop.\n  -z, --new <X>\n  -e, --regexp\n      --plain\n")
    assert disagreements("rg", real) == ["-z/--new=", "-e/--regexp"]


def test_the_command_is_seen_after_each_option_of_uv_run():
    for names, mark in rows(printed(BIN / "uv", "run", "--help")).items():
        (command,) = read(f"uv run {names[-1]} {'value' if mark == '=' else ''} tool a").commands
        assert command.layers[-1].program.text == "tool", names


@pytest.mark.parametrize("scope", ["git reset", "git push", "git commit", "git clean"])
def test_a_prefix_means_to_us_what_it_means_to_git(scope, scratch):
    """Git refuses a value for an option that takes none, and its message names that option in full."""
    checked = 0
    for name, (_, mark) in options_of(scope).items():
        for prefix in {name[:4], name[:-1]} if len(name) > 4 and not mark else ():
            said = printed(*scope.split(), f"{prefix}=x", cwd=scratch.root)
            if f"`{name[2:]}' takes no value" in said:
                assert name in read(f"{scope} {prefix}").commands[0].layers[0].options[0].names
                checked += 1
    assert checked >= 3


DRY_RUNS = [scope for scope, names in REHEARSALS.items() if "--dry-run" in names and "cargo" not in scope]


@pytest.mark.parametrize("scope", DRY_RUNS)
def test_a_dry_run_is_exempt_only_where_the_program_has_one(scope, scratch):
    program, *words = scope.split()
    if program in ("uv", "pip"):
        program = BIN / program
    require(str(program))
    said = printed(program, *words, "-h", cwd=scratch.root)
    assert "dry-run" in said


def test_a_word_of_pnpms_own_is_not_taken_for_a_script():
    require("pnpm")
    listed = printed("pnpm", "--help").partition("Commands:")[2].partition("Options:")[0]
    real = {line.split()[0] for line in listed.splitlines() if line.strip()}
    ours = set(programs.OWN_COMMANDS["pnpm"].split())
    assert {"add", "why", "store", "prune"} <= ours & real
    assert ours - real <= {"x", "i", "upgrade", "info"}  # Aliases, and those of other package managers.
