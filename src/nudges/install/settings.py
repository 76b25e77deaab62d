"""Our entries in the settings of agents that run shell commands as hooks."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Callable, Sequence

from nudges.install.changes import Refused
from nudges.install.jsonedit import Settings, branch, prune
from nudges.wiring import LONG_TIMEOUT, Agent, entries, flags, program
from nudges.wiring.entries import COMMAND_KEYS, Entry

# The targets of @snevins/nudges: each one's command, and for each agent its event and matcher.
MOMENTS = {
    "agent-stop": ("stop-hook", {"claude": ("Stop", ""), "codex": ("Stop", "")}),
    "agent-subagent-stop": (
        "subagent-stop-hook",
        {"claude": ("SubagentStop", ""), "codex": ("SubagentStop", "")},
    ),
    "agent-exit-plan": ("exit-plan-hook", {"claude": ("PreToolUse", "ExitPlanMode"), "codex": ("Stop", "")}),
    "agent-user-prompt-submit": (
        "user-prompt-submit-hook",
        {"claude": ("UserPromptSubmit", ""), "codex": ("UserPromptSubmit", "")},
    ),
    "agent-launch-guard": ("hook", {"claude": ("SessionStart", ""), "codex": ("SessionStart", "")}),
}
MISSING = (
    "nudges did not run, so its rules are off in this session. "
    "Install nudges, put it on PATH, and check with: nudges doctor"
)
MANAGED = "NUDGES_MANAGED=1"
OBSOLETE = re.compile(r"\bnudge-(stop|exit-plan)-hook\b")
QUOTED = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*\"""")
PLUMBING = re.compile(r".*\bnudges\b|\s*(\{|then|else)?\s*(true|exit|echo|printf|cd|fi|[:}]|$)")


def wire(agent: Agent, scope: str, settings: Settings, moment: str = "") -> None:
    """Every entry, or with `moment` just the one of that target."""
    _refuse_obsolete(agent, settings)
    if agent.shape == "flat":
        settings.setdefault("version", 1)
    if not moment:
        wanted = [_entry(agent, scope, event) for event in agent.events]
        _settle(agent, settings, wanted, lambda _: True)
        return
    one = _moment_entry(agent, scope, moment)
    general = (entry for entry in _ours(agent, settings) if entry.verb == "hook" and _is_call(entry))
    if one.verb == "hook" or all(entry.event != one.event for entry in general):
        _settle(agent, settings, [one], lambda entry: _serves(entry, one))


def unwire(agent: Agent, scopes: Sequence[str], settings: Settings, moment: str = "") -> None:
    if moment:
        for scope in scopes:
            _unwire_moment(agent, scope, settings, moment)
    else:
        _settle(agent, settings, [], lambda entry: entry.scope in scopes)
    if agent.shape == "flat" and list(settings) == ["version"]:
        settings.clear()


def _unwire_moment(agent: Agent, scope: str, settings: Settings, moment: str) -> None:
    one = _moment_entry(agent, scope, moment)
    ours = (entry for entry in _ours(agent, settings) if (entry.scope, entry.event) == (scope, one.event))
    general = [entry.command for entry in ours if entry.verb == "hook"]
    if general and one.matcher:
        raise Refused(
            f"the entry for every tool serves {moment} too. Take its rule out of the rule file, "
            f"or run `nudges uninstall {agent.name}`."
        )
    # The general entry may have served other moments too, which now need their own.
    others = (_moment_entry(agent, scope, other) for other in MOMENTS if other != moment and general)
    heirs = [other for other in others if other.event == one.event]

    def goes(entry: Entry) -> bool:
        general_one = entry.event == one.event and entry.command in general
        return entry.scope == scope and (general_one or _serves(entry, one))

    _settle(agent, settings, heirs, goes)


def line(agent: Agent, call: Entry) -> str:
    """Whatever happens to the call, the line exits 0: for some agents a failing hook blocks every tool."""
    words = [call.program, call.verb, agent.name]
    if agent.shape == "flat":
        words.append(call.event)
    words += flags(call.scope)
    relay = "" if agent.warns_by == "systemMessage" else "Tell the user: "
    warning = f"echo {shlex.quote(json.dumps({agent.warns_by: relay + MISSING}))}"
    return f"{shlex.join(words)} 2>/dev/null || {warning if call.event == agent.start_event else 'true'}"


