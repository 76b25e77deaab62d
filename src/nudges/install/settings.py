"""Our entries in the settings of agents that run shell commands as hooks."""

import copy
import re
from collections.abc import Callable, Sequence

from nudges.agents import entries, program
from nudges.agents.settings import AgentSettings, Entry, all_but
from nudges.install import lines, missing
from nudges.install.changes import Refused
from nudges.install.jsonedit import Settings, branch, prune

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
MANAGED = "NUDGES_MANAGED=1"
OBSOLETE = re.compile(r"\bnudge-(stop|exit-plan)-hook\b")
QUOTED = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*\"""")
PLUMBING = re.compile(r".*\bnudges\b|\s*(\{|then|else)?\s*(true|exit|echo|printf|cd|fi|[:}]|$)")


def add_entries(
    agent: AgentSettings, scope: str, settings: Settings, moment: str = "", advice: str = ""
) -> None:
    """Every entry, or with `moment` just the one of that target. `advice` is for whoever lacks nudges."""
    _refuse_obsolete(agent, settings)
    advice = advice or missing.advice(str(settings))
    if agent.shape == "flat":
        settings.setdefault("version", 1)
    if moment:
        _add_moment(agent, scope, settings, moment, advice)
        return
    events = (*agent.events, *agent.further_events)
    wanted = [
        _entry(agent, scope, event, matcher=agent.matchers.get(event, ""), advice=advice) for event in events
    ]
    _settle(agent, settings, wanted, lambda _: True)


def would_change(agent: AgentSettings, scope: str, path: str, moment: str = "") -> bool:
    """Whether that file has entries of ours, and they are not as `add_entries` leaves them."""
    present = entries.load(path, comments=agent.comments)
    if not isinstance(present, dict) or not _ours(agent, present):
        return False
    renewed = copy.deepcopy(present)
    try:
        add_entries(agent, scope, renewed, moment)
    except Refused:
        return True
    return renewed != present


def _add_moment(agent: AgentSettings, scope: str, settings: Settings, moment: str, advice: str) -> None:
    one = _moment_entry(agent, scope, moment, advice)
    present = [entry for entry in _ours(agent, settings) if entry.event == one.event and _is_call(entry)]
    general = [entry for entry in present if entry.verb == "hook"]
    if narrowed := [entry for entry in general if entry.matcher == all_but(one.matcher)]:
        _settle(agent, settings, [_entry(agent, scope, one.event)], lambda entry: entry in narrowed)
    elif one.verb == "hook" or not general:
        _settle(agent, settings, [one], lambda entry: _serves(entry, one))


def remove_entries(agent: AgentSettings, scopes: Sequence[str], settings: Settings, moment: str = "") -> None:
    if moment:
        for scope in scopes:
            _remove_moment(agent, scope, settings, moment)
    else:
        _settle(agent, settings, [], lambda entry: entry.scope in scopes)
    if agent.shape == "flat" and list(settings) == ["version"]:
        settings.clear()


def _remove_moment(agent: AgentSettings, scope: str, settings: Settings, moment: str) -> None:
    advice = missing.advice(str(settings))
    one = _moment_entry(agent, scope, moment, advice)
    ours = (entry for entry in _ours(agent, settings) if (entry.scope, entry.event) == (scope, one.event))
    general = [entry.command for entry in ours if entry.verb == "hook"]
    # The general entry may have served other moments too, which now need their own.
    others = (_moment_entry(agent, scope, other, advice) for other in MOMENTS if other != moment and general)
    heirs = [other for other in others if other.event == one.event]
    if general and one.matcher:
        heirs = [_entry(agent, scope, one.event, matcher=all_but(one.matcher))]

    def goes(entry: Entry) -> bool:
        general_one = entry.event == one.event and entry.command in general
        return entry.scope == scope and (general_one or _serves(entry, one))

    _settle(agent, settings, heirs, goes)


def _entry(
    agent: AgentSettings, scope: str, event: str, verb: str = "hook", matcher: str = "", advice: str = ""
) -> Entry:
    named = program.NAME if scope == "project" else program.own()
    call = Entry(program=named, scope=scope, verb=verb, event=event, matcher=matcher)
    written = lines.of(agent, call, advice)
    handler = {"type": "command", **written, **agent.timeout_for(event)}
    return call._replace(command=next(iter(written.values())), handler=handler)


def _moment_entry(agent: AgentSettings, scope: str, moment: str, advice: str) -> Entry:
    verb, events = MOMENTS[moment]
    event, matcher = events[agent.name]
    return _entry(agent, scope, event, verb, matcher, advice)


def _serves(entry: Entry, one: Entry) -> bool:
    return entry.verb == one.verb and (entry.verb != "hook" or entry.event == one.event)


def _is_call(entry: Entry) -> bool:
    return entries.recognise(entry.command) is not None


def _ours(agent: AgentSettings, settings: Settings) -> list[Entry]:
    """Entries that call us, and any other that @snevins/nudges marked as its own."""
    return [
        one._replace(scope=call.scope, verb=call.verb) if call else one
        for one in entries.handlers(agent, settings)
        if (call := entries.recognise(one.command))
        or (MANAGED in one.command and not OBSOLETE.search(one.command))
    ]


def _is_shared(entry: Entry) -> bool:
    """The person has put a command of their own on the same line, so the line is theirs."""
    unquoted = QUOTED.sub(lambda match: "nudges" if "nudges" in match[0] else "", entry.command)
    parts = re.split(r"&&|[;|\n]", unquoted)
    return MANAGED not in entry.command and not all(map(PLUMBING.match, parts))


def _settle(
    agent: AgentSettings, settings: Settings, wanted: list[Entry], within: Callable[[Entry], bool]
) -> None:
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
        assert old.handler is not None and one.handler is not None
        if old.command != one.command:
            old.handler.clear()
        # A timeout that the person has chosen stays, and so does any key of their own.
        timeout = {key: value for key, value in old.handler.items() if key == agent.timeout_key}
        old.handler.update(one.handler | timeout)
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


def _refuse_obsolete(agent: AgentSettings, settings: Settings) -> None:
    found = entries.handlers(agent, settings)
    events = dict.fromkeys(
        one.event for one in found if MANAGED in one.command and OBSOLETE.search(one.command)
    )
    if events:
        raise Refused(
            f"entries of @snevins/nudges 0.3 are left under {' and '.join(events)}. Delete those marked "
            f"{MANAGED} that call nudge-stop-hook or nudge-exit-plan-hook, then try again."
        )
