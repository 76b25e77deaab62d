"""Each recipe of the cookbook does its job. Programs that a test machine need not have are stand-ins."""

import json
import os
import re
import time
from pathlib import Path

import pytest

from nudges.desk.situation import Wait
from tests.hooked import Hooked
from tests.programs import require

GUIDES = Path(__file__).parents[1] / "docs/guides"
PAGES = [(GUIDES / name).read_text() for name in ("cookbook.md", "format-and-check.md")]
RECIPES = {section.partition("\n")[0]: section for page in PAGES for section in page.split("\n## ")[1:]}
tested = set()


def recipe(title):
    tested.add(title)
    return pytest.mark.parametrize("agent", [title], indirect=True, ids=[""])


@pytest.fixture
def agent(scratch, request):
    rules = ""
    for file, text in re.findall(r"(?s)```\w+(?: title=(\S+))?\n(.*?)```", RECIPES[request.param]):
        if file:
            scratch.write(file.replace("~", str(scratch.home)), text)
        else:
            rules = text
    return Hooked(scratch, rules)


@recipe("Format after an edit")
def test_formatters(agent):
    for name in ("gofmt", "npx"):
        agent.program(name)
    assert "Read it again" in agent.write("a.py", "x=1\n").context
    assert (agent.scratch.root / "a.py").read_text() == "x = 1\n"
    agent.scratch.write("ruff.toml", 'exclude = ["vendor"]')
    agent.write("vendor/b.py", "x=1\n")
    assert (agent.scratch.root / "vendor/b.py").read_text() == "x=1\n"
    agent.shell("for name in a.go b.go c.ts; do echo > $name; done")
    assert agent.runs() == [
        ["gofmt", "-w", "a.go", "b.go"],
        ["npx", "--no-install", "prettier", "--write", "c.ts"],
    ]


@recipe("Format after an edit")
def test_the_rust_formatter_leaves_the_files_modules_alone(agent):
    require("rustfmt")
    agent.scratch.env["RUSTUP_HOME"] = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))
    other = agent.scratch.write("my crate/src/other.rs", "fn  other( ) { }\n")
    agent.write("my crate/src/lib.rs", "mod  other;\nasync  fn a( ) { }\n")
    assert other.with_name("lib.rs").read_text() == "mod other;\nasync fn a() {}\n"
    assert other.read_text() == "fn  other( ) { }\n"


@recipe("Check after an edit")
def test_checks(agent):
    agent.scratch.write("scripts/check-query", '#!/bin/sh\n! grep -H DROP "$1"').chmod(0o755)
    agent.program("npx", "echo TS2304; exit 2")
    assert not agent.write("queries/a.sql", "SELECT 1").context
    assert "queries/b.sql:DROP" in agent.write("queries/b.sql", "DROP").context
    assert re.search("(?s)no longer compiles.*TS2304", agent.write("a.ts").context)


@recipe("Verify at a stop, and build before a commit")
def test_verifying(agent):
    agent.program("make", "! grep broken src/a")
    agent.write("src/a", "broken")
    assert re.search("(?s)The tests fail.*broken", agent.stop().refusal)
    assert "`make build` failed" in agent.commit()
    agent.write("src/a", "mended")
    agent.shell("make test")
    agent.runs()
    assert not agent.stop().refusal and not agent.commit()
    assert agent.runs() == [["make", "build"]]


@recipe("Lint a project that has old findings")
def test_linting(agent):
    agent.program("npx", 'shift 2; ! grep -Hn "error" "$@"')
    for name, old, new in (("a.py", "import os\n", "absent\n"), ("a.js", "error old\n", "error absent\n")):
        agent.scratch.write(name, old), agent.scratch.commit(), agent.prompt()
        agent.write(name, old + "\nSIZE = 1\n")
        assert not agent.stop().refusal
        agent.prompt(), agent.write(name, old + new)
        assert "absent" in agent.stop().refusal
        agent.write(name, "")


