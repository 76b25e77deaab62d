"""Learned notes: writing and finding them, and when one reaches the model."""

import json
import random
from itertools import pairwise

import pytest

from nudges.engine.matching import errors
from nudges.projects.project import discover
from nudges.rules.load import load
from tests.hooked import Hooked

ERROR = "psycopg.OperationalError: connection to server at 'db', port 5432 failed: Connection refused"
AGAIN = "OperationalError: connection to server at 'localhost', port 6543 failed: Connection refused"
NOTES = {
    "database": f'---\nerror: "{ERROR}"\n---\n# Postgres is not running\n\n## Fix\n\nRun `make db`.',
    "fonts": "# Blurry fonts in screenshot snapshots\n\nScreenshot snapshots need the pinned fonts.",
    "queue": "# Webhook retries flood the queue\n\nWebhook retries need a backoff, or they flood the queue.",
}


@pytest.fixture
def agent(scratch):
    for name, text in NOTES.items():
        scratch.write(f".nudges/notes/{name}.md", text)
    return Hooked(scratch, "rules: {}")


def failing(agent, output):
    agent.scratch.write(agent.scratch.home / "output", output)
    agent.program("job", "cat ~/output; exit 1")
    return agent.shell("job").context


def learn(scratch, *arguments, **options):
    return scratch.nudges("learn", *arguments, **options)


@pytest.mark.parametrize(
    ("output", "is_found"),
    [
        (AGAIN, True),
        (f"E   \x1b[31m{AGAIN}\x1b[0m\n1 failed", True),
        (AGAIN.replace("refused", "\x1b[01;31m\x1b[Krefused\x1b[m\x1b[K"), True),
        (AGAIN.replace(" port", "\n    port"), True),
        (AGAIN.replace("Connection refused", "timeout expired"), False),
        ("OperationalError: no such table: users", False),
        ("ssh: connect to host example.com port 22: Connection refused", False),
    ],
)
def test_a_note_comes_with_its_error_though_names_and_numbers_differ(agent, output, is_found):
    assert bool(failing(agent, output)) == is_found


def test_it_gives_the_title_the_fix_and_the_path_once_in_a_session(agent):
    assert failing(agent, AGAIN).endswith(
        "A note from earlier work: Postgres is not running\nRun `make db`.\n"
        "All of it is in .nudges/notes/database.md."
    )
    assert not failing(agent, AGAIN)


def test_a_long_note_is_cut_to_about_400_characters(agent):
    agent.scratch.write(".nudges/notes/database.md", NOTES["database"] + " And wait." * 500)
    assert 300 < len(failing(agent, AGAIN)) < 450


def test_a_failure_that_a_pipe_hides_counts_but_showing_the_note_does_not(agent):
    assert not agent.shell("cat .nudges/notes/database.md").context
    agent.program("job", f'echo "{AGAIN}"; exit 1')
    assert "make db" in agent.shell("job 2>&1 | tail").context


def test_a_command_is_not_searched_before_it_runs(agent):
    assert not agent.intend(f'echo "{ERROR}" blurry fonts in screenshot snapshots').context


@pytest.mark.parametrize(
    ("prompt", "is_found"),
    [
        ("why are the fonts blurry in the screenshots?", True),
        ("add a setting for fonts", False),
        ("Rename the billing module, update its imports and changelog, bump versions, then attach "
         "a screenshot and list the fonts, colours, icons and layouts", False),
    ],
)  # fmt: skip
def test_a_note_comes_with_a_prompt_that_clearly_concerns_it(agent, prompt, is_found):
    assert bool(agent.prompt(prompt).context) == is_found


def test_a_failure_finds_by_its_words_only_a_note_with_no_cue(agent):
    agent.scratch.write(".nudges/notes/fonts.md", f"---\npaths: web/\n---\n{NOTES['fonts']}")
    assert not failing(agent, "Error: blurry fonts in screenshot snapshots")
    assert "backoff" in failing(agent, "Error: webhook retries flood the queue")


