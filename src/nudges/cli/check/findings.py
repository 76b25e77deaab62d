"""What the content rules find in files that already exist, on disk or in Git."""

import os
import stat
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property
from typing import NamedTuple

from nudges.cli.check.listing import Listed
from nudges.engine.facts import UNREAD, Fence, Match, Unavailable
from nudges.engine.hit import message_of
from nudges.engine.matching import waivers
from nudges.engine.matching.content import Text
from nudges.engine.matching.edits import is_binary
from nudges.engine.matching.excerpts import REMARKS_SHOWN, clip, excerpt, position, redacted
from nudges.engine.matching.marks import fresh, marks
from nudges.engine.matching.patterns import match_places
from nudges.model.area import Area, below
from nudges.model.rule import Adds, CodePattern, Program, Query, Rule, Trigger
from nudges.projects.project import Project, ignores_case
from nudges.state import approvals
from nudges.system import fs
from nudges.workspace import ast_grep, files, markdown, syntax
from nudges.workspace.blobs import Blobs
from nudges.workspace.by_folder import RulesByFolder
from nudges.workspace.facts import Workspace

MOST_FINDINGS = 1000  # Of one rule in one file.
PARSE_SECONDS = 10.0  # Nobody is waiting as they are for a hook, and a tree has some large files.


class Finding(NamedTuple):
    file: str
    rule: str
    level: str
    message: str
    # Line and column, from 1. An outside checker objects to the file as a whole.
    start: tuple[int, int] | None
    end: tuple[int, int] | None
    detail: str


class Report(NamedTuple):
    """On one file that a rule applies to."""

    file: str
    findings: tuple[Finding, ...] = ()
    faults: tuple[tuple[str, str], ...] = ()  # Rules that could not be judged, each with the reason.
    cut: tuple[str, ...] = ()  # Rules with more findings than are given.
    is_text: bool = True


class Judge:
    def __init__(self, project: Project, rules: Sequence[Rule]) -> None:
        self._project = project
        self._approved = approvals.of_all(rules).commands  # The command has chosen those that may run.
        self._ignores_case = ignores_case(project)
        shared: dict[tuple[Area, Trigger], list[Rule]] = {}
        for rule in rules:
            for trigger in rule.on("edit"):
                shared.setdefault((rule.area._replace(root=project.root), trigger), []).append(rule)
        # Most rules share their globs with others.
        self._by_trigger = RulesByFolder(
            (area, (area, trigger, some)) for (area, trigger), some in shared.items()
        )

    def reports(self, batch: Sequence[Listed]) -> list[Report]:
        with closing(Blobs(self._project.root)) as blobs:
            return [report for one in batch if (report := self._report(one, blobs))]

    def is_judged(self, name: str) -> bool:
        return bool(self._applying(fs.join(self._project.root, name))[0])

    def _report(self, file: Listed, blobs: Blobs) -> Report | None:
        path = fs.join(self._project.root, file.name)
        applying, faults = self._applying(path)
        if not applying:
            return Report(file.name, faults=tuple(faults)) if faults else None
        try:
            text = _judgeable(
                blobs.text(file.name, file.blob, files.LARGEST) if file.blob else _on_disk(path)
            )
        except (FileNotFoundError, NotADirectoryError):
            return None  # Git still lists a file that was deleted.
        except (OSError, Unavailable) as error:
            reason = f"a file cannot be read ({getattr(error, 'strerror', error)})"
            return Report(file.name, faults=tuple((rule.name, reason) for rule, _ in applying))
        if text is None:
            return Report(file.name, is_text=False)
        subject = _Subject(file, text, _Patient(self._project, approved=self._approved), blobs)
        findings: dict[object, Finding] = {}
        cut = []
        for rule, groups in applying:
            try:
                matches = subject.matches(rule) if rule.adds else []
            except Unavailable as error:
                faults.append((rule.name, str(error)))
                continue
            if matches and rule.ignored is not None and subject.is_ignored != rule.ignored:
                continue
            if matches and rule.new is not None and subject.is_new != rule.new:
                continue
            if sum(match.remark is None for match in matches) > MOST_FINDINGS:
                cut.append(rule.name)
            for finding in _findings(rule, groups, file.name, text, matches):
                # A rule of another tool's file may be several of ours.
                findings.setdefault((rule.file, rule.line, rule.name, finding.start), finding)
        syntax.forget()
        ordered = sorted(findings.values(), key=lambda finding: (finding.start or (0, 0), finding.rule))
        return Report(file.name, tuple(ordered), tuple(dict.fromkeys(faults)), tuple(dict.fromkeys(cut)))

    def _applying(self, path: str) -> tuple[list[tuple[Rule, Mapping[str, str]]], list[tuple[str, str]]]:
        applying, faults = [], []
        candidates = self._by_trigger.candidates(path)
        areas = {area for area, _, _ in candidates}
        places = {area: area.place(path)._replace(ignores_case=self._ignores_case) for area in areas}
        for area, trigger, rules in candidates:
            try:
                if matched := match_places(trigger, [places[area]]):
                    applying += [(rule, matched[1]) for rule in rules]
            except Unavailable as error:
                faults += [(rule.name, str(error)) for rule in rules]
        return applying, faults