@recipe("Do something and tell nobody")
def test_side_effects(agent):
    scratch = agent.scratch
    scratch.git("switch", "--create", "agent/one")
    agent.shell("echo >> nudges.yaml")
    assert json.loads((scratch.root / ".git/commands.jsonl").read_text())["text"] == "echo >> nudges.yaml"
    unpushed = agent.stop()
    assert "The work was not pushed." in unpushed.shown and not unpushed.refusal + unpushed.context
    assert "checkpoint" in scratch.git("stash", "list").stdout
    agent.with_remote(), agent.prompt(), agent.write("more.txt")
    assert not agent.stop().shown
    assert "Work in progress" in scratch.git("log", "-1", "origin/agent/one").stdout


@recipe("Give the model fresh facts")
def test_facts(agent):
    agent.scratch.write("TODO.md", "- [x] Begin\n- [ ] Go on\n")
    agent.scratch.write("docs/db.md", "Name tables in the plural.\n")
    agent.program("code-index", 'echo "see cart.py for $3"')
    assert agent.start().context == "Branch: main\nNext task: - [ ] Go on"
    assert agent.prompt("the $(cart)").context == "see cart.py for the $(cart)"
    assert (
        agent.send("PreToolUse-Write", tool_input={"file_path": "db/a"}).context
        == "Name tables in the plural."
    )


@recipe("Judge Git's state")
def test_gits_state(agent):
    assert not agent.write("migrations/1.sql").refusal and not agent.write("migrations/1.sql", "y").refusal
    agent.write("src/a")
    assert ["the changelog does not" in agent.commit() for _ in range(2)] == [True, False]
    assert "migrations/1.sql may have been applied" in agent.write("migrations/1.sql").refusal
    agent.shell("echo y | tee src/a CHANGELOG.md")
    assert not agent.commit()


@recipe("Tell the person, and hold nothing back")
def test_notes(agent):
    warned = agent.prompt(f"Use ghp_{'a' * 36}")
    assert "Revoke it" in warned.shown and "ghp_" not in warned.shown and not warned.refusal
    assert not agent.stop().shown
    agent.write("infra/main.tf")
    reminded = agent.stop()
    assert "Remember to deploy" in reminded.shown and not reminded.refusal


@recipe("Call the person")
def test_calling(agent):
    agent.scratch.env["PHONE_URL"] = "the-phone"
    agent.program("notify-send")
    agent.program("curl", "cat > ~/sent")
    agent.prompt()
    agent.stop()
    assert [name for name, *_ in agent.runs()] == ["notify-send"]
    os.utime(agent.scratch.home / ".turn-began", (0, 0))
    agent.stop()
    assert agent.runs()[1] == ["curl", "-fsS", "-d", "A long turn has ended.", "the-phone"]

    desk = agent.scratch.home / ".local/state/nudges/desk"
    wait = Wait("s", project="shop", since=time.time() - 301)._asdict()
    agent.scratch.write(desk / "waiting/s", json.dumps(wait))
    agent.scratch.write(desk / "on")
    agent.scratch.nudges("tick", check=True)
    sent = json.loads((agent.scratch.home / "sent").read_text())
    assert (sent["kind"], sent["text"]) == ("agent-waiting", "Your agent is waiting in shop.")
    assert [name for name, *_ in agent.runs()] == ["curl"]

    agent.program("curl", "exit 7")
    agent.scratch.write(desk / "waiting/s", json.dumps(wait | {"session": "t"}))
    agent.scratch.nudges("tick")
    assert "program failed: it ended with status 7" in agent.scratch.nudges("notifications", "status").stdout


@recipe("Have a second model review the commit")
def test_a_review(agent):
    agent.program("claude", "if grep -q bug; then echo It has a bug.; else echo OK; fi")
    agent.write("src/a", "bug\n")
    assert re.search("(?s)has doubts.*It has a bug.", agent.commit(env={"CLAUDECODE": "1"}))
    agent.write("src/a", "fine\n")
    assert not agent.commit(env={"CLAUDECODE": "1"})


def test_every_recipe_is_tested():
    assert tested == set(RECIPES)
