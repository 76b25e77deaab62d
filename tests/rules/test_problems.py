"""No rule is silently dead: what cannot work is an error with file, line and a suggestion."""

import json
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nudges.rules import document, keys
from nudges.rules.formats import native, snevins
from nudges.rules.problems import ConfigError
from tests.story import rules_of

CLEAN = 'use: [safe-git]\nrules:\n  tip:\n    edit: "*.py"\n    hint: "Diff: read it 🎉"\n'


def read(text):
    return native.read(textwrap.dedent(text), "nudges.yaml", personal=False)


def complaint(data, reader=native):
    try:
        return "\n".join(map(str, reader.read(document.decode(data), "f", False).problems))
    except ConfigError as error:
        return f"f:{error.line}: {error.message}"


@pytest.mark.parametrize(
    ("body", "line", "says"),
    [
        ("shell: yarn|rewite: pnpm", 2, 'unknown key "rewite". Did you mean "rewrite"?'),
        ("shell: yarn|Block: No.", 2, 'Did you mean "block"?'),
        ("shell: yarn|action: deny", 2, "`block: REASON`"),
        ("shell: yarn", 0, "no action"),
        ("block: No.", 0, "no trigger"),
        ("shell: a|block: No.|hint: Hm.", 0, "more than one action"),
        ("shell: a|shell: b|block: No.", 2, "already given on line"),
        ("shell: {regex: '(a'}|block: No.", 1, "does not compile"),
        ("shell: {regex: '((a{999}){999}){999}'}|block: No.", 1, "repeats its parts"),
        ("shell: a && b|block: No.", 1, "&&"),
        ("shell: {first: git push}|block: No.", 1, "one word"),
        ("shell: {command: rm}|block: No.", 1, "command and paths go together"),
        ("shell: {command: rm, paths: {is: dir}}|block: No.", 1, 'unknown kind of path "dir"'),
        ("shell: {command: rm, paths: ../a}|block: No.", 1, "leaves the project"),
        ("shell: {command: '!rm', paths: a}|block: No.", 1, "{not: {command"),
        ("edit: {is: folder}|block: No.", 1, 'unknown kind of path "folder"'),
        ("shell: a|block: No.|options: [-v]", 3, "only for rewrite"),
        ("shell: {regex: a}|rewrite: b|options: [-v]", 3, "shell words"),
        ("shell: a|rewrite: b|options: [silent]", 3, "not one option"),
        ("shell: a|rewrite: b|options: [{-v: }]", 3, 'To leave it out, write ""'),
        ("shell: a|rewrite: b|options: [{-o: --out *}]", 3, 'Write "-o *"'),
        ("shell: a|rewrite: b|options: [{-v: -v, -v: -w}]", 3, "already given on line"),
        ("shell: a|env: {CI: a, CI: b}|block: No.", 2, "already given on line"),
        ("shell: a|env: {CI: !true }|block: No.", 2, "starts with ! needs quotes"),
        ("shell: a|block: No.|examples: {quiet: [{shell: a, shell: b}]}", 3, "already given on line"),
        ("shell: []|block: No.", 1, "empty"),
        ("shell:|block: No.", 1, "missing"),
        ("read: a|rewrite: b", 2, "rewrite cannot work with read"),
        ("on: stop|hint: Hm.", 2, "hint cannot work with stop"),
        ("on: pre-comit|block: No.", 1, 'Did you mean "pre-commit"?'),
        ("on: agent-waiting|notify: Hey.", 2, "person's own file"),
        ("on: stop|after: 5m|block: No.", 2, "only for notify"),
        ("event: pre-push|block: No.", 1, "on: pre-push"),
        ("edit: '!a'|block: No.", 1, "every pattern here excludes"),
        ("edit: ['!a', '*']|block: No.", 1, "last match wins"),
        ("edit: '*.{js,ts}'|block: No.", 1, "give a list"),
        ("edit: app/[id]/page.tsx|block: No.", 1, "a name with brackets"),
        ("edit: '*.ts, *.tsx'|block: No.", 1, "give a list"),
        ('tool: "Edit\\x7cWrite"|block: No.', 1, "give a list"),
        ("edit: a|adds: console\\.log|block: No.", 2, "looks like a regex"),
        ("edit: a|adds: b|block: No.|examples: {fires: [b]}", 4, "needs both parts"),
        ("on: pre-commit|adds: b|block: No.", 2, "add `changed"),
        ("on: stop|checklist: [Did you run lint, tests and types]", 2, "starts a new message"),
        ("branch: '{main,master}'|shell: a|block: No.", 1, "give a list"),
        ("fetch: example.com/*|block: No.", 1, '"*://example.com/*"'),
        ("tool: mcp__github__.*|block: No.", 1, '"mcp__github__*"'),
        ("read: $HOME/.ssh/*|block: No.", 1, "Start it with ~/"),
        ("edit: ../a|block: No.", 1, "leaves the project"),
        ("edit: 'src\\*.py'|block: No.", 1, "backslash"),
        ("edit: '[a'|block: No.", 1, "not a valid glob"),
        ("edit: {line: a}|block: No.", 1, 'unknown key "line"'),
        ("fetch: example.com|block: No.", 1, "*://example.com/*"),
        ("shell: a|adds: b|block: No.", 2, "adds cannot work with shell"),
        ("shell: a|made-by: b|block: No.", 2, "needs an edit trigger"),
        ("edit: a|adds: {run: ruff check}|block: No.", 2, "takes a list"),
        ("edit: a|adds: {regex: a, language: go}|block: No.", 2, "adds takes"),
        ("edit: a.py|adds: {query: '(cal) @c'}|block: No.", 2, "cal"),
        ("edit: a|adds: {query: '(a) @c', language: pyton}|block: No.", 2, 'Did you mean "python"?'),
        ("on: stop|needs: pytest|block: No.", 2, "goes with changed"),
        ("on: stop|role: worker|block: No.", 2, "always main"),
        ("on: pre-commit|harness: claude|block: No.", 2, "harness cannot work with pre-commit"),
        ("shell: a|by: agent|block: No.", 2, "by cannot work with shell"),
        ("shell: a|harness: cluade|block: No.", 2, 'Did you mean "claude"?'),
        ("shell: a|scope: group:*|block: No.", 2, "dm:*"),
        ("shell: a|every: 5m|block: No.", 2, "only for hint"),
        ("shell: a|every: 10:00|hint: Hm.", 2, '"10:00" is not a length of time'),
        ("shell: a|max: 0|hint: Hm.", 2, "whole number"),
        ("shell: a|wants: pytest|hint: Hm.", 2, "mapping"),
        ("shell: a|rewrite: a", 2, "to itself"),
        ("shell: a|block: true", 2, "takes the text"),
        ("shell: a|hint: Use {{ args }}.", 2, "no regex of this rule has a group"),
        ("shell: {regex: '(?P<args>a)'}|hint: Use {{ arg }}.", 2, 'Did you mean "args"?'),
        ("shell: a|hint: Hm.|examples: {fire: [a]}", 3, 'Did you mean "fires"?'),
        ("shell: \u201cnpm install\u201d|block: No.", 1, "curly quotes"),
        ("shell: npm\u00a0install|block: No.", 1, "no-break"),
        ("shell: a|block: See ticket #12.", 2, "drops everything from the #"),
        ('shell: {regex: "\\bnpm"}|block: No.', 1, "single quotes"),
        ("shell: a|rewrite: {{ args }}", 2, "needs quotes"),
        ("edit:|  - '*'|  - !tests/|block: No.", 3, "starts with ! needs quotes"),
        ("on: stop|checklist:|  - Diff: read it", 3, "put it in quotes"),
    ],
)
def test_a_rule_that_cannot_work_is_an_error_and_the_others_hold(body, line, says):
    lines = "".join(f"    {one}\n" for one in body.split("|"))
    loaded = read(f"rules:\n  bad:\n{lines}  good: {{shell: ls, hint: Hi.}}\n")
    (problem,) = map(str, loaded.problems)
    assert problem.startswith(f'nudges.yaml:{line + 2}: rule "bad": ')
    assert says in problem
    assert [rule.name for rule in loaded.rules] == ["good"]


