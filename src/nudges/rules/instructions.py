"""`instructions`: the scoped instruction files that a team already has, each as a hint with its scope.

A file's sorts say which agents load it by themselves:

- "claude", "copilot" and "cursor" for those agents' folders of rules, with "irregular" in front if the agent
  cannot read the file's globs;
- a nested file's own name, as "AGENTS.md" or ".claude/CLAUDE.md";
- where another file makes a difference, "imported by CLAUDE.md" and those with "with no" in them;
- none for a file in UTF-16, which agents garble.
"""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from nudges.engine.matching.excerpts import printable
from nudges.engine.wording import some_of
from nudges.front.paths import real
from nudges.model.fingerprint import fingerprint
from nudges.model.rule import Instruction, Pattern, Rule, Trigger
from nudges.rules import instruction_globs, values
from nudges.rules.document import Node
from nudges.rules.front_matter import Page
from nudges.rules.pages import Pages, opening
from nudges.rules.problems import ConfigError, Problem
from nudges.system import fs
from nudges.workspace.tree import OTHERS_FOLDERS

NESTED = ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")
CLAUDES = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
AGENTS_OWN = {".claude", ".gemini"}  # The skills and commands in these may have an AGENTS.md too.
# Agents load a generated or personal file although Git ignores it. These lines of .gitignore bring such files
# back. Other ignored folders stay out, so Git does not walk the dependencies or list their files.
DESPITE_GIT = (
    *(f"!{name}" for name in NESTED),
    *("!.claude/", "**/.claude/*/"),
    *("!.cursor/", "**/.cursor/*/", "!**/.cursor/rules/", "!**/.cursor/rules/**"),
)
# For each format that has a folder of its own: that folder, how its files' names end, and the key of its
# globs.
FOLDERS = {
    "claude": (".claude/rules", ".md", "paths"),
    "cursor": (".cursor/rules", ".mdc", "globs"),
    "copilot": (".github/instructions", ".instructions.md", "applyTo"),
}
FORMATS = ("agents-md", *FOLDERS)
# What people write in place of a format's own key.
GLOB_KEYS = (
    "paths",
    "path",
    "globs",
    "glob",
    "applyto",
    "appliesto",
    "files",
    "include",
    "pattern",
    "patterns",
)
WORKING_AGENT = {"cloud-agent", "coding-agent"}  # In `excludeAgent`, the new name and the old one.
LONGEST_WHOLE, OPENING = 3800, 1500  # Bytes. One reply has room for two whole files.
ANY_IMPORT = re.compile(r"(?<!\S)@[\w./~-]+\.md\b")
EVERYWHERE = (Trigger("session-start"), Trigger("prompt"), Trigger("subagent"))


class File(NamedTuple):
    name: str
    sorts: tuple[str, ...]
    body: str
    scope: tuple[str, ...] = ()  # Its globs as they are written. With none, it applies everywhere.
    patterns: tuple[Pattern, ...] = ()
    folder: str = ""


def declared(node: Node | None) -> Iterator[str | ConfigError]:
    if node and values.is_off(node):
        return
    for item in values.optional_items(node):
        try:
            word = values.choice(item, "format of instructions", ("all", *FORMATS))
        except ConfigError as error:
            yield error
        else:
            yield from FORMATS if word == "all" else [word]


def rules(formats: Collection[str], pages: Pages) -> list[Rule]:
    """Teams often keep one text in several forms, and that is one rule."""
    alike: dict[tuple[str, tuple[str, ...]], list[File]] = {}
    for file in _files(formats, pages):
        if file.body:
            sorts = () if file.name in pages.in_utf16 else file.sorts
            alike.setdefault((file.body, file.scope), []).append(file._replace(sorts=sorts))
    return list(map(_rule, alike.values()))


def _files(formats: Collection[str], pages: Pages) -> Iterator[File]:
    in_folders = {
        name: sort
        for sort, (_, ending, _) in FOLDERS.items()
        if sort in formats
        for folder in _real_folders(sort, pages)
        for name in pages.names_in(folder, ending)
    }
    wildcards = ["*/.cursor/rules/*.mdc"] if "cursor" in formats else []
    wildcards += [f"*{name}" for name in NESTED] if "agents-md" in formats else []
    found = pages.inputs.files_like(pages.root, tuple(wildcards), DESPITE_GIT) if wildcards else []
    names = [name for name in found if set(name.split("/")).isdisjoint(OTHERS_FOLDERS)]
    for name in sorted({*in_folders, *names}):
        if name in in_folders:
            yield from _scoped(name, in_folders[name], "", pages)
        elif name.endswith(".mdc"):
            yield from _scoped(name, "cursor", name.rpartition("/.cursor/rules/")[0], pages)
    yield from _nested([name for name in names if name not in in_folders], pages)


def _real_folders(sort: str, pages: Pages) -> list[str]:
    """The format's folder and those that it links to, each by its real name."""
    own = FOLDERS[sort][0]
    inner = pages.inputs.folders_in(fs.join(pages.root, own)) if pages.is_inside(own) else []
    names = filter(pages.is_inside, (own, *(f"{own}/{name}" for name in inner)))
    return [fs.relpath(real(fs.join(pages.root, name)), pages.root) for name in names]


