"""The findings in a program's output: the lines that report a fault, apart from all that shifts between runs.

In doubt a line is a finding, since one too many only holds a stop, and one too few lets a new failure pass.
"""

import re
from typing import NamedTuple

from nudges.engine.matching.output import plain

# Each is replaced by "#": times, addresses, temporary names, and line numbers in their usual places.
SHIFTING = re.compile(
    r"\d{4}[-/]\d\d[-/]\d\d(?:[T ][\d:.,]+Z?)?|\b\d\d?:\d\d:\d\d(?:[.,]\d+)?"
    r"|\b\d+(?:\.\d+)? ?(?:[mnµ]?s|sec(?:ond)?s?)\b|(?<=duration_ms: )[\d.]+"
    r"|\b0x[0-9a-fA-F]{6,}|(?<=pytest-)\d+|(?<=/tmp)[\w.]{6,}|(?<=' )\(\d+\)(?= panicked)"
    r"|(?<=[^\W\d]):\d+(?::\d+)?(?:-\d+(?::\d+)?)?(?=[:\s),]|$)|(?<=\w)\(\d+,\d+\)"
    r"|(?<=\b[Ll]ine )\d+|^\s*\d+:\d+(?=\s)|(?<=^not ok )\d+"
)
LOCATION = re.compile(r"\.\w+(?::\d+|\(\d+,\d+\))")
FAULT = re.compile(
    r"(?i)err|fail|warn|assert|panic|exception|expect|would|not ok|invalid|[✗✕✖●\N{MULTIPLICATION SIGN}]"
)
# What a wrapper says of any failure, and so is no sign of which one it is.
EXIT_STATUS = re.compile(
    r"(?i)^(?:g?make(?:\[\d+\])?: |npm |yarn |\W*ELIFECYCLE|traceback)|exit(?:ed with)? (?:code|status)"
)
PROGRESS = re.compile(
    r"\s*(?:(?:ok|PASS|Compiling|Checking|Running|Finished|Downloading|collected|collecting)\s|[✓✔√]"
    r"|(?:platform|rootdir:|configfile:|cachedir:|plugins:|testpaths:|# Subtest:|=== RUN|--- PASS:) "
    r"|===+ [\w ]+ ===+$|.*\.\.\. (?:ok|ignored)$|[.FEsxX]+$|(?!.*\b(?:FAILED|ERROR)\b).*\[ *\d+%\]$)"
)
# A line that has a number, and no words but these, is a total.
COUNTING = frozenset(
    """already and at be can cancelled checked deselected duration duration_ms enabled error errors fail
    failed failing failure failures file files filtered finished fix fixable fixed fixes formatted found
    hidden ignored in left measured ms no of ok option out pass passed passing potentially problem problems
    ran reformatted remaining result running s skipped snapshots source start suites test tests the time todo
    total unchanged unsafe warning warnings with would xfailed xpassed""".split()  # noqa: SIM905
)
EXCERPT = re.compile(r"(?:[ >]*\d+ *| +)[|│]")
ARROW = re.compile(r"\s*--> ")  # Ruff and rustc give a finding's place on a line of its own.
UNDER_ARROW = re.compile(r"[\s\d]|help:|note:|\.\.\.")
UNDER_HEADING = re.compile(r"\s+\d+:\d+\s")  # ESLint gives a file's name once, above its findings.
TEST_TITLE = re.compile(r"_+ (\S.*?) _+$")  # pytest begins each failure so,
TEST_SUMMARY = re.compile(r"(?:FAILED|ERROR) (\S+?)::(.+?)(?: - .*)?$")  # and names it again at the end.
TEST_TOTAL = re.compile(r"\d+ (?:failed|errors?)\b.* in [\d.]+s")
FRAME = re.compile(r'\s+File ".*", line \d+')


class Finding(NamedTuple):
    identity: str  # It is the same in every run.
    text: str  # As it was printed, with the excerpt that follows it.
    is_fault: bool  # If not, it is a line that nudges cannot place.


class _Draft(NamedTuple):
    lines: list[str]
    telling: list[str]  # Those that say what is wrong.


def of(output: str) -> list[Finding]:
    """There are none unless some line plainly reports a fault."""
    reader = _Reader()
    for line in plain(output).split("\n"):
        reader.read(line.rstrip())
    found = list(map(_finding, reader.drafts))
    return found if any(one.is_fault for one in found) else []


def _finding(draft: _Draft) -> Finding:
    identity = "\n".join(" ".join(SHIFTING.sub("#", line).split()) for line in draft.telling)
    is_fault = any(
        (LOCATION.search(line) or FAULT.search(line) or TEST_TITLE.match(line))
        and not EXIT_STATUS.search(line)
        for line in draft.telling
    )
    return Finding(identity, "\n".join(draft.lines).rstrip(), is_fault)


class _Reader:
    def __init__(self) -> None:
        self.drafts: list[_Draft] = []
        self._tests: dict[str, list[_Draft]] = {}  # By their titles, those that the summary has yet to name.
        self._is_in_test = self._is_under_arrow = False
        self._heading = self._previous = ""

    def read(self, line: str) -> None:
        if not (self._belongs_to_a_test(line) or self._continues(line)):
            self._is_under_arrow = False
            self._begin(line)
        self._previous = line

    def _belongs_to_a_test(self, line: str) -> bool:
        """Of what pytest prints for a failure, only the title and the lines with an E say what is wrong."""
        if line.strip("_ ") and (title := TEST_TITLE.match(line)):
            self.drafts.append(_Draft([line], [f"_ {title[1]} _"]))
            self._tests.setdefault(title[1].rpartition(" of ")[2], []).append(self.drafts[-1])
            self._is_in_test = True
        elif (summary := TEST_SUMMARY.match(line)) and self._tests.get(name := summary[2].replace("::", ".")):
            test = self._tests[name].pop(0)
            test.lines.append(line)
            test.telling.append(summary[1])
        elif self._is_in_test and not (line.startswith(("==", "FAIL", "ERROR")) or TEST_TOTAL.match(line)):
            self.drafts[-1].lines.append(line)
            if line.startswith("E "):
                self.drafts[-1].telling.append(line)
        else:
            self._is_in_test = False
            return False
        return True

    def _continues(self, line: str) -> bool:
        """Whether it is the place or an excerpt of the last finding."""
        is_place = ARROW.match(line)
        is_excerpt = (
            EXCERPT.match(line)
            or (self._is_under_arrow and UNDER_ARROW.match(line))
            or (FRAME.match(self._previous) and line.startswith("    "))
        )
        if not (self.drafts and (is_place or is_excerpt)):
            return False
        self.drafts[-1].lines.append(line)
        if is_place:
            self.drafts[-1].telling.append(line)
            self._is_under_arrow = True
        return True

    def _begin(self, line: str) -> None:
        if UNDER_HEADING.match(line):
            if self.drafts and self.drafts[-1].lines == [self._heading]:
                self.drafts.pop()
            self.drafts.append(_Draft([self._heading, line], [self._heading, line]))
        elif any(map(str.isalpha, line)) and not (PROGRESS.match(line) or _is_total(line)):
            self.drafts.append(_Draft([line], [line]))
            if not line[0].isspace():
                self._heading = line


def _is_total(line: str) -> bool:
    is_a_value = "=" in line.strip("= ")
    words = re.findall(r"[^\W\d]+", line.lower())
    return any(map(str.isdigit, line)) and COUNTING.issuperset(words) and not is_a_value