def test_every_problem_of_a_file_is_reported_at_once():
    loaded = read("""\
        use: [safegit, uv]
        rule: {}
        tip: {shell: ls, hint: Hi.}
        rules:
          a: {shel: ls, hnt: Hi.}
          uv-run-pytst: off
    """)
    assert [problem.line for problem in loaded.problems] == [1, 2, 3, 5, 5, 6]
    for problem, says in zip(
        loaded.problems,
        ('"safe-git"', '"rules"', "Indent", '"shell"', '"hint"', '"uv-run-pytest"'),
        strict=True,
    ):
        assert says in problem.message
    assert {rule.preset for rule in loaded.rules} == {"uv"}


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", "  \n").encode(),
        f"---\n{CLEAN}---\n".encode(),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_files_rules(data):
    loaded = native.read(document.decode(data), "nudges.yaml", personal=False)
    assert not loaded.problems
    assert [rule._replace(line=0) for rule in loaded.rules] == [
        rule._replace(line=0) for rule in read(CLEAN).rules
    ]


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (CLEAN.replace("    edit", "\tedit"), "f:4: this line is not valid YAML: it is indented with a tab"),
        (CLEAN.replace('"*.py"', "*.py"), "f:4: this line is not valid YAML: a value that starts with *"),
        (CLEAN.replace('"*.py"', "*py"), "f:4: this names no YAML anchor"),
        (
            CLEAN.replace('"Diff: read it 🎉"', "Diff: read it"),
            'f:5: this line is not valid YAML: a value that contains ": "',
        ),
        (
            CLEAN.replace('"Diff: read it 🎉"', "\u201cDiff: read it\u201d"),
            "f:5: this line is not valid YAML: it contains curly",
        ),
        (CLEAN.replace("Diff", "\\d"), "f:5: this line is not valid YAML: a backslash"),
        (CLEAN.replace("    hint", "\u00a0\u00a0\u00a0\u00a0hint"), "no-break space"),
        (CLEAN.replace("🎉", "é").encode("cp1252"), "f:5: this is not UTF-8"),
        (CLEAN.replace("🎉", "\x07"), "f:5: this line contains a control character"),
        (CLEAN[:-6], "f:5: "),
        (CLEAN.replace('edit: "*.py"', "edit:\u00a0a"), "f:4: this line contains a no-break space"),
        (f"```yaml\n{CLEAN}```\n", "f:1: this line is not valid YAML: it is a Markdown fence"),
        (
            f"{CLEAN}<<<<<<< HEAD\n  a: off\n",
            "f:6: this line is not valid YAML: it contains a merge conflict",
        ),
        (f"{CLEAN}---\n{CLEAN}", "f:7: a second YAML document"),
        ("rules:\n  - name: a\n", "f:1: rules is a mapping"),
        ("a: " + "[" * 40 + "]" * 40, "nests more than 30 deep"),
        ("a: " + "[" * 100_000, "nest"),
        ("#" * (3 << 20), "larger than 2 MB"),
        (
            "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
            "over 200,000 values",
        ),
    ],
    ids=lambda value: ascii(value[-40:]),
)
def test_a_file_that_cannot_be_read_names_the_cause(data, says):
    assert says in complaint(data if isinstance(data, bytes) else data.encode())


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('{\n"stop": ["a",\n]\n}', "f:2: JSON allows no trailing comma"),
        ('{\n"stop": ["a"],\n}', "f:2: JSON allows no trailing comma"),
        ('{\n// why\n"stop": ["a"]}', "f:2: JSON has no comments"),
        ('{\n"stop": [\u201ca\u201d]}', "f:2: JSON takes straight double quotes"),
        ('{\n"stop": "a"}', 'f:2: "stop" has to be a list'),
        ('{"stop": ["a"],\n"stop": ["b"]}', 'f:2: "stop" is given twice'),
        ('{\n"Pre-Commit": ["a"]}', 'Did you mean "pre-commit"?'),
        ('{\n"user-prompt-submit": ["a", "b"]}', 'f:2: "user-prompt-submit" takes one instruction'),
        ("[" * 100_000, "has to be an object"),
    ],
    ids=range(9),
)
def test_a_nudges_json_that_cannot_be_read_names_the_cause(text, says):
    assert says in complaint(text.encode(), snevins)


