"""The `--help` of every command and subcommand."""

import pytest
import typer
from typer.testing import CliRunner

from nudges import cli


def command_lines(command, words=()):
    yield words
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from command_lines(subcommand, (*words, name))


@pytest.mark.parametrize("words", list(command_lines(typer.main.get_command(cli.build()))), ids=" ".join)
def test_help_shows_no_type_after_a_flag(words):
    result = CliRunner().invoke(cli.build(*words[:1]), [*words, "--help"], catch_exceptions=False)
    assert result.exit_code == 0 and "Usage" in result.output
    assert "<bool>" not in result.output
