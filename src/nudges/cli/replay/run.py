"""Judging past moments the way a hook judges a present one: the same parsers, prefilter and core."""

import itertools
import math
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from nudges.agents import registry
from nudges.agents.transcripts.lines import Reading
from nudges.agents.transcripts.moments import LONGEST_COMMAND, Moment, Transcript
from nudges.cli.replay import limits, sessions
from nudges.cli.replay.origin import Origin
from nudges.cli.replay.past import Files, Recent, ReplayWorkspace
from nudges.engine import prefilter
from nudges.engine.context import Context
from nudges.engine.decide import apply_actions, match_rules
from nudges.engine.facts import Unavailable
from nudges.engine.features import index
from nudges.engine.matching.excerpts import clip
from nudges.model.event import Event
from nudges.model.rule import Rule
from nudges.model.verdict import Verdict, rule_of
from nudges.projects.project import Project
from nudges.state.journal.tally import FIRED, Tally
from nudges.system import fs


@dataclass(frozen=True)
class Example:
    at: float
    agent: str
    action: str
    text: str
    transcript: str
    line: int


class Replay:
    """Feed it sessions, then read `tally`, `examples` and `faults`. Each example of a rule is different."""

    def __init__(self, rules: Sequence[Rule], root: str, since: float = 0, examples: int = 3) -> None:
        self.rules = [rule for rule in rules if not limits.reasons(limits.UNJUDGED, rule)]
        self.tally = Tally(since=since)
        self.examples: defaultdict[str, dict[str, Example]] = defaultdict(dict)
        self.faults: defaultdict[str, Counter[str]] = defaultdict(Counter)  # By rule; "" for no rule's.
        self.sessions = self.calls = 0
        self.period: tuple[float, float] | None = None
        self.doubts: dict[str, None] = {}  # About where the project's root was, in the order of the sessions.
        self._project = Project.at(root)
        self._since = since
        self._most_examples = examples
        self._buckets = index(self.rules)

    def play(self, session: Sequence[Transcript], reading: Reading, deadline: float = math.inf) -> None:
        """`deadline` is on the monotonic clock."""
        memory, files, clock = Recent(self.rules), Files(), 0.0
        origin = Origin(session[0].cwd, self._project)
        for moment in sessions.moments(session, reading):
            if time.monotonic() > deadline:
                break
            # To the core, a clock that goes back would end every cooldown.
            clock = max(clock, moment.at)
            if (event := _event(moment, clock, origin)) is None:
                if moment.payload["hook_event_name"] == "PreToolUse":
                    reading.left_out["unhooked"] += 1
                continue
            facts = ReplayWorkspace(event, moment, origin, files)
            verdict = self._judge(event, moment, memory, facts)
            moment.refused, moment.rewritten = bool(verdict.refusal), verdict.text
            if moment.applied:
                facts.apply()
            # The readers give the end of a command. Of any other call, they say only that it succeeded.
            if moment.applied and not moment.refused and event.kind != "shell":
                ended = registry.adapter(event.agent).with_capabilities(
                    event._replace(after=True, succeeded=True)
                )
                self._judge(ended, moment, memory, facts)
        if clock > self._since:
            self.sessions += 1
            if origin.doubt:
                self.doubts[origin.doubt] = None

    def _judge(self, event: Event, moment: Moment, memory: Recent, facts: ReplayWorkspace) -> Verdict:
        rules = self._concerned(event, facts)
        context = match_rules(event, rules, memory, facts)
        _skip_in_other_checkouts(rules, context, facts)
        verdict = apply_actions(context, event.at)
        memory.add(verdict.rows)
        self.tally.add(verdict.rows)
        if event.at >= self._since:
            self._note(moment, context, verdict)
        return verdict

    def _concerned(self, event: Event, facts: ReplayWorkspace) -> list[Rule]:
        chosen = prefilter.candidates(
            event, lambda name: self._buckets.get(name, ()), lambda path: [facts.whole(path)]
        )
        return [self.rules[position] for position in chosen]

    def _note(self, moment: Moment, context: Context, verdict: Verdict) -> None:
        event = context.event
        first, last = self.period or (event.at, event.at)
        self.period = min(first, event.at), max(last, event.at)
        if event.tool and not event.after:
            self.calls += 1
        for fault in verdict.faults:
            self.faults[rule_of(fault)][fault] += 1
        for row in verdict.rows:
            if row.what in FIRED:
                text, kept = _subject(row.rule, context), self.examples[row.rule]
                kept.pop(text, None)
                kept[text] = Example(row.at, row.agent, row.what, text, moment.transcript.path, moment.line)
                if len(kept) > self._most_examples:
                    del kept[next(iter(kept))]


def _skip_in_other_checkouts(rules: Sequence[Rule], context: Context, facts: ReplayWorkspace) -> None:
    """A hook follows a command into another checkout. Of that one, a transcript tells nothing."""
    if context.shell is None or context.event.after:
        return
    settled = {hit.rule.name for hit in (*context.runs, *context.hits)} | set(map(rule_of, context.faults))
    for rule in rules:
        if (rule.folders or rule.area.package) and rule.name not in settled:
            found = (
                context.shell.find(one, facts, facts.may_be_another_checkout) for one in rule.on("shell")
            )
            if any(itertools.chain(*found)):
                context.skip(rule, Unavailable("the command ran in what may have been another checkout"))


def _event(moment: Moment, clock: float, origin: Origin) -> Event | None:
    adapter, before = registry.adapter(moment.transcript.agent), moment.before
    event = adapter.parse(moment.payload, "")
    if event is None or (before and before.refused):
        return None
    if before and before.rewritten is not None:
        event = event._replace(text=before.rewritten)
    if event.kind == "shell" and len(event.text) > LONGEST_COMMAND:
        fault = f"only the first {LONGEST_COMMAND >> 10} KB of a command were judged."
        event = event._replace(text=event.text[:LONGEST_COMMAND], fault="" if event.after else fault)
    launch = moment.transcript.cwd
    cwd = origin.local(fs.join(launch, event.cwd))
    return adapter.with_capabilities(
        event._replace(at=clock, cwd=cwd, launch=origin.local(launch), **moment.refined)
    )


def _subject(name: str, context: Context) -> str:
    """What the rule fired on, in one line."""
    event = context.event
    summary = next(hit.summary for hit in (*context.runs, *context.hits) if hit.rule.name == name)
    return summary or clip(event.text or event.tool or event.kind)
