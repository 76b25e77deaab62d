"""The prefilter never changes a verdict."""

import json

import pytest
import regex
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from nudges.engine.memory import Memory
from nudges.front.literals import flatten, fold, present
from nudges.model.event import Edit, Event
from nudges.rules import literals, patterns
from nudges.rules.formats import native
from nudges.rules.problems import ConfigError
from tests.story import Story, Work, World, candidates, decide_both_ways

one_of = st.sampled_from
COMMANDS = [
    "npm install",
    "pnpm",
    "pnpm install",
    "git push --force",
    "pytest",
    "uv run pytest",
    "yarn",
    "A=1 git",
    "npm test",
]
REGEXES = ["^npm", "(?i)PUSH|test", "n?pm i", "(yarn|pytest)$", "np", "x{0,2}git", r"\bsrc/\w"]
GLOBS = ["*.py", "src/", "src/**/*.py", "uv.lock", "*", "[ab].py", "//tmp/*"]
PATHS = ["a.py", "src/b.py", "src/../uv.lock", "/tmp/A.PY", "README"]
LINES = [
    *COMMANDS,
    *(
        "npm i",
        "n'p'm add",
        "g\\it pu\\\nsh -f",
        "$'\\x6epm' install",
        "bash -c 'npm install'",
        "python3 -m pytest",
    ),
    *(
        "echo > uv.lock",
        "cd src && rm b.py",
        "ls",
        "export A=1",
        "git status",
        "cat a.py",
        "cd src; yarn b.py",
        "npm run test",
        "echo PU\u017fH",
    ),
]


def trigger(plain, forms=("regex",)):
    pattern = one_of(plain) | st.builds(lambda form, source: {form: source}, one_of(forms), one_of(REGEXES))
    return st.lists(pattern | pattern.map(lambda one: {"not": one}), max_size=2).flatmap(
        lambda rest: pattern.map(lambda first: [first, *rest])
    )


SHELL = trigger(COMMANDS, ("regex", "line")) | st.just({"first": "git"})
TRIGGERS = st.one_of(
    st.fixed_dictionaries({"shell": SHELL}),
    st.fixed_dictionaries({"edit": trigger(GLOBS)}, optional={"adds": st.just("print")}),
    st.fixed_dictionaries({"read": trigger(GLOBS)}),
    st.fixed_dictionaries({"tool": trigger(["Ba*", "Read"])}),
    st.fixed_dictionaries({"prompt": trigger(["Push", "STRASSE"])}),
    st.fixed_dictionaries({"fetch": trigger(["*://a/*"])}),
    st.fixed_dictionaries({"on": one_of(["search", "prompt", "session-start"])}),
)
PACING = {"every": one_of(["turn", "session", "5s"]), "wants": st.fixed_dictionaries({"shell": SHELL})}
ACTIONS = st.fixed_dictionaries({"hint": st.uuids().map(str)}, optional=PACING) | one_of(
    [{"block": "B"}, {"ask": "A"}]
)
RULES = st.one_of(
    st.builds(lambda trigger, action: trigger | action, TRIGGERS, ACTIONS),
    st.fixed_dictionaries({"shell": SHELL, "rewrite": one_of([*COMMANDS, "yar", "cat"])}),
    st.fixed_dictionaries({"shell": SHELL, "checklist": st.just(["C"])}),
    st.fixed_dictionaries(
        {"on": one_of(["stop", "subagent-stop", "exit-plan-mode"]), "checklist": st.just(["C"])}
    ),
    st.fixed_dictionaries(
        {"on": st.just("stop"), "changed": trigger(GLOBS), "needs": SHELL, "block": st.just("B")}
    ),
    one_of([{"on": "spawn", "wrap": "W"}, {"prompt": "push", "optimize": "O"}]),
)
LINE = st.lists(one_of(LINES), min_size=1, max_size=2).map(" && ".join)
EVENTS = st.one_of(
    st.builds(lambda line: Event("shell", tool="Bash", text=line), LINE),
    st.builds(lambda line: Event("shell", tool="Bash", text=line, after=True, succeeded=True), LINE),
    st.builds(lambda path: Event("edit", tool="Write", edits=(Edit(path, "print"),)), one_of(PATHS)),
    st.builds(lambda path: Event("read", tool="Read", targets=(path,)), one_of(PATHS)),
    st.builds(
        lambda text: Event("prompt", text=text, can=Event("").can | {"optimize"}), one_of([*LINES, "Strasse"])
    ),
    one_of(
        [
            Event("fetch", targets=("http://a/npm",)),
            Event("spawn", text="T"),
            Event("session-start", origin="resumed"),
        ]
    ),
    one_of(["search", "stop", "subagent-stop", "exit-plan-mode", "compact", "pause", "subagent-start"]).map(
        Event
    ),
)


def chosen(event, rules, world):
    return candidates(event, rules, lambda path: [place.path for place in world.places(path)])


@settings(max_examples=400)
@given(st.lists(RULES, min_size=1, max_size=6), st.lists(EVENTS, min_size=4, max_size=10))
def test_the_prefilter_never_changes_a_verdict(definitions, events):
    text = json.dumps({"rules": {f"r{n}": one for n, one in enumerate(definitions)}})
    rules = native.read(text, "nudges.yaml", personal=False).rules
    world, memory = World(answer="Better."), Memory()
    for at, event in enumerate(events):
        event = event._replace(session="s", at=at)
        memory.add(decide_both_ways(event, rules, memory, world).rows)
        world.files |= {edit.path: str(at) for edit in event.edits}


