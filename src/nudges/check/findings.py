"""What the content rules find in files that already exist, on disk or in Git."""

from __future__ import annotations

import os
import stat
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import IO

from nudges.check.listing import Listed
from nudges.core.facts import Fence, Match, Place, Unavailable
from nudges.core.matching import content
from nudges.core.matching.content import Text
from nudges.core.matching.edits import is_binary
from nudges.core.matching.excerpts import REMARKS_SHOWN, clip, excerpt, position
from nudges.core.matching.patterns import match_places
from nudges.core.rule import Adds, Checker, Query, Rule, Trigger, fill
from nudges.project import Project
from nudges.record import Record
from nudges.workspace import files, markdown, syntax, trust
from nudges.workspace.facts import Workspace

MOST_FINDINGS = 1000  # Of one rule in one file.
PARSE_SECONDS = 10.0  # Nobody is waiting as they are for a hook, and a tree has some large files.
HEAD = 8000  # Bytes that tell a binary file.


class Finding(Record):
    file: str
    rule: str
    level: str
    message: str
    # Line and column, from 1. An outside checker objects to the file as a whole.
    start: tuple[int, int] | None
    end: tuple[int, int] | None
    detail: str


class Report(Record):
    """On one file that a rule applies to."""

    file: str
    findings: tuple[Finding, ...] = ()
    faults: tuple[tuple[str, str], ...] = ()  # Rules that could not be judged, each with the reason.
    cut: tuple[str, ...] = ()  # Rules with more findings than are given.
    is_text: bool = True


class Judge:
    def __init__(self, project: Project, rules: Sequence[Rule]) -> None:
        self._project = project
        self._approved = trust.commands_of(rules)
        shared: dict[Trigger, list[Rule]] = {}
        for rule in rules:
            for trigger in rule.on("edit"):
                shared.setdefault(trigger, []).append(rule)
        self._by_trigger = list(shared.items())  # Most rules share their globs with others.

    def reports(self, batch: Sequence[Listed]) -> list[Report]:
        with ExitStack() as stack:
            blobs = _Blobs(self._project.root, stack)
            return [report for one in batch if (report := self._report(one, blobs))]

    def _report(self, file: Listed, blobs: _Blobs) -> Report | None:
        place = Place(file.name, os.path.join(self._project.root, file.name))
        applying, faults = self._applying(place)
        if not applying:
            return Report(file.name, faults=tuple(faults)) if faults else None
        try:
            text = blobs.text(file.blob) if file.blob else _on_disk(place.path)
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
                matches = subject.matches(rule.adds) if rule.adds else []
            except Unavailable as error:
                faults.append((rule.name, str(error)))
                continue
            if sum(match.remark is None for match in matches) > MOST_FINDINGS:
                cut.append(rule.name)
            for finding in _findings(rule, groups, file.name, text, matches):
                # A rule of another tool's file may be several of ours.
                findings.setdefault((rule.file, rule.line, rule.name, finding.start), finding)
        syntax.forget()
        ordered = sorted(findings.values(), key=lambda finding: (finding.start or (0, 0), finding.rule))
        return Report(file.name, tuple(ordered), tuple(dict.fromkeys(faults)), tuple(dict.fromkeys(cut)))

    def _applying(self, place: Place) -> tuple[list[tuple[Rule, Mapping[str, str]]], list[tuple[str, str]]]:
        applying, faults = [], []
        for trigger, rules in self._by_trigger:
            try:
                if matched := match_places(trigger, [place]):
                    applying += [(rule, matched[1]) for rule in rules]
            except Unavailable as error:
                faults += [(rule.name, str(error)) for rule in rules]
        return applying, faults


