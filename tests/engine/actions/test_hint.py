import pytest

from nudges.agents import registry
from nudges.agents.tools import tool_event
from nudges.model.event import Event
from tests.story import Story, Work

SENTENCE = (
    b"This project has a code index: the codegraph_explore tool, or `codegraph explore` in a shell, "
    b"returns the source and call paths of the symbols in a question in one call."
)


@pytest.fixture
def index():
    return Story("use: [code-index]")


def hinted(story, at=None, **fields):
    story.now = story.now if at is None else at
    return bool(story.tell("search", **fields).hints)


def test_the_code_index_sentence_is_exactly_this(index):
    assert index.tell("search").context.encode() == SENTENCE


@pytest.mark.parametrize("command", ["grep a", "egrep a", "fgrep a", " rg a | head", "A=1 B=x/y find ."])
def test_code_index_fires_on_a_search_as_the_first_word(index, command):
    assert index.shell(command).hints


@pytest.mark.parametrize(
    "command",
    [
        "git log | grep x",
        "",
        "A=1",
        "A='b' rg x",
        'A="b" rg x',
        "A=`b` rg",
        "A=$b rg",
        "A=\\b rg",
        "/bin/grep a",
        "rgx",
    ],
)
def test_code_index_is_silent_on_any_doubt(index, command):
    assert not index.shell(command).hints


@pytest.mark.parametrize("path", ["a.py", "Makefile", "/usr/lib/a.py", "notes.md.py", "docs.md/a.py"])
def test_code_index_fires_on_reading_source(index, path):
    assert index.tell("read", targets=(path,)).hints


@pytest.mark.parametrize(
    "path",
    [
        *("", "A.MD", "a.json", "a.yaml", "a.Yml", "a.toml", "/tmp/a.txt", "uv.lock", "LICENSE", ".env"),
        *("a.png", "a.PDF", "a.csv", "/var/log/a.log", "a.log.1", "a.svg", "a.py.gz", "a.js/b.parquet"),
    ],
)
def test_code_index_is_silent_on_other_files(index, path):
    assert not index.tell("read", targets=(path,)).hints


@pytest.mark.parametrize(
    ("command", "is_given"),
    [
        *((line, True) for line in ("grep a.log src", "rg a app.py b.log", "rg -t rust a", "rg a ..")),
        *((line, True) for line in ("rg -g '*.{ts,md}' a", "rg -g '!*.md' a", "find . -name 'test_*'")),
        *((line, True) for line in ("find . -name '*.py'", "find . -not -name '*.png'", "rg a > out.log")),
        *((line, False) for line in ("grep a app.log", "grep -c -e a b.csv", "grep a b.log | grep c")),
        *((line, False) for line in ("rg -t md a", "rg -g '*.{csv,log}' a src", "fgrep a /var/log/*.log")),
        *((line, False) for line in ("grep -rl --include=*.csv a .", "find src -iname '*.png'")),
    ],
)
def test_code_index_is_silent_on_a_command_that_searches_only_other_files(index, command, is_given):
    assert bool(index.shell(command).hints) == is_given


@pytest.mark.parametrize(
    ("agent", "tool", "given", "is_given"),
    [
        ("claude", "Grep", {"pattern": "a.log", "path": "src"}, True),
        ("claude", "Grep", {"pattern": "a", "type": "py"}, True),
        ("claude", "Glob", {"pattern": "**/*.{ts,tsx}"}, True),
        ("claude", "Glob", {"pattern": "src/**/Button*"}, True),
        ("claude", "Grep", {"pattern": "a", "path": "app.log"}, False),
        ("claude", "Grep", {"pattern": "a", "path": "src", "glob": "*.csv"}, False),
        ("claude", "Grep", {"pattern": "a", "type": "md"}, False),
        ("claude", "Glob", {"pattern": "**/*.png"}, False),
        ("gemini", "grep_search", {"pattern": "a", "include_pattern": "*.log"}, False),
        ("copilot", "grep", {"pattern": "a", "paths": ["a.csv"]}, False),
        ("opencode", "glob", {"pattern": "*.pdf"}, False),
    ],
)
def test_code_index_is_silent_on_a_tool_that_searches_only_other_files(index, agent, tool, given, is_given):
    event = tool_event(Event("tool", tool=tool), registry.adapter(agent).tools, given)
    assert bool(index.tell(event.kind, sought=event.sought).hints) == is_given


