"""The `.rules` files by which Codex forbids a command, or asks about it. Their Starlark parses as Python."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress

from nudges.engine.facts import Decision, Permission
from nudges.projects.project import ancestors, small_text
from nudges.system.folders import files_in

DECISIONS: dict[str, Decision] = {"prompt": "ask", "forbidden": "deny"}


def read(home: str, launch: str) -> list[Permission]:
    """The strictest come last."""
    folders = ("/etc/codex", home, *(f"{folder}/.codex" for folder in ancestors(launch)))
    found = (one for path in files_in(folders, "rules/*.rules") for one in _in_file(path))
    return sorted(found, key=lambda one: one.decision == "deny")


def _in_file(path: str) -> Iterator[Permission]:
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(small_text(path).removeprefix("\ufeff"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "prefix_rule":
                yield from _of_call(node)


def _of_call(call: ast.Call) -> Iterator[Permission]:
    """A pattern lists a command's first words, each of which may be a list of alternatives."""
    with suppress(KeyError, TypeError, ValueError):
        given = {one.arg: one.value for one in call.keywords}
        words = [[one] if isinstance(one, str) else one for one in ast.literal_eval(given["pattern"])]
        start = " ".join(f"({'|'.join(map(re.escape, alternatives))})" for alternatives in words)
        decision = DECISIONS[ast.literal_eval(given["decision"])]
        yield Permission(decision, ast.unparse(given["pattern"]), re.compile(rf"{start}(\s|$)").match)