def test_one_event_shows_one_note(agent):
    prompt = "blurry fonts in screenshot snapshots, and webhook retries flood the queue"
    assert agent.prompt(prompt).context.count("A note from") == 1


def test_paths_and_shell_are_cues(agent):
    for name, front in (
        ("a", "paths: web/**/*.{ts,tsx}"),
        ("b", "shell: [helm upgrade]"),
        ("c", "shell: '|'"),
    ):
        agent.scratch.write(f".nudges/notes/{name}.md", f"---\n{front}\n---\nNote {name}.")
    assert ".nudges/notes/c.md:1: shell:" in agent.read("api/a.ts").shown
    assert "Note a." in agent.read("web/a.tsx").context
    assert "Note b." in agent.intend("cd infra && helm upgrade app").context


def test_notes_need_no_rule_file_and_can_be_turned_off(agent):
    agent.scratch.rules("notes: off")
    assert not failing(agent, AGAIN)
    agent.scratch.git("rm", "-f", "nudges.yaml")
    assert "make db" in failing(agent, AGAIN)


@pytest.mark.parametrize("folder", [".nudge/learned", "docs/solutions/deep"])
def test_other_folders_have_notes_too(scratch, folder):
    scratch.write(f"{folder}/database.md", NOTES["database"])
    assert "make db" in failing(Hooked(scratch, "notes: docs/solutions"), AGAIN)


@pytest.mark.parametrize("folder", ["../outside", "/etc", "~/notes", "docs/*", "."])
def test_a_folder_of_notes_has_to_be_inside_the_project(scratch, folder):
    scratch.rules(f"notes: ['{folder}']")
    assert "nudges.yaml:1: notes:" in scratch.nudges("validate").stderr


@pytest.mark.parametrize(
    "line", [ERROR, 'fatal: "a": can\'t open {{ x }} #1 in C:\\new, for want of [ünïcode]']
)
def test_a_note_that_is_added_counts_at_once_whatever_its_error_has_in_it(scratch, line):
    agent = Hooked(scratch, "rules: {}")
    agent.prompt()
    added = learn(scratch, "add", "--title", "No /db: yet", "--error", line, stdin="Use {{ 1 }}.", check=True)
    assert (added.stdout, added.stderr) == (".nudges/notes/no-db-yet.md\n", "")
    assert "Use {{ 1 }}." in failing(agent, line)


def test_add_warns_of_a_note_that_exists_and_overwrites_nothing(agent):
    title = ("--title", "Fonts", "--body", "New.")
    again = learn(agent.scratch, "add", *title, "--error", AGAIN, check=True)
    assert "database.md already exists for this error" in again.stderr and "fonts-2.md" in again.stdout
    assert "fonts-2.md already exists with this title" in learn(agent.scratch, "add", *title).stderr
    assert (agent.scratch.root / ".nudges/notes/fonts.md").read_text() == NOTES["fonts"]


@pytest.mark.parametrize(
    "line",
    ["Error: Process completed with exit code 1", "ModuleNotFoundError: No module named 'port'", "FAILED"],
)
def test_a_line_that_is_too_general_is_warned_of_and_has_to_recur_exactly(scratch, line):
    assert "too general" in learn(scratch, "add", "--body", "Fix.", "--error", line, check=True).stderr
    other = line.replace("1", "137").replace("port", "host").replace("FAILED", "failed")
    assert errors.Output(line).likeness(line) and not errors.Output(other).likeness(line)


@pytest.mark.parametrize("arguments", [(), ("--body", " "), ("--body", "x", "--error", "")])
def test_add_refuses_what_is_empty(scratch, arguments):
    refused = learn(scratch, "add", *arguments)
    assert refused.returncode == 2 and "empty" in refused.stderr and not (scratch.root / ".nudges").exists()


