"""Any text at all is read, with bounded work. Work is counted in executed lines, never timed."""

import sys

import pytest
from hypothesis import example, given, settings

from nudges.shell.commands import MAX_DEPTH, first_word, read
from nudges.shell.compiler import compile_words
from nudges.shell.layers import MAX_VARIABLES
from nudges.shell.reads import sources
from nudges.shell.rewrite import already, rewrite
from nudges.shell.words import matches
from nudges.shell.writes import targets
from tests.shell.strategies import noise

PUSH = compile_words("git push -f")


def use(text):
    first_word(text)
    line = read(text, ("proxy run",))
    sources(line)
    for command in (*line.commands, *(target.command for target in targets(line))):
        for each in command.texts:
            assert each.start == -1 or text.startswith(each.text, each.start)
        if matches(PUSH, command):
            rewrite(line, command, PUSH, "git push --force-with-lease")
            rewrite(line, command, PUSH, "git push", (("-o", "*", "--option=*"),))
    return line


def work(text):
    count, before = 0, sys.gettrace()

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    sys.settrace(trace)
    try:
        use(text)
    finally:
        sys.settrace(before)
    return count


@settings(max_examples=600)
@given(noise)
@example("git '" + "a " * 2000 + "' -x")
@example("exit " + "9" * 5000)
@example("a || exit ²")
def test_no_text_raises(text):
    for command in use(text).commands[:2]:
        already(command, text)


@settings(max_examples=300)
@given(noise)
def test_a_bad_pattern_raises_only_a_message_for_the_user(text):
    try:
        compile_words(text)
    except ValueError as error:
        assert str(error).startswith("the shell pattern")


@pytest.mark.parametrize(
    "template",
    [
        "cat > f <<'EOF'\n@\nEOF",
        "cat > f <<EOF\n@\nEOF",
        "echo '@'",
        'echo "@"',
        'echo "-@"',
        "echo $'@'",
        'echo "${x:-@}"',
        "python -c \"print('@')\"",
        "git commit -m \"$(cat <<'EOF'\n@\nEOF\n)\"",
    ],
)
def test_a_megabyte_of_quoted_text_is_skipped_not_stepped_through(template):
    text = template.replace("@", "some; text | é\n" * 70_000) + "\ngit push -f"
    assert matches(PUSH, read(text).commands[-1])
    assert work(text) < 10_000


@pytest.mark.parametrize("filler", ["a", " ", "\n", "7", "#", "é"])
def test_ten_megabytes_of_one_character_are_skipped_too(filler):
    assert work("echo " + filler * 10_000_000) < 20_000


@pytest.mark.parametrize(
    "unit",
    [
        *("a; ", "a | ", "a && ", "a ", "-a ", "cd a; >f; ", "cat <<E\nx\nE\n", "cat <<E ", "git push -f; "),
        *("(( #(\n) ) ", "$((a) ) ", "a=(b)", "a || exit 1 ", "find -exec a \\; ", "echo a | sh; "),
        *(
            "proxy run -a b c; ",
            "rtk -a b; ",
            "git push -f -o a ",
            "cat {a,b}{c,d}; ",
            "git checkout a && ",
            "$'\\x61'",
        ),
    ],
)
def test_four_times_the_text_is_four_times_the_work(unit):
    assert work(unit * 200) < 4.5 * work(unit * 50)


@pytest.mark.parametrize(
    "opener",
    [
        *(
            "$(",
            "( ",
            "{ ",
            '"$(',
            "${a:-",
            "$((",
            "(( $(",
            "a=(",
            "<(",
            "@($(",
            "if ",
            "while ",
            "f() ",
            "sudo ",
            "proxy run -a ",
        ),
        *("eval ", "case a in a) ", "for a in b; do ", "find -exec ", "cat <<E\n$(", "sh <<E\n", 'eval "$('),
    ],
)
def test_past_the_depth_limit_the_line_says_so_and_keeps_what_it_read(opener):
    line = use("git push -f; " + opener * 300 + "a")
    assert matches(PUSH, line.commands[0])
    assert line.too_deep


def test_the_depth_limit_is_exact():
    def nested(depth):
        return read("$(" * depth + "git push -f" + ")" * depth)

    assert not nested(MAX_DEPTH).too_deep
    assert matches(PUSH, nested(MAX_DEPTH).commands[-1])
    assert nested(MAX_DEPTH + 1).too_deep


def test_a_substitution_inside_a_script_is_read_once():
    assert len(read('eval "$(' * 12 + "a" + ')"' * 12).commands) <= 25


def test_of_very_many_variables_the_latest_are_kept():
    exports = "".join(f"export V{n}=1; " for n in range(MAX_VARIABLES + 1))
    command = read(exports + "a").commands[-1]
    assert matches(compile_words("V1=1 a"), command)
    assert not matches(compile_words("V0=1 a"), command)
