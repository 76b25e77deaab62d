"""The presets that fit a folder, and rules for the tools that it has configured."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nudges.install.survey.folder import Folder
from nudges.rules import values
from nudges.rules.formats import native

PYTHON, GO, RUST = ("*.py",), ("*.go",), ("*.rs",)
SCRIPTS = ("*.js", "*.jsx", "*.mjs", "*.cjs", "*.ts", "*.tsx", "*.mts", "*.vue", "*.svelte")
WEB = (*SCRIPTS, "*.css", "*.json")
# By its lock file, how a package manager runs an installed program, and the tests. None downloads anything.
JAVASCRIPT_RUNNERS = {
    "pnpm-lock.yaml": ("pnpm exec", "pnpm test"),
    "pnpm-workspace.yaml": ("pnpm exec", "pnpm test"),
    "yarn.lock": ("yarn run", "yarn test"),
    "bun.lock*": ("bun run", "bun run test"),
    "": ("npx --no-install", "npm test"),
}
PYTHON_RUNNERS = {"uv.lock": "uv run", "poetry.lock": "poetry run", "pdm.lock": "pdm run"}
SIGNS = {
    "uv": "uv manages the project",
    "pnpm": "pnpm manages the project",
    "lockfiles": "the project has a lock file",
    "code-index": "the project has a code index",
}


class Suggestion(NamedTuple):
    name: str
    why: str
    keys: tuple[str, ...] = ()  # A rule's lines of YAML. A preset has none.


def for_everyone() -> list[Suggestion]:
    return [
        Suggestion("safe-git", "a force push or a hard reset can lose work in any project"),
        Suggestion("secrets", "any project can come to have a key or a token"),
    ]


def of(folder: Folder) -> list[Suggestion]:
    found = [*_presets(folder), *_python(folder), *_javascript(folder), *_go(folder), *_rust(folder)]
    if not re.search(r"(?m)^test\s*:(?!=)", folder.text("Makefile")):
        return found
    own = _test("test", "the Makefile has a test target", ("*", "!*.md"), "make test")
    return [*(one for one in found if not one.name.startswith("test-")), own]


def is_covered(suggestion: Suggestion, at_the_root: Sequence[Suggestion]) -> bool:
    """Whether a package can do without it. Go's tests stop at the edge of a module."""
    names = {one.name for one in at_the_root} - {"test-go"}
    return suggestion.name in names or (suggestion.name.startswith("test") and "test" in names)


def _presets(folder: Folder) -> Iterator[Suggestion]:
    is_pnpm = str(folder.value("package.json", "packageManager")).startswith("pnpm@")
    (lockfiles,) = native.preset_rules("lockfiles").values()
    signs = {
        "uv": folder.find("uv.lock") or folder.setting("pyproject.toml", "tool", "uv"),
        "pnpm": "package.json" if is_pnpm else folder.find("pnpm-lock.yaml", "pnpm-workspace.yaml"),
        "lockfiles": folder.find(*values.texts(lockfiles["edit"])),
        "code-index": folder.find(".codegraph"),
    }
    yield from (
        Suggestion(preset, f"{SIGNS[preset]}, going by {sign}") for preset, sign in signs.items() if sign
    )


def _python(folder: Folder) -> Iterator[Suggestion]:
    named = set(re.findall(r"\b(?:ruff|black)\b", folder.text("pyproject.toml")))
    if sign := folder.find("ruff.toml", ".ruff.toml") or ("pyproject.toml" if "ruff" in named else ""):
        ruff, why = _python_program(folder, "ruff"), f"{sign} names ruff"
        if "black" not in named:  # The two would undo each other's work.
            yield _format("format-python", why, PYTHON, f"{ruff} format --force-exclude {{files}}")
        yield _lint("lint-python", why, PYTHON, f"{ruff} check --force-exclude {{files}}")
    naming = (name for name in ("pyproject.toml", "setup.cfg", "tox.ini") if "pytest" in folder.text(name))
    if sign := folder.find("pytest.ini", "pytest.toml", "conftest.py") or next(naming, ""):
        # The status 5 says that there are no tests yet.
        run = f"{_python_program(folder, 'pytest')} -q || test $? = 5"
        yield _test("test-python", f"{sign} names pytest", (*PYTHON, "pyproject.toml"), run, "pytest")


