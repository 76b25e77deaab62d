"""The three kinds of feature, and which of them a rule uses.

A feature is one module in triggers/, conditions/ or actions/. It states all that is peculiar to it in one
record, and is imported by its name when a rule first needs it.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Any, Literal, NamedTuple

from nudges.engine.context import Context, Observation
from nudges.engine.hit import Hit
from nudges.engine.memory import Session
from nudges.engine.prefilter import Entry
from nudges.front.literals import AFTER, SHARED_BUCKET, SHELL_READ, SHELL_WRITE, WATCHED_EDIT
from nudges.model.event import Event
from nudges.model.rule import Literals, Pattern, Rule, Trigger
from nudges.model.verdict import Verdict

Stage = Literal["refuse", "delay", "transform", "advise", "filter"]
# A bucket of the prefilter, and the literals that an event in it has to contain.
Interest = tuple[str, Literals]
# For a kind of event, what an agent's reply to it can carry.
Capabilities = Callable[[str], frozenset[str]]

# Actions are delivered in this order. The stages that may refuse come first:
#   refuse      says no
#   delay       says "not yet", a bounded number of times
REFUSING: tuple[Stage, ...] = ("refuse", "delay")
# The others are delivered only if the call goes on:
#   transform   changes the call, so it is matched first, and all other rules judge the result
#   advise      adds text
#   filter      works on the result that all the others have left, so it is prepared last
GOING_ON: tuple[Stage, ...] = ("transform", "advise", "filter")
STAGES = (*REFUSING, *GOING_ON)

TURN_KINDS = ("prompt", "pause")  # The events that tell where a turn begins.
OWN_MODULES = ("shell", "edit", "read", "tool", "topic", "subagent")  # Of the kinds of trigger.
NO_MATCH = "no pattern matches"

# By a rule's field, the module of its condition. They are judged in this order, the cheapest first.
CONDITIONS = {
    **dict.fromkeys(("role", "by", "harness", "scope"), "caller"),
    "source": "source",
    **dict.fromkeys(("env", "installed"), "environment"),
    "handler": "handler",
    "exists": "exists",
    "branch": "branch",
    "pushes": "pushes",
    "args": "args",
    "shown": "shown",
    "searches": "searches",
    **dict.fromkeys(("failed", "output"), "result"),
    "says": "says",
    **dict.fromkeys(("changed", "unchanged"), "changed"),
    "adds": "adds",
    "loses": "loses",
    "instruction": "instruction",
    "run": "run",
}


class TriggerKind(NamedTuple):
    concerns: Callable[[Rule, Trigger, Event], bool]  # Whether it is for this kind of event at all.
    match: Callable[[Rule, Trigger, Context], Hit | None]
    listens: Callable[[Rule, Trigger], Iterable[Interest]]
    # Completes the event that an example stands for, from the trigger's value and all options of `try`.
    example: Callable[[Event, str, Mapping[str, str]], Event]
    watches: Callable[[Rule], bool] | None = None  # Whether it has to learn what shell commands change.
    is_costly: Callable[[Rule], bool] | None = None  # Whether the conditions had better be tried first.
    no_match: Callable[[Rule], str] | None = None  # What `try --why` says in place of NO_MATCH.
    has_place: bool = False  # Its patterns go by where a file is or a command runs, not where the agent is.


class Condition(NamedTuple):
    # The hit, with whatever the condition adds to it, or else the reason that `try --why` prints.
    judge: Callable[[Hit, Context], Hit | str]
    listens: Callable[[Rule], Iterable[Interest]] | None = None  # Beyond the rule's triggers.
    observe: Callable[[Rule, Context], Observation | None] | None = None
    watches: Callable[[Rule], Sequence[Trigger]] | None = None  # Files that shell commands may change.
    waits: Callable[[Rule], bool] | None = None  # It is about a call's result, and is judged after the call.
    limitation: Callable[[Rule, str, Capabilities], str] | None = None  # As for an action.
    inserts: Callable[[Rule], str | None] | None = None  # The same.


class Action(NamedTuple):
    stage: Stage
    # Adds its hits to the verdict so far. The journal is locked, so it has to be quick and ask for no facts.
    deliver: Callable[[Sequence[Hit], Session, Verdict], Verdict]
    # Does the slow work first, with nothing locked. It may drop hits, or hand them to another action.
    prepare: Callable[[Sequence[Hit], Context], Sequence[Hit]] | None = None

    # These three are what `doctor` goes by.
    needs: str = ""  # The capability that a reply must have; see `Adapter.delivers`.
    fallback: str = ""  # What it does without that, where the reply can still refuse.
    limitation: Callable[[Rule, str, Capabilities], str] | None = (
        None  # What else is lost at a kind of event.
    )

    guards: bool = False  # It protects something, so it also judges what shell commands read and write.
    holds_back: bool = False  # It keeps something from going ahead, so a person can allow that.
    is_costly: bool = False  # It is not even prepared for a call that is refused already.
    counts_as: Mapping[str, str] = {}  # Kinds of event that it takes for another kind.
    counts_turns: Callable[[Rule], bool] | None = None  # Whether it has to know where a turn begins.
    listens: Callable[[Rule], Iterable[Interest]] | None = None  # Beyond the rule's triggers.
    observe: Callable[[Rule, Context], Observation | None] | None = None
    # The words that it may put into a command, which can wake other rules. None is any words at all.
    inserts: Callable[[Rule], str | None] | None = None
    waits: Callable[[Rule], bool] | None = None  # As for a condition.
    # If it names any, only these events can make the rule fire, whatever its triggers listen to.
    wakes_on: Callable[[Rule], Sequence[Interest]] | None = None


def trigger_kind(on: str) -> TriggerKind:
    kind: TriggerKind = _module("triggers", on if on in OWN_MODULES else "text").TRIGGER
    return kind


def conditions_of(rule: Rule) -> list[Condition]:
    names = {module: None for field, module in CONDITIONS.items() if _is_set(getattr(rule, field))}
    return [_module("conditions", name).CONDITION for name in names]


def action_of(rule: Rule) -> Action:
    return action_named(rule.action)


def beyond_triggers(rule: Rule) -> list[Action | Condition]:
    return [action_of(rule), *conditions_of(rule)]


def action_named(name: str) -> Action:
    action: Action = _module("actions", name).ACTION
    return action


def action_names() -> list[str]:
    from pkgutil import iter_modules  # noqa: PLC0415 - It is slow to import, and no hook needs it.

    return [module.name for module in iter_modules(import_module("nudges.engine.actions").__path__)]


def is_after(rule: Rule, trigger: Trigger) -> bool:
    """Whether the trigger is matched after a call instead of before it. What a hint `wants` never is."""
    if not any(trigger is own for own in rule.triggers):
        return False
    if trigger.on == "edit":
        return rule.run is not None
    return any(feature.waits and feature.waits(rule) for feature in beyond_triggers(rule))


def by_patterns(
    rule: Rule, trigger: Trigger, literals: Callable[[Pattern], Literals] = lambda pattern: pattern.literals
) -> Iterator[Interest]:
    """What most triggers listen to: events of their own kind, with the literals of any one pattern."""
    bucket = SHARED_BUCKET.get(trigger.on, trigger.on)
    if is_after(rule, trigger):
        bucket = AFTER + bucket
    if not trigger.patterns:
        yield bucket, ()
    for pattern in trigger.including:
        yield bucket, (*literals(pattern), *in_package(rule, pattern))


def in_package(rule: Rule, pattern: Pattern) -> Literals:
    """A package's glob matches only paths that have each of its folders in them."""
    names = rule.area.package.split("/") if pattern.kind == "glob" else ()
    return tuple((name.lower(),) for name in names if name and name.isascii())


