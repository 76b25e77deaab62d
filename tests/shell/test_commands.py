import pytest
from hypothesis import given, settings

from nudges.shell.commands import first_word, read
from nudges.shell.compiler import compile_words
from nudges.shell.words import matches
from tests.shell.strategies import randoms


def texts(line, index=0):
    return [(each.text, each.start) for each in read(line).commands[index].texts]


def test_commands_come_in_source_order_with_the_nested_ones():
    line = read("X=$(b) a <<E | d\n$(e)\nE\nsh -c 'g; h' && i `j`")
    assert [command.layers[0].program.text for command in line.commands] == [*"abde", "sh", *"ghij"]


def test_each_layer_has_its_own_text_outermost_first():
    assert texts("cd a; CI=1 sudo -u x uv run pytest -q 2>&1", 1) == [
        ("CI=1 sudo -u x uv run pytest -q", 6),
        ("sudo -u x uv run pytest -q", 11),
        ("uv run pytest -q", 21),
        ("pytest -q", 28),
    ]


@pytest.mark.parametrize("line", ["sh -c 'npm i'", "sh <<E\nnpm i\nE", "eval npm i", "a `npm i`"])
def test_text_in_a_quoted_script_has_no_offset(line):
    assert texts(line, 1) == [("npm i", -1)]


def test_text_in_a_substitution_keeps_its_offset():
    assert texts('é "$(npm i)"', 1) == [("npm i", 5)]


def shows_status(line):
    [command] = [command for command in read(line).commands if matches(compile_words("pytest"), command)]
    return command.shows_status


@pytest.mark.parametrize(
    "line",
    [
        *("pytest", "pytest;", "pytest > log 2>&1", "cd x && pytest", "cd x; pytest", "pytest && echo ok"),
        *("a || b && pytest", "a | pytest", "(cd a && pytest)", "{ a; pytest; }", "a & pytest"),
        *("set -o pipefail; pytest | tail", "set -euo pipefail\npytest | tail\necho", "set -e; pytest; echo"),
        *("cd x && set -o pipefail && pytest | tail", "set -e; (cd a && pytest); echo", "time (pytest)"),
        *("bash -c 'pytest'", "bash -ec 'pytest; echo'", "bash -o pipefail -c 'pytest | tail'"),
        *("bash <<E\nset -e\npytest\necho\nE", "eval pytest", "timeout 9 uv run python -m pytest"),
        *("pytest || exit 1", "pytest || exit; echo", "pytest || { echo no; exit 1; }; echo"),
        *("cd x || exit; pytest", "if a; then exit 2; fi; pytest", "(exit 0); pytest", "pytest || false"),
    ],
)
def test_success_of_the_line_proves_the_command(line):
    assert shows_status(line)


@pytest.mark.parametrize(
    "line",
    [
        *("pytest | tail", "pytest || true", "true || pytest", "pytest; echo done", "pytest &", "! pytest"),
        *("if pytest; then a; fi", "if a; then pytest; fi", "echo $(pytest)", "a <(pytest)", "coproc pytest"),
        *("pytest && a || b", "a || pytest && b", "for a in $b; do pytest; done", "f() { pytest; }"),
        *("set -e; pytest && a; b", "set -e; a && pytest; b", "set -e; set +e; pytest; a"),
        *(
            "(set -e); pytest; a",
            "a && set -e; pytest; b",
            "(set -e; pytest; a) && b",
            "set -- -e; pytest; a",
        ),
        *("set -e; { pytest && a; }; b", "set -e; bash -c 'pytest; a'", "(set -e; pytest); a"),
        *("set -o pipefail; sh -c 'pytest | a'", "bash -c pytest | tail", "(pytest || exit 1); a"),
        *("a || exit 0; pytest", "a && exit; pytest", "exec a; pytest", "trap 'exit 0' EXIT; pytest"),
        *("pytest || exit 0", "pytest || exit 256", "pytest || { echo; exit; }", "pytest || false; a"),
        *("xargs pytest", "xargs sh -c pytest", "find -exec pytest \\;", "watch pytest", "sudo -b pytest"),
        "pytest() { :; }; pytest",
    ],
)
def test_success_of_the_line_proves_nothing(line):
    assert not shows_status(line)


SHAPES = (
    *("@; @", "@ && @", "@ || @", "@ | @", "{ @; }", "( @ )", "! { @; }", "{ @; } & wait", "echo $( @ )"),
    *("if @; then @; fi", "set -e; @; @", "set -o pipefail; @", "@ || exit 1", "@ || exit", "@ && @; @"),
)
LEAVES = (
    "yes_ #",
    "yes_ #",
    "no_ #",
    "no_ #",
    "set -e",
    "set +e",
    "exit 0",
    "exit 1",
    "false",
    "eval 'no_ #'",
)


def shape(random, depth):
    if depth == 0 or random.random() < 0.2:
        return random.choice(LEAVES).replace("#", str(random.getrandbits(32)))
    return "".join(shape(random, depth - 1) if char == "@" else char for char in random.choice(SHAPES))


def test_bash_agrees_with_every_proof(bash):
    bash.fake("yes_")
    bash.fake("no_", status=1)

    @settings(max_examples=250)
    @given(randoms.map(lambda random: shape(random, 3)))
    def check(text):
        proved = [command.texts[0].text for command in read(text).commands if command.shows_status]
        proved = [each.replace(" ", ":") for each in proved if each.startswith(("yes_", "no_"))]
        if proved:
            status, calls = bash.run(text)
            assert status != 0 or all(each.startswith("yes_") and each in calls for each in proved)

    check()


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("grep x", "grep"),
        ("\n  A=1\tB=  rg 'x' | head", "rg"),
        ("find\n", "find"),
        ("git log | grep x", "git"),
        ("/bin/grep x", "/bin/grep"),
        *((line, "") for line in ("", "  ", "A=1", "A=1\ngrep x", "A='b' grep", 'A="b c" grep', "A=$b grep")),
        *(
            (line, "")
            for line in ("A=`b` grep", "A=b\\ grep", "A=1; grep", "1=a grep", "'grep' x", "(grep x)")
        ),
    ],
)
def test_first_word_is_silent_on_any_doubt(line, word):
    assert first_word(line) == word
