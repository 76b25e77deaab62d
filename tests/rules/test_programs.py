"""What cannot work with `run` and the conditions on calls is an error at load."""

import json

import pytest

from nudges.rules.formats import native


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
        ("shell: a, failed: true, ask: b", "failed is only for hint, block, tell, run or mask rules"),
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
        "on: stop, run: [sh, -c, 'for file in *; do fmt ${file}; done']",
        "on: stop, run: [sh, -c, 'files=$(ls); fmt ${files}']",
    ],
)
def test_it_loads(rule):
    loaded = native.read(f"rules:\n  r: {{{rule}}}", "nudges.yaml", personal=False)
    assert loaded.rules and not loaded.problems


def problems_of(run):
    text = json.dumps({"rules": {"r": {"edit": "a", "run": run}}})
    return "".join(map(str, native.read(text, "nudges.yaml", personal=False).problems))


@pytest.mark.parametrize(
    "run",
    [
        """python -c "open('{file}')" """,
        """python3.12 -Ic 'open("{file}")'""",
        """python -c"open('{file}')" """,
        ["python", "-c", "open('{file}')"],
        """uv run python -c "open('{file}')" """,
        """.venv/bin/python -c "print('$(basename {file})')" """,
        """name={file}; python -c "open('$name')" """,
        """for name in {files}; do node -e "require('./${name}')"; done""",
        """node --eval="require('{file}')" """,
        """node -p {file}""",
        """perl -pe 's/x/{file}/' log""",
        """bundle exec ruby -e 'load "{file}"'""",
        """php -r 'include "{file}";'""",
        """deno eval 'import "{file}"'""",
        """Rscript -e 'styler::style_file("{file}")'""",
        """pwsh -NoProfile -Command Invoke-Formatter {file}""",
        """cmd.exe /c type {file}""",
        """ssh box lint {file}""",
        """awk -F , '/{file}/' log""",
        """sed -i 's,NAME,{file},' log""",
        """sed -e 1d -e 's,NAME,{file},' log""",
        """jq --arg a b '.["{file}"]' index.json""",
        """su dev -c 'lint {file}'""",
        """nix-shell --run 'lint {file}'""",
        """find . -exec sh -c 'cat {file}' \\;""",
        """docker exec box python -c "open('{file}')" """,
        """echo "open('{file}')" | python -""",
        """printf 'load "%s"' {file} | tee log | ruby""",
        """unheard-of --eval 'lint {file}'""",
        """emacs --batch '(progn find-file("{file}"))'""",
    ],
)
def test_a_name_in_any_interpreters_code_is_an_error(run):
    assert "would be read as code" in problems_of(run)


@pytest.mark.parametrize(
    "run",
    [
        """python -c 'import sys; open(sys.argv[1])' {file}""",
        """python -m py_compile {file}""",
        """python lint.py -c {file}""",
        """FILE={file} python -c 'import os; open(os.environ["FILE"])'""",
        """export name={file}; sh -c 'cat "$name"'""",
        """python -c 'import sys; sys.stdin.read()' < {file}""",
        """perl -pi -e 's/a/b/' {files}""",
        """ruby -c {file}""",
        """node --check {file}""",
        """php -l {file}""",
        """gcc -c {file} -o "build/{file}.o" """,
        """grep -e "src/{file}" index""",
        """sed -i 's/a/b/' {files}""",
        """sed -i '' -e 's/a/b/' {file}""",
        """awk -v name={file} '{print name}' {file}""",
        """awk -f lint.awk {file}""",
        """jq --arg name {file} . {file}""",
        """pwsh -File lint.ps1 {file}""",
        """echo -e "checked ('{file}')" | tee -a log""",
        """echo {files} | python lint.py""",
        """git commit -m "style({file}): format" {file}""",
        """flock /tmp/lock lint {file}""",
        """lint() { ruff check "$@"; }; lint {files}""",
        """set -euo pipefail; set +x; lint {files}""",
        """set -- {files}; while [ $# -gt 0 ]; do lint "$1"; shift; done""",
    ],
)
def test_a_name_that_stays_an_argument_loads(run):
    assert not problems_of(run)


@pytest.mark.parametrize(
    ("run", "says"),
    [
        ("lint() { ruff check {files}; }; lint", "inside a function"),
        ("function lint { for one in {files}; do ruff $one; done; }; lint", "inside a function"),
        ('lint() ( echo "$(ruff {files})" ); lint', "inside a function"),
        ("set -- --fix; ruff $1 {files}", "after set or shift"),
        ("set -e x; ruff {files}", "after set or shift"),
        ("shift; ruff {files}", "after set or shift"),
    ],
)
def test_files_that_would_not_arrive_are_an_error(run, says):
    assert says in problems_of(run)


@pytest.mark.parametrize(("value", "expected"), [("false", False), ("true", True), ("off", None)])
def test_in_an_override_false_is_a_value_and_off_removes_the_key(monkeypatch, value, expected):
    monkeypatch.setattr(native, "presets", lambda: {"mine": "rules: {r: {edit: a, new: true, block: No.}}"})
    (rule,) = native.read(
        f"{{use: mine, rules: {{r: {{new: {value}}}}}}}", "nudges.yaml", personal=False
    ).rules
    assert rule.new is expected
