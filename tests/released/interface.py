"""Print the names, commands, flags and keys that users can rely on, one to a line.

It is run by the Python of the release that it describes, so it imports nothing from the tests.
"""

import typer.main

import nudges
from nudges import api, cli, desk
from nudges.rules.schema import schema


def promises():
    for module, names in ((nudges, api.__all__), (desk, desk.__all__)):
        yield from (f"{module.__name__}.{name}" for name in names if hasattr(module, name))
    yield from _of_command("nudges", typer.main.get_command(cli.build()))
    yield from _of_schema(schema())


def _of_command(words, command):
    yield words
    for parameter in command.params:
        for flag in (*parameter.opts, *parameter.secondary_opts):
            if flag.startswith("-"):
                yield f"{words} {flag}"
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from _of_command(f"{words} {word}", subcommand)


def _of_schema(part):
    if isinstance(part, dict):
        yield from (f"key {key}" for key in part.get("properties", ()))
        yield from (f"value {value}" for value in part.get("enum", ()))
        part = list(part.values())
    if isinstance(part, list):
        for inner in part:
            yield from _of_schema(inner)


if __name__ == "__main__":
    print(*sorted(set(promises())), sep="\n")
