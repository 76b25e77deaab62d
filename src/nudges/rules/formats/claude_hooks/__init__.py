"""`hooks: claude`: each command hook in a project's .claude/settings.json, as a rule with a script."""

import itertools
import json
import re
import shlex
from collections.abc import Collection, Iterator
from typing import Any

from nudges.agents import entries, jsontext, registry
from nudges.agents.payloads import Payload, table, text
from nudges.engine.scripts.inputs import MOMENTS
from nudges.model.fingerprint import fingerprint
from nudges.model.rule import Handler, Invocation, Program, Rule, Trigger
from nudges.rules import conflicts, programs, values
from nudges.rules.document import Node
from nudges.rules.formats.claude_hooks import matchers
from nudges.rules.formats.claude_hooks.in_agents import in_agents
from nudges.rules.problems import ConfigError, Loaded, Problem

__all__ = ["FILE", "declared", "in_agents", "read"]

FILE = ".claude/settings.json"
AROUND_A_TOOL = ("PreToolUse", "PostToolUse", "PostToolUseFailure")
KINDS = {name: kind for kind, (name, _) in MOMENTS.items()} | dict.fromkeys(AROUND_A_TOOL, "tool")
# Seconds, for a hook that gives none. Nothing waits at a session's end, so a script gets more than there.
TIMEOUTS = {"UserPromptSubmit": 30.0, "SessionEnd": programs.TIMEOUT}
SHELLS = {"bash": ("bash", "-c"), "powershell": ("pwsh", "-NoProfile", "-Command")}
SCRIPT = r"[\w.-]+\.(?:[bz]?a?sh|py|[cm]?[jt]s|rb|pl|ps1)\b"


def declared(node: Node | None) -> Iterator[str | ConfigError]:
    if not (node and values.is_off(node)):
        yield from values.each(node, "hooks", _agent)


def read(source: str, file: str, _personal: bool = False) -> Loaded:
    """Whoever asks for them, the hooks are the project's, and so they need approval."""
    try:
        top = jsontext.parse(source if source.strip() else "{}", comments=False)
    except jsontext.BadJson as error:
        raise ConfigError(f"{error}. Mend the file.", error.line) from None
    if not isinstance(top.value, dict):
        raise ConfigError("this has to be a JSON object. Mend the file.")
    if top.value.get("disableAllHooks") is True:
        return Loaded(remarks=(Problem(file, 0, "disableAllHooks is set, so none of its hooks runs."),))
    variables = tuple((name, _as_text(value)) for name, value in table(top.value, "env").items())
    rules: dict[object, Rule] = {}
    remarks = []
    for event, group, node in _handlers(top):
        line = source.count("\n", 0, node.start) + 1
        try:
            rule = _rule(
                event, group.get("matcher") if isinstance(group, dict) else None, node.value, variables
            )
        except ConfigError as error:
            remarks.append(Problem(file, line, f"this {event} hook runs in no other agent: {error.message}"))
            continue
        if rule:
            # Claude Code runs equal hooks once, however many of their matchers a call meets.
            same = (
                event,
                rule.programs,
                rule.background,
                text(node.value, "if"),
                text(node.value, "onFailure"),
            )
            placed = rule._replace(
                file=file, line=line, name=_unique(rule.name, [one.name for one in rules.values()])
            )
            rules[same] = _joined(rules[same], rule) if same in rules else placed
    return Loaded(tuple(rules.values()), remarks=tuple(remarks))


def _agent(node: Node) -> str:
    if isinstance(node.value, dict):
        raise ConfigError(f"the hooks themselves stay in {FILE}. Write `hooks: claude`.")
    return values.choice(node, "agent", ["claude"])


def _handlers(top: jsontext.Node) -> Iterator[tuple[str, object, jsontext.Node]]:
    """Each with its event and its group. Whatever stands where a list of them belongs is given too."""
    for event in _under(top, "hooks").items:
        for group in event.node.items if isinstance(event.node.value, list) else [event]:
            listed = _under(group.node, "hooks")
            nodes = [item.node for item in listed.items] if isinstance(listed.value, list) else [listed]
            yield from ((event.key, group.node.value, node) for node in nodes)