@pytest.mark.parametrize(("key", "says"), [("after: 25h", "time of day"), ("branch: main", "cannot work")])
def test_a_notification_that_could_never_come_is_an_error(key, says):
    (problem,) = native.read(f"rules: {{morning-triage: {{{key}}}}}", "nudges.yaml", personal=True).problems
    assert says in problem.message


@pytest.mark.parametrize("wrapper", ["a && b", "'*'", "$RUN", "A=1", "{a: b}", "--", "'!a'", "'a \"b c\"'"])
def test_a_wrapper_that_cannot_work_is_an_error_and_the_others_stand(wrapper):
    loaded = read(f"use: safe-git\nwrappers:\n  - proxy\n  - {wrapper}")
    (problem,) = loaded.problems
    assert str(problem).startswith("nudges.yaml:4: wrappers: ")
    assert loaded.rules[0].wrappers == ("proxy",)


def test_anchors_and_merges_share_keys_between_rules():
    first, second = rules_of("""
        rules:
          a: &base {edit: "*.py", adds: print, block: No.}
          b: {<<: *base, adds: [&word pdb, &word breakpoint, *word]}
    """)
    assert (first.triggers, first.texts) == (second.triggers, second.texts)
    assert second.adds.finders[2].source == "breakpoint"


def test_an_override_replaces_keys_and_off_removes_them():
    (rule,) = rules_of("{use: [code-index], rules: {code-index: {every: 5m, max: off}}}")
    assert (rule.every, rule.max, bool(rule.wants)) == (300, 0, True)


