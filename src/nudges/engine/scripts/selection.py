"""Which of an event's calls a script is for, by its rule's `tool` and by its hook's `if`."""

from collections.abc import Iterator

from nudges.engine.context import Context
from nudges.engine.matching.patterns import match_places, match_text
from nudges.engine.scripts import calls
from nudges.engine.scripts.calls import Call
from nudges.front.literals import MAY_BE_MCP, SHARED_BUCKET
from nudges.model.event import Event
from nudges.model.rule import Literals, Rule, Trigger


def named_by(trigger: Trigger, event: Event, context: Context) -> list[Call]:
    """The calls whose tool the trigger names, each with the spelling that it has there."""
    found = []
    for call in calls.of(event, context.facts):
        names = (name for name in (call.tool, *call.other_names) if match_text(trigger, name) is not None)
        if name := next(names, ""):
            found.append(call._replace(tool=name))
    return found


def for_rule(rule: Rule, event: Event, context: Context) -> list[Call]:
    named = [call for trigger in rule.on("tool") for call in named_by(trigger, event, context)]
    found = named or calls.of(event, context.facts)
    only = rule.handler and rule.handler.only
    return [call for call in found if not only or _meets(only, call, context)]


def buckets(trigger: Trigger) -> Iterator[tuple[str, Literals]]:
    """Those of the calls that the trigger may name, whatever the agent calls its tools."""
    for name, (kind, _) in calls.TOOLS.items():
        if match_text(trigger, name) is not None:
            yield SHARED_BUCKET.get(kind, kind), ()
    if any(pattern.kind != "name" or pattern.source not in calls.TOOLS for pattern in trigger.including):
        yield "tool", ((MAY_BE_MCP,),)


def _meets(only: Trigger, call: Call, context: Context) -> bool:
    """`only` is a permission rule. As in Claude Code, the script runs if that cannot be judged."""
    if not any(name == only.on or name.startswith(f"{only.on}__") for name in (call.tool, *call.other_names)):
        return False
    if not only.patterns:
        return True
    if "file_path" in call.input:
        return match_places(only, context.facts.places(call.input["file_path"])) is not None
    if not context.shell:
        return match_text(only, call.input.get("url") or call.input.get("subagent_type") or "") is not None
    line = context.shell.line
    # Claude Code does not look into a quoted script, such as that of `sh -c`.
    has_script = any(layer.script for command in line.commands for layer in command.layers)
    commands = [command for command in line.commands if command.editable or not has_script]
    texts = context.shell.spellings(commands)
    return line.too_deep or any(match_text(only, text) is not None for text in texts)