class _Subject:
    """One file's text, and what it was before."""

    def __init__(self, file: Listed, text: str, facts: Workspace, blobs: _Blobs) -> None:
        self._file, self._facts, self._blobs = file, facts, blobs
        self._text = Text(file.name, text)
        self._past: Text | None = None
        self._found: dict[Adds, list[Match]] = {}

    def matches(self, adds: Adds) -> list[Match]:
        adds = adds.replace(counts="new")  # A Write entry and its twin for Edit are one search here.
        if adds not in self._found:
            self._found[adds] = self._search(adds)
        return self._found[adds]

    def _search(self, adds: Adds) -> list[Match]:
        compared = self._file.past or self._file.candidates
        matches = content.find(adds, self._text, self._facts, None if compared else MOST_FINDINGS + 1)
        if not (matches and compared):
            return matches
        past = self._past = self._past or Text(self._file.name, self._earlier())
        old = content.marks(past.text, content.find(adds, past, self._facts)) if past.text else []
        return content.fresh(self._text.text, matches, old)

    def _earlier(self) -> str:
        if self._file.past:
            return self._blobs.text(self._file.past) or ""
        # As Git would see a move: the file that is most alike, if half of the lines are the same.
        lines = set(self._text.text.split("\n")) - {""}

        def likeness(text: str) -> float:
            others = set(text.split("\n")) - {""}
            return len(lines & others) / max(len(lines), len(others), 1)

        closest = max((self._blobs.text(blob) or "" for blob in self._file.candidates), key=likeness)
        return closest if likeness(closest) >= 0.5 else ""


class _Patient(Workspace):
    def fences(self, text: str) -> Sequence[Fence]:
        return markdown.fences(text, PARSE_SECONDS)

    def query(self, query: Query, name: str, text: str) -> Sequence[Match]:
        return syntax.find(query, name, text, PARSE_SECONDS)

    def check(self, checker: Checker, name: str, text: str) -> Sequence[Match]:
        # As an objection, a failure to start would be found in the old text too, and so pass as not new.
        return super().check(checker.replace(strict=False), name, text)


class _Blobs:
    """Git's objects, one at a time, from a process that starts when the first is asked for."""

    def __init__(self, root: str, stack: ExitStack) -> None:
        self._root, self._stack = root, stack
        self._git: subprocess.Popen[bytes] | None = None

    def text(self, blob: str) -> str | None:
        if self._git is None:
            argv, pipe = ["git", "-C", self._root, "cat-file", "--batch"], subprocess.PIPE
            self._git = self._stack.enter_context(subprocess.Popen(argv, stdin=pipe, stdout=pipe))
        assert self._git.stdin and self._git.stdout
        os.write(self._git.stdin.fileno(), f"{blob}\n".encode())
        header = self._git.stdout.readline().split()
        if len(header) != 3:
            raise Unavailable("Git does not have a file's content")
        return _decoded(self._git.stdout, int(header[2]), drain=True)


def _on_disk(path: str) -> str | None:
    status = os.lstat(path)
    if not stat.S_ISREG(status.st_mode):
        return None
    with open(path, "rb") as file:
        return _decoded(file, status.st_size)


def _decoded(stream: IO[bytes], size: int, *, drain: bool = False) -> str | None:
    """None for a binary file. With `drain`, the stream is left after the line end that follows the data."""
    data = stream.read(min(size, HEAD))
    binary = is_binary(files.decode(data))
    if not binary and size <= files.LARGEST:
        data += stream.read(size - len(data))
    left = size + 1 - len(data) if drain else 0
    while left and (passed := stream.read(min(left, 1 << 20))):
        left -= len(passed)
    if not binary and size > files.LARGEST:
        raise Unavailable(f"it is over {files.LARGEST >> 20} MB; leave it out with a ! glob")
    return None if binary else files.decode(data)


def _findings(
    rule: Rule, groups: Mapping[str, str], name: str, text: str, matches: Sequence[Match]
) -> Iterator[Finding]:
    def finding(match: Match, detail: str) -> Finding:
        level = "error" if rule.action == "block" else "warning"
        message = fill(rule.texts[0], {"file": name, **groups, **match.groups})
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