def test_an_override_can_change_the_action():
    rules = {
        r.name: r
        for r in rules_of("{use: safe-git, rules: {no-force-push: {ask: Sure.}, no-skipping-hooks: off}}")
    }
    assert {name: rule.action for name, rule in rules.items()} == {
        "no-force-push": "ask",
        "no-discarding-work": "block",
        "no-restoring-for-good": "block",
    }


def test_a_new_action_keeps_the_options_that_it_can_take_and_no_others():
    (asking,) = rules_of("{use: lockfiles, rules: {no-editing-lockfiles: {ask: Sure.}}}")
    (telling,) = rules_of("{use: code-index, rules: {code-index: {tell: It searched.}}}")
    (blocking,) = rules_of("{use: code-index, rules: {code-index: {block: Use the index.}}}")
    assert not asking.watch and telling.paced and not blocking.paced


@pytest.mark.parametrize(("action", "result"), [("block", "block"), ("ask", "hint")])
def test_a_new_action_never_drops_a_condition(monkeypatch, action, result):
    monkeypatch.setattr(native, "presets", lambda: {"mine": "rules: {r: {shell: a, failed: true, hint: H}}"})
    loaded = read(f"{{use: mine, rules: {{r: {{{action}: No.}}}}}}")
    assert [(rule.action, rule.failed) for rule in loaded.rules] == [(result, True)]
    assert bool(loaded.problems) == (result != action)


def test_a_broken_override_leaves_the_presets_rule_in_force():
    loaded = read("{use: [code-index], rules: {code-index: {every: soon}}}")
    assert len(loaded.problems) == 1
    assert loaded.rules[0].every == 60


WORDS = st.sampled_from(
    [*keys.KEYS, "regex", "not", "run", "query", "fires", "off", "stop", "a", "!", "(", "5m", "", "{{ 1 }}"]
)
VALUES = st.recursive(
    st.none() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=300)
@given(
    st.dictionaries(WORDS, VALUES, max_size=2),
    st.sampled_from([{}, {"shell": "a", "hint": "b"}, {"edit": "a", "block": "b"}]),
)
def test_any_rule_is_either_loaded_or_reported(extra, base):
    loaded = read(json.dumps({"rules": {"r": base | extra}}))
    assert bool(loaded.rules) != bool(loaded.problems)
