"""Learned notes: each is a hint, which comes with its cues or when a prompt or a failure concerns it."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from nudges.engine.matching import errors, topics
from nudges.engine.matching.excerpts import printable
from nudges.model.fingerprint import fingerprint
from nudges.model.rule import Note, Rule, Trigger
from nudges.projects.project import NOTE_FOLDERS
from nudges.rules import patterns, values
from nudges.rules.document import Node
from nudges.rules.front_matter import CODE, Page
from nudges.rules.pages import Pages, opening
from nudges.rules.problems import ConfigError, Problem
from nudges.shell.braces import alternatives

OFF = "off"
ROOM = 400  # Characters for a note's title, its fix and its path.
LONGEST_TITLE, SHORTEST_FIX = 120, 120
MOST_IN_A_HEADING = 60
FIX = re.compile(
    r"(?i)#* *(?:\*\*)?(?:the |how to )?(?:fix|solution|resolution|workaround|guidance)(?:[:*]+|\s*$)"
)
HEADING = re.compile(r"(#+) ")
MISSPELT = {"errors": "error", "path": "paths"}


def declared(node: Node | None) -> Iterator[str | ConfigError]:
    """Further folders, from the project root, or OFF."""
    if node and values.is_off(node):
        yield OFF
    else:
        yield from values.each(node, "notes", _folder)


def _folder(item: Node) -> str:
    folder = posixpath.normpath(values.text(item))
    if re.match(r"/|~|\.\.?(/|$)", folder) or re.search(r"[*\0]", folder):
        raise ConfigError(f'"{folder}" is no folder inside the project. Give one, as in docs/solutions.')
    return f"./{folder}"  # So that one called "off" is not OFF.


def rules(further: Sequence[str], pages: Pages) -> list[Rule]:
    folders = dict.fromkeys((*NOTE_FOLDERS, *(folder.removeprefix("./") for folder in further)))
    names = dict.fromkeys(name for folder in folders for name in pages.names_in(folder, ".md"))
    found = {name: page for name in names if title_of(page := pages.parse(name, pages.text(name)))}
    stems = [topics.stems(f"{_heading(page)} {page.body}") for page in found.values()]
    weights = topics.weights(stems)
    recorded = (line for page in found.values() for line in page.values("error"))
    usage = Counter(word for line in recorded for word in set(errors.lasting_words(line)))
    return [_rule(name, found[name], own, usage, pages) for name, own in zip(found, weights, strict=True)]


def title_of(page: Page) -> str:
    lines = [line.strip() for line in CODE.sub("", page.body).splitlines()]
    lines = [line for line in lines if line.strip("-")] or [page.body]
    marked = [line[2:] for line in lines if line.startswith("# ")]
    return " ".join([*marked, *page.values("title"), lines[0].lstrip("# ")][0].split())


def _heading(page: Page) -> str:
    return " ".join(
        (title_of(page), *(one for key in ("title", "tags", "symptoms") for one in page.values(key)))
    )


def _rule(name: str, page: Page, weights: dict[str, int], usage: Counter[str], pages: Pages) -> Rule:
    for key in page.written:
        if meant := MISSPELT.get(key.lower()):
            pages.problems.append(Problem(name, 1, f'"{key}" is no cue. Did you mean "{meant}"?'))
    cues, recorded = list(_cues(name, page, pages)), tuple(page.values("error"))
    marks = tuple(mark for line in recorded for mark in errors.marks(line, usage))
    title, shown = title_of(page), printable(name)
    heading = tuple(dict.fromkeys(topics.stems(_heading(page))))[:MOST_IN_A_HEADING]
    frame = f"A note from earlier work: {opening(title, LONGEST_TITLE)}\n", f"\nAll of it is in {shown}."
    fix = opening(_fix(page, title), max(SHORTEST_FIX, ROOM - len("".join(frame))))
    return Rule(
        shown,
        (Trigger("topic"), *cues),
        "hint",
        ((fix.join(frame).replace("\n\n", "\n"),),),
        every="session",
        file=name,
        line=1,
        version=fingerprint(name, page.body),
        note=Note(title, fix, heading, weights, recorded, marks, bool(cues or recorded)),
    )


def _cues(name: str, page: Page, pages: Pages) -> Iterator[Trigger]:
    for key, kinds in (("paths", ("read", "edit")), ("shell", ("shell",))):
        try:
            if key == "paths":
                globs = (one for glob in page.patterns(key) for one in alternatives(glob))
                found = [
                    patterns.glob(one.removeprefix("!"))._replace(excludes=one.startswith("!"))
                    for one in globs
                ]
            else:
                found = list(map(patterns.words, page.patterns(key)))
        except ConfigError as error:
            pages.problems.append(Problem(name, 1, f"{key}: {error.message}"))
            continue
        yield from (Trigger(kind, tuple(found)) for kind in kinds if found)


def _fix(page: Page, title: str) -> str:
    """The section under a heading such as "Fix" or "Solution", or else all that follows the title."""
    lines = [line for line in _lines(page.body) if " ".join(line[0].lstrip("# ").split()) != title]
    for at, (text, level) in enumerate(lines):
        if marked := FIX.match(text):
            ends = (later for later in range(at + 1, len(lines)) if 0 < lines[later][1] <= (level or 6))
            lines = [(text[marked.end() :], 0), *lines[at + 1 : next(ends, None)]]
            break
    # A heading stays, since it may say that what follows did not work.
    texts = (f"{text.lstrip('# ').rstrip(':')}:" if level else text for text, level in lines)
    return "\n".join(filter(str.strip, texts)).strip()


def _lines(body: str) -> Iterator[tuple[str, int]]:
    """Each with its level as a heading, which is 0 for other text. The marks around code are left out."""
    is_code = False
    for line in body.splitlines():
        if line.lstrip().startswith(("```", "~~~")):
            is_code = not is_code
        else:
            heading = None if is_code else HEADING.match(line)
            yield line, len(heading[1]) if heading else 0
