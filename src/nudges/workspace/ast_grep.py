"""Code patterns, by the program ast-grep. Unlike its library, the program can be ended."""

import json
import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from nudges import system
from nudges.engine.facts import KEPT_OF_START, Finished, Match, Unavailable
from nudges.model.rule import CodePattern, Form
from nudges.system import fs
from nudges.workspace import grammars, languages, programs

PROGRAM = f"ast-grep{system.PROGRAM_ENDING}"
SECONDS = 5.0  # On the clock, so with room for a busy machine.
MISSING = (
    "code patterns need the program ast-grep. Install it with `uv tool install ast-grep-cli`, "
    "or install nudges with its extra, as nudges[patterns]"
)


def locations() -> list[str]:
    """Where it is looked for. The extra puts it beside our interpreter, which need not be on PATH."""
    folders = (own := fs.dirname(sys.executable), f"{own}/Scripts", *os.get_exec_path())
    return [fs.join(folder, PROGRAM) for folder in folders if fs.isabs(folder)]


def find(pattern: CodePattern, name: str, text: str, seconds: float = SECONDS) -> list[Match]:
    language = languages.to_read(name, pattern.language)
    forms = [one for one in pattern.forms if one.language == language]
    if forms:
        grammars.refuse_large(text)
    by_place = {(one.start, one.end): one for form in forms for one in search(form, text, seconds)}
    return list(by_place.values())


def search(form: Form, text: str, seconds: float = SECONDS) -> list[Match]:
    selector = [f"--selector={form.selector}"] if form.selector else []
    done = run(form.language, form.source, [*selector, "--json=stream"], text, seconds)
    if done.status not in (0, 1):  # 1 is no match.
        raise Unavailable(f"ast-grep failed with status {done.status}. Check that it is up to date")
    if len(done.output.encode()) >= KEPT_OF_START:
        raise Unavailable("it matches a file in too many places. Leave that file out with a ! glob")
    data = text.encode("utf-8", "replace")
    return [_match(json.loads(line), data) for line in done.output.split("\n") if line]


def run(
    language: str, pattern: str, options: Sequence[str], text: str = "", seconds: float = SECONDS
) -> Finished:
    program = next((path for path in locations() if os.access(path, os.X_OK)), None)
    if program is None:
        raise Unavailable(MISSING)
    argv = [program, "run", "--stdin", f"--lang={language}", f"--pattern={pattern}", *options]
    # Not in the project, whose sgconfig.yml could have it load a library that nobody has approved.
    return programs.run(argv, text, "/", seconds, {"NO_COLOR": "1"})


def _match(found: Mapping[str, Any], data: bytes) -> Match:
    def span(first: Mapping[str, Any], last: Mapping[str, Any]) -> tuple[int, int]:
        return first["range"]["byteOffset"]["start"], last["range"]["byteOffset"]["end"]

    variables = found.get("metaVariables", {})
    nodes = {name: [node] for name, node in variables.get("single", {}).items()} | variables.get("multi", {})
    groups = {
        name: data[slice(*span(listed[0], listed[-1]))].decode()[: grammars.LONGEST_GROUP]
        for name, listed in nodes.items()
        if listed
    }
    start, end = (len(data[:offset].decode()) for offset in span(found, found))
    return Match(start, end, groups)
