"""`instructions`: the scoped instruction files that a team already has, each as a hint with its scope.

A file's sorts say which agents load it by themselves. They are "claude", "copilot" and "cursor" for those
agents' folders of rules, a nested file's own name, and three for when another file makes a difference:
"imported by CLAUDE.md", "AGENTS.md with no CLAUDE.md" (in the project) and "CLAUDE.md with no AGENTS.md"
(beside it).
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
from nudges.rules.problems import ConfigError
from nudges.system import fs

NESTED = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
# For each format that has a folder of its own: that folder, how its files' names end, and the key of its
# globs.
FOLDERS = {
    "claude": (".claude/rules", ".md", "paths"),
    "cursor": (".cursor/rules", ".mdc", "globs"),
    "copilot": (".github/instructions", ".instructions.md", "applyTo"),
}
FORMATS = ("agents-md", *FOLDERS)
LONGEST_WHOLE, OPENING = 3800, 1500  # Bytes. One reply has room for two whole files.
IMPORT = re.compile(r"^@(?:\./)?AGENTS\.md[ \t]*$", re.MULTILINE)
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
            alike.setdefault((file.body, file.scope), []).append(file)
    return list(map(_rule, alike.values()))


def _files(formats: Collection[str], pages: Pages) -> Iterator[File]:
    folders = [(folder, sort) for sort in FOLDERS if sort in formats for folder in _real_folders(sort, pages)]
    wildcards = [f"{folder}/*{FOLDERS[sort][1]}" for folder, sort in folders]
    wildcards += ["*/.cursor/rules/*.mdc"] if "cursor" in formats else []
    wildcards += [f"*{name}" for name in NESTED] if "agents-md" in formats else []
    names = pages.inputs.files_like(pages.root, tuple(wildcards)) if wildcards else []
    for name in names:
        above, is_cursors, _ = name.rpartition("/.cursor/rules/")
        holding = (sort for folder, sort in folders if name.startswith(f"{folder}/"))
        sort = next((one for one in holding if name.endswith(FOLDERS[one][1])), "")
        if (sort or (is_cursors and name.endswith(".mdc"))) and (page := pages.read(name)):
            yield from _scoped(name, sort or "cursor", page, "" if sort else above)
    yield from _nested(names, pages, [folder for folder, _ in folders])


def _real_folders(sort: str, pages: Pages) -> list[str]:
    """Git does not list what is behind a link, so a linked folder is asked for by its real name."""
    own = FOLDERS[sort][0]
    inner = pages.inputs.folders_in(fs.join(pages.root, own)) if pages.is_inside(own) else []
    names = filter(pages.is_inside, (own, *(f"{own}/{name}" for name in inner)))
    return [fs.relpath(real(fs.join(pages.root, name)), pages.root) for name in names]


def _scoped(name: str, sort: str, page: Page, folder: str) -> Iterator[File]:
    """`folder` is the one whose own `.cursor` has the file."""
    globs, body = page.patterns(FOLDERS[sort][2]), page.body
    if "coding-agent" in page.values("excludeAgent"):  # It is only for Copilot's reviews.
        return
    is_always = sort == "cursor" and [one.lower() for one in page.values("alwaysApply")] == ["true"]
    if sort == "cursor" and not (globs or is_always):  # Cursor shows only its description, if it has one.
        about = " ".join(page.values("description"))
        body = about and body and f"Read that file if your work has to do with this: {about}"
    if (
        is_always
        or not globs
        or (set(globs) & set(instruction_globs.EVERYTHING) and not any(one.startswith("!") for one in globs))
    ):
        scope = (instruction_globs.of_folder(folder),) if folder else ()
        yield File(name, (sort,), body, tuple(pattern.source for pattern in scope), scope)
    else:
        found = tuple(instruction_globs.patterns(sort, globs, folder and f"{folder}/"))
        if any(not pattern.excludes for pattern in found):
            yield File(name, (sort,), body, tuple(posixpath.join(folder, glob) for glob in globs), found)


def _nested(names: Sequence[str], pages: Pages, taken: Collection[str]) -> Iterator[File]:
    """Those at the root are each agent's own business."""
    listed = {name for name in names if posixpath.basename(name) in NESTED}
    has_claude = any(name.endswith("CLAUDE.md") for name in listed)
    agents_own = (*(f"{folder}/" for folder in taken), ".claude/", ".gemini/")
    read = {
        name: pages.read(name) for name in sorted(listed) if "/" in name and not name.startswith(agents_own)
    }
    for name, page in read.items():
        if page is None:
            continue
        folder, sort = posixpath.split(name)
        sorts, body, claudes = [sort], page.body, read.get(f"{folder}/CLAUDE.md")
        if sort == "AGENTS.md" and claudes and IMPORT.search(claudes.body):
            sorts.append("imported by CLAUDE.md")
        if sort == "AGENTS.md" and not has_claude:
            sorts.append("AGENTS.md with no CLAUDE.md")
        if sort != "AGENTS.md" and f"{folder}/AGENTS.md" in listed:
            body = IMPORT.sub("", body).strip()
        elif sort == "CLAUDE.md":
            sorts.append("CLAUDE.md with no AGENTS.md")
        yield File(name, tuple(sorts), body, (f"{folder}/",), (instruction_globs.of_folder(folder),), folder)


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