def test_list_and_search(agent):
    def titles(*arguments):
        return [one["title"] for one in json.loads(learn(agent.scratch, *arguments, "--json").stdout)]

    assert len(titles("list")) == len(NOTES)
    assert titles("search", AGAIN) == ["Postgres is not running"]
    assert titles("search", "webhook", "queue", "fonts", "--limit", "1") == [
        "Webhook retries flood the queue"
    ]
    assert titles("search", "fonts", "--min-score", "9") == titles("search", "kubernetes") == []


@pytest.mark.parametrize("seed", range(20))
def test_the_marks_of_an_error_are_in_every_output_that_is_like_it(seed):
    chance = random.Random(seed)
    words = ["".join(chance.choices("abcdefgh", k=chance.randint(3, 8))) for _ in range(4 + seed)]
    recorded, alike = " ".join(words), 0
    usage = {word: chance.randint(1, 9) for word in words}
    for _ in range(200):
        output = " ".join("zzz" if chance.random() < 0.2 else word for word in words)
        pairs = set(pairwise(words))
        share = len(pairs & set(pairwise(output.split()))) / len(pairs)
        is_alike = share >= errors.LEAST_SHARE and words[-1] in output.split()
        assert bool(errors.Output(output).likeness(recorded)) == is_alike
        assert not is_alike or any(mark in output for mark in errors.marks(recorded, usage))
        alike += is_alike
    assert alike


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("# T\n## Fix\n```sh\n# Never live\nreset\n```\n## What failed\nrm", "# Never live\nreset"),
        ("# Fix: login\n## Problem\nSlow.\n## How to fix\nWait.\n### Else\nRetry.", "Wait.\nElse:\nRetry."),
        ("# T\nSlow.\n\n**Fix:** Wait.", "Wait."),
        ("# T\nWait.\n## What failed\nrm", "Wait.\nWhat failed:\nrm"),
        ("---\ntitle: Use pnpm\n---", ""),
    ],
)
def test_the_fix_is_its_own_section_and_keeps_its_warnings(inside, text, fix):
    inside.write(".nudges/notes/a.md", text)
    assert [rule.note.fix for rule in load(discover()).rules] == [fix]


def test_a_prompt_with_the_whole_of_a_short_title_finds_its_note(agent):
    for name in "abcdef":
        agent.scratch.write(f".nudges/notes/{name}.md", f"# Case {name}\n\nRun Postgres.")
    assert "make db" in agent.prompt("Postgres is not running").context


def test_add_loses_nothing_that_it_is_given(scratch):
    learn(scratch, "add", "--title", "Mine", "--body", "# first\nmake clean", check=True)
    assert (scratch.root / ".nudges/notes/mine.md").read_text() == "# Mine\n\n# first\nmake clean\n"
    assert "one line" in learn(scratch, "add", "--body", "x", "--error", "Traceback\nKeyError").stderr


def test_a_misspelt_cue_is_named(agent):
    agent.scratch.write(".nudges/notes/a.md", "---\nerrors: x\n---\nFix.")
    assert 'Did you mean "error"?' in agent.prompt().shown


@pytest.mark.parametrize("start", ["---\n  error:", "---\nError:", "<!-- Imported. -->\n---\nerror:"])
def test_a_cue_is_read_however_it_was_typed(agent, start):
    agent.scratch.write(".nudges/notes/database.md", NOTES["database"].replace("---\nerror:", start))
    assert "Postgres is not running\nRun `make db`." in failing(agent, AGAIN)


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (NOTES["database"].replace("---\n#", "#").encode(), "no closing line"),
        (f"{NOTES['database']} Voil\xe0.".encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_note_that_cannot_be_read_as_meant_is_named_and_kept(agent, saved, cause):
    agent.scratch.write(".nudges/notes/database.md", saved)
    done = learn(agent.scratch, "list")
    assert "database.md" in done.stderr and cause in done.stderr
    assert "Postgres is not running" in done.stdout


def test_a_note_that_opens_with_text_between_two_rules_keeps_that_text(agent):
    agent.scratch.write(".nudges/notes/push.md", "---\nImportant: never push.\n---\nAsk first.")
    assert ". Important: never push.\n" in learn(agent.scratch, "list").stdout
