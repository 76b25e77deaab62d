"""Trying rules on a made-up event, for `nudges try` and the rules' examples. No state is read or changed."""

from __future__ import annotations

import time
from collections.abc import Container, Mapping, Sequence
from typing import TYPE_CHECKING, cast

from nudges import harnesses
from nudges.config import keys
from nudges.core import features
from nudges.core.context import Context
from nudges.core.decide import apply_actions, match_rules
from nudges.core.event import Event
from nudges.core.matching.edits import unix
from nudges.core.memory import Memory
from nudges.core.rule import Argv, Example, Rule
from nudges.core.verdict import Verdict
from nudges.project import Project
from nudges.workspace.facts import Workspace

if TYPE_CHECKING:
    from nudges.core.event import Kind

UNDELIVERED = "it is not delivered here"


class DryRunWorkspace(Workspace):
    """The real project, except for what the options suppose."""

    def __init__(
        self, project: Project, cwd: str, approved: Container[Argv], options: Mapping[str, str]
    ) -> None:
        super().__init__(project, cwd, approved=approved)
        self._options = options

    def read(self, path: str) -> str | None:
        return unix(self._options["before"]) if "before" in self._options else super().read(path)

    def branch(self, folder: str = "") -> str | None:
        return self._options.get("branch") or super().branch(folder)


def event_of(options: Mapping[str, str]) -> Event:
    """`options` are those of `nudges try`, with exactly one trigger among them."""
    ((key, subject),) = ((key, value) for key, value in options.items() if key in keys.TRIGGERS)
    event = Event(
        cast("Kind", subject if key == "on" else key),
        at=time.time(),
        session="trial",
        turn="trial",
        agent="trial" if options.get("role") == "worker" or subject == "subagent-stop" else "",
        by=options.get("by", "agent"),
        text=options.get("content", "(the task)"),
    )
    event = features.trigger_kind(key).example(event, subject, options)
    if "harness" not in options or event.kind not in keys.AGENT_KINDS:
        return event
    harness = harnesses.load(options["harness"])
    event = harness.with_capabilities(_as_its_tool(event, harness.kinds_of_tools()))
    return event.replace(can=event.can - {"optimize"})


def _as_its_tool(event: Event, kinds: Mapping[str, str]) -> Event:
    """A real call has both a tool's name and a kind, and a rule may go by either."""
    if event.tool:
        return event.replace(kind=kinds.get(event.tool, "tool"))
    return event.replace(tool=next((name for name, kind in kinds.items() if kind == event.kind), ""))


def attempt(
    options: Mapping[str, str],
    rules: Sequence[Rule],
    project: Project,
    approved: Container[Argv],
    cwd: str = "",
) -> tuple[Context, Verdict]:
    event = event_of(options)
    context = match_rules(event, rules, Memory(), DryRunWorkspace(project, cwd, approved, options))
    return context, apply_actions(context, event.at)


def failure(rule: Rule, example: Example, project: Project) -> str:
    """Why the example does not come out as its rule says; empty if it does.

    The result depends on no checkout: a file starts empty, and a condition is met unless the example sets it.
    """
    options = {"before": "", **dict(example.options)}
    unset = {key: getattr(Rule, key) for key in ("branch", "role", "by", "harness") if key not in options}
    context, verdict = attempt(
        options, [rule.replace(exists=(), changed=None, **unset)], project, rule.programs
    )
    if context.faults:
        return " ".join(verdict.faults)
    fired = bool(context.hits)
    if fired == example.fires:
        return ""
    return (
        "should be quiet, but fires"
        if fired
        else f"should fire, but {context.quiet.get(rule.name, UNDELIVERED)}"
    )
