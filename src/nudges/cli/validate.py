from __future__ import annotations

import typer

from nudges.cli.output import WRONG_USAGE, Json, harmless, print_json, say, warn
from nudges.config.load import load, notifications
from nudges.config.unused import unused
from nudges.config.warnings import warnings
from nudges.project import discover
from nudges.wording import plural
from nudges.workspace import trust


def validate(json: Json = False) -> None:
    """Load every rule file and report what cannot work."""
    project = discover()
    loaded = load(project, remember=True)
    reworded = (rule for rule in notifications().rules if rule.line)
    loaded = loaded.replace(rules=(*loaded.rules, *reworded))
    files = [project.label(source.path) for source in project.sources]
    notes = [
        *map(trust.complaint, trust.review(project, loaded.rules).waiting),
        *map(str, (*unused(project), *warnings(project, loaded.rules))),
    ]
    if json:
        fields = ("file", "line", "rule", "message")
        problems = [{field: getattr(problem, field) for field in fields} for problem in loaded.problems]
        print_json(
            {"files": files, "rules": [r.name for r in loaded.rules], "problems": problems, "notes": notes}
        )
    else:
        for problem in loaded.problems:
            say(harmless(str(problem)), "red", err=True)
        warn(notes)
        outcome = plural(len(loaded.problems), "problem") if loaded.problems else "no problems"
        summary = f"{plural(len(loaded.rules), 'rule')} from {', '.join(files)}; {outcome}."
        say(summary if files else "There is no rule file here. Start with `nudges init`.")
    if loaded.problems:
        raise typer.Exit(WRONG_USAGE)