def test_searches_takes_globs_and_judges_each_matching_command():
    story = Story("rules: {r: {shell: [grep, make], searches: ['*.py', '!vendor/'], hint: Hi.}}")
    lines = ["grep a b.log; grep a src/b.py", "make b.log", "grep a vendor/b.py", "cat b.py; grep a b.log"]
    assert [bool(story.shell(line).hints) for line in lines] == [True, True, False, False]


def test_a_hint_waits_out_its_cooldown(index):
    assert [hinted(index, at) for at in (0, 1, 59.9, 60, 119)] == [True, False, False, True, False]


def test_thousands_of_reads_give_a_handful_of_hints(index):
    assert sum(hinted(index, at * 10) for at in range(2000)) == 5


def test_a_clock_set_back_does_not_mute_a_rule(index):
    assert [hinted(index, at) for at in (90_000, 100, 101)] == [True, True, False]


@pytest.mark.parametrize(
    "use",
    [
        {"kind": "tool", "tool": "mcp__codegraph__codegraph_explore"},
        {"kind": "shell", "text": "codegraph explore a"},
    ],
)
def test_a_hint_falls_silent_once_it_is_followed_even_beforehand(index, use):
    index.tell(**use)
    assert not hinted(index)
    assert hinted(index, subagent_id="worker")


def test_each_agent_and_session_has_its_own_pace(index):
    whose = [{}, {"subagent_id": "a"}, {"subagent_id": "b"}, {"session": "other"}]
    assert [hinted(index, **one) for one in whose * 2] == [True] * 4 + [False] * 4


def test_with_no_session_id_only_unpaced_hints_are_given(index):
    assert not hinted(index, session="")
    assert hinted(Story("rules: {r: {on: search, hint: Hi.}}"), session="")


def test_compaction_arms_hints_again(index):
    assert sum(hinted(index, at * 60) for at in range(6)) == 5
    index.shell("codegraph explore a")
    index.tell("compact")
    assert [hinted(index), hinted(index)] == [True, False]


def test_a_session_start_hint_returns_after_compaction_only():
    story = Story("rules: {r: {on: session-start, every: session, hint: Hi.}}")
    origins = ["", "resumed", "compacted", "resumed"]
    assert [bool(story.tell("session-start", origin=one).hints) for one in origins] == [
        True,
        False,
        True,
        False,
    ]


@pytest.mark.parametrize("ids", [("1", "2", "3"), ("", "", "")])
def test_every_turn_means_each_prompt_that_a_person_typed(ids):
    story = Story("rules: {r: {on: search, every: turn, hint: Hi.}}")
    seen = []
    for turn, automatic in zip(ids, (False, True, False), strict=True):
        story.prompt(turn=turn, automatic=automatic)
        seen += [hinted(story, turn=turn), hinted(story, turn=turn)]
    assert seen == [True, False, False, False, True, False]


def test_a_paced_hint_may_rest_only_until_it_is_due_again():
    story = Story("rules: {r: {shell: ls, hint: Hi., every: 60s}}")
    story.shell("ls")
    story.now += 45
    assert [row.seconds for _ in range(3) for row in story.shell("ls").rows] == [0, 0, 15]


@pytest.mark.parametrize("action", ["hint", "tell"])
def test_the_call_that_does_what_a_rule_wants_hears_nothing_of_it(action):
    story = Story(f"rules: {{r: {{shell: pytest, {action}: Add -x., wants: {{shell: pytest -x}}}}}}")
    verdict = story.shell("pytest -x")
    assert not verdict.hints and not verdict.notes


def test_what_a_hint_wants_need_not_meet_the_conditions_on_its_own_files(inside):
    inside.rules("rules: {r: {edit: out/, ignored: true, hint: Edit the source., wants: {edit: src/}}}")
    inside.write(".gitignore", "out/\n")
    work = Work(inside)
    assert work.write("out/a.js", "1").hints
    work.write("src/a.ts", "1")
    assert not work.write("out/a.js", "2").hints


def test_a_hint_can_want_an_edit_of_a_rule_file(inside):
    inside.rules("rules: {r: {shell: ls, hint: Write a rule., wants: {edit: {is: rule-file}}}}")
    work = Work(inside)
    assert work.tell("shell", text="ls").hints
    work.edit("nudges.yaml", "a rule", "a new rule")
    assert not work.tell("shell", text="ls").hints