# Chance seldom pairs a rule with the one event that shows a gap, so each way of listening has a case here.
# Each is the rules, and a line that they have to refuse.
DISGUISES = {
    "quotes": ("r: {shell: npm, block: B}", "n'p'\"m\" i"),
    "a backslash": ("r: {shell: npm, block: B}", "n\\pm i"),
    "a continued line": ("r: {shell: npm, block: B}", "np\\\nm i"),
    "dollar quotes": ("r: {shell: npm, block: B}", "n$'p'm i"),
    "dollar quotes in a file's name": ("r: {read: .env, block: B}", "cat .e$'n'v"),
    "an escape": ("r: {shell: npm, block: B}", "$'\\x6epm' i"),
    "a prefix of an option": ("r: {shell: git reset --hard, block: B}", "git reset --h"),
    "a glob": ("r: {read: .env, block: B}", "cat .e*nv"),
    "braces": ("r: {read: .env, block: B}", "cat .e{nv,x}"),
    "another case": ("r: {shell: {regex: '(?i)drop'}, block: B}", "psql -c DROP"),
    "a letter that only folds to ASCII": ("r: {shell: {regex: '(?i)push'}, block: B}", "echo PU\u017fH"),
    "a later pattern": ("r: {shell: [yarn, npm], block: B}", "npm i"),
    "a later trigger": ("r: {read: a, shell: npm, block: B}", "npm i"),
    "a reader": ("r: {read: .env, block: B}", "cat .env"),
    "a redirection from a file": ("r: {read: .env, block: B}", "wc < .env"),
    "a regex across folders": ("r: {read: {regex: keys/a}, block: B}", "cd keys && cat a"),
    "a redirection to a file": ("r: {edit: uv.lock, block: B}", "echo > uv.lock"),
    "the tool's name": ("r: {tool: Bash, block: B}", "ls"),
    "a rewrite": ("w: {shell: npm, rewrite: yarn}, r: {shell: yarn, block: B}", "npm i"),
    "two rewrites": (
        "v: {shell: npm, rewrite: bun}, w: {shell: bun, rewrite: yarn}, r: {shell: yarn, block: B}",
        "npm i",
    ),
    "a rewrite of part of a word": (
        "w: {shell: {regex: ^x}, rewrite: y}, r: {shell: yarn, block: B}",
        "xarn",
    ),
    "a rewrite to a reader": ("w: {shell: show, rewrite: cat}, r: {read: .env, block: B}", "show .env"),
}


@pytest.mark.parametrize(("rules", "line"), DISGUISES.values(), ids=DISGUISES)
def test_no_disguise_gets_a_line_past_the_prefilter(rules, line):
    assert Story(f"rules: {{{rules}}}").shell(line).refusal


def test_the_prefilter_knows_where_a_path_starts_and_where_it_leads(inside):
    inside.rules("rules: {r: {read: keys/*, block: B}, e: {edit: keys/*, block: B}}")
    inside.write("keys/a")
    (inside.root / "link").symlink_to("keys/a")
    work = Work(inside)
    assert work.shell("cat a", cwd=str(inside.root / "keys")).refusal
    assert work.tell("read", targets=("link",)).refusal
    assert work.write("link", "").refusal
    inside.rules("rules: {r: {read: ~/token, block: B}}")
    assert work.shell("cat ~/token").refusal


def test_a_hint_hears_what_it_wants_and_a_write_that_a_line_shows():
    story = Story("rules: {r: {edit: '*.sql', hint: H, wants: {shell: make migration}}}")
    assert story.shell("echo > a.sql").hints
    assert [row.what for row in story.shell("make migration").rows] == ["followed"]


def test_the_prefilter_ends_a_call_that_concerns_no_rule():
    rules = native.read("use: [code-index, safe-git, uv, pnpm]", "nudges.yaml", personal=False).rules
    assert not chosen(Event("shell", tool="Bash", text="git status --short"), rules, World())
    assert [rule.name for rule in chosen(Event("shell", text="git push -f"), rules, World())] == [
        "no-force-push"
    ]


PIECES = [
    "a",
    "b",
    "ab",
    "S",
    "k",
    "i",
    ".",
    "|",
    "(",
    ")",
    "(?:",
    "(?i)",
    "(?i:",
    "(?!",
    "(?<n>",
    "(?x)",
    " ",
    "#",
]
PIECES += [
    "?",
    "*",
    "+",
    "{2}",
    "{0}",
    "{,2}",
    "{e<=1}",
    "[",
    "]",
    "[[:alpha:]]",
    "\\b",
    "\\.",
    "'",
    "^",
    "$",
    "(*F)",
]


@settings(max_examples=1500)
@given(
    st.lists(one_of(PIECES), max_size=7).map("".join),
    st.lists(st.text("abABsS\u017fk\u212aiI\u0130\u0131.' #]", max_size=6), min_size=12, max_size=12),
)
def test_every_match_of_a_regex_holds_its_literals(source, texts):
    try:
        pattern = patterns.user_regex(source)
    except ConfigError:
        return
    for text in (*texts, source):
        if regex.search(source, text):
            assert present(pattern.literals, fold(text))
            assert present(pattern.literals, flatten(text) or fold(text))


@given(
    st.lists(
        one_of(["a", "B", ".", "/", "*", "**", "?", "[ab]", "[!a]", "\\*", " "]), min_size=1, max_size=6
    ),
    st.data(),
)
def test_every_match_of_a_glob_holds_its_literals(pieces, data):
    try:
        pattern = patterns.glob("".join(pieces))
    except ConfigError:
        assume(False)
    path = data.draw(st.from_regex(pattern.expression))
    assert present(pattern.literals, fold(path))


def test_literals_are_found_in_everyday_regexes():
    assert literals.of_regex(r"\bconsole\.(log|debug)\(")[0] == ("console.",)
    assert literals.of_regex("(?i)TODO|FIXME") == (("todo", "fixme"),)
    assert literals.of_regex("print|pprint")[0] == ("print", "pprint")
