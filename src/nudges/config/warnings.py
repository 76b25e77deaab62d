"""Rules that load, but are unlikely to do what their author meant."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nudges.config.problems import Problem
from nudges.core.event import ENDINGS, GIT
from nudges.core.facts import Unavailable
from nudges.core.rule import Rule
from nudges.project import Project
from nudges.workspace import files


def warnings(project: Project, rules: Sequence[Rule]) -> list[Problem]:
    found = ((rule, text) for rule in rules for text in _about(rule, project))
    return list(dict.fromkeys(Problem(rule.file, rule.line, text, rule.name) for rule, text in found))


def _about(rule: Rule, project: Project) -> Iterator[str]:
    moments = [trigger.on for trigger in rule.on(*GIT, *ENDINGS)]
    if moments and rule.on("edit"):
        yield (
            f"triggers are alternatives, so it fires at every {moments[0]}, whatever was edited. "
            "To require both, write `changed` in place of `edit`."
        )
    for checker in rule.checkers:
        # As `--stdin-filename NAME` or beside `-`, the name only tells the program what it is reading.
        names_a_file = any("{file}" in word for word in checker.argv)
        if names_a_file and not any(word == "-" or "stdin" in word for word in checker.argv):
            yield (
                "its checker gets the new text on standard input, and {file} is still the old file. "
                "To run a program on the file after the edit, use the `run` action."
            )
    if rule.text_file and not rule.personal:
        try:
            files.read_inside(project.root, rule.text_file)
        except Unavailable as error:
            yield f"{error}."
