from __future__ import annotations

import sys
from importlib import resources
from typing import Annotated

import typer

from nudges.cli.output import console, print_json
from nudges.config.schema import schema as json_schema


def docs(
    schema: Annotated[bool, typer.Option("--schema", help="Print the JSON Schema instead.")] = False,
) -> None:
    """Print the rule reference."""
    if schema:
        print_json(json_schema())
        return
    text = (resources.files("nudges") / "reference.md").read_text("utf-8")
    if sys.stdout.isatty():
        from rich.markdown import Markdown

        console().print(Markdown(text))
    else:
        print(text, end="")
