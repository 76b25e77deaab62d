"""What cannot work with `run` and the conditions on calls is an error at load."""

import pytest

from nudges.config.formats import native


@pytest.mark.parametrize(
    ("rule", "says"),
    [
        ("on: stop, run: 'fmt {file}'", "nothing here fills {file}"),
        ("edit: a, shell: b, run: 'fmt {files}'", "nothing here fills {files}"),
        ("edit: a, run: 'fmt {file} {files}'", "Choose one"),
        ("edit: a, run: [fmt, {file}]", "a word with braces needs quotes"),
        ("edit: a, run: [fmt, '--all={files}']", "a word of its own"),
        ("edit: a, run: ['{file}']", "the first word is the program"),
        ("edit: a, run: [bash, -ec, 'fmt {file}']", "would be read as code"),
        ("""edit: a, run: "true && /bin/sh -c 'fmt {file}'" """, "would be read as code"),
        ("""edit: a, run: 'bash -c -- "cat {file}"' """, "would be read as code"),
        ("""edit: a, run: 'sh -ce "cat {file}"' """, "would be read as code"),
        ("edit: a, run: [bash, -c, -e, 'cat {file}']", "would be read as code"),
        ("""edit: a, run: 'echo "$(sh -o pipefail -c "cat {file}")"' """, "would be read as code"),
        ("edit: a, run: 'echo cat {file} | sh'", "would be read as code"),
        ("edit: a, run: 'fmt {{ file }}'", "single braces"),
        ("""edit: a, run: 'echo "a' """, "never closes it"),
        ("edit: a, run: 'eval fmt {files}'", "would be read as code"),
        ('edit: a, run: "cat <<END\\n{file}\\nEND"', "after <<"),
        ("edit: a, adds: b, run: c", "run comes after an edit"),
        ("edit: a, run: b, hint: c, tell: d", "more than one action"),
        ("edit: a, run: b, ask: c", "more than one action"),
        ("on: stop, run: a, hint: b", "hint cannot work with stop"),
        ("on: stop, run: a, timeout: 10m", "570s at most"),
        ("on: prompt, run: a, timeout: 2m", "110s at most"),
        ("on: stop, run: a, every: 5m", "this program runs every time"),
        ("on: agent-waiting, run: a", "only a person's own file"),
        ("shell: a, failed: true, ask: b", "failed is only for hint, block, tell or run rules"),
        ("shell: a, failed: maybe, hint: b", 'unknown value "maybe"'),
        ("shell: a, args: {a: b}, hint: b", "args cannot work with shell"),
        ("on: prompt, says: a, hint: b", "says cannot work with prompt"),
        ("shell: a, hint: {file: ../a.md}", "outside the project"),
        ("shell: a, hint: {file: ~/.netrc}", "outside the project"),
        ("shell: a, hint: '{{ file }}'", "no regex of this rule has a group"),
    ],
)
def test_it_is_an_error(rule, says):
    loaded = native.read(f"rules:\n  r: {{{rule}}}", "nudges.yaml", personal=False)
    assert not loaded.rules
    assert says in str(loaded.problems[0])


@pytest.mark.parametrize(
    "rule",
    [
        "on: pre-push, run: a, timeout: 1h",
        "on: stop, run: 'true'",
        'edit: a, run: "eval true\\nsh lint.sh -c {file} | sh report.sh"',
        """edit: a, run: [sh, -c, 'fmt "$1"', sh, '{file}']""",
        "edit: a, run: 'for file in {files}; do fmt ${file}; done'",
    ],
)
def test_it_loads(rule):
    loaded = native.read(f"rules:\n  r: {{{rule}}}", "nudges.yaml", personal=False)
    assert loaded.rules and not loaded.problems


@pytest.mark.parametrize(("value", "expected"), [("false", False), ("true", True), ("off", None)])
def test_in_an_override_false_is_a_value_and_off_removes_the_key(monkeypatch, value, expected):
    monkeypatch.setattr(native, "presets", lambda: {"mine": "rules: {r: {edit: a, new: true, block: No.}}"})
    (rule,) = native.read(
        f"{{use: mine, rules: {{r: {{new: {value}}}}}}}", "nudges.yaml", personal=False
    ).rules
    assert rule.new is expected