def _scoped(name: str, sort: str, folder: str, pages: Pages) -> Iterator[File]:
    """`folder` is the one whose own `.cursor` has the file."""
    text, key = pages.text(name), FOLDERS[sort][2]
    page = pages.parse(name, text)
    if page.flaw or WORKING_AGENT.intersection(map(str.lower, page.patterns("excludeAgent"))):
        return  # Its scope is not known, or it is only for Copilot's reviews.
    globs, body = page.patterns(key), page.body
    if not globs and (wrong := _wrong_key(page)):
        message = f'"{wrong}" has no effect in this folder. Did you mean "{key}"?'
        pages.problems.append(Problem(name, 0, message))
    deciding = (key, "alwaysApply") if sort == "cursor" else (key,)
    sorts = (f"irregular {sort}" if page.irregular.intersection(deciding) else sort,)
    is_always = sort == "cursor" and _is_always(page)
    if sort == "cursor" and not (globs or is_always):  # Cursor shows only its description, if it has one.
        about = " ".join(page.values("description"))
        body = about and body and f"Read that file if your work has to do with this: {about}"
    if (
        is_always
        or not globs
        or (set(globs) & set(instruction_globs.EVERYTHING) and not any(one.startswith("!") for one in globs))
    ):
        scope = (instruction_globs.of_folder(folder),) if folder else ()
        yield File(name, sorts, body, tuple(pattern.source for pattern in scope), scope)
    else:
        found = tuple(instruction_globs.patterns(sort, globs, folder and f"{folder}/"))
        if any(not pattern.excludes for pattern in found):
            yield File(name, sorts, body, tuple(posixpath.join(folder, glob) for glob in globs), found)


def _is_always(page: Page) -> bool:
    return " ".join(page.values("alwaysApply")).lower() in ("true", "yes", "on")


def _wrong_key(page: Page) -> str:
    """One with globs that were meant to narrow the file's scope."""
    if _is_always(page):
        return ""
    keys = (key for key in page.written if re.sub("[-_]", "", key.lower()) in GLOB_KEYS)
    return next((key for key in keys if set(page.patterns(key)) - set(instruction_globs.EVERYTHING)), "")


def _nested(names: Sequence[str], pages: Pages) -> Iterator[File]:
    """Those at the root are each agent's own business."""
    folders: dict[str, dict[str, str]] = {}  # For each, the paths of its files by their sorts.
    for name in names:
        folder, sort = posixpath.split(name)
        if sort == "CLAUDE.md" and posixpath.basename(folder) == ".claude":
            folder, sort = posixpath.dirname(folder), ".claude/CLAUDE.md"
        if sort in (*NESTED, *CLAUDES) and AGENTS_OWN.isdisjoint(folder.split("/")):
            folders.setdefault(folder, {})[sort] = name
    with_claudes = {folder for folder, files in folders.items() if not files.keys().isdisjoint(CLAUDES)}
    for folder, files in folders.items():
        if folder:
            parts = folder.split("/")
            above = ("/".join(parts[:depth]) for depth in range(len(parts) + 1))
            yield from _in_folder(folder, files, pages, has_claude=not with_claudes.isdisjoint(above))


def _in_folder(folder: str, files: dict[str, str], pages: Pages, *, has_claude: bool) -> Iterator[File]:
    """These formats have no front matter. `has_claude` says whether a CLAUDE.md is here or further up."""
    bodies = {sort: pages.text(name).strip() for sort, name in files.items()}
    importing = {sort for sort, body in bodies.items() if "AGENTS.md" in files and _import(sort).search(body)}
    for sort, body in bodies.items():
        if sort == "AGENTS.md" and "AGENTS.override.md" in files:
            continue
        sorts = [sort]
        if sort == "AGENTS.md" and not importing.isdisjoint(CLAUDES):
            sorts.append("imported by CLAUDE.md")
        if sort == "AGENTS.md" and not has_claude:
            sorts.append("AGENTS.md with no CLAUDE.md")
        if sort == "CLAUDE.md" and "AGENTS.md" not in files:
            sorts.append("CLAUDE.md with no AGENTS.md")
        # An override that imports the file which it replaces wants both, so there the line stays.
        text = _import(sort).sub("", body).strip() if sort in importing - {"AGENTS.override.md"} else body
        scope = instruction_globs.of_folder(folder)
        yield File(files[sort], tuple(sorts), text, (f"{folder}/",), (scope,), folder)


def _import(sort: str) -> re.Pattern[str]:
    """The line with which a file of that sort imports its folder's AGENTS.md."""
    start = r"\.\./" if "/" in sort else r"(?:\./)?"
    return re.compile(rf"^@{start}AGENTS\.md[ \t]*$", re.MULTILINE)


def _rule(alike: Sequence[File]) -> Rule:
    file = alike[0]
    name, patterns = printable(file.name), tuple(pattern for one in alike for pattern in one.patterns)
    text = f"Instructions from {name}" + (f", for {some_of(list(file.scope), 5)}" if file.scope else "")
    if len(file.body.encode()) <= LONGEST_WHOLE:
        text += f":\n\n{file.body}"
    else:
        text += (
            f". This is only how it opens, so read that file for the rest:\n\n{opening(file.body, OPENING)}"
        )
    if ANY_IMPORT.search(file.body):
        text += "\n\nAlso read each file that it names after an @. The path starts from its own folder."
    sorts = tuple(sort for one in alike for sort in one.sorts)
    return Rule(
        name,
        (Trigger("read", patterns), Trigger("edit", patterns)) if file.scope else EVERYWHERE,
        "hint",
        ((text,),),
        every="session",
        file=file.name,
        line=1,
        version=fingerprint(name, text),
        instruction=Instruction(sorts, tuple(one.name for one in alike), file.folder, not file.scope),
    )
