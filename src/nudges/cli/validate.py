import typer

from nudges.cli.output import NO_RULE_FILE, WRONG_USAGE, Json, harmless, print_json, say, warn
from nudges.engine.wording import plural, some_of
from nudges.model.rule import Rule
from nudges.projects.project import discover
from nudges.rules.load import load, notifications
from nudges.rules.problems import Loaded
from nudges.rules.unused import unused
from nudges.rules.warnings import warnings
from nudges.state import approvals

FILES_SHOWN = 10


def validate(json: Json = False) -> None:
    """Load every rule file and report what cannot work."""
    project = discover()
    loaded = load(project, remember=True)
    reworded = (rule for rule in notifications().rules if rule.line)
    loaded = loaded._replace(rules=(*loaded.rules, *reworded))
    files = [project.label(path) for path in loaded.files]
    notes = [
        *approvals.review(project, loaded.rules).complaints,
        *map(str, (*unused(project, loaded), *loaded.remarks, *warnings(project, loaded.rules))),
    ]
    found = {rule.name: _scope(rule) for rule in loaded.rules if rule.instruction}
    learned = [rule.name for rule in loaded.rules if rule.note]
    if json:
        fields = ("file", "line", "rule", "message")
        problems = [{field: getattr(problem, field) for field in fields} for problem in loaded.problems]
        print_json(
            {
                "files": files,
                "rules": [r.name for r in loaded.rules],
                "problems": problems,
                "notes": notes,
                "instructions": found,
                "learned": learned,
            }
        )
    else:
        for problem in loaded.problems:
            say(harmless(str(problem)), "red", err=True)
        warn(notes)
        for name, scope in found.items():
            say(harmless(f"{name} applies {scope}."))
        if learned:
            say(f"{plural(len(learned), 'learned note')}: see `nudges learn list`.")
        say(_summary(loaded, files, has_notes=bool(learned)))
    if loaded.problems:
        raise typer.Exit(WRONG_USAGE)


def _summary(loaded: Loaded, files: list[str], *, has_notes: bool) -> str:
    outcome = plural(len(loaded.problems), "problem") if loaded.problems else "no problems"
    if files:
        return f"{plural(len(loaded.rules), 'rule')} from {some_of(files, FILES_SHOWN)}; {outcome}."
    return f"There is no rule file; {outcome}." if has_notes else NO_RULE_FILE


def _scope(rule: Rule) -> str:
    patterns = (pattern for trigger in rule.on("read") for pattern in trigger.patterns)
    globs = ", ".join(dict.fromkeys(pattern.source for pattern in patterns))
    copies = rule.instruction.names[1:] if rule.instruction else ()
    where = f"to {globs}" if globs else "everywhere"
    return f"{where}, and stands for {', '.join(copies)} too" if copies else where
