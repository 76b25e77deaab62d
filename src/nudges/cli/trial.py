"""Trying rules on a made-up event, for `nudges try` and the rules' examples.

No state is read or changed, and no `run` action is carried out.
"""

import time
from collections.abc import Collection, Container, Mapping, Sequence
from typing import Any, NamedTuple, cast

from nudges.agents import registry
from nudges.engine import features
from nudges.engine.context import Context
from nudges.engine.decide import apply_actions, match_rules
from nudges.engine.facts import Repository, Version
from nudges.engine.matching.edits import unix
from nudges.engine.memory import Memory
from nudges.model.event import GIT, STOPS, TOOLS, Event, Kind
from nudges.model.fingerprint import digest
from nudges.model.rule import Example, Invocation, Rule
from nudges.model.verdict import Verdict
from nudges.projects.project import Project
from nudges.rules import keys
from nudges.state import approvals
from nudges.system import fs
from nudges.workspace.facts import Workspace
from nudges.workspace.git_action import GitAction

# Those of `nudges try`, with exactly one trigger among them.
Options = Mapping[str, Any]

UNDELIVERED = "it is not delivered here"
# By each option of an example, the fields of a rule that are taken as met without it.
_SAME_NAME = (
    "branch",
    "role",
    "by",
    "harness",
    "new",
    "ignored",
    "args",
    "output",
    "failed",
    "says",
    "source",
)
SUPPOSED_BY = {name: (name,) for name in _SAME_NAME} | {"changed": ("changed", "unchanged")}


class Trial(NamedTuple):
    verdict: Verdict
    context: Context  # Before the call.
    fired: frozenset[str]  # The names of the rules with a hit, delivered or not.
    quiet: Mapping[str, str]


class DryRunWorkspace(Workspace):
    """The real project, except for what the options suppose."""

    def __init__(self, project: Project, cwd: str, approved: Container[Invocation], options: Options) -> None:
        is_real_git = options.get("on") in GIT and project.git_root and "changed" not in options
        by_git = GitAction(options["on"], (), "", project) if is_real_git else None
        is_kept = None if options.get("undo") else lambda _: False
        super().__init__(project, cwd, approved=approved, by_git=by_git, is_kept=is_kept)
        self._options = options
        self.is_after = False

    def read(self, path: str) -> str | None:
        return unix(self._options["before"]) if "before" in self._options else super().read(path)

    def digest_of(self, path: str) -> str:
        return digest(self.read(path))

    def branch(self, folder: str = "") -> str | None:
        return self._options.get("branch") or (None if "example" in self._options else super().branch(folder))

    def repository(self, folder: str = "") -> Repository:
        """Whatever the checkout has, an example is in a repository whose default branch is main."""
        return Repository(("main",), ("main",)) if "example" in self._options else super().repository(folder)

    def pushed(self) -> Sequence[str]:
        return [f"refs/heads/{self.branch()}"] if self._options.get("on") == "pre-push" else []

    def is_ignored(self, path: str) -> bool:
        supposed: bool | None = self._options.get("ignored")
        return super().is_ignored(path) if supposed is None else supposed

    def is_file(self, path: str) -> bool:
        """A file that is supposed to be written is there afterwards."""
        is_supposed = self._options.keys() & {"example", "changed"} or self.is_after
        return bool(is_supposed) or super().is_file(path)

    def is_committed(self, path: str) -> bool:
        if "new" in self._options or "example" in self._options:
            return self._options.get("new") is False
        return super().is_committed(path)

    def lacks_folder(self, path: str) -> bool:
        return "example" not in self._options and super().lacks_folder(path)

    def secret_values(self) -> Mapping[str, str]:
        return {} if "example" in self._options else super().secret_values()

    def not_secret(self, values: Collection[str]) -> Collection[str]:
        return () if "example" in self._options else super().not_secret(values)

    def staged_texts(self, path: str) -> tuple[str, str]:
        if "content" in self._options:
            return self._options.get("before", ""), self._options["content"]
        return super().staged_texts(path)

    def versions(self) -> Sequence[Version]:
        return ()

    def is_new(self, path: str) -> bool | None:
        is_new: bool | None = self._options.get("new", super().is_new(path))
        return not self.exists(self.places(path)[0].path) if is_new is None else is_new

    def changes(self) -> Sequence[str] | None:
        return list(self._options["changed"]) if "changed" in self._options else super().changes()


