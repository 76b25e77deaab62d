"""`learn add`, `learn list` and `learn search`."""

import itertools
import json
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

from nudges.cli.output import Json, fail, harmless, print_json, say, warn
from nudges.engine.matching import errors, secrets, topics
from nudges.install import links
from nudges.model.rule import Note, Rule
from nudges.projects.project import NOTE_FOLDERS, Project, discover
from nudges.rules import front_matter, notes
from nudges.rules.front_matter import Page
from nudges.rules.load import load
from nudges.rules.warnings import too_general
from nudges.system import fs
from nudges.workspace import files
from nudges.workspace.facts import Workspace

LONGEST_SLUG = 60

learn = typer.Typer(
    no_args_is_help=True, help="Keep what cost time to find out, for the next agent that needs it."
)


@learn.command()
def add(
    title: Annotated[str, typer.Option(help="Default: the body's own.")] = "",
    body: Annotated[str | None, typer.Option(help="Markdown. Default: standard input.")] = None,
    body_file: Annotated[Path | None, typer.Option(exists=True, dir_okay=False)] = None,
    error: Annotated[
        list[str] | None,
        typer.Option(metavar="LINE", help="A line of the error that it explains. Repeat it for more."),
    ] = None,
) -> None:
    """Write a note, and print its path."""
    if body is not None and body_file:
        fail("give --body or --body-file, not both.")
    if body is None and not body_file and sys.stdin.isatty():
        fail("give the note as --body, as --body-file, or on standard input.")
    if body is None:
        body = files.decode(body_file.read_bytes() if body_file else sys.stdin.buffer.read())
    if any("\n" in line.strip() for line in error or ()):
        fail("--error takes one line. Give the one that says what went wrong, or repeat --error.")
    lines = [" ".join(line.split()) for line in error or ()]
    if not all(lines):
        fail("--error is empty. Give the line that says what went wrong.")
    project, given = discover(), _composed(" ".join(title.split()), body, lines)
    text = secrets.masked(given, Workspace(project, os.getcwd()))
    page = front_matter.read(text)
    doubts = list(_doubts(page, _notes(project), project))
    if text != given:
        doubts.append("a secret in the note was masked, since notes are committed and shown to models.")
    path = _written(project, notes.title_of(page), text)
    if not any(rule.file == fs.relpath(path, project.root) for rule, _ in _notes(project)):
        doubts.append(
            "notes are turned off here, so no agent will be shown this one. See `notes` in nudges.yaml."
        )
    warn(doubts)
    say(fs.relpath(path))


@learn.command("list")
def list_notes(json: Json = False) -> None:
    """List the notes."""
    found = [{"title": note.title, "path": rule.file} for rule, note in _notes(discover(), tell=True)]
    if json:
        print_json(found)
        return
    for number, one in enumerate(found, 1):
        say(harmless(f"{number}. {one['title']}\n   {one['path']}"))
    if not found:
        say("There are no notes. Write one with `nudges learn add`.")


@learn.command()
def search(
    query: list[str],
    limit: Annotated[int, typer.Option(min=0)] = 5,
    min_score: Annotated[float, typer.Option(help="A word that only one note has counts about 1.")] = 0,
    json: Json = False,
) -> None:
    """Rank the notes by their words and their errors. Hooks show far fewer than this finds."""
    text = " ".join(query)
    asked, output = set(topics.stems(text)), errors.Output(text)
    notes_here = _notes(discover(), tell=True)
    scored = ((_score(note, asked, output), rule, note) for rule, note in notes_here)
    best = sorted((one for one in scored if one[0] and one[0] >= min_score), key=lambda one: -one[0])[:limit]
    found = [
        {"title": note.title, "score": round(score, 2), "path": rule.file, "excerpt": note.fix}
        for score, rule, note in best
    ]
    if json:
        print_json(found)
        return
    for number, (score, rule, note) in enumerate(best, 1):
        fix = " ".join(note.fix.split())
        say(harmless(f"{number}. {note.title} (score {score:.2f})\n   {rule.file}\n   {fix}"))
    if not found:
        say("No note matches.")


def _score(note: Note, asked: set[str], output: errors.Output) -> float:
    likeness = max(map(output.likeness, note.errors), default=0)
    return topics.score(note, asked) + topics.LEAST_SCORE * likeness


def _notes(project: Project, *, tell: bool = False) -> list[tuple[Rule, Note]]:
    loaded = load(project)
    if tell:
        warn(loaded.problems)
    return [(rule, rule.note) for rule in loaded.rules if rule.note]


def _composed(title: str, body: str, lines: Sequence[str]) -> str:
    """The body may bring front matter of its own."""
    page = front_matter.read(body)
    if not page.body:
        fail("the note is empty. Say what went wrong, and what fixed it.")
    keys = dict(page.written)
    if lines:
        keys["error"] = _as_yaml(list(dict.fromkeys((*page.values("error"), *lines))))
    front = "".join(f"{key}:{value}" for key, value in keys.items())
    heading = f"# {title}\n\n" if title and page.body.partition("\n")[0] != f"# {title}" else ""
    return (f"---\n{front}---\n" if front else "") + f"{heading}{page.body}\n"


def _as_yaml(texts: Sequence[str]) -> str:
    """What follows a key's colon: one text, or a list of them."""
    # JSON's strings are also YAML's, whatever is in them.
    quoted = [json.dumps(text, ensure_ascii=False) for text in texts]
    return f" {quoted[0]}\n" if len(quoted) == 1 else "".join(f"\n  - {one}" for one in quoted) + "\n"


def _doubts(page: Page, known: Sequence[tuple[Rule, Note]], project: Project) -> Iterator[str]:
    lines = page.values("error")
    yield from (too_general(line) for line in lines if errors.is_too_general(line))
    output, words = errors.Output("\n".join(lines)), topics.words(notes.title_of(page))
    text = _below_title(page)
    for rule, note in known:
        if any(map(output.likeness, note.errors)):
            yield f"{rule.file} already exists for this error. Consider adding to that note instead."
        elif topics.words(note.title) == words or (text and text == _below_title(_page(project, rule))):
            yield f"{rule.file} already exists with this title or text. Consider adding to that note."


def _page(project: Project, rule: Rule) -> Page:
    return front_matter.read(files.read(fs.join(project.root, rule.file)) or "")


def _below_title(page: Page) -> str:
    return page.body.partition("\n")[2].strip()


def _written(project: Project, title: str, text: str) -> str:
    folders = [fs.join(project.root, name) for name in NOTE_FOLDERS]
    folder = next(filter(fs.isdir, folders), folders[0])
    if link := links.leading_out(folder, project):
        fail(f"{project.label(link)} is a tracked link that leads out of the project. Remove it.")
    slug = "-".join(topics.words(title))[:LONGEST_SLUG].strip("-") or "note"
    try:
        os.makedirs(folder, exist_ok=True)
        endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
        paths = (fs.join(folder, f"{slug}{ending}.md") for ending in endings)
        path = next(path for path in paths if not fs.lexists(path))
        with open(path, "x", encoding="utf-8", errors="replace") as file:
            file.write(text)
    except OSError as problem:
        fail(f"{project.label(folder)}: {problem.strerror}. Put that right, then try again.")
    return path
