"""How `check` prints. Findings go out as they arrive, so that their number costs no memory."""

import json
import os
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import typer

from nudges.cli.check.findings import MOST_FINDINGS, Finding, Report
from nudges.cli.output import harmless, say, warn
from nudges.engine.matching.excerpts import printable
from nudges.engine.wording import plural
from nudges.projects.project import Project
from nudges.rules.problems import Problem
from nudges.system import fs

COLOURS = {"error": "red", "warning": "yellow"}
POSITION = ("line", "column", "end_line", "end_column")
SHOWN_BY_GITHUB = 10
SHOWN_IN_PART = (
    f"GitHub shows {SHOWN_BY_GITHUB} errors and as many warnings for a step. Its log has them all."
)
IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
IN_PROPERTY = IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


class Tally:
    def __init__(
        self, rules: int, problems: tuple[Problem, ...], left_out: dict[str, str], unapproved: Sequence[str]
    ) -> None:
        self.rules = rules
        self.problems = problems
        self._unapproved = list(unapproved)
        self.notes = [f'rule "{name}" was left out: {reason}.' for name, reason in left_out.items()]
        self.counts: Counter[str] = Counter()
        self.unjudged: dict[tuple[str, str], list[str]] = {}  # By rule and reason, the files.

    def add(self, report: Report) -> None:
        self.counts["files" if report.is_text else "not_text"] += 1
        self.counts.update(finding.level for finding in report.findings)
        for fault in report.faults:
            self.unjudged.setdefault(fault, []).append(report.file)
        for rule in report.cut:
            self.notes.append(f'rule "{rule}": only {MOST_FINDINGS:,} findings in {report.file!r} are shown.')

    @property
    def incomplete(self) -> bool:
        return bool(self.problems or self.faults)

    @property
    def faults(self) -> list[str]:
        return self._unapproved + [
            f'rule "{rule}" could not be judged on {printable(first)}'
            + (f" and {plural(len(more), 'other file')}" if more else "")
            + f": {reason}."
            for (rule, reason), (first, *more) in self.unjudged.items()
        ]

    @property
    def summary(self) -> str:
        found = [plural(self.counts[level], level) for level in COLOURS if self.counts[level]]
        scope = f"{plural(self.counts['files'], 'file')} against {plural(self.rules, 'content rule')}"
        text = f"Checked {scope}: {' and '.join(found) or 'nothing found'}."
        if skipped := self.counts["not_text"]:
            text += f" Skipped as binary or a link: {skipped:,}."
        if self.incomplete:
            text += " The check is incomplete."
        return text


class Text:
    def __init__(self, project: Project) -> None:
        self._path = _paths(project.root, os.getcwd())
        self._coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")

    def finding(self, found: Finding) -> str:
        place = ":".join(map(str, (printable(self._path(found.file)), *(found.start or ()))))
        level = typer.style(found.level, COLOURS[found.level], bold=True) if self._coloured else found.level
        message = found.message.replace("\n", "\n  ")
        body = f"[{found.rule}] {message}\n{found.detail}".rstrip()
        return f"{place}: {level} {harmless(body)}\n\n"

    def finish(self, tally: Tally) -> None:
        warn(tally.notes)
        for line in (*map(str, tally.problems), *tally.faults):
            say(harmless(line), "red", err=True)
        say(tally.summary)


class GitHub:
    """Workflow commands, which GitHub Actions shows as annotations."""

    def __init__(self, project: Project) -> None:
        self._path = _paths(project.root, project.git_root or project.root)
        self._held: list[str] = []

    def finding(self, found: Finding) -> str:
        """It is held back, since GitHub shows only the first few, and a fault must be among them."""
        self._held.append(self._annotation(found))
        return ""

    def _annotation(self, found: Finding) -> str:
        properties: dict[str, object] = {"file": self._path(found.file), "title": f"nudges ({found.rule})"}
        if not (found.start and found.end):
            return _command(found.level, f"{found.message}\n{found.detail}".rstrip(), properties)
        properties |= {"line": found.start[0], "endLine": found.end[0]}
        if found.start[0] == found.end[0]:  # GitHub takes columns only within one line.
            properties |= {"col": found.start[1], "endColumn": found.end[1]}
        return _command(found.level, found.message, properties)

    def finish(self, tally: Tally) -> None:
        errors = (*tally.problems, *tally.faults)
        most = max(tally.counts["error"] + len(errors), tally.counts["warning"])
        notices = (*([SHOWN_IN_PART] if most > SHOWN_BY_GITHUB else []), *tally.notes)
        for level, lines in (("error", errors), ("notice", notices)):
            sys.stdout.writelines(_command(level, str(line), {"title": "nudges"}) for line in lines)
        sys.stdout.writelines(self._held)
        say(tally.summary)


class Json:
    def __init__(self, _: Project) -> None:
        self._started = False

    def finding(self, found: Finding) -> str:
        opening, self._started = "," if self._started else '{"findings": [', True
        position = (*(found.start or (None, None)), *(found.end or (None, None)))
        fields = {"file": found.file, **dict(zip(POSITION, position, strict=True))}
        fields |= {name: getattr(found, name) for name in ("rule", "level", "message", "detail")}
        return f"{opening}\n  {json.dumps(fields)}"

    def finish(self, tally: Tally) -> None:
        rest = {
            "files": tally.counts["files"],
            "skipped_files": tally.counts["not_text"],
            "rules": tally.rules,
            "problems": [*map(str, tally.problems), *tally.faults],
            "notes": tally.notes,
        }
        print("\n]," if self._started else '{"findings": [],', json.dumps(rest).removeprefix("{"))


def _paths(root: str, base: str) -> Callable[[str], str]:
    """From a file's name in the project to its path from `base`."""
    return str if root == base else lambda name: fs.relpath(fs.join(root, name), base)


def _command(level: str, message: str, properties: Mapping[str, object]) -> str:
    given = ",".join(f"{key}={str(value).translate(IN_PROPERTY)}" for key, value in properties.items())
    return harmless(f"::{level} {given}::{message.translate(IN_MESSAGE)}") + "\n"
