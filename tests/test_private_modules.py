"""A private module may vanish or change with any release. The hook has to work all the same."""

import ast
import json
import re
import sys
from pathlib import Path

import pytest

import nudges

RULES = r"""
    rules:
      paced: {shell: {regex: '^(?:sudo )?(make|just) deploy'}, hint: Paced., max: 1}
      no-eval: {edit: '*.py', adds: {query: '((identifier) @name (#eq? @name "eval"))'}, block: No eval.}
"""
# Runs a hook in which our imports of one private module get a stand-in. The public module keeps the real one.
HOOK = """
import builtins, importlib, importlib.machinery, sys, types

name, change = sys.argv[1:]
real_import, real_import_module = builtins.__import__, importlib.import_module

def changed(*_, **__):
    raise TypeError("it takes other arguments now")

def stand_in():
    print("the stand-in was used", file=sys.stderr, flush=True)
    if change == "gone":
        raise ImportError(name)
    module = types.ModuleType(name)
    if change == "changed":
        module.__getattr__ = lambda _: changed
    if change == "reshaped":  # As a parser that puts a repetition's upper bound first.
        parse = real_import_module(name).parse
        swap = lambda code, given: (code, (given[1], given[0], given[2]) if "REPEAT" in str(code) else given)
        module.parse = lambda source: [swap(*one) for one in parse(source)]
    return module

def importing(wanted, scope=None, *rest, **named):
    ours = (scope or {}).get("__name__", "").startswith("nudges")
    return stand_in() if ours and wanted == name else real_import(wanted, scope, *rest, **named)

class Finder(importlib.machinery.PathFinder):
    @classmethod
    def find_spec(cls, wanted, *rest):
        if not wanted.endswith(name):
            return super().find_spec(wanted, *rest)
        loader = types.SimpleNamespace(create_module=lambda _: stand_in(), exec_module=lambda _: None)
        return importlib.machinery.ModuleSpec(f"stand-in for {wanted}", loader)

builtins.__import__, importlib.machinery.PathFinder = importing, Finder
importlib.import_module = lambda wanted: stand_in() if wanted == name else real_import_module(wanted)
from nudges import hook
hook.main(["claude"])
"""
CHANGES = {
    "_json": ("gone", "empty", "changed"),
    "_sqlite3": ("gone", "empty", "changed"),
    "_blake2": ("gone", "empty", "changed"),
    "_imp": ("gone", "empty", "changed"),
    "re._parser": ("gone", "empty", "changed", "reshaped"),
    "._binding": ("gone", "empty"),
}


@pytest.mark.parametrize(("name", "change"), [(name, one) for name in CHANGES for one in CHANGES[name]])
def test_the_hook_works_without_a_private_module(scratch, name, change):
    scratch.rules(RULES)
    shell = scratch.payload("claude/PreToolUse-Bash", tool_input={"command": "just deploy"})
    write = scratch.payload("claude/PreToolUse-Write", tool_input={"file_path": "a.py", "content": "eval(x)"})
    first, second, third = (
        scratch.run(sys.executable, "-c", HOOK, name, change, stdin=json.dumps(payload), check=True)
        for payload in (shell, shell, write)
    )
    assert "the stand-in was used" in first.stderr + third.stderr
    hint = {"hookEventName": "PreToolUse", "additionalContext": "Paced."}
    assert json.loads(first.stdout) == {"hookSpecificOutput": hint}
    assert second.stdout == ""
    assert "No eval." in third.stdout
    assert scratch.hook(shell, "claude") == {}, "what the fallback stored has to mean the same"


def test_every_private_module_that_the_source_names_is_tried_above():
    named = set()
    for path in Path(nudges.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                named.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                named.add(node.module)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                named.update(re.findall(r"\A\w*(?:\.\w+)+\Z", node.value))
    assert {name for name in named if re.search(r"(^|\.)_[a-z]", name)} == set(CHANGES)
