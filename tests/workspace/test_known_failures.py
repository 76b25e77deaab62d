"""A check holds an agent only for its own failures. The programs are the real ones."""

import json
from typing import NamedTuple

import pytest

from tests.hooked import Hooked
from tests.programs import require

STILL_FAILING = "does not pass"
ESLINT = "export default [{rules: {'no-unused-vars': 'error', 'no-undef': 'error'}}];\n"
TSCONFIG = json.dumps({"compilerOptions": {"strict": True, "noEmit": True, "types": []}})


class Check(NamedTuple):
    run: str
    files: dict[str, str]  # The first has an old failure, and is the one that the agent edits.
    old: str  # What shows the old failure.
    comment: str
    beside: tuple[str, str]  # A line with a new failure, and what shows that.
    elsewhere: tuple[str, str, str]  # A change that breaks a line which stays as it is, and what shows that.

    @property
    def name(self):
        return next(iter(self.files))

    def shifted(self, lines=1):
        return f"{self.comment} A harmless line.\n" * lines + self.files[self.name]


CHECKS = {
    "ruff": Check(
        "ruff check --no-cache --select F {files}",
        {"app.py": "import os\nimport sys\n\nprint(sys.argv)\n"},
        "`os`",
        "#",
        ("print(absent)\n", "`absent`"),
        ("print(sys.argv)", "print(1)", "`sys`"),
    ),
    "eslint": Check(
        "eslint {files}",
        {"app.mjs": "const old = 1;\nconst used = 2;\nexport const a = used;\n", "eslint.config.mjs": ESLINT},
        "'old'",
        "//",
        ("absent();\n", "'absent'"),
        ("a = used", "a = 2", "'used'"),
    ),
    "mypy": Check(
        "mypy --cache-dir ~/mypy .",
        {
            "app.py": "old: int = b''\nsize: int = 1\n",
            "user.py": "from app import size\n\ntwice: int = size\n",
        },
        '"bytes"',
        "#",
        ("new: int = ''\n", '"str"'),
        ("size: int = 1", "size: float = 1", "user.py:3"),
    ),
    "pytest": Check(
        "python -B -m pytest -p no:cacheprovider",
        {
            "test_app.py": "SIZE = 1\n\ndef test_old():\n    assert object() is None\n",
            "test_user.py": "import test_app\n\ndef test_size():\n    assert test_app.SIZE == 1\n",
        },
        "test_old",
        "#",
        ("def test_new():\n    assert object() is None\n", "test_new"),
        ("SIZE = 1", "SIZE = 2", "test_size"),
    ),
    "tsc": Check(
        "tsc",
        {
            "app.ts": "export const old: number = true;\nexport const size: number = 1;\n",
            "user.ts": "import { size } from './app';\nexport const twice: number = size;\n",
            "tsconfig.json": TSCONFIG,
        },
        "'boolean'",
        "//",
        ("export const b: number = '';\n", "'string'"),
        ("size: number = 1", "size: string = ''", "user.ts(2"),
    ),
}
LINTERS = ["ruff", "eslint"]


def checking(scratch, tool, **keys):
    require(tool)
    check = CHECKS[tool]
    for name, text in check.files.items():
        scratch.write(name, text)
    rule = {"on": "stop", "changed": "*", "run": check.run} | keys
    agent = Hooked(scratch, json.dumps({"rules": {"r": {key: one for key, one in rule.items() if one}}}))
    agent.prompt()
    return agent, check


def holds_only_for_news(agent, check):
    for text, news in (
        (check.shifted(3) + check.beside[0], check.beside[1]),
        (check.shifted(4).replace(*check.elsewhere[:2]), check.elsewhere[2]),
    ):
        agent.prompt(), agent.write(check.name, text)
        refusal = agent.stop().refusal
        assert news in refusal and check.old not in refusal and "1 finding from before" in refusal
        agent.write(check.name, check.shifted(2))
        assert not agent.stop().refusal


@pytest.mark.parametrize("tool", CHECKS)
def test_an_old_failure_holds_once_and_a_new_one_holds_wherever_it_is(scratch, tool):
    agent, check = checking(scratch, tool)
    agent.write(check.name, check.shifted())
    assert check.old in agent.stop().refusal
    heard = agent.stop()
    assert not heard.refusal and "still not met" in heard.shown
    agent.prompt(), agent.write(check.name, check.shifted(2))
    heard = agent.stop()
    assert not heard.refusal and STILL_FAILING in heard.shown and "\n" not in heard.shown
    holds_only_for_news(agent, check)


