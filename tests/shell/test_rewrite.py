import pytest

from nudges.shell.commands import read
from nudges.shell.compiler import compile_words
from nudges.shell.rewrite import already, rewrite

PNPM = ("npm install", "pnpm install")
UV = ("pytest", "uv run pytest")
PIP = ("pip install", "uv pip install")
LEASE = ("git push --force", "git push --force-with-lease")
PYTHON3 = ("python", "python3")


def splices(rule, text):
    line, words = read(text), compile_words(rule[0])
    return [splice for command in line.commands if (splice := rewrite(line, command, words, rule[1]))]


def applied(rule, text):
    for splice in reversed(splices(rule, text)):
        assert splice.safe
        text = text[: splice.start] + splice.text + text[splice.end :]
    return text


@pytest.mark.parametrize(
    ("rule", "before", "after"),
    [
        (PNPM, "cd web && npm install zod 2>&1 | tail -5", "cd web && pnpm install zod 2>&1 | tail -5"),
        (PNPM, "CI=1  timeout 5 npm  i 'é' >f # npm i", "CI=1  timeout 5 pnpm install 'é' >f # npm i"),
        (PNPM, "npm i; echo npm i; \\npm \\\n 'add' a", "pnpm install; echo npm i; pnpm install a"),
        (("npx", "pnpm dlx"), "npx prettier@3 .", "pnpm dlx prettier@3 ."),
        (PIP, "pip3 install -r r.txt", "uv pip install -r r.txt"),
        (UV, "pytest -q && uv run pytest", "uv run pytest -q && uv run pytest"),
        (LEASE, "git push -f origin a", "git push --force-with-lease origin a"),
        (("rm -rf", "trash"), "rm -f -R a; rm -fr b", "trash a; trash b"),
        (("git commit --no-verify", "git commit"), "git commit -n -m a", "git commit -m a"),
        (("HUSKY=0 git commit", "git commit"), "A=1 HUSKY=0 git commit", "A=1 git commit"),
        (("HUSKY=0", "HUSKY=1"), "HUSKY=0 /bin/git commit", "HUSKY=1 /bin/git commit"),
        (("python -m pytest", "pytest"), "python3 -m pytest a; python -mpytest", "pytest a; pytest"),
        (("sudo npm", "npm"), "sudo npm ci", "npm ci"),
        (PYTHON3, "python a.py", "python3 a.py"),
        (("gradlew", "./gradlew"), "gradlew a", "./gradlew a"),
        (("pytest", "CI=1 pytest"), "pytest; env pytest", "CI=1 pytest; env CI=1 pytest"),
        (("make", "make clean && make"), "make", "make clean && make"),
    ],
)
def test_only_the_matched_words_change_and_only_once(rule, before, after):
    assert applied(rule, before) == after
    assert splices(rule, after) == []


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        (UV, "uv run --frozen pytest"),
        (UV, "uv run python -m pytest"),
        (UV, "bash -c 'uv run pytest'"),
        (PYTHON3, "python3.12 a"),
        (("ls", "ls -l"), "ls a -al"),
        (PNPM, "npm test"),
    ],
)
def test_a_command_in_the_new_form_is_left_alone(rule, text):
    assert splices(rule, text) == []


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        *((PNPM, text) for text in ("npm -s install", "npm 2>f install", "/bin/npm i", "npx npm i")),
        *((PNPM, text) for text in ("sh -c 'npm i'", "sh <<E\nnpm i\nE", "eval npm i", "a `npm i`")),
        *((PIP, text) for text in ("python -m pip install a", "pip3.9 install a", "uv run pip install a")),
        *((LEASE, text) for text in ("git push origin -f", "git push -uf", "git -C a push -f")),
        (UV, "poetry run pytest"),
        (PYTHON3, "/bin/python a"),
        (("uv run pytest", "just test"), "uv run .venv/bin/pytest"),
        (("git push +*", "git push"), "git push +main"),
        (("git commit -m", "git commit -s -m"), "git commit -mwip"),
        (("HUSKY=0 git commit", "git commit"), "export HUSKY=0\ngit commit"),
        (("HUSKY=0", "HUSKY=1"), "eval 'export HUSKY=0'; git commit"),
        (("pytest", "CI=1 pytest"), "timeout 5 pytest"),
        (("pytest", "CI=1 pytest"), "find -exec pytest \\;"),
        (("make", "make clean && make"), "a || make"),
        (("make", "make | tail"), "make all"),
        (("sudo", ""), "sudo"),
    ],
)
def test_a_doubtful_rewrite_is_marked_unsafe(rule, text):
    assert {(splice.safe, splice.text) for splice in splices(rule, text)} == {(False, rule[1])}


@pytest.mark.parametrize(
    "template",
    [
        "@ 'a b' \"$HOME\" 2>&1 | tail -5",
        "A=1 env B=2 nice -n 1 @ \\\n a # @",
        'other "é $(@ a)" "@"',
        "for p in a b; do @ $p; done; other @",
        "echo a b | xargs -n 1 @",
        "find . -maxdepth 0 -exec @ {} \\;",
        "cat <<E && @\n@\nE\ncase a in a) (@ b);; esac",
        "f() { time @ \"$1\"; }; f 'x y'",
    ],
)
def test_in_bash_only_the_program_differs(bash, template):
    bash.fake("npm", "pnpm", "other")
    text = template.replace("@", "npm install")
    status, calls = bash.run(text)
    assert any(call.startswith("npm:") for call in calls)
    expected = [f"p{call}" if call.startswith("npm:") else call for call in calls]
    assert bash.run(applied(PNPM, text)) == (status, expected)


@pytest.mark.parametrize(
    ("text", "replacement", "expected"),
    [
        ("uv run --frozen pytest -q", "uv run pytest -q", True),
        ("pytest -q", "uv run pytest -q", False),
        ("git push --force-with-lease a", "--force-with-lease", True),
        ("git push --force a", "--force-with-lease", False),
        ("git push", "", False),
    ],
)
def test_already_takes_whole_commands_and_fragments(text, replacement, expected):
    assert already(read(text).commands[0], replacement) == expected
