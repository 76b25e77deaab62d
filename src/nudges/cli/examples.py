"""`test`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from nudges.cli import trial
from nudges.cli.output import FINDINGS, WRONG_USAGE, Json, fail, harmless, print_json, say, warn
from nudges.engine.decide import decide
from nudges.engine.wording import plural
from nudges.model.event import Edit, Swap
from nudges.model.rule import Rule
from nudges.projects.project import Project, discover
from nudges.rules.load import load
from nudges.rules.problems import unknown
from nudges.state import approvals
from nudges.workspace import files
from nudges.workspace.facts import Workspace

ONE_CASE = "One case, as attunehq/nudge takes it"


def test(
    rule: Annotated[str, typer.Option(help="Only this rule.")] = "",
    json: Json = False,
    tool: Annotated[str, typer.Option(help="Write, Edit, Bash or WebFetch.", rich_help_panel=ONE_CASE)] = "",
    file: Annotated[str, typer.Option(rich_help_panel=ONE_CASE)] = "",
    content: Annotated[str | None, typer.Option(rich_help_panel=ONE_CASE)] = None,
    content_file: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, rich_help_panel=ONE_CASE)
    ] = None,
    url: Annotated[str, typer.Option(rich_help_panel=ONE_CASE)] = "",
    prompt: Annotated[str, typer.Option(rich_help_panel=ONE_CASE)] = "",
) -> None:
    """Run the rules' `examples`."""
    project = discover()
    loaded = load(project)
    warn(loaded.problems)
    rules = [one for one in loaded.rules if rule in ("", one.name)]
    if rule and not rules:
        fail(unknown("rule", rule, dict.fromkeys(one.name for one in loaded.rules)))
    if content_file:
        content = files.decode(content_file.read_bytes())
    if tool or file or url or prompt or content is not None:
        _one_case(rules, project, tool.lower(), file, content or "", url, prompt)
        return
    passed = _examples(rules, project, json)
    raise typer.Exit(WRONG_USAGE if loaded.problems else 0 if passed else FINDINGS)


def _examples(rules: Sequence[Rule], project: Project, json: bool) -> bool:
    results = [(rule, one, trial.failure(rule, one, project)) for rule in rules for one in rule.examples]
    failures = [
        {"file": rule.file, "line": rule.line if rule.preset else one.line, "rule": rule.name}
        | {"example": dict(one.options), "failure": failure}
        for rule, one, failure in results
        if failure
    ]
    untested = list(
        dict.fromkeys(rule.name for rule in rules if not (rule.examples or rule.instruction or rule.note))
    )
    if json:
        print_json({"passed": len(results) - len(failures), "failed": failures, "without_examples": untested})
        return not failures
    for one in failures:
        say(harmless('{file}:{line}: rule "{rule}": {example} {failure}.'.format(**one)), "red")
    if untested:
        say(f"No examples: {', '.join(untested)}.")
    say(f"{plural(len(results) - len(failures), 'example')} passed, {len(failures)} failed.")
    return not failures


def _one_case(
    rules: Sequence[Rule], project: Project, tool: str, file: str, content: str, url: str, prompt: str
) -> None:
    if tool not in ("", "write", "edit", "bash", "webfetch"):
        fail(unknown("tool", tool, ("Write", "Edit", "Bash", "WebFetch")))
    if prompt or url or tool == "bash":
        event = trial.event_of(
            {"prompt": prompt} if prompt else {"fetch": url} if url else {"shell": content}
        )
    elif not file:
        fail("give --file, --url, --prompt, or --tool Bash with the command as --content.")
    else:
        edit = Edit(file, parts=(Swap("", content),)) if tool == "edit" else Edit(file, content)
        event = trial.event_of({"edit": file})._replace(edits=(edit,))
    review = approvals.review(project, rules)
    verdict = decide(event, review.usable, facts=Workspace(project, os.getcwd(), approved=review.commands))
    warn([*review.complaints, *verdict.faults])
    outcomes = {
        "blocked": verdict.refusal,
        "asks": verdict.question,
        "rewritten": verdict.text,
        "hint": verdict.context,
    }
    say(next((f"Result: {name}\n\n{text}" for name, text in outcomes.items() if text), "Result: no match"))