def _entry(agent: Agent, scope: str, event: str, verb: str = "hook", matcher: str = "") -> Entry:
    named = program.NAME if scope == "project" else program.own()
    call = Entry(program=named, scope=scope, verb=verb, event=event, matcher=matcher)
    command = line(agent, call)
    handler = {"type": "command", COMMAND_KEYS[agent.shape]: command, **agent.timeout_for(event)}
    return call.replace(command=command, handler=handler)


def _moment_entry(agent: Agent, scope: str, moment: str) -> Entry:
    verb, events = MOMENTS[moment]
    event, matcher = events[agent.name]
    return _entry(agent, scope, event, verb, matcher)


def _serves(entry: Entry, one: Entry) -> bool:
    return entry.verb == one.verb and (entry.verb != "hook" or entry.event == one.event)


def _is_call(entry: Entry) -> bool:
    return entries.recognise(entry.command) is not None


def _ours(agent: Agent, settings: Settings) -> list[Entry]:
    """Entries that call us, and any other that @snevins/nudges marked as its own."""
    return [
        one.replace(scope=call.scope, verb=call.verb) if call else one
        for one in entries.handlers(agent, settings)
        if (call := entries.recognise(one.command))
        or (MANAGED in one.command and not OBSOLETE.search(one.command))
    ]


def _is_shared(entry: Entry) -> bool:
    """The person has put a command of their own on the same line, so the line is theirs."""
    unquoted = QUOTED.sub(lambda match: "nudges" if "nudges" in match[0] else "", entry.command)
    parts = re.split(r"&&|[;|\n]", unquoted)
    return MANAGED not in entry.command and not all(map(PLUMBING.match, parts))


def _settle(agent: Agent, settings: Settings, wanted: list[Entry], within: Callable[[Entry], bool]) -> None:
    """Of our entries `within` reach, leave exactly those that are wanted."""
    reached = [entry for entry in _ours(agent, settings) if within(entry)]
    theirs = {(entry.event, entry.verb) for entry in reached if _is_shared(entry)}
    spare = [entry for entry in reached if not _is_shared(entry)]
    for one in (one for one in wanted if (one.event, one.verb) not in theirs):
        # Codex trusts entries by position, so one that is there already is changed where it stands.
        fitting = (old for old in spare if (old.event, old.matcher.strip("*")) == (one.event, one.matcher))
        old = min(fitting, key=lambda old: old.command != one.command, default=None)
        if old is None:
            group = {**({"matcher": one.matcher} if one.matcher else {}), "hooks": [one.handler]}
            listed = branch(branch(settings, "hooks"), one.event, list)
            listed.append(group if agent.shape == "grouped" else one.handler)
            continue
        spare.remove(old)
        if old.command != one.command and old.handler is not None:
            old.handler.clear()
            old.handler.update(one.handler or {})
        elif old.handler is not None and old.timeout is None and agent.default_timeout < LONG_TIMEOUT:
            old.handler.update(agent.timeout_for(one.event))
    for old in spare:
        _remove(settings["hooks"][old.event], old.handler)
        prune(settings, "hooks", old.event)


def _remove(listed: list[object], handler: object) -> None:
    for index, item in enumerate(listed):
        inner = item.get("hooks") if isinstance(item, dict) else None
        has_it = isinstance(inner, list) and any(one is handler for one in inner)
        if isinstance(inner, list) and has_it:
            _remove(inner, handler)
        if item is handler or (has_it and not inner):
            del listed[index]
            return


def _refuse_obsolete(agent: Agent, settings: Settings) -> None:
    found = entries.handlers(agent, settings)
    events = {one.event: 0 for one in found if MANAGED in one.command and OBSOLETE.search(one.command)}
    if events:
        raise Refused(
            f"entries of @snevins/nudges 0.3 are left under {' and '.join(events)}. Delete those marked "
            f"{MANAGED} that call nudge-stop-hook or nudge-exit-plan-hook, then try again."
        )