def concerned(rule: Rule, triggers: Sequence[Trigger], event: Event) -> list[Trigger]:
    """A trigger that is matched after a call concerns the calls that it would concern beforehand."""
    chosen = []
    for trigger in triggers:
        concerns = trigger_kind(trigger.on).concerns
        if is_after(rule, trigger):
            applies = event.after and concerns(rule, trigger, event._replace(after=False))
        else:
            applies = concerns(rule, trigger, event)
        if applies:
            chosen.append(trigger)
    return chosen


def first_match(rule: Rule, triggers: Sequence[Trigger], context: Context) -> Hit | None:
    for trigger in triggers:
        kind = trigger_kind(trigger.on)
        has_place = (kind.has_place and trigger.patterns) or rule.changed
        if (has_place or _stands_in_area(context)) and (hit := kind.match(rule, trigger, context)):
            return hit
    return None


def watched(rule: Rule) -> list[Trigger]:
    """The files whose changes by shell commands the rule has to learn of."""
    own = (one for one in rule.triggers if (watches := trigger_kind(one.on).watches) and watches(rule))
    further = (
        one for condition in conditions_of(rule) if condition.watches for one in condition.watches(rule)
    )
    return [*own, *further]


def guards(rule: Rule) -> bool:
    """A rule with a program does, whatever its failure leads to."""
    return action_of(rule).guards or rule.run is not None


