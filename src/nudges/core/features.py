"""The three kinds of feature, and which of them a rule uses.

A feature is one module in triggers/, conditions/ or actions/. It states all that is peculiar to it in one
record, and is imported by its name when a rule first needs it.
"""

from __future__ import annotations

from nudges.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any, Literal

    from nudges.core.context import Context, Observation
    from nudges.core.hit import Hit
    from nudges.core.memory import Session
    from nudges.core.rule import Literals, Rule, Trigger
    from nudges.core.verdict import Verdict

    Stage = Literal["refuse", "delay", "run", "transform", "advise"]
    # A bucket of the prefilter, and the literals that an event in it has to contain.
    Interest = tuple[str, Literals]

# Actions are delivered in this order. The stages that may refuse come first:
#   refuse      says no
#   delay       says "not yet", a bounded number of times
#   run         starts a program, so it is not even prepared for a call that an earlier stage refuses
REFUSING: tuple[Stage, ...] = ("refuse", "delay", "run")
# The others are delivered only if the call goes on:
#   transform   changes the call, so it is matched first, and all other rules judge the result
#   advise      adds text
GOING_ON: tuple[Stage, ...] = ("transform", "advise")
STAGES = (*REFUSING, *GOING_ON)

# By a rule's field, the module of its condition. They are judged in this order, the cheapest first.
CONDITIONS = {
    **dict.fromkeys(("role", "by", "harness", "scope"), "caller"),
    "exists": "exists",
    "branch": "branch",
    "changed": "changed",
}


class Action(Record):
    stage: Stage
    # Adds its hits to the verdict so far. The journal is locked, so it has to be quick and ask for no facts.
    deliver: Callable[[Sequence[Hit], Session, Verdict], Verdict]
    # Does the slow work first, with nothing locked. It may drop hits, or hand them over to another action.
    prepare: Callable[[Sequence[Hit], Context], Sequence[Hit]] | None = None
    needs: str = ""  # The capability that a reply must have; see `Harness.delivers`.
    listens: Callable[[Rule], Iterable[Interest]] | None = None  # Beyond the rule's triggers.
    observe: Callable[[Rule, Context], Observation | None] | None = None


class Condition(Record):
    # The hit, with whatever the condition adds to it, or else the reason that `try --why` prints.
    judge: Callable[[Hit, Context], Hit | str]
    listens: Callable[[Rule], Iterable[Interest]] | None = None  # Beyond the rule's triggers.
    observe: Callable[[Rule, Context], Observation | None] | None = None
    # The files whose changes by shell commands it has to learn of.
    watches: Callable[[Rule], Trigger | None] | None = None


def conditions_of(rule: Rule) -> list[Condition]:
    names = dict.fromkeys(module for field, module in CONDITIONS.items() if getattr(rule, field))
    return [_module("conditions", name).CONDITION for name in names]


def meet_conditions(hit: Hit, context: Context) -> Hit | str:
    """The hit, or the reason of the first condition that is not met."""
    for condition in conditions_of(hit.rule):
        judged = condition.judge(hit, context)
        if isinstance(judged, str):
            return judged
        hit = judged
    return hit


def action_of(rule: Rule) -> Action | None:
    action: Action | None = _module("actions", rule.action).ACTION if rule.action == "optimize" else None
    return action


def _module(package: str, name: str) -> Any:
    if (package, name) not in _loaded:
        _loaded[package, name] = __import__(f"nudges.core.{package}.{name}", fromlist=["__name__"])
    return _loaded[package, name]


_loaded: dict[tuple[str, str], Any] = {}
