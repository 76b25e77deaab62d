"""Fixtures for the commands that print a report."""

import json

import pytest
from typer.testing import CliRunner

from nudges import cli


@pytest.fixture
def nudges(inside):
    """Runs a command in this process, with its output piped."""

    def run(*arguments):
        return CliRunner().invoke(cli.build(arguments[0]), list(map(str, arguments)), catch_exceptions=False)

    return run


@pytest.fixture
def report(nudges):
    """A command's JSON, with its rules by name."""

    def run(*arguments):
        done = nudges(*arguments, "--json")
        assert done.exit_code == 0, done.output
        value = json.loads(done.stdout)
        return value | {"rules": {one["rule"]: one for one in value["rules"]}} if "rules" in value else value

    return run