def _under(node: jsontext.Node, key: str) -> jsontext.Node:
    return next(
        (item.node for item in node.items if item.key == key), jsontext.Node(None, node.start, node.end)
    )


def _rule(event: str, matcher: object, given: Any, variables: tuple[tuple[str, str], ...]) -> Rule | None:
    """None for an entry of our own."""
    program = _program(event, given)
    if entries.recognise(program.source):
        return None
    if event not in KINDS:
        raise ConfigError("nudges does not carry that event over.")
    kind, condition = KINDS[event], text(given, "if")
    if condition and kind != "tool":
        raise ConfigError("with `if` it runs only around a tool. Remove that.")
    takes_matcher = kind == "tool" or MOMENTS[kind][1]
    matching = matchers.matcher(matcher if takes_matcher else "")
    handler = Handler(
        event,
        native_to=tuple(name for name in registry.NAMES if registry.adapter(name).runs_claudes_hooks),
        matcher=matching if takes_matcher and kind != "tool" else None,
        only=matchers.condition(condition) if condition else None,
        variables=variables,
        fails_closed=given.get("onFailure") == "block",
    )
    return Rule(
        f"{event}:{_short(program.source)}",
        (matching if kind == "tool" else Trigger(kind),),
        "block",
        (("",),),
        run=program,
        # A variable such as PATH decides what runs, so an approval covers these too.
        occasion=fingerprint(json.dumps([event, matcher, condition, variables])),
        protocol="claude",
        background=given.get("async") is True or given.get("asyncRewake") is True,
        handler=handler,
    )


def _program(event: str, given: Any) -> Program:
    kind, command = text(given, "type"), text(given, "command").strip()
    if kind not in ("", "command"):
        raise ConfigError(f'its type is "{kind}", and only commands are carried over.')
    if not (kind and command):
        raise ConfigError('it needs the form {"hooks": [{"type": "command", "command": "..."}]}.')
    invocation, source = _invocation(command, given)
    longest = conflicts.LONGEST_RUN_AT_A_PROMPT if event == "UserPromptSubmit" else conflicts.LONGEST_RUN
    seconds = given.get("timeout")
    if not (isinstance(seconds, int | float) and seconds > 0):
        seconds = TIMEOUTS.get(event, longest)
    return Program(invocation, source, seconds if given.get("async") is True else min(seconds, longest))


def _invocation(command: str, given: Payload) -> tuple[Invocation, str]:
    """Also how it is shown."""
    if "args" not in given:
        shell = SHELLS.get(text(given, "shell"))
        return (*shell, command) if shell else command, command
    if not (isinstance(given["args"], list) and all(isinstance(word, str) for word in given["args"])):
        raise ConfigError("its args have to be a list of texts.")
    argv = (command, *given["args"])
    return argv, shlex.join(argv)


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _short(command: str) -> str:
    """Its script's name, or else its program's."""
    words = [word for word in re.split(r"""[\s"';|&()]+""", re.sub(r"\$\{?\w+\}?", "", command)) if word]
    program = next((word for word in words if "=" not in word and re.search(r"\w", word)), "")
    names: list[str] = re.findall(SCRIPT, command) or re.findall(r"[\w.-]+", program)[-1:]
    return names[0] if names else "command"


def _unique(name: str, taken: Collection[str]) -> str:
    names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    return next(one for one in names if one not in taken)


def _joined(first: Rule, second: Rule) -> Rule:
    assert first.handler and second.handler
    joined = first._replace(occasion=fingerprint(first.occasion, second.occasion))
    if first.handler.matcher and second.handler.matcher:
        matcher = matchers.either(first.handler.matcher, second.handler.matcher)
        return joined._replace(handler=first.handler._replace(matcher=matcher))
    return joined._replace(triggers=(matchers.either(first.triggers[0], second.triggers[0]),))
