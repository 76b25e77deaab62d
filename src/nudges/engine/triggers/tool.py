"""`tool`: any tool by its name.

Each agent has its own way to join an MCP server's name to its tool's, and some replace dashes. So a pattern
that starts with `mcp__` is compared with every run of such marks taken as one underscore. For a script with a
`protocol`, the names are Claude Code's in every agent.
"""

from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase

from nudges.engine.context import Context
from nudges.engine.facts import Unavailable
from nudges.engine.features import Interest, TriggerKind, by_patterns, is_after
from nudges.engine.hit import Hit
from nudges.engine.matching.patterns import Groups, choose, try_text
from nudges.engine.scripts import selection
from nudges.front.literals import AFTER, MAY_BE_MCP
from nudges.model.event import NO_SERVER, TOOLS, Event
from nudges.model.rule import Literals, Pattern, Rule, Trigger

MCP = "mcp__"


def concerns(rule: Rule, _trigger: Trigger, event: Event) -> bool:
    kinds = (*TOOLS, "exit-plan-mode") if rule.protocol else ("tool",)
    return not event.after and (bool(event.tool) or event.kind in kinds)


def listens(rule: Rule, trigger: Trigger) -> Iterable[Interest]:
    if not rule.protocol:
        return by_patterns(rule, trigger, _literals)
    when = AFTER if is_after(rule, trigger) else ""
    return [(when + bucket, literals) for bucket, literals in selection.buckets(trigger)]


def match(rule: Rule, trigger: Trigger, context: Context) -> Hit | None:
    if rule.protocol:
        return Hit(rule, {}) if selection.named_by(trigger, context.event, context) else None
    chosen = choose(trigger, lambda pattern: _attempt(pattern, context.event))
    return Hit(rule, chosen[1]) if chosen else None


def example(event: Event, name: str, _options: Mapping[str, str]) -> Event:
    return event._replace(tool=name, mcp=name.removeprefix(MCP) if name.startswith(MCP) else "")


def _attempt(pattern: Pattern, event: Event) -> Groups | None:
    groups = try_text(pattern, event.tool)
    if groups is None and event.mcp and _is_portable(pattern):
        return {} if _names(pattern.source, event.mcp) else None
    return groups


def _names(wanted: str, mcp: str) -> bool:
    """If the agent has not named the server, the tool's own name decides."""
    if not mcp.startswith(NO_SERVER):
        return fnmatchcase(_plain(mcp), _plain(wanted))
    server, _, tool = wanted.removeprefix(MCP).partition("__")
    if server != "*" and not tool.strip("*"):
        raise Unavailable("it names only an MCP server, and the agent does not say whose tool it calls")
    return fnmatchcase(_plain(mcp.removeprefix(NO_SERVER)), _plain(tool or "*"))


def _literals(pattern: Pattern) -> Literals:
    """Only the words of an MCP tool's name are the same in every agent."""
    if not _is_portable(pattern):
        return pattern.literals
    words = _plain(pattern.source).lower().partition("[")[0].replace("*", "_").replace("?", "_").split("_")
    return (MAY_BE_MCP,), *((word,) for word in words if word and word.isascii())


def _is_portable(pattern: Pattern) -> bool:
    return pattern.kind != "regex" and pattern.source.startswith(MCP)


def _plain(name: str) -> str:
    """The dash of a range in a wildcard, as in `[a-z]`, is no mark between words."""
    outside, bracket, rest = name.removeprefix(MCP).partition("[")
    plain = outside.replace("-", "_").replace(".", "_")
    while "__" in plain:
        plain = plain.replace("__", "_")
    return plain + bracket + rest


TRIGGER = TriggerKind(concerns, match, listens, example)
