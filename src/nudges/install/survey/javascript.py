"""The tools of a JavaScript or TypeScript project."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nudges.install.survey.folder import Folder
from nudges.install.survey.suggestion import Suggestion

MANIFEST = "package.json"
SCRIPTS = ("*.js", "*.jsx", "*.mjs", "*.cjs", "*.ts", "*.tsx", "*.mts", "*.vue", "*.svelte")
WEB = (*SCRIPTS, "*.css", "*.json")
# A package manager's files, how it runs an installed program, and how the tests. None downloads anything.
MANAGERS: dict[str, tuple[tuple[str, ...], str, str]] = {
    "pnpm": (("pnpm-lock.yaml", "pnpm-workspace.yaml"), "pnpm exec", "pnpm test"),
    "yarn": (("yarn.lock",), "yarn run", "yarn test"),
    "bun": (("bun.lock*",), "bun run", "bun run test"),
    "npm": (("package-lock.json",), "npx --no-install", "npm test"),
}
# As `npm init` leaves it, or one that only runs those of all the packages.
NO_TESTS_OF_ITS_OWN = re.compile(
    r"no test specified|^\s*(echo[^&;|]*|exit 0|true)?$|^(turbo|nx|lerna) "
    r"|^(pnpm|npm|yarn) [^&;]*(?<!\S)(-r|--recursive|-ws|--workspaces|workspaces)(?!\S)[^&;]*$"
)


class Tool(NamedTuple):
    title: str
    package: str
    settings: tuple[str, ...]
    command: str
    # It looks for these only in the folder where it starts, and for its other settings beside each file.
    read_at_start: tuple[str, ...]


BIOME = ("biome.json", "biome.jsonc")
OXFMT = (".oxfmtrc.json*", "oxfmt.config.*")
OXLINT = (".oxlintrc.json", "oxlint.config.*")
FORMATTERS = (
    Tool(
        "Prettier",
        "prettier",
        (".prettierrc*", "prettier.config.*"),
        "prettier --write --ignore-unknown",
        (".prettierignore",),
    ),
    Tool("oxfmt", "oxfmt", OXFMT, "oxfmt --no-error-on-unmatched-pattern", (*OXFMT, ".prettierignore")),
    Tool("Biome", "@biomejs/biome", BIOME, "biome format --write --no-errors-on-unmatched", BIOME),
)
LINTERS = (
    Tool("oxlint", "oxlint", OXLINT, "oxlint", OXLINT),
    Tool("Biome", "@biomejs/biome", BIOME, "biome lint --no-errors-on-unmatched", BIOME),
)


def tools(folder: Folder) -> Iterator[Suggestion]:
    yield from _of_job("format-web", FORMATTERS, WEB, folder)
    yield from _of_job("lint-web", LINTERS, SCRIPTS, folder)
    script = folder.value(MANIFEST, "scripts", "test")
    if isinstance(script, str) and not NO_TESTS_OF_ITS_OWN.search(script):
        test = _runner(folder)[1]
        before, after = (folder.value(MANIFEST, "scripts", name) for name in ("pretest", "posttest"))
        whole = " && ".join(one for one in (before, script, after) if isinstance(one, str))
        # Without CI, some runners wait for files to change.
        yield Suggestion(
            "test-web", f"{MANIFEST} has a test script", f"CI=true {test}", (*SCRIPTS, MANIFEST), test, whole
        )


def _of_job(name: str, known: Sequence[Tool], files: tuple[str, ...], folder: Folder) -> Iterator[Suggestion]:
    """A tool's settings count for more than a dependency on it. A package may only adjust the root's tool."""
    usable = [tool for tool in known if not _is_off(tool, name, folder)]
    own = _signs(usable, folder)
    inherited = [tool for one in folder.outer for tool, _ in _signs(usable, one)]
    adjusted = [(tool, sign) for tool in inherited[:1] if (sign := folder.find(*tool.read_at_start))]
    if not (own or adjusted):
        return
    (tool, sign), run = (own or adjusted)[0], _runner(folder)[0]
    if any(one.find(".yarnrc.yml") for one in folder.outer) and not _dependency(tool, folder):
        run += " --top-level"  # Since version 2, Yarn gives a package only its own dependencies.
    why = f"{sign} names {tool.title}" if own else f"{sign} is for {tool.title}"
    is_local = bool(folder.find(*tool.read_at_start))
    yield Suggestion(name, why, f"{run} {tool.command} {{files}}", files, is_local=is_local)


def formats_yaml(folder: Folder) -> bool:
    return any(tool.settings != BIOME for tool, _ in _signs(FORMATTERS, folder))


def _signs(known: Sequence[Tool], folder: Folder) -> list[tuple[Tool, str]]:
    """Each tool that the folder has, with the file that shows it."""
    return [
        (tool, sign) for find in (_settings, _dependency) for tool in known if (sign := find(tool, folder))
    ]


def _is_off(tool: Tool, job: str, folder: Folder) -> bool:
    """Biome does both jobs, and a project may use it for one."""
    section = "formatter" if job == "format-web" else "linter"
    return tool.settings == BIOME and any(folder.value(name, section, "enabled") is False for name in BIOME)


def _settings(tool: Tool, folder: Folder) -> str:
    return folder.find(*tool.settings) or folder.setting(MANIFEST, tool.package)


def _dependency(tool: Tool, folder: Folder) -> str:
    return folder.setting(MANIFEST, "devDependencies", tool.package)


def _runner(folder: Folder) -> tuple[str, str]:
    for one in (folder, *folder.outer):
        manager = str(one.value(MANIFEST, "packageManager")).partition("@")[0]
        for name, (locks, run, test) in MANAGERS.items():
            if manager == name or one.find(*locks):
                return run, test
    return MANAGERS["npm"][1:]
