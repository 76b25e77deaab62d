import platform

import typer

from nudges import __version__
from nudges.cli.install import refusals
from nudges.cli.output import FINDINGS, Json, harmless, print_json, say, wrapped
from nudges.engine.wording import plural
from nudges.install.doctor import examine
from nudges.install.doctor.findings import Finding
from nudges.projects.project import discover
from nudges.system import fs

COLOURS = {"ok": "green", "note": "yellow", "problem": "red"}
MARGIN = " " * 11


def doctor(json: Json = False) -> None:
    """Check that agents started here, and Git, really reach the rules."""
    project = discover()
    with refusals(project):
        report = examine(project, fs.abspath("."))
    problems = sum(finding.level == "problem" for found in report.values() for finding in found)
    about = {"version": __version__, "python": platform.python_version(), "system": platform.system()}
    if json:
        findings = [
            {"subject": subject, "level": one.level, "text": one.text, "fix": one.fix}
            for subject, found in report.items()
            for one in found
        ]
        print_json({**about, "problems": problems, "findings": findings})
    else:
        say("nudges {version}, Python {python}, {system}".format_map(about))
        for subject, found in report.items():
            say("\n" + typer.style(subject, bold=True))
            for finding in found:
                _show(finding)
        say(
            f"\n{plural(problems, 'problem') if problems else 'No problems'}.", "red" if problems else "green"
        )
    if problems:
        raise typer.Exit(FINDINGS)


def _show(finding: Finding) -> None:
    level = typer.style(f"  {finding.level}".ljust(len(MARGIN)), fg=COLOURS[finding.level])
    say(level + wrapped(harmless(finding.text), MARGIN, MARGIN).removeprefix(MARGIN))
    if finding.fix:
        say(wrapped(harmless(finding.fix), f"{MARGIN}Fix: ", f"{MARGIN}     "))
