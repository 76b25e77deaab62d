"""The parser, against shfmt. hard-shell.json is model-written, with the commands that shfmt reads in each."""

import json
import subprocess
from pathlib import Path

import pytest
from hypothesis import assume, given, settings

from nudges.shell.cursor import Budget
from nudges.shell.parser import Parser
from nudges.shell.syntax import Simple, Source
from tests.programs import require
from tests.shell.strategies import scripts

HARD = json.loads(Path(__file__).with_name("hard-shell.json").read_text(encoding="utf-8"))


def simple_commands(script):
    for stage in (stage for chain in script for pipeline in chain.pipelines for stage in pipeline.stages):
        words = stage.words + [redirect.word for redirect in stage.redirects]
        if isinstance(stage, Simple):
            yield stage
            inner = [script for word in stage.assignments + words for script in word.scripts]
        else:
            inner = stage.bodies + [script for word in words for script in word.scripts]
        for body in inner:
            yield from simple_commands(body)


def ours(text):
    """Each command's words in source order. To shfmt, `time` and declarations are syntax."""
    nodes = simple_commands(Parser(Source(text), Budget(32)).script())
    commands = (node.words for node in sorted(nodes, key=lambda node: node.source.place(node.start)))
    commands = (words[1:] if words and words[0].text == "time" else words for words in commands)
    return [words for words in commands if words and words[0].text not in ("declare", "export")]


def calls(node):
    if isinstance(node, dict):
        if node.get("Type") == "CallExpr" and node.get("Args"):
            yield node
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from calls(child)


@pytest.mark.parametrize(("text", "expected"), HARD)
def test_hard_shell_reads_as_shfmt_recorded_it(text, expected):
    assert [[words[0].text, len(words)] for words in ours(text)] == expected


def test_generated_shell_reads_as_shfmt_reads_it():
    require("shfmt")

    @settings(max_examples=150)
    @given(scripts)
    def check(text):
        result = subprocess.run(["shfmt", "-ln=bash", "--to-json"], input=text.encode(), capture_output=True)
        assume(result.returncode == 0)
        theirs = sorted(calls(json.loads(result.stdout)), key=lambda call: call["Pos"]["Offset"])
        assert [(words[0].text, len(words)) for words in ours(text)] == [
            (call["Args"][0]["Parts"][0]["Value"], len(call["Args"])) for call in theirs
        ]

    check()


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (r"""a'b c'"d e"\ f""", "ab cd e f"),
        (r'"\"\$\\\n"', '"$\\\\n'),
        (r"$'a\tb\'c'", "a\tb'c"),
        ('"a\\\nb"c\\\nd', "abcd"),
        ("'a\\\nb'", "a\\\nb"),
        ('"${x:-a b}$y"', "${x:-a b}$y"),
        ("a#b", "a#b"),
        ("''", ""),
    ],
)
def test_a_word_loses_its_quotes_as_in_bash(text, value):
    assert [word.text for word in ours(f"echo {text}")[0]] == ["echo", value]


def test_quotes_escaped_in_backticks_follow_bash_where_shfmt_does_not():
    assert [word.text for word in ours(r'echo "`tick \"a b\"`"')[1]] == ["tick", "a b"]
