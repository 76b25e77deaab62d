"""`rewrite`: the matched words or span of a command are replaced, and nothing else."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nudges.engine import permissions
from nudges.engine.context import Context
from nudges.engine.features import Action
from nudges.engine.folders import commands_for
from nudges.engine.hit import ROOM, Hit, fit
from nudges.engine.matching.commands import LINE_KINDS, Found, Shell
from nudges.engine.matching.excerpts import clip
from nudges.engine.matching.patterns import scan
from nudges.engine.matching.secrets import without_secrets_of
from nudges.engine.memory import Session
from nudges.front.literals import flatten, fold
from nudges.model.event import Event
from nudges.model.rule import Rule, Trigger, fill
from nudges.model.verdict import Verdict
from nudges.shell import rewrite as in_place
from nudges.shell.paths import ELSEWHERE
from nudges.shell.rewrite import Splice
from nudges.shell.words import locate

SWAPS_SHOWN = 5
LONGEST_SHOWN = ROOM // 3


class Rewritten(NamedTuple):
    text: str
    swaps: tuple[tuple[str, str], ...]  # Each old text with its new one.
    safe: bool = True  # If not, `text` is the line as it was.
    unknown: tuple[str, ...] = ()  # The options that made it unsafe.


def inserts(rule: Rule) -> str | None:
    # Words are replaced whole. A regex can replace part of one, and so spell anything.
    whole = all(p.words or p.excludes for trigger in rule.triggers for p in trigger.patterns)
    texts = (fill(rule.texts[0], {}), *(new for _, _, new in rule.options if new))
    return flatten(" ".join(texts)) if whole else None


def prepare(hits: Sequence[Hit], context: Context) -> list[Hit]:
    return context.each(hits, _carry_out)


def _carry_out(hit: Hit, context: Context) -> Hit | None:
    result = _rewritten(hit.rule, context.shell, context) if context.shell else None
    if result is None:
        context.quiet[hit.rule.name] = "the command is already in the new form"
        return None
    old, new = map(clip, result.swaps[0])
    evaded = permissions.evaded(result.text, context)
    if result.safe and "input" in context.event.can and not evaded:
        context.take_command(result.text)
        return hit._replace(summary=f"{old} -> {new}", prepared=result)
    advice = f"Use `{_shown(result.swaps[0][1], context.event)}` here. "
    if evaded and evaded.decision == "deny":
        advice = permissions.denial(evaded)
    elif result.unknown:
        named = " and ".join(f"`{clip(option)}`" for option in result.unknown[:SWAPS_SHOWN])
        advice += (
            f"That leaves out {named}, which may mean something else there. "
            "If you need it, add the new command's own form of it."
        )
    else:
        advice += "This command cannot be corrected for you safely."
    return Hit(hit.rule._replace(texts=((advice,),)), {}, f"  {old}", summary=old).handed_to("block")


def deliver(hits: Sequence[Hit], session: Session, verdict: Verdict) -> Verdict:
    for hit in hits:
        name, result = hit.rule.name, hit.prepared
        swaps = ", ".join(
            f"`{_shown(old, session.event)}` to `{_shown(new, session.event)}`"
            for old, new in result.swaps[:SWAPS_SHOWN]
        )
        hint = fit([f"nudges ({name}) changed {swaps} in this command before it ran."])
        session.add(name, "rewrite", size=len(hint))
        verdict = verdict.adding([hint], [f'rule "{name}" changed {swaps}.'])._replace(text=result.text)
    return verdict


def _shown(text: str, event: Event) -> str:
    """What is left out would run unseen. So all lines are shown, and only the call's own secrets masked."""
    text = without_secrets_of(text, event.text)
    return text if len(text) <= LONGEST_SHOWN else f"{text[:LONGEST_SHOWN]}…"


def _rewritten(rule: Rule, shell: Shell, context: Context) -> Rewritten | None:
    """The line after one rewrite rule, or None if the rule leaves it alone."""
    (trigger,) = rule.triggers
    found = [one for one in commands_for(rule, trigger, context, rehearsals=True) if _is_as_typed(one)]
    if any(pattern.replacement is not None for pattern in (*trigger.patterns, *trigger.also)):
        return _substitute(trigger, shell.text)
    # A pattern for the whole line is found once for each command, and is to be applied once.
    distinct = {f.pattern if f.pattern.kind in LINE_KINDS else n: f for n, f in enumerate(found)}.values()
    splices: list[Splice] = []
    for one in distinct:
        for splice in _splices(one, rule, shell):
            if not splice.safe:
                return Rewritten(shell.text, ((shell.quote(one), splice.text),), False, splice.unknown)
            splices.append(splice)
    return _apply(splices, shell.text)


def _is_as_typed(found: Found) -> bool:
    """A filled reading has no words to replace, and a container may not have the new program."""
    command = found.command
    if command is None or found.pattern.kind in LINE_KINDS:
        return True
    match = locate(found.pattern.words, command) if found.pattern.words else None
    layer = command.layers[match.layers[0] if match else 0]
    return not command.is_filled and layer.directory != ELSEWHERE


def _splices(found: Found, rule: Rule, shell: Shell) -> Iterator[Splice]:
    pattern, template = found.pattern, rule.texts[0]
    if pattern.words:
        commands = shell.line.commands
        meant = commands[0] if pattern.kind == "first" and commands else found.command
        new = fill(template, {"options": in_place.OPTIONS_HERE})
        if meant and (splice := in_place.rewrite(shell.line, meant, pattern.words, new, rule.options)):
            yield splice
        return
    command = found.command if pattern.kind == "regex" else None
    layers = [(shell.text, 0)]
    if command:
        in_container = sum(layer.directory == ELSEWHERE for layer in command.layers)
        layers = [(layer.text, layer.start) for layer in command.texts[: -in_container or None]]
    for text, offset in layers:
        spans = list(scan(pattern, text, fold(text)))
        for span in spans:
            new = fill(template, span.groups)
            # Options may stand between the new words, as in `uv run --frozen pytest`.
            wrapped = command and span.groups["0"].strip() in new and in_place.already(command, new)
            if not (wrapped or _surrounds(new, text, span.start, span.end)):
                yield Splice(offset + span.start, offset + span.end, new, offset >= 0)
        if spans:
            return


def _surrounds(new: str, text: str, start: int, end: int) -> bool:
    """Whether the new text already stands around the span, as `uv run pytest` does around `pytest`."""
    return len(new) >= end - start and new in text[max(0, end - len(new)) : start + len(new)]


def _apply(splices: list[Splice], text: str) -> Rewritten | None:
    pieces: list[str] = []
    swaps: dict[tuple[str, str], None] = {}
    position = 0
    for splice in sorted(splices, key=lambda splice: splice.start):
        if splice.start >= position:
            pieces += text[position : splice.start], splice.text
            swaps[text[splice.start : splice.end], splice.text] = None
            position = splice.end
    result = "".join([*pieces, text[position:]])
    return Rewritten(result, tuple(swaps)) if result != text else None


def _substitute(trigger: Trigger, original: str) -> Rewritten | None:
    text = original
    for pattern in (*trigger.patterns, *trigger.also):
        if (template := pattern.replacement) is not None:
            spans = scan(pattern, text, fold(text))
            done = _apply([Splice(s.start, s.end, fill(template, s.groups), True) for s in spans], text)
            text = done.text if done else text
    return Rewritten(text, ((original, text),)) if text != original else None


ACTION = Action(
    "transform",
    deliver,
    prepare,
    needs="input",
    fallback="it blocks and names the replacement",
    inserts=inserts,
)
