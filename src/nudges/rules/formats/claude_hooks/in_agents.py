"""In which agents each hook runs: not where the team has an entry for it, and not without its event."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from nudges.agents import entries, jsontext, registry
from nudges.agents.adapter import Adapter
from nudges.engine.matching.patterns import match_text
from nudges.engine.wording import one_or_another
from nudges.model.event import SOURCES
from nudges.model.rule import Rule, Trigger
from nudges.rules import script_texts
from nudges.rules.cache import Content
from nudges.rules.formats.claude_hooks import matchers
from nudges.rules.problems import ConfigError, Loaded, Problem


def in_agents(loaded: Loaded, content_of: Callable[[str], Content]) -> Loaded:
    """`content_of` reads a file by its path from the root."""
    ported = list(_ported(content_of))
    rules, remarks = [], list(loaded.remarks)
    for rule in loaded.rules:
        assert rule.handler and rule.run
        same = _moment(registry.adapter("claude"), rule.handler.event), _plain(rule.run.source)
        own = [(name, matcher) for name, hook, matcher in ported if hook == same]
        for_some = tuple((name, matcher) for name, matcher in own if matcher and rule.on("tool"))
        native_to = (*rule.handler.native_to, *(one[0] for one in own if one not in for_some))
        others = (registry.adapter(name) for name in registry.NAMES if name not in native_to)
        if lacking := tuple(agent.title for agent in others if not _has_event(agent, rule)):
            text = f"it does not run in {one_or_another(lacking)}, for lack of that event."
            remarks.append(Problem(rule.file, rule.line, text, rule.name))
        rules.append(rule._replace(handler=rule.handler._replace(native_to=native_to, ported=for_some)))
    return loaded._replace(rules=tuple(rules), remarks=tuple(sorted(remarks, key=lambda one: one.line)))


def _ported(content_of: Callable[[str], Content]) -> Iterator[tuple[str, object, Trigger | None]]:
    """For each hook in another agent's own settings: that agent, its moment and command, and any matcher."""
    for agent in map(registry.settings, registry.NAMES):
        if agent.shape != "grouped" or agent.adapter.runs_claudes_hooks:
            continue
        content = content_of(agent.files["project"])
        try:
            settings = (
                jsontext.parse(content.decode("utf-8", "replace")).value if isinstance(content, bytes) else {}
            )
        except jsontext.BadJson:  # Then that agent runs none of them.
            continue
        for entry in entries.handlers(agent, settings):
            with suppress(ConfigError):
                matcher = None if entry.matcher in ("", "*", ".*") else matchers.matcher(entry.matcher)
                yield agent.name, (_moment(agent.adapter, entry.event), _plain(entry.command)), matcher


def _moment(agent: Adapter, name: str) -> object:
    event = agent.parse({"hook_event_name": name}, name)
    return event and (event.kind, event.after)


def _plain(command: str) -> str:
    return " ".join(re.sub(r"(?<![\w./])\./", "", script_texts.from_root(command)).split())


def _has_event(agent: Adapter, rule: Rule) -> bool:
    kind, matcher = rule.triggers[0].on, rule.handler and rule.handler.matcher
    can = agent.capabilities(kind)
    if kind == "session-start" and matcher:
        sources = (source for source in SOURCES.values() if source == "startup" or source in can)
        return any(match_text(matcher, source) is not None for source in sources)
    if kind == "waiting" and matcher and match_text(matcher, "permission_prompt") is None:
        return False
    return bool(can)
