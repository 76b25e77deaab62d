"""A hook's `matcher` and `if`, as triggers. One that can match nothing is a `ConfigError`."""

import re

from nudges.agents import permissions
from nudges.model.rule import Pattern, Trigger
from nudges.rules import patterns
from nudges.rules.problems import ConfigError

OLD_NAMES = {"Task": "Agent"}
WITH_FILES = ("Read", "Write", "Edit")


def matcher(source: object) -> Trigger:
    if source in (None, "", "*"):
        return Trigger("tool", (patterns.wildcard("*"),))
    if not (isinstance(source, str) and source.strip(" ,|")):
        raise ConfigError('its matcher names nothing. Write it as one text, such as "Edit|Write".')
    if re.fullmatch(r"[\w ,|-]+", source, re.ASCII):
        names = [name.strip() for name in re.split("[,|]", source) if name.strip()]
        return Trigger("tool", tuple(patterns.name(OLD_NAMES.get(name, name)) for name in names))
    try:
        pattern = patterns.user_regex(source)
    except ConfigError:
        raise ConfigError("its matcher is not a valid regular expression.") from None
    if re.fullmatch(r"\^?\(?(\w+\|)*Task(\|\w+)*\)?\$?", source):
        return Trigger("tool", (pattern, patterns.name(OLD_NAMES["Task"])))
    return Trigger("tool", (pattern,))


def either(one: Trigger, other: Trigger) -> Trigger:
    return one._replace(patterns=one.patterns + other.patterns)


def condition(source: str) -> Trigger:
    """A permission rule, such as `Bash(git *)`. With no patterns, any call of the tool meets it."""
    if not (found := re.fullmatch(r"([\w-]+?)(?:__\*)?(?:\((.*)\))?", source.strip(), re.DOTALL)):
        raise ConfigError("its `if` is not a permission rule, such as Bash(git *).")
    tool, inner = OLD_NAMES.get(found[1], found[1]), found[2] or "*"
    if re.search(r"\)\s*[|,]+\s*[A-Z]\w+\(", inner):
        raise ConfigError("its `if` takes one rule, and no list. Give each a hook of its own.")
    if inner == "*":
        return Trigger(tool)
    if tool in WITH_FILES:
        return Trigger(tool, (patterns.glob(inner),))
    if tool == "WebFetch":
        return Trigger(tool, (patterns.url(f"*://{inner.removeprefix('domain:')}/*"),))
    if tool in ("Bash", "Agent"):
        return Trigger(tool, (Pattern("wildcard", inner, permissions.expression(inner)),))
    return Trigger(tool)
