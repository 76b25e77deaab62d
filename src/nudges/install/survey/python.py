"""The tools of a Python project."""

import shlex
from collections.abc import Iterator

from nudges.agents.payloads import table, tables, texts
from nudges.install.survey.folder import Folder
from nudges.install.survey.suggestion import Suggestion

FILES = ("*.py",)
MANIFEST, RUFF_FILES = "pyproject.toml", ("ruff.toml", ".ruff.toml")
RUNNERS = {"uv.lock": "uv run", "poetry.lock": "poetry run", "pdm.lock": "pdm run"}
DEPENDENCIES = (
    ("project", "optional-dependencies"),
    ("dependency-groups",),
    ("tool", "uv", "dev-dependencies"),
    ("tool", "pdm", "dev-dependencies"),
    ("tool", "poetry", "dev-dependencies"),
    ("tool", "poetry", "group"),
)


def tools(folder: Folder) -> Iterator[Suggestion]:
    ruff = folder.find(*RUFF_FILES) or _sign(folder, "ruff", "ruff", "ruff-check", "ruff-format")
    black, sources = _sign(folder, "black", "black"), _ruffs_files(folder)
    by_ruff = "ruff-format" in folder.pre_commit_hooks or _of_ruff(folder, "format") is not None
    if black and not by_ruff:
        # One file at a time, since it takes its settings from the folder that has all that it is given.
        yield Suggestion(
            "format-python", f"{black} names black", f"{_program(folder, 'black')} -q {{file}}", FILES
        )
    elif ruff and (by_ruff or not any(_sign(one, "black", "black") for one in folder.outer)):
        run = f"{_program(folder, 'ruff')} format --force-exclude {{files}}"
        yield Suggestion("format-python", f"{ruff} names ruff", run, sources)
    if ruff:
        only_checks = " --no-fix" if any(_of_ruff(one, "fix") for one in (folder, *folder.outer)) else ""
        run = f"{_program(folder, 'ruff')} check{only_checks} --force-exclude {{files}}"
        yield Suggestion("lint-python", f"{ruff} names ruff", run, sources)
    pytest = (
        folder.find("pytest.ini", "pytest.toml", "conftest.py")
        or folder.setting("setup.cfg", "tool:pytest")
        or folder.setting("tox.ini", "pytest")
        or _sign(folder, "pytest")
    )
    if pytest:  # The status 5 says that there are no tests yet.
        run = f"{_program(folder, 'pytest')} -q || test $? = 5"
        yield Suggestion("test-python", f"{pytest} names pytest", run, (*FILES, MANIFEST), "pytest")


def _of_ruff(folder: Folder, key: str) -> object:
    given = (*(folder.value(name, key) for name in RUFF_FILES), folder.value(MANIFEST, "tool", "ruff", key))
    return next((one for one in given if one is not None), None)


def _ruffs_files(folder: Folder) -> tuple[str, ...]:
    """It does not apply `include` to the files that it is given by name."""
    included = texts({"include": _of_ruff(folder, "include")}, "include")
    return tuple(glob for glob in included if glob.endswith((".py", "*")) and glob.isprintable()) or FILES


def _sign(folder: Folder, tool: str, *hooks: str) -> str:
    """The file that configures the tool, has it as a dependency for development, or runs it at a commit."""
    if folder.setting(MANIFEST, "tool", tool) or any(
        tool in folder.names(MANIFEST, *keys) for keys in DEPENDENCIES
    ):
        return MANIFEST
    return ".pre-commit-config.yaml" if folder.pre_commit_hooks.intersection(hooks) else ""


def _program(folder: Folder, name: str) -> str:
    around = (folder, *folder.outer)
    owner = next((one for one in around if one.find(*RUNNERS)), folder)
    lock = owner.find(*RUNNERS)
    if lock and any(one.get("name") == name for one in tables(owner.value(lock), "package")):
        return f"{RUNNERS[lock]}{_group_option(owner, name) if lock == 'uv.lock' else ''} {name}"
    if any(one.find("uv.lock") or one.setting(MANIFEST, "tool", "uv") for one in around):
        return f"uv run --with {name} {name}"
    return f".venv/bin/{name}" if folder.text(f".venv/bin/{name}") else name


def _group_option(folder: Folder, name: str) -> str:
    """uv installs only the default groups by itself. A formatter or a linter needs nothing of the project."""
    groups = table(folder.value(MANIFEST), "dependency-groups")
    having = [group for group in groups if name in folder.names(MANIFEST, "dependency-groups", group)]
    default = folder.names(MANIFEST, "tool", "uv", "default-groups") or {"dev"}
    included = {one for group in default for one in folder.names(MANIFEST, "dependency-groups", group)}
    if not having or "all" in default or (default | included).intersection(having):
        return ""
    return f" --{'group' if name == 'pytest' else 'only-group'} {shlex.quote(having[0])}"