def _python_program(folder: Folder, name: str) -> str:
    for one in (folder, folder.root):
        lock = one.find(*PYTHON_RUNNERS)
        if lock and f'name = "{name}"' in one.text(lock):
            return f"{PYTHON_RUNNERS[lock]} {name}"
        if lock == "uv.lock" or one.setting("pyproject.toml", "tool", "uv"):
            return f"uv run --with {name} {name}"
    return f".venv/bin/{name}" if folder.text(f".venv/bin/{name}") else name


def _javascript(folder: Folder) -> Iterator[Suggestion]:
    locks = filter(None, JAVASCRIPT_RUNNERS)
    lock = next((lock for lock in locks if folder.find(lock) or folder.root.find(lock)), "")
    run, test = JAVASCRIPT_RUNNERS[lock]
    prettier = (
        folder.find(".prettierrc*", "prettier.config.*")
        or folder.setting("package.json", "prettier")
        or folder.setting("package.json", "devDependencies", "prettier")
    )
    biome, quietly = folder.find("biome.json", "biome.jsonc"), "--no-errors-on-unmatched {files}"
    if prettier:
        command = f"{run} prettier --write --ignore-unknown {{files}}"
        yield _format("format-web", f"{prettier} names Prettier", WEB, command)
    elif biome:
        yield _format("format-web", f"{biome} configures Biome", WEB, f"{run} biome format --write {quietly}")
    if biome:
        yield _lint("lint-web", f"{biome} configures Biome", SCRIPTS, f"{run} biome lint {quietly}")
    script = folder.value("package.json", "scripts", "test")
    if isinstance(script, str) and "no test specified" not in script:  # As `npm init` leaves it.
        # Without CI, some runners wait for files to change.
        yield _test(
            "test-web", "package.json has a test script", (*SCRIPTS, "package.json"), f"CI=true {test}", test
        )


def _go(folder: Folder) -> Iterator[Suggestion]:
    if sign := folder.find("go.mod", "go.work"):
        yield _format("format-go", f"there is a {sign}", GO, "gofmt -w {files}")
    if folder.find("go.mod"):
        yield _test("test-go", "there is a go.mod", (*GO, "go.mod"), "go test ./...")


def _rust(folder: Folder) -> Iterator[Suggestion]:
    if not folder.find("Cargo.toml"):
        return
    given = (folder.value("Cargo.toml", *keys, "edition") for keys in (["package"], ["workspace", "package"]))
    edition = next((one for one in given if isinstance(one, str) and one.isdecimal()), "2021")
    yield _format(
        "format-rust",
        "there is a Cargo.toml",
        RUST,
        f"rustfmt --edition {edition} --config skip_children=true {{files}}",
    )
    everything = " --workspace" if folder.setting("Cargo.toml", "workspace") else ""
    yield _test("test-rust", "there is a Cargo.toml", (*RUST, "Cargo.toml"), f"cargo test{everything}")


def _format(name: str, why: str, files: Sequence[str], run: str) -> Suggestion:
    return Suggestion(name, why, (f"edit: {json.dumps(files)}", f"run: {run}"))


def _lint(name: str, why: str, files: Sequence[str], run: str) -> Suggestion:
    """At the stop, since halfway through a change an import is rightly unused."""
    return Suggestion(name, why, (*_at_the_stop(files, run), "per-file: true"))


def _test(name: str, why: str, files: Sequence[str], run: str, needs: str = "") -> Suggestion:
    return Suggestion(name, why, (*_at_the_stop(files, run), f"needs: {needs or run}", "timeout: 5m"))


def _at_the_stop(files: Sequence[str], run: str) -> tuple[str, ...]:
    return "on: stop", f"changed: {json.dumps(files)}", f"run: {run}"