def watches_tree(rule: Rule) -> bool:
    return bool(watched(rule))


def counts_turns(rule: Rule) -> bool:
    """Whether it has to know where a turn begins. An allowance from a prompt lasts for one."""
    counts = action_of(rule).counts_turns
    return can_be_allowed(rule) or (counts is not None and counts(rule))


def can_be_allowed(rule: Rule) -> bool:
    """A program's failure, an unsafe rewrite and a new waiver hold something back too."""
    action = action_of(rule)
    return action.holds_back or bool(rule.run or rule.adds) or bool(action.inserts)


def judges_shell_writes(rule: Rule) -> bool:
    if rule.adds:
        return rule.adds.counts == "new"
    return rule.watch and not rule.loses and _sees_through_the_shell(rule) and bool(rule.on("edit"))


def judges_shell_reads(rule: Rule) -> bool:
    return _sees_through_the_shell(rule) and bool(rule.on("read"))


def _sees_through_the_shell(rule: Rule) -> bool:
    """A guard has to work however a file is reached, and so has an instruction file, which comes once.

    Any other hint on every `cat` would only be noise.
    """
    return guards(rule) or rule.instruction is not None


def meet_conditions(hit: Hit, context: Context) -> Hit | str:
    """The hit, or the reason of the first condition that is not met."""
    for condition in conditions_of(hit.rule):
        judged = condition.judge(hit, context)
        if isinstance(judged, str):
            return judged
        hit = judged
    return hit


def by_action(hits: Iterable[Hit]) -> list[tuple[Action, list[Hit]]]:
    """The hits of each action, in the order of the stages."""
    groups: dict[str, list[Hit]] = {}
    for hit in hits:
        groups.setdefault(hit.rule.action, []).append(hit)
    actions = [(action_named(name), groups[name]) for name in sorted(groups)]
    return sorted(actions, key=lambda pair: STAGES.index(pair[0].stage))


def index(rules: Sequence[Rule]) -> dict[str, list[Entry]]:
    """The prefilter's table: for each bucket, the rules that fire at, or record, its events."""
    table: dict[str, list[Entry]] = {}
    for position, rule in enumerate(rules):
        words = next((one.inserts(rule) for one in beyond_triggers(rule) if one.inserts), "")
        native_to = rule.handler.native_to if rule.handler else ()
        interests = dict.fromkeys(_to_fire(rule), True) | dict.fromkeys(_to_record(rule), False)
        for (bucket, literals), fires in interests.items():
            table.setdefault(bucket, []).append(Entry(position, literals, words, fires, native_to))
    for bucket in table.keys() & {SHELL_READ, SHELL_WRITE}:  # A rewrite may make a command read or write.
        table[bucket] += [entry for entry in table.get("shell", ()) if entry.may_rewrite]
    return table


def _stands_in_area(context: Context) -> bool:
    area = context.facts.area
    return area.is_edited or area.covers(context.facts.here())


def _is_set(value: object) -> bool:
    return bool(value) or value is False


def _to_fire(rule: Rule) -> Iterable[Interest]:
    wakes_on = action_of(rule).wakes_on
    of_triggers = (
        one for trigger in rule.triggers for one in trigger_kind(trigger.on).listens(rule, trigger)
    )
    return (wakes_on and wakes_on(rule)) or of_triggers


def _to_record(rule: Rule) -> Iterator[Interest]:
    for feature in beyond_triggers(rule):
        if feature.listens:
            yield from feature.listens(rule)
    if watches_tree(rule):
        # A prompt or a stop shows that an agent's unfinished commands are not going to run.
        yield from ((bucket, ()) for bucket in (SHELL_WRITE, AFTER + SHELL_WRITE, "prompt", "stop"))
        # An edit has to be known, so that a command which runs meanwhile is not blamed for it.
        for files in watched(rule):
            yield from ((WATCHED_EDIT, literals) for _, literals in by_patterns(rule, files))
    if counts_turns(rule):
        yield from ((kind, ()) for kind in TURN_KINDS)


@cache
def _module(package: str, name: str) -> Any:
    return import_module(f"nudges.engine.{package}.{name}")
