import sys
from pathlib import Path
from typing import Annotated

import typer

from nudges.cli.output import console, fail, print_json
from nudges.rules.problems import unknown
from nudges.rules.schema import schema as json_schema

PAGES = (
    "rules",
    "shell",
    "files",
    "programs",
    "claude-hooks",
    "checks",
    "undo",
    "secrets",
    "presets",
    "projects",
    "instructions",
    "other-tools",
    "recipes",
    "limits",
    "glossary",
)


def docs(
    page: Annotated[str, typer.Argument(help=f"One of {', '.join(PAGES)}. Default: all.")] = "",
    schema: Annotated[bool, typer.Option("--schema", help="Print the JSON Schema instead.")] = False,
) -> None:
    """Print the rule reference."""
    if schema:
        print_json(json_schema())
        return
    if page not in ("", *PAGES):
        fail(unknown("page", page, PAGES))
    text = "\n".join(_path(one).read_text("utf-8") for one in PAGES if page in ("", one))
    if sys.stdout.isatty():
        from rich.markdown import Markdown  # noqa: PLC0415

        console().print(Markdown(text))
    else:
        print(text, end="")


def _path(page: str) -> Path:
    """A wheel has copies of the pages, and a checkout has them in its docs."""
    package = Path(__file__).parents[1]
    if (package / "reference").is_dir():
        return package / "reference" / f"{page}.md"
    folder = "docs" if page == "glossary" else "docs/reference"
    return package.parents[1] / folder / f"{page}.md"