class _Subject:
    """One file's text, and what it was before."""

    def __init__(self, file: Listed, text: str, facts: Workspace, blobs: Blobs) -> None:
        self._file, self._facts, self._blobs = file, facts, blobs
        self._now = text
        self._texts: dict[tuple[str, str], Text] = {}
        self._found: dict[tuple[Adds, str, str], list[Match]] = {}

    def matches(self, rule: Rule) -> list[Match]:
        assert rule.adds
        adds = rule.adds._replace(counts="new")  # A Write entry and its twin for Edit are one search here.
        key = adds, rule.name, rule.area.package
        if key not in self._found:
            self._found[key] = self._search(rule, adds)
        return self._found[key]

    def _search(self, rule: Rule, adds: Adds) -> list[Match]:
        compared = self._file.past
        found = self._find(rule, adds, self._now, None if compared else MOST_FINDINGS + 1)
        is_waived = waivers.covering(self._now, found)
        if found and compared and self._earlier:
            found = fresh(self._now, found, marks(self._earlier, self._find(rule, adds, self._earlier, None)))
        return [one for one in found if not (one.is_waiver or is_waived(one))]

    def _find(self, rule: Rule, adds: Adds, text: str, most: int | None) -> list[Match]:
        area = rule.area
        name = below(self._file.name, area.package) or self._file.name
        shared = self._texts.setdefault((name, text), Text(name, text))
        facts = self._facts.in_area(area) if area.package else self._facts
        return waivers.with_matches(rule, adds, shared, facts, most)

    @cached_property
    def is_ignored(self) -> bool:
        return self._facts.is_ignored(self._file.name)

    @cached_property
    def is_new(self) -> bool:
        """Whether the commit that it is compared with lacks it, or else the last one."""
        return not self._file.past if self._file.is_compared else bool(self._facts.is_new(self._file.name))

    @cached_property
    def _earlier(self) -> str:
        return _judgeable(self._blobs.text(self._file.name, self._file.past, files.LARGEST)) or ""


class _Patient(Workspace):
    def fences(self, text: str) -> Sequence[Fence]:
        return markdown.fences(text, PARSE_SECONDS)

    def query(self, query: Query, name: str, text: str) -> Sequence[Match]:
        return syntax.find(query, name, text, PARSE_SECONDS)

    def find_code(self, pattern: CodePattern, name: str, text: str) -> Sequence[Match]:
        return ast_grep.find(pattern, name, text, PARSE_SECONDS)

    def check(self, checker: Program, name: str, text: str) -> Sequence[Match]:
        # As an objection, a failure to start would be found in the old text too, and so pass as not new.
        return super().check(checker._replace(strict=False), name, text)


def _on_disk(path: str) -> str:
    status = os.lstat(path)
    if not stat.S_ISREG(status.st_mode):
        return "\0"
    with open(path, "rb") as file:
        return files.from_stream(file, status.st_size, "", files.LARGEST)


def _judgeable(text: str) -> str | None:
    """None for a binary file."""
    if text.startswith(UNREAD):
        raise Unavailable(f"it is over {files.LARGEST >> 20} MB; leave it out with a ! glob")
    return None if is_binary(text) else text


def _findings(
    rule: Rule, groups: Mapping[str, str], name: str, text: str, matches: Sequence[Match]
) -> Iterator[Finding]:
    if rule.redact:
        text, matches = redacted(text, matches)

    def finding(match: Match, detail: str) -> Finding:
        level = "error" if rule.action == "block" else "warning"
        message = message_of(rule, {"file": name, **groups, **match.groups})
        if match.remark is not None:
            return Finding(name, rule.name, level, message, None, None, detail)
        start, end = position(text, match.start), position(text, match.end)
        return Finding(name, rule.name, level, message, start, end, detail)

    for match in [match for match in matches if match.remark is None][:MOST_FINDINGS]:
        yield finding(match, excerpt(name, text, match).partition("\n")[2])
    if objections := [match for match in matches if match.remark is not None]:
        remarks = [f"  {clip(match.remark)}" for match in objections if match.remark]
        if len(remarks) > REMARKS_SHOWN:
            remarks[REMARKS_SHOWN:] = [f"  … and {len(remarks) - REMARKS_SHOWN} more lines"]
        yield finding(objections[0], "\n".join(remarks))
