"""The presets that fit a folder, and rules for the tools that it has configured."""

import re
from collections.abc import Iterator

from nudges.install.survey import javascript, python
from nudges.install.survey.folder import Folder
from nudges.install.survey.suggestion import Suggestion
from nudges.rules import values
from nudges.rules.formats import native
from nudges.workspace.tree import files_like

FOR_EVERYONE = (
    Suggestion("safe-git", "a force push or a hard reset can lose work"),
    Suggestion("safe-shell", "a careless rm can lose work too"),
    Suggestion("safe-data", "a database or a bucket cannot be brought back"),
    Suggestion("secrets", "any project can come to have a key or a token"),
    Suggestion("guard-rules", "an agent should not change its own rules unasked"),
)
SIGNS = {
    "uv": "uv manages the project",
    "pnpm": "pnpm manages the project",
    "lockfiles": "the project has a lock file",
    "code-index": "the project has a code index",
}
# For a Makefile in a folder where no manifest says what the sources are.
ENDINGS = "c h cc cpp hpp cs ex exs go hs java js kt lua php py rb rs scala sh swift ts tsx zig"
BY_MANIFEST = {
    "go.mod": ("*.go", "go.mod"),
    "Cargo.toml": ("*.rs", "Cargo.toml"),
    python.MANIFEST: (*python.FILES, python.MANIFEST),
    javascript.MANIFEST: (*javascript.SCRIPTS, javascript.MANIFEST),
}


def presets(folder: Folder) -> Iterator[Suggestion]:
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


def rules(folder: Folder) -> list[Suggestion]:
    """A Makefile's tests stand for the folder's others."""
    found = [*python.tools(folder), *javascript.tools(folder), *_go(folder), *_rust(folder)]
    target = re.search(r"(?m)^test\s*:(?!=).*(\n\t.*)*", folder.text("Makefile"))
    if not (target and (sources := _sources(folder))):
        return found
    own = Suggestion("test", "the Makefile has a test target", "make test", sources, script=target[0])
    return [*(one for one in found if one.job != "test"), own]


def _sources(folder: Folder) -> tuple[str, ...]:
    if named := [glob for manifest, globs in BY_MANIFEST.items() if folder.find(manifest) for glob in globs]:
        return tuple(named)
    globs = tuple(f"*.{ending}" for ending in ENDINGS.split())
    present = {f"*.{name.rpartition('.')[2]}" for name in files_like(folder.path, globs)}
    return tuple(glob for glob in globs if glob in present)


def _go(folder: Folder) -> Iterator[Suggestion]:
    if sign := folder.find("go.mod", "go.work"):
        yield Suggestion("format-go", f"there is a {sign}", "gofmt -w {files}", ("*.go",))
    if folder.find("go.mod"):
        yield Suggestion("test-go", "there is a go.mod", "go test ./...", BY_MANIFEST["go.mod"])


def _rust(folder: Folder) -> Iterator[Suggestion]:
    """The root of a workspace may be no crate. Cargo gives a crate with no edition that of 2015."""
    is_crate, why = folder.setting("Cargo.toml", "package"), "there is a Cargo.toml"
    edition = folder.value("Cargo.toml", "package", "edition")
    if isinstance(edition, dict) or not is_crate:
        owners = (folder, *folder.outer) if is_crate else (folder,)
        edition = next(
            filter(None, (one.value("Cargo.toml", "workspace", "package", "edition") for one in owners)), None
        )
    if is_crate or edition:
        year = edition if isinstance(edition, str) and edition.isdecimal() else "2015"
        run = f"rustfmt --edition {year} --config skip_children=true {{files}}"
        yield Suggestion("format-rust", why, run, ("*.rs",))
    if is_crate:
        yield Suggestion("test-rust", why, "cargo test", BY_MANIFEST["Cargo.toml"])
