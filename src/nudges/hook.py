"""A hook behind the front: JSON in, JSON out, and exit 0 whatever happens. It has the one catch-all."""

import json
import os
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import BinaryIO, NoReturn

from nudges import system
from nudges.agents import active_entries, dialect, entries, registry
from nudges.agents.payloads import BadInput, Payload, read_payload, text
from nudges.engine.prefilter import CompiledRules
from nudges.front.paths import real
from nudges.front.variables import is_env_file
from nudges.model.event import GIT, Event
from nudges.model.fingerprint import fingerprint
from nudges.model.verdict import Verdict
from nudges.projects.call import CallProjects
from nudges.projects.project import NESTED_GUARD, Project, discover
from nudges.runtime import earlier_calls, faults, in_force, not_understood, skip_lists, skipped_edits
from nudges.runtime.in_force import RuleSets
from nudges.runtime.respond import TIME_TO_REPLY, Caller, respond
from nudges.state.session import SessionState
from nudges.state.store import Store
from nudges.system import fs, native
from nudges.workspace.calls import Baseline


def main(arguments: Sequence[str], only: str = "", start: bytes = b"") -> NoReturn:
    """`start` is what the front has read of the payload."""
    try:
        native.exit_when_signalled()
        for line in Hook(arguments, only).answer(start, sys.stdin.buffer):
            sys.stdout.buffer.write(f"{json.dumps(line)}\n".encode())
        sys.stdout.buffer.flush()
    except Exception as error:  # Wrong arguments or a closed pipe: there is nobody to reply to.
        print(f"nudges: {error}", file=sys.stderr, flush=True)
    finally:
        os._exit(0)  # With no time spent on tearing the interpreter down.


