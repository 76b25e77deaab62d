"""Print all that a program can rely on, one promise to a line. A later release may only add lines.

It is run by the Python of the release that it describes, so it imports nothing from the tests.
"""

import inspect

import typer.main

import nudges
from nudges import api, cli, desk
from nudges.config.schema import schema


def promises():
    for module, names in ((nudges, api.__all__), (desk, desk.__all__)):
        for name in names:
            yield from _of_export(f"{module.__name__}.{name}", getattr(module, name))
    yield from _of_command("nudges", typer.main.get_command(cli.build()))
    yield from _of_schema(schema())


def _of_export(name, value):
    yield name
    if inspect.isfunction(value):
        parameters = inspect.signature(value).parameters.values()
        yield from _of_call(name, {one.name: one.default is one.empty for one in parameters})
    elif inspect.isclass(value):
        if hasattr(value, "_fields"):
            yield from _of_call(name, {field: not hasattr(value, field) for field in value._fields})
        for member in dir(value):
            if not member.startswith("_") and member not in getattr(value, "_fields", ()):
                yield from _of_export(f"{name}.{member}", getattr(value, member))


def _of_call(name, required_by_parameter):
    for position, parameter in enumerate(required_by_parameter):
        yield f"{name} takes {parameter} at {position}"
    needed = [parameter for parameter, is_required in required_by_parameter.items() if is_required]
    yield f"{name} needs only ({', '.join(needed)})"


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
