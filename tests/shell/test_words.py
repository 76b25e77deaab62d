"""shell.jsonl is model-labelled."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings

from nudges.shell import programs
from nudges.shell.commands import read
from nudges.shell.compiler import compile_words, literals
from nudges.shell.options import OPTIONS
from nudges.shell.words import matches
from tests.shell.matching import CASES, MISSES
from tests.shell.strategies import randoms

LABELLED = map(json.loads, Path(__file__).with_name("shell.jsonl").read_text(encoding="utf-8").splitlines())
ROWS = [(row["program"], row["command"], row["runs"]) for row in LABELLED]
ROWS += [(pattern, line, True) for pattern, (lines, _) in CASES.items() for line in lines]
ROWS += [(pattern, line, False) for pattern, (_, lines) in CASES.items() for line in lines]


def fires(pattern, line):
    words = compile_words(pattern)
    return any(matches(words, command) for command in read(line).commands)


def flatten(line):
    return line.lower().replace("\\\n", "").replace("\\", "").replace("'", "").replace('"', "")


def passes_prefilter(pattern, line):
    groups = literals(compile_words(pattern))
    return "$'" in line or all(any(text in flatten(line) for text in group) for group in groups)


@pytest.mark.parametrize(("pattern", "line", "runs"), ROWS)
def test_a_pattern_matches_what_really_runs(pattern, line, runs):
    assert fires(pattern, line) == runs
    assert passes_prefilter(pattern, line) or not runs


@pytest.mark.parametrize("line", MISSES)
def test_known_misses_are_still_missed(line):
    assert not fires("git push --force", line) and not fires("npm install", line)


def test_an_exclusion_sees_the_same_command_at_another_layer():
    wanted, excluded = compile_words("pytest"), compile_words("uv run pytest")
    commands = read("uv run pytest; pytest; sudo uv run --frozen pytest; poetry run pytest").commands
    assert [matches(wanted, each) and not matches(excluded, each) for each in commands] == [False, True] * 2


@pytest.mark.parametrize(
    ("pattern", "problem"),
    [
        (" ", "is empty"),
        ("curl | sh", "more than one command"),
        ("a && b", "more than one command"),
        ("a\nb", "more than one command"),
        ("npm (i|ci)", "more than one command"),
        ("echo > f", "redirection"),
        ("echo 'a", "never closed"),
        ("echo $(a)", "substitution"),
        ("a &", 'ends with "&"'),
        ("a # b", 'ends with "# b"'),
        ("(a)", "shell syntax"),
        ("done", "shell syntax"),
        ("--force", "does not begin with a program"),
        ("^npm install", "does not begin with a program"),
        ("GIT_*=1", "does not begin with a program"),
    ],
)
def test_a_pattern_that_cannot_work_is_refused_with_its_reason(pattern, problem):
    with pytest.raises(ValueError, match=problem):
        compile_words(pattern)


@pytest.mark.parametrize(
    ("pattern", "groups"),
    [
        ("git push --force", {("git",), ("push",), ("f",)}),
        ("git reset --hard", {("git",), ("reset",), ("--h",)}),
        ("cargo test", {("cargo",), ("t",)}),
        ("pip3 install", {("pip",), ("install",)}),
        ("HUSKY=0", {("husky=0",)}),
        ("*", set()),
    ],
)
def test_literals_are_selective(pattern, groups):
    assert set(literals(compile_words(pattern))) == groups


def respelled(random, families):
    """One thing from a row of the table, spelled twice."""
    names = random.choice(families.split()).rstrip("=?").split("/")
    return random.choice(names), random.choice(names)


def disguised(random, word):
    at = random.randrange(len(word) + 1)
    left, right = word[:at], word[at:]
    return random.choice(
        (word, f"'{left}'{right}", f'{left}"{right}"', f"{left}\\\n{right}", f'{left}$"{right}"')
        + (f"{left}\\{right}",) * bool(right)
    )


def pattern_and_line(random):
    scope = random.choice(sorted({*OPTIONS, *programs.SUBCOMMANDS}))
    pairs = [(word, word) for word in scope.split()]
    if random.random() < 0.1:
        pairs = [respelled(random, programs.ALIASES)]
    for table in (programs.SUBCOMMANDS, OPTIONS):
        if table.get(scope):
            pairs.append(respelled(random, table[scope]))
    if len(pairs[-1][1]) == 2 and pairs[-1][1].startswith("-"):
        pairs[-1] = (pairs[-1][0], pairs[-1][1].replace("-", random.choice(("-", "-z"))))
    pairs.append(random.choice((("./A/", "A"), ("É.Σ", "É.Σ"), ("a*b", "a-b"), ("--x=y", "--x y"))))
    pattern = [old if random.random() < 0.85 else old[: random.randrange(2)] + "*" for old, _ in pairs]
    line = " ".join(disguised(random, word) for _, new in pairs for word in new.split())
    quoted = "'" + line.replace("'", "'\\''") + "'"
    line = random.choice((line, line, f"sudo {line}", f"sh -c {quoted}", f"echo {quoted} | sh"))
    return " ".join(pattern[: random.randint(1, len(pattern))]), line


def test_the_prefilter_never_turns_away_a_match():
    matched = []

    @settings(max_examples=500)
    @given(randoms.map(pattern_and_line))
    def check(case):
        matched.append(fires(*case))
        assert passes_prefilter(*case) or not matched[-1]

    check()
    assert sum(matched) > 150
