"""The tools of a Python project."""

from collections.abc import Iterator

from nudges.install.survey.folder import Folder
from nudges.install.survey.suggestion import Suggestion

FILES = ("*.py",)
MANIFEST = "pyproject.toml"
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
    ruff = folder.find("ruff.toml", ".ruff.toml") or _sign(
        folder, "ruff", "ruff", "ruff-check", "ruff-format"
    )
    black = _sign(folder, "black", "black")
    by_ruff = (
        "ruff-format" in folder.pre_commit_hooks
        or folder.setting(MANIFEST, "tool", "ruff", "format")
        or any(folder.setting(name, "format") for name in ("ruff.toml", ".ruff.toml"))
    )
    if black and not by_ruff:
        # One file at a time, since it takes its settings from the folder that has all that it is given.
        yield Suggestion(
            "format-python", f"{black} names black", f"{_program(folder, 'black')} -q {{file}}", FILES
        )
    elif ruff:
        run = f"{_program(folder, 'ruff')} format --force-exclude {{files}}"
        yield Suggestion("format-python", f"{ruff} names ruff", run, FILES)
    if ruff:
        run = f"{_program(folder, 'ruff')} check --force-exclude {{files}}"
        yield Suggestion("lint-python", f"{ruff} names ruff", run, FILES)
    pytest = (
        folder.find("pytest.ini", "pytest.toml", "conftest.py")
        or folder.setting("setup.cfg", "tool:pytest")
        or folder.setting("tox.ini", "pytest")
        or _sign(folder, "pytest")
    )
    if pytest:  # The status 5 says that there are no tests yet.
        run = f"{_program(folder, 'pytest')} -q || test $? = 5"
        yield Suggestion("test-python", f"{pytest} names pytest", run, (*FILES, MANIFEST), "pytest")


def _sign(folder: Folder, tool: str, *hooks: str) -> str:
    """The file that configures the tool, has it as a dependency for development, or runs it at a commit."""
    if folder.setting(MANIFEST, "tool", tool) or any(
        tool in folder.names(MANIFEST, *keys) for keys in DEPENDENCIES
    ):
        return MANIFEST
    return ".pre-commit-config.yaml" if folder.pre_commit_hooks.intersection(hooks) else ""


def _program(folder: Folder, name: str) -> str:
    locks = [(one, lock) for one in (folder, folder.root) if (lock := one.find(*RUNNERS))][:1]
    for owner, lock in locks:
        if name in _locked(owner, lock):
            return f"{RUNNERS[lock]} {name}"
    if any(one.find("uv.lock") or one.setting(MANIFEST, "tool", "uv") for one in (folder, folder.root)):
        return f"uv run --with {name} {name}"
    return f".venv/bin/{name}" if folder.text(f".venv/bin/{name}") else name


def _locked(folder: Folder, lock: str) -> list[object]:
    packages = folder.value(lock, "package")
    return (
        [one.get("name") for one in packages if isinstance(one, dict)] if isinstance(packages, list) else []
    )
