import json

import pytest

from nudges.agents.patch import parse_patch
from nudges.model.event import Edit, Swap
from tests.story import Story

RULE = (
    r"rules: {no-print: {edit: ['src/**/*.py', '!src/cli/**'], adds: {regex: '\bprint\('}, block: Log it.}}"
)
OLD = "import os\n\ndef a():\n    print('old')\n    return 1\n\ndef b():\n    return 2\n"


@pytest.fixture
def story():
    return Story(RULE, files={"src/a.py": OLD})


def patch(story, body):
    return story.tell("edit", edits=parse_patch(f"*** Begin Patch\n{body}\n*** End Patch"))


def test_a_block_shows_the_place_as_a_compiler_does(story):
    assert story.edit("src/a.py", "    return 2", "\tx = print(2)").refusal == (
        "nudges (no-print): Log it.\nsrc/a.py:8:6\n  8 |     x = print(2)\n    |         ^^^^^^"
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("return 2", "return 3"),
        ("import os\n", "import os\nimport re\n"),
        ("print('old')", "print('reworded')"),
        ("    print('old')", "    if os:\n        print('old')"),
        ("    print('old')\n    return 1\n\ndef b():", "    return 1\n\ndef b():\n    print('old')"),
    ],
)
def test_an_old_violation_is_not_held_against_an_edit(story, old, new):
    assert not story.edit("src/a.py", old, new).refusal
    assert not story.write("src/a.py", OLD.replace(old, new)).refusal


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        ("    print('old')", "    print('new')\n    print('old')", "4:5"),
        ("    print('old')", "    print('old')\n    print('new')", "5:5"),
        ("    return 2", "    print('old')", "8:5"),
        ("import os", "print('old')", "1:1"),
        ("print('old')", "print('old'); print(1)", "4:19"),
        ("    print('old')\n    return 1\n\ndef b():", "    return 1\n\ndef b():\n    print('new')", "7:5"),
    ],
)
def test_only_the_new_violation_is_pointed_at(story, old, new, place):
    refusal = story.edit("src/a.py", old, new).refusal
    assert [line for line in refusal.splitlines() if line.startswith("src/")] == [f"src/a.py:{place}"]


@pytest.mark.parametrize(
    ("pattern", "before", "after"),
    [
        (r"(?m)^\s*print\(", "a\nprint(x)\n", "a\n\n\nprint(x)\n"),
        (r"def .*:\n +eval", "def f(a):\n  eval(a)\n", "def f(a: str):\n  eval(a)\n"),
        (r"print\(", "x = 1\nprint(x)\nf(x)\n", "y = 1\nprint(y)\nf(y)\n"),
    ],
)
def test_an_old_match_is_known_again_when_the_text_around_it_changes(pattern, before, after):
    story = Story(f"rules: {{r: {{edit: a, adds: {{regex: '{pattern}'}}, block: No.}}}}", files={"a": before})
    assert not story.write("a", after).refusal
    assert story.write("a", after + before).refusal


def test_a_file_moved_to_where_a_rule_holds_brings_new_violations(story):
    story.world.files["notes/a.py"] = OLD
    assert patch(story, "*** Update File: notes/a.py\n*** Move to: src/b.py").refusal


def test_a_match_that_an_edit_only_completes_is_new():
    story = Story(RULE, files={"src/a.py": "pri_nt(1)\n"})
    assert story.edit("src/a.py", "_", "").refusal


def test_replacing_everywhere_is_judged_everywhere(story):
    edit = Edit("src/a.py", parts=(Swap("return ", "print(", everywhere=True),))
    refusal = story.tell("edit", edits=(edit,)).refusal
    assert "a.py:5:5" in refusal
    assert "a.py:8:5" in refusal


def test_an_edit_that_cannot_be_placed_is_judged_by_its_own_text_with_no_false_line_number(story):
    assert "src/a.py, in the new text" in story.edit("src/a.py", "return  2", "print(2)").refusal
    assert not story.edit("src/a.py", "print( 1)", "print(1)").refusal


def test_a_patch_gets_the_same_verdict_as_an_edit(story):
    patched = patch(story, "*** Update File: src/a.py\n@@ def b():\n-    return 2\n+    print(2)")
    assert patched.refusal == story.edit("src/a.py", "    return 2", "    print(2)").refusal != ""


def test_a_patch_is_judged_file_by_file(story):
    refusal = patch(
        story, "*** Add File: src/cli/a.py\n+print(1)\n*** Add File: src/b.py\n+x = 1\n+print(x)"
    ).refusal
    assert "src/b.py:2:1" in refusal
    assert "cli" not in refusal


def test_a_moved_file_keeps_its_old_violations(story):
    assert not patch(
        story, "*** Update File: src/a.py\n*** Move to: src/b.py\n@@\n-import os\n+import re"
    ).refusal


@pytest.mark.parametrize(
    "body",
    [
        "*** Delete File: a.lock",
        "*** Update File: a.lock\n*** Move to: b",
        "*** Update File: b\n*** Move to: a.lock",
    ],
)
def test_a_path_rule_sees_deleting_and_moving(body):
    assert patch(Story("rules: {r: {edit: a.lock, block: No.}}"), body).refusal


def test_plain_text_is_not_a_regex_and_a_hint_says_where():
    story = Story("rules: {r: {edit: '*', adds: [TODO, .only(], hint: Look.}}")
    assert story.write("a.js", "it.only(1)").context.startswith("Look.\na.js:1:3")
    assert not story.write("a.js", "it only(1) todo").hints


def test_a_notebook_cell_is_compared_with_what_it_held():
    notebook = json.dumps({"cells": [{"id": "c1", "source": ["print(1)\n", "x = 1"]}]})
    story = Story(RULE.replace("*.py", "*.ipynb"), files={"src/a.ipynb": notebook})
    assert not story.tell("edit", edits=(Edit("src/a.ipynb", "print(1)\nx = 2", cell="c1"),)).refusal
    assert story.tell("edit", edits=(Edit("src/a.ipynb", "print(1)", cell=""),)).refusal


def test_a_refusal_stays_within_every_harness_limit(story):
    edits = tuple(Edit(f"src/{n}.py", ("é" * 5000 + " print(1)\n") * 50) for n in range(50))
    refusal = story.tell("edit", edits=edits).refusal
    assert "Log it." in refusal
    assert len(refusal.encode()) < 10_000
