"""Rules that load, but are unlikely to do what their author meant."""

import re
from collections.abc import Iterator, Sequence

from nudges.engine.facts import Unavailable
from nudges.engine.matching.errors import is_too_general
from nudges.engine.matching.excerpts import clip
from nudges.engine.matching.patterns import try_text
from nudges.model.event import ENDINGS, GIT
from nudges.model.rule import Rule
from nudges.projects.project import Project
from nudges.rules import programs, script_texts
from nudges.rules.conflicts import unheard_results
from nudges.rules.problems import Problem
from nudges.system import fs
from nudges.workspace.facts import Workspace
from nudges.workspace.tree import files_like

CLAUDES_FIELDS = (
    r"\b(tool_input|tool_name|tool_response|hook_event_name|stop_hook_active|hookSpecificOutput)\b"
)


def warnings(project: Project, rules: Sequence[Rule]) -> list[Problem]:
    found = ((rule, text) for rule in rules for text in _about(rule, project))
    about_rules = dict.fromkeys(Problem(rule.file, rule.line, text, rule.name) for rule, text in found)
    return [*about_rules, *_matching_nothing(project, rules)]


def too_general(line: str) -> str:
    return (
        f'"{clip(line)}" is too general to tell errors apart, so it counts only where it recurs exactly. '
        "Give the line that says what went wrong."
    )


def _matching_nothing(project: Project, rules: Sequence[Rule]) -> Iterator[Problem]:
    """The globs of instruction files and notes. Unlike a guard's, they are for files that exist."""
    scoped = [
        (rule, trigger) for rule in rules if rule.instruction or rule.note for trigger in rule.on("read")
    ]
    names = files_like(project.root, ("*",)) if scoped else []
    for rule, trigger in scoped:
        wanted = trigger.including
        matching = {one.source for one in wanted if any(try_text(one, name) is not None for name in names)}
        for glob in dict.fromkeys(one.source for one in wanted if one.source not in matching):
            yield Problem(rule.file, 0, f'"{glob}" matches no file.')


def _about(rule: Rule, project: Project) -> Iterator[str]:
    moments = [trigger.on for trigger in rule.on(*GIT, *ENDINGS)]
    if moments and rule.on("edit"):
        yield (
            f"triggers are alternatives, so it fires at every {moments[0]}, whatever was edited. "
            "To require both, write `changed` in place of `edit`."
        )
    is_about_success = rule.failed is False or (rule.output and not rule.failed)
    if is_about_success and (unheard := unheard_results(rule)):
        tools = ", ".join(tool for tool, _ in unheard)
        yield f"{unheard[0][1]} runs no hook of ours after {tools}, so their results are not seen."
    yield from (too_general(line) for line in (rule.note.errors if rule.note else ()) if is_too_general(line))
    for checker in rule.checkers:
        # As `--stdin-filename NAME` or beside `-`, the name only tells the program what it is reading.
        names_a_file = any("{file}" in programs.PLACEHOLDER.findall(word) for word in checker.invocation)
        if names_a_file and not any(word == "-" or "stdin" in word for word in checker.invocation):
            yield (
                "its checker gets the new text on standard input, and {file} is still the old file. "
                "To run a program on the file after the edit, use the `run` action."
            )
    if rule.run and not rule.personal:
        yield from _about_script(rule, script_texts.of(rule.run, fs.join(project.root, rule.area.package)))
    if rule.text_file and not rule.personal:
        try:
            Workspace(project).in_area(rule.area).own_text(rule.text_file)
        except Unavailable as error:
            yield f"{error}."


def _about_script(rule: Rule, text: str) -> Iterator[str]:
    if not rule.protocol and (found := re.search(CLAUDES_FIELDS, text)):
        yield f"its script uses Claude Code's {found[0]}, and so does nothing here. Add `protocol: claude`."
    if rule.protocol and "transcript_path" in text:
        yield "its script uses transcript_path, which is empty in other agents than Claude Code."
    if rule.protocol and "CLAUDE_ENV_FILE" in text:
        yield "the variables that it writes to CLAUDE_ENV_FILE reach no other agent's shell."