class Hook:
    """One run of `nudges hook AGENT [EVENT] [--local | --user]`. `only` limits it to one moment.

    Each step's result is kept on `self`, so that a fault in a later step loses none of it.
    """

    def __init__(self, arguments: Sequence[str], only: str = "") -> None:
        words = [word for word in arguments if word not in entries.SCOPE_FLAGS]
        if not 1 <= len(words) <= 2:
            raise BadInput("usage: nudges hook AGENT [EVENT] [--local | --user], with JSON on stdin")
        self.named = registry.adapter(words[0])
        self.adapter = self.named  # For the agent that really calls.
        self.entry = self.named  # For the agent whose entry it is. That is another if the caller borrows it.
        self.event_name = words[1] if len(words) > 1 else ""
        self.scope = entries.scope_in(arguments)
        self.only = only
        self._started = time.monotonic()
        self.payload: Payload = {}
        self.event = Event("unknown", can=frozenset({"note"}))
        self.project: Project | None = None
        self.verdict: Verdict | None = None
        self.baselines: list[Baseline] = []

    def answer(self, start: bytes, stdin: BinaryIO) -> list[Payload]:
        """The lines to print."""
        try:
            self.payload = read_payload(start, stdin)
            if self._parse():
                self._handle()
            return self._lines(self.verdict) if self.verdict else []
        except Exception as error:
            fault = str(error) if isinstance(error, BadInput) else faults.crash(error)
            return self._lines(faults.added(fault, self.verdict, self.event, self.project))

    def _lines(self, verdict: Verdict) -> list[Payload]:
        preface = self.adapter.preface(verdict) if self.adapter.preface else []
        reply = self.adapter.render(verdict, self.event, self.payload)
        return [*preface, reply] if reply else preface

    def _parse(self) -> bool:
        """From the payload to the event. Returns whether it is one for this hook."""
        if self.only:
            self.payload = dialect.with_event_name(self.payload, self.only)
        if self.named.caller:
            self.adapter = registry.adapter(self.named.caller(self.payload))
        if self.adapter.name in self.named.shared_with:
            self.entry = self.adapter
        event = self._event()
        if event is None or os.environ.get(NESTED_GUARD) == "1":
            return False
        launch = real(active_entries.launch_folder(self.adapter))
        event = event._replace(cwd=real(fs.join(launch, event.cwd)), launch=launch, payload=self.payload)
        self.event = event
        if self.adapter.refine and event.kind != "unknown":
            self.event = self.adapter.with_capabilities(self.adapter.refine(event, self.payload))
        return self.only in ("", self.event.kind)

    def _event(self) -> Event | None:
        if event := self.adapter.parse(self.payload, self.event_name):
            return self.adapter.with_capabilities(event)
        name = text(self.payload, "hook_event_name") or self.event_name
        if name.lower() in (known.lower() for known in (*self.adapter.events, *self.entry.events)):
            return None
        return not_understood.event(self.adapter, name, self.payload)

    def _handle(self) -> None:
        launched = self.project = discover(self.event.launch, self.event.launch)
        if active_entries.yields(self.adapter, self.entry, self.scope, launched):
            return
        with closing(Store()) as store:
            if self._is_a_copy(store, launched):
                return
            as_sent = self.event = earlier_calls.in_outermost_session(self.event, store)
            state = SessionState(store, as_sent.session, as_sent.launch, launched)
            if self.adapter is self.entry and earlier_calls.is_announced_again(as_sent, state):
                return
            self.event = earlier_calls.completed(as_sent, self.adapter, state)
            skipped_edits.take_in(as_sent.session, store)
            projects = self._projects(state, launched)
            rule_sets = {project: in_force.compiled(project, self.event) for project in projects.all}
            added = _complete_the_clone(self.event, launched, rule_sets)
            verdict = self.verdict = self._decide(state, projects, rule_sets, launched, added)
            verdict = self.verdict = self._in_place_of_git(verdict, rule_sets, launched)
            earlier_calls.record(self.event, verdict, self.adapter, state)
            _tell_the_desk(self.event, verdict, projects.here)

            # A prompt, a stop or a wait for the person changes what the next call has to do.
            is_plain_call = bool(as_sent.tool) and not (as_sent.waits or verdict.question)
            is_plain_call &= as_sent.kind not in ("exit-plan-mode", "subagent-stop")
            is_plain_call &= not _may_make_an_env_file(as_sent)
            if as_sent.session and (state.has_changed or not is_plain_call):
                store.remove_skip_lists(as_sent.session)
            repeated = earlier_calls.repeated(as_sent, self.adapter, state)
            if is_plain_call and repeated and self.adapter is self.entry:
                situation = skip_lists.Situation(repeated, projects, rule_sets, state, self.baselines)
                skip_lists.renew(self.named, self.event_name, self.payload, situation)

    def _is_a_copy(self, store: Store, launched: Project) -> bool:
        """Of hooks that get the same call and cannot tell each other apart, the first answers."""
        copies = active_entries.copies(self.adapter, self.entry, self.scope, self.payload, launched)
        if copies < 2:
            return False
        call = {key: value for key, value in self.payload.items() if key != "timestamp"}
        return store.claim(fingerprint(json.dumps(call))) % copies > 0

    def _timeout(self, launched: Project) -> float:
        entry = self.adapter, self.entry, self.scope, self.event_name
        return active_entries.timeout(*entry, self.payload, launched)

    def _in_place_of_git(self, verdict: Verdict, rule_sets: RuleSets, launched: Project) -> Verdict:
        """A commit or a push is judged now if Git's own hook is not going to call nudges."""
        event = self.event._replace(text=verdict.text or self.event.text)
        is_named = (hook.removeprefix("pre-") in event.text for hook in _git_hooks_of(rule_sets.values()))
        if event.kind != "shell" or event.after or verdict.refusal or not any(is_named):
            return verdict
        from nudges.stand_in import judged  # noqa: PLC0415 - Few hooks get here.

        return judged(verdict, event, rule_sets, self._started + self._timeout(launched) - TIME_TO_REPLY)

    def _projects(self, state: SessionState, launched: Project) -> CallProjects:
        home = launched if state.start == self.event.launch else discover(state.start, state.start)
        if self.adapter.source:
            home = home._replace(sources=(*home.sources, self.adapter.source(self.payload)))
        self.project = home
        projects = CallProjects(home, self.event, state.visited)
        for root in {home.root, projects.here.root}:
            state.store.see(root, self.adapter.name)
        return projects

    def _decide(
        self,
        state: SessionState,
        projects: CallProjects,
        rule_sets: RuleSets,
        launched: Project,
        news: Sequence[str],
    ) -> Verdict:
        event = self.event._replace(fault="")
        # Where there are no rules, a call that cannot be read is no loss.
        if projects.journal_project.sources:
            fault = not_understood.fault(self.event, self.adapter, projects.home.root, state.store)
            event = event._replace(fault=fault)
        found = in_force.follow(event, state, projects, rule_sets)
        rules, problems = in_force.rules_for(event, state, projects, rule_sets)
        caller = Caller(
            self.adapter.nested,
            lambda: self._timeout(launched),
            projects=projects,
            faults=[*news, *found],
            store=state.store,
            baselines=self.baselines,
            undo={one.git_root: rules.undo for one, rules in rule_sets.items() if rules.undo is not None},
            permissions=lambda: list(registry.settings(event.agent).permissions(event.launch, launched)),
        )
        verdict = respond(event, rules, projects.home, caller, problems)
        in_force.mute(event, state, verdict, rule_sets[projects.journal_project])
        return verdict


def _git_hooks_of(rule_sets: Iterable[CompiledRules]) -> set[str]:
    """Those at which there is a rule."""
    return {hook for rules in rule_sets for hook in GIT if hook in rules.buckets}


def _complete_the_clone(event: Event, project: Project, rule_sets: RuleSets) -> list[str]:
    """Returns what to tell the user."""
    if event.kind != "session-start" or not (project.git_root and project.has_rules):
        return []
    if fs.exists(project.first_session_file):
        return []
    from nudges.install import first_session  # noqa: PLC0415 - It is slow to import, and needed once.

    return first_session.complete(project, has_git_rules=bool(_git_hooks_of(rule_sets.values())))


def _may_make_an_env_file(event: Event) -> bool:
    """A skip list has the folders in which there was one when it was written."""
    words = [*event.text.split(), *(edit.path for edit in event.edits)]
    return not event.after and any(is_env_file(fs.basename(word.strip("'\";>"))) for word in words)


def _tell_the_desk(event: Event, verdict: Verdict, project: Project) -> None:
    if fs.exists(fs.join(system.xdg("STATE"), "desk", "on")):
        from nudges.desk import agents  # noqa: PLC0415 - Only who has turned notifications on pays for them.

        agents.observe(event, verdict, project)
