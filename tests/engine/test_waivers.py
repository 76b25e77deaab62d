"""A comment that lets one match stand."""

import json

import pytest

from tests.story import Story, Work, rules_of

RULE = "rules: {no-print: {edit: '*.py', adds: print(, block: Use the logger.}}"
WAIVER = "# nudges: allow no-print"


@pytest.mark.parametrize(
    "text",
    [
        f"print(1)  {WAIVER}\n",
        f"{WAIVER}: it is the output\nprint(1)\n",
        f"<!-- {WAIVER}-->\nprint(1)",
        WAIVER,
    ],
)
def test_an_edit_that_adds_one_is_put_to_the_user(text):
    verdict = Story(RULE).write("a.py", text)
    assert "Only the user can decide" in verdict.question and not verdict.refusal


def test_where_the_agent_cannot_ask_it_is_blocked():
    assert "approval" in Story(RULE).write("a.py", WAIVER, can=frozenset({"block"})).refusal


def test_a_waiver_for_a_hint_is_put_to_the_user_too():
    assert Story(RULE.replace("block", "hint")).write("a.py", f"print(1)\n\n{WAIVER}").question


@pytest.mark.parametrize(
    ("after", "is_blocked"),
    [
        (f"{WAIVER}\nprint(1)\n", False),
        (f"print(2) {WAIVER}\npass\n", False),
        (f"{WAIVER}\n\nprint(1)\n", True),
        (f"print(1)\n{WAIVER}\n", True),
        (f"print(1) {WAIVER}\nprint(2)\n", True),
        (f"{WAIVER}-more\nprint(1)\n", True),
    ],
)
def test_one_that_stands_covers_its_own_line_or_else_the_next(after, is_blocked):
    verdict = Story(RULE, files={"a.py": f"{WAIVER}\npass\n"}).write("a.py", after)
    assert bool(verdict.refusal) == is_blocked and not verdict.question
    assert is_blocked or [(row.what, row.value) for row in verdict.rows] == [("overridden", "comment")]


def test_it_never_waives_the_persons_own_rule():
    story = Story(rules=rules_of(RULE, personal=True), files={"a.py": f"{WAIVER}\n"})
    assert story.write("a.py", f"{WAIVER}\nprint(1)\n").refusal


@pytest.mark.parametrize("is_dirty", [True, False])
def test_one_that_a_command_adds_is_reported_and_waives_nothing_in_that_session(inside, is_dirty):
    inside.rules(RULE), inside.write("a.py", "x\n"), inside.write("old.py", f"{WAIVER}\n"), inside.commit()
    if is_dirty:
        inside.write("a.py", "y\n"), inside.write("old.py", f"y\n{WAIVER}\n")
    work = Work(inside)
    added = work.shell(f"echo '{WAIVER}' >> a.py")
    assert "counts for nothing" in added.context and "waiver in a.py" in added.note
    text = (inside.root / "a.py").read_text() + "print(1)\n"
    assert work.write("a.py", text).refusal and not work.write("a.py", text, session="later").refusal
    assert not work.shell("echo 'print(2)' >> old.py").context
    assert "Use the logger." in work.shell(f"echo 'print(3) {WAIVER}' > b.py").context


@pytest.mark.parametrize("options", [(), ("--staged",), ("--since", "HEAD")])
def test_check_passes_over_what_is_waived(scratch, options):
    scratch.rules(RULE), scratch.write("a.py", "x\n"), scratch.commit()
    scratch.write("a.py", f"x\n{WAIVER}\nprint(1)\nprint(2)\n"), scratch.git("add", "a.py")
    findings = json.loads(scratch.nudges("check", "--json", *options).stdout)["findings"]
    assert [one["line"] for one in findings] == [4]


def test_asking_about_one_does_not_show_a_secret():
    story = Story(RULE.replace("block:", "redact: true, block:"))
    assert (
        "hunter2" not in (question := story.write("a.py", f"print(hunter2) {WAIVER}").question) and question
    )


def test_it_still_counts_once_a_formatter_has_moved_it_to_the_last_line_of_the_match(scratch):
    scratch.rules(RULE.replace("print(,", "{pattern: print($$$)},"))
    scratch.write("a.py", f"print(\n    1,\n)  {WAIVER}\nprint(2)\n")
    assert [one["line"] for one in json.loads(scratch.nudges("check", "--json").stdout)["findings"]] == [4]