@pytest.mark.parametrize("tool", LINTERS)
def test_with_per_file_an_old_finding_never_holds(scratch, tool):
    agent, check = checking(scratch, tool, **{"per-file": True})
    agent.write(check.name, check.shifted())
    heard = agent.stop()
    assert (heard.refusal, heard.shown) == ("", "")
    holds_only_for_news(agent, check)
    assert scratch.git("status", "--porcelain").stdout == f" M {check.name}\n"


@pytest.mark.parametrize("has_front", [True, False])
@pytest.mark.parametrize("how", ["tool", "shell", "move"])
@pytest.mark.parametrize("moment", ["stop", "edit"])
def test_earlier_content_is_the_persons_draft_however_the_agent_writes(scratch, moment, how, has_front):
    scratch.has_front = has_front
    keys = {"on": "", "changed": "", "edit": "*.py"} if moment == "edit" else {}
    agent, check = checking(scratch, "ruff", **keys, **{"per-file": True})
    agent.write("first.py", ""), agent.stop()
    draft = "import re\n" + check.files["app.py"]
    scratch.write("app.py", draft), agent.prompt(), agent.write("second.py", "")
    if how == "tool":
        heard = agent.write("app.py", draft + "absent\n")
    else:
        heard = agent.shell("echo absent >> app.py" + (" && mv app.py moved.py" if how == "move" else ""))
    said = heard.context if moment == "edit" else agent.stop().refusal
    assert "`absent`" in said and "`re`" not in said and "`os`" not in said


def test_the_same_finding_once_more_is_new(scratch):
    agent, check = checking(scratch, "mypy")
    agent.write("app.py", check.shifted()), agent.stop(), agent.stop()
    agent.prompt(), agent.write("app.py", check.shifted() + "again: int = b''\n")
    assert "app.py:4" in agent.stop().refusal


def test_a_finding_that_has_gone_is_forgotten_and_another_session_knows_none(scratch):
    agent, check = checking(scratch, "ruff")
    agent.write("app.py", check.shifted()), agent.stop(), agent.stop()
    agent.write("app.py", check.shifted(2), session_id="other")
    assert check.old in agent.stop(session_id="other").refusal
    agent.prompt(), agent.write("app.py", check.beside[0])
    assert check.beside[1] in agent.stop().refusal
    agent.write("app.py", check.shifted())
    assert check.old in agent.stop().refusal


def test_an_old_failing_test_that_fails_in_a_new_way_holds(scratch):
    agent, check = checking(scratch, "pytest")
    agent.write(check.name, check.shifted()), agent.stop(), agent.stop()
    agent.prompt(), agent.write(check.name, check.shifted().replace("object()", "absent"))
    assert "NameError" in agent.stop().refusal


def test_with_strict_a_known_failure_holds(scratch):
    agent, check = checking(scratch, "ruff", strict=True)
    for lines in (1, 2):
        agent.prompt(), agent.write("app.py", check.shifted(lines))
        assert check.old in agent.stop().refusal and not agent.stop().refusal


def test_at_a_commit_every_failure_refuses(scratch):
    agent, check = checking(scratch, "ruff", on=["stop", "pre-commit"], **{"per-file": True})
    agent.write("app.py", check.shifted())
    assert not agent.stop().refusal
    assert check.old in agent.commit() and check.old in agent.commit()


def test_the_journal_keeps_no_text_of_a_finding(scratch):
    agent, check = checking(scratch, "ruff")
    agent.write("app.py", check.shifted()), agent.stop(), agent.stop()
    journal = b"".join(path.read_bytes() for path in scratch.root.glob(".git/nudges/journal*"))
    assert b"known" in journal and b"imported but unused" not in journal


def test_inits_lint_rule_does_not_hold_a_clean_edit_of_a_file_with_old_findings(scratch):
    old = "".join(f"import module_{n:02}\n" for n in range(40))
    scratch.write("pyproject.toml", "[tool.ruff.lint]\nselect = ['F']\n"), scratch.write("app.py", old)
    scratch.typing("y", "init", "--claude")
    agent = Hooked(scratch, (scratch.root / "nudges.yaml").read_text())
    agent.prompt(), agent.write("app.py", old + "\nSIZE = 1\n")
    assert not agent.stop().refusal
    agent.prompt(), agent.write("app.py", old + "\nSIZE = absent\n")
    assert "`absent`" in (refusal := agent.stop().refusal) and "module_07" not in refusal
