from typing import Annotated

import typer

from nudges.cli.output import Json, fail, print_json, print_table
from nudges.rules.formats import native
from nudges.rules.problems import unknown


def presets(
    name: Annotated[str, typer.Argument(help="Print this one's YAML.")] = "", json: Json = False
) -> None:
    """List the presets that `use` can name."""
    sources = native.presets()
    if name and name not in sources:
        fail(unknown("preset", name, sources))
    listed = [
        {
            "name": one,
            "about": text.partition("\n")[0].removeprefix("# "),
            "rules": list(native.preset_rules(one)),
        }
        for one, text in sources.items()
        if name in ("", one)
    ]
    if json:
        print_json(listed)
    elif name:
        print(sources[name], end="")
    else:
        print_table(("Preset", "What it does"), ((str(one["name"]), str(one["about"])) for one in listed))