def event_of(options: Options) -> Event:
    ((key, subject),) = ((key, value) for key, value in options.items() if key in keys.TRIGGERS)
    event = Event(
        cast("Kind", subject if key == "on" else key),
        at=time.time(),
        session="trial",
        turn="trial",
        subagent_id="trial" if options.get("role") == "worker" or subject == "subagent-stop" else "",
        by=options.get("by", "agent"),
        text=options.get("content", "(the task)"),
        arguments=dict(options.get("args", ())),
        message=options.get("says", "") if subject in STOPS else None,
    )
    event = features.trigger_kind(key).example(event, subject, options)
    if "harness" not in options or event.kind not in keys.AGENT_KINDS:
        return event
    adapter = registry.adapter(options["harness"])
    event = adapter.with_capabilities(_as_its_tool(event, adapter.kinds_of_tools()))
    return event._replace(
        can=event.can - {"optimize"}, message=event.message if "message" in event.can else None
    )


def attempt(
    options: Options, rules: Sequence[Rule], project: Project, approved: Container[Invocation], cwd: str = ""
) -> Trial:
    """A tool's call is judged before it runs and then, unless it is refused, with its supposed result."""
    event, facts = event_of(options)._replace(launch=cwd), DryRunWorkspace(project, cwd, approved, options)
    context = match_rules(event, rules, Memory(), facts)
    verdict = apply_actions(context, event.at)
    hits, quiet = [*context.runs, *context.hits], dict(context.quiet)
    waiting = [rule for rule in rules if any(features.is_after(rule, trigger) for trigger in rule.triggers)]
    if event.kind == "shell" and "output" in options:  # A note may come with the failure.
        given = {row.rule for row in verdict.rows}
        waiting += (rule for rule in rules if rule.note and rule.name not in given)
    if event.kind in TOOLS and verdict.refusal:
        quiet |= {rule.name: "it comes after the call, which is refused" for rule in waiting}
    elif event.kind in TOOLS:
        ended = event._replace(
            after=True,
            text=verdict.text or event.text,
            succeeded=not options.get("failed"),
            output=options.get("output", ""),
            result=options.get("output", ""),
        )
        facts.is_after = True
        after = match_rules(ended, waiting, Memory(), facts)
        verdict = _joined(verdict, apply_actions(after, event.at))
        hits, quiet = hits + after.runs + after.hits, quiet | after.quiet
    return Trial(verdict, context, frozenset(hit.rule.name for hit in hits), quiet)


def failure(rule: Rule, example: Example, project: Project) -> str:
    """Why the example does not come out as its rule says; empty if it does.

    The result depends on no checkout: a file starts empty, and a condition is met unless the example sets it.
    The example of a package's rule takes place in that package's folder.
    """
    approved = approvals.review(project, [rule]).commands
    options = {"example": True, "before": "", **dict(example.options)}
    fields = (field for option, fields in SUPPOSED_BY.items() if option not in options for field in fields)
    rule = rule._replace(
        exists=(), loses=(), env=(), installed=(), **{field: Rule._field_defaults[field] for field in fields}
    )
    if rule.run and "changed" not in options:  # Its `{files}` would be empty, and so it would not run.
        rule = rule._replace(run=rule.run._replace(placeholder=""))
    trial = attempt(options, [rule], project, approved, fs.join(project.root, rule.area.package))
    if trial.verdict.faults and not trial.fired:
        return " ".join(trial.verdict.faults)
    if bool(trial.fired) == example.fires:
        return ""
    if trial.fired:
        return "should be quiet, but fires"
    return f"should fire, but {trial.quiet.get(rule.name, UNDELIVERED)}"


def _as_its_tool(event: Event, kinds: Mapping[str, Kind]) -> Event:
    """A real call has both a tool's name and a kind, and a rule may go by either."""
    if event.tool:
        return event._replace(kind=kinds.get(event.tool, "tool"))
    return event._replace(tool=next((name for name, kind in kinds.items() if kind == event.kind), ""))


def _joined(before: Verdict, after: Verdict) -> Verdict:
    joined = before.adding(after.hints, after.notes, after.faults)
    return joined._replace(
        rows=before.rows + after.rows, would_run=before.would_run + after.would_run, result=after.result
    )
