"""The hook path: JSON in, JSON out, and exit 0 whatever happens. It has the project's only catch-all."""

import json
import os
import sys
from collections.abc import Mapping, Sequence
from typing import BinaryIO, NoReturn

from nudges.agents import active_entries, dialect, registry
from nudges.agents.git import settings as git_settings
from nudges.agents.payloads import Payload, parse_json
from nudges.engine import prefilter
from nudges.model.event import GIT, OPENINGS, STOPS, Event
from nudges.model.rule import Rule
from nudges.model.verdict import Verdict
from nudges.projects import areas
from nudges.projects.call import CallProjects
from nudges.projects.project import NESTED_GUARD, Project, discover, real, spellings
from nudges.rules import cache
from nudges.runtime import faults, respond
from nudges.state.session import Trail
from nudges.system import folders, fs, native

LARGEST_PAYLOAD = 32 << 20
SCOPES = ("--local", "--user")


class BadInput(Exception):
    """The message quotes nothing of the payload."""


def main(arguments: Sequence[str], only: str = "") -> NoReturn:
    try:
        reply = Call(arguments, only).answer(sys.stdin.buffer)
        if reply:
            sys.stdout.buffer.write(f"{json.dumps(reply)}\n".encode())
            sys.stdout.buffer.flush()
    except Exception as error:  # Wrong arguments or a closed pipe: there is nobody to reply to.
        print(f"nudges: {error}", file=sys.stderr, flush=True)
    finally:
        # Tearing the interpreter down would take a fifth of a quiet call's time.
        os._exit(0)


class Call:
    """One run of `nudges hook HARNESS [EVENT] [--local | --user]`. `only` limits it to one moment."""

    def __init__(self, arguments: Sequence[str], only: str = "") -> None:
        words = [word for word in arguments if word not in SCOPES]
        if not 1 <= len(words) <= 2:
            raise BadInput("usage: nudges hook AGENT [EVENT] [--local | --user], with JSON on stdin")
        # `entry` is the agent that the command line names. `harness` is the one that really calls.
        self.entry = self.adapter = registry.adapter(words[0])
        self.name = words[1] if len(words) > 1 else ""
        self.scope = next((word[2:] for word in arguments if word in SCOPES), "project")
        self.only = only
        self.payload: Payload = {}
        self.event = Event("unknown", can=frozenset({"note"}))
        self.project: Project | None = None
        self.verdict: Verdict | None = None

    def answer(self, stdin: BinaryIO) -> Payload:
        try:
            self._handle(stdin)
            return self.adapter.render(self.verdict, self.event, self.payload) if self.verdict else {}
        except Exception as error:
            fault = str(error) if isinstance(error, BadInput) else faults.crash(error)
            verdict = faults.added(fault, self.verdict, self.event, self.project)
            return self.adapter.render(verdict, self.event, self.payload)

    def _handle(self, stdin: BinaryIO) -> None:
        """Each step is kept on `self`, so that a fault in a later one loses none of it."""
        self.payload = _read(stdin)
        if self.only:
            self.payload = dialect.with_event_name(self.payload, self.only)
        if self.entry.caller:
            self.adapter = registry.adapter(self.entry.caller(self.payload))
        parsed = self.adapter.parse(self.payload, self.name)
        if parsed is None or os.environ.get(NESTED_GUARD) == "1":
            return
        agent_dir = real(os.environ.get(self.adapter.project_variable) or _working_directory())
        cwd = real(fs.join(agent_dir, parsed.cwd))
        self.event = self.adapter.with_capabilities(parsed._replace(cwd=cwd, launch=agent_dir))
        launched = self.project = discover(agent_dir, agent_dir)
        trail = Trail(parsed.session, agent_dir, launched)
        try:
            self._judge(self._reach(trail, agent_dir, launched), trail, launched)
        finally:
            trail.save()

    def _reach(self, trail: Trail, agent_dir: str, launched: Project) -> CallProjects:
        home = self.project = launched if trail.start == agent_dir else discover(trail.start, trail.start)
        if self.adapter.source:
            home = home._replace(sources=(*home.sources, self.adapter.source(self.payload)))
        if self.adapter.shell_moves and self.event.kind == "shell":
            self.event = self.event._replace(cwd=trail.start_of_line(self.event))
        reach = CallProjects(home, self.event, trail.projects)
        home.note_heard(self.adapter.name)
        if reach.here is not home:
            reach.here.note_heard(self.adapter.name)
        return reach

    def _judge(self, reach: CallProjects, trail: Trail, launched: Project) -> None:
        event = self.event
        rule_sets = {project: _compiled_rules(project, event) for project in reach.projects}
        # A learned note is found by a failed command's output, so only then does the prefilter need that.
        needs_output = prefilter.may_have_failed(event) and any(
            prefilter.FAILURE in compiled.buckets for compiled in rule_sets.values()
        )
        if needs_output:
            event = self._refined()
        resting = trail.resting(event)
        chosen = {
            project: _candidates(event, reach, project, compiled, resting)
            for project, compiled in rule_sets.items()
        }
        for project, compiled in rule_sets.items():
            trail.note_files(project.root, compiled.files)
        vanished = trail.vanished({path for compiled in rule_sets.values() for path in compiled.files})
        entered = trail.follow(event, reach)
        faults = _gone(vanished, reach.home) + _unwired({project: rule_sets[project] for project in entered})
        has_problems = any(compiled.problems for compiled in rule_sets.values())
        needs_engine = any(chosen.values()) or has_problems or faults or _has_chores(event, reach)
        desk_is_on = os.access(fs.join(folders.xdg("STATE"), "desk", "on"), os.F_OK)
        if not (needs_engine or desk_is_on) or self._yields(launched):
            return
        if not needs_output:
            event = self._refined()
        if self.only not in ("", event.kind):
            return
        if needs_engine:
            native.exit_when_signalled()
            caller = respond.Caller(
                self.adapter.nested, lambda: self._patience(launched), reach=reach, faults=faults
            )
            rules, problems = _in_force(reach, rule_sets, chosen, trail.edited if event.kind in STOPS else ())
            self.verdict = respond.respond(event, rules, reach.home, caller, problems)
            trail.note_told(vanished)
            _note_rests(trail, event, self.verdict, rule_sets[reach.with_journal])
        if desk_is_on:
            from nudges.desk import agents  # noqa: PLC0415

            agents.observe(event, self.verdict, reach.here)

    def _refined(self) -> Event:
        if self.adapter.refine:
            self.event = self.adapter.with_capabilities(self.adapter.refine(self.event, self.payload))
        return self.event

    def _patience(self, project: Project) -> float:
        return active_entries.timeout(self.adapter, self.entry, self.scope, self.name, self.payload, project)

    def _yields(self, project: Project) -> bool:
        """Whether another entry of ours is in force for this same call, and comes first."""
        if self.scope == "project" and self.adapter is self.entry:
            return False
        return active_entries.yields(self.adapter, self.entry, self.scope, project)


def _read(stdin: BinaryIO) -> Payload:
    data = b"" if stdin.isatty() else stdin.read(LARGEST_PAYLOAD + 1)
    if len(data) > LARGEST_PAYLOAD:
        while stdin.read(1 << 20):  # The agent may take a pipe closed early for a failure.
            pass
        raise BadInput(f"a call of more than {LARGEST_PAYLOAD >> 20} MB passed without being judged.")
    try:
        payload = parse_json(data)
    except ValueError:
        payload = None
    if not isinstance(payload, dict):
        raise BadInput("a call passed without being judged: the hook's input was not a JSON object.")
    return payload


def _compiled_rules(project: Project, event: Event) -> cache.CompiledRules:
    cache.forget_deleted(project, event.cwd)
    if compiled := cache.current(project, search=event.kind in OPENINGS):
        return compiled
    from nudges.rules.load import compile_rules  # noqa: PLC0415

    return compile_rules(project)


def _candidates(
    event: Event, reach: CallProjects, project: Project, compiled: cache.CompiledRules, resting: set[bytes]
) -> list[int]:
    """The positions of the rules that the event can concern. `resting` are checksums of paced hints."""
    passed_over: set[int] = set()
    # Another project's rule has a pace of its own, even if it is written alike.
    if resting and (project is reach.with_journal or project.identity == reach.with_journal.identity):
        passed_over = {at for at, (_, checksum) in enumerate(compiled.identities()) if checksum in resting}
    return prefilter.candidates(
        event, compiled.bucket, lambda path: spellings(path, event.cwd), reach.folders, passed_over
    )


def _in_force(
    reach: CallProjects,
    rule_sets: Mapping[Project, cache.CompiledRules],
    chosen: Mapping[Project, Sequence[int]],
    edited: Sequence[str],
) -> tuple[list[Rule], Sequence[tuple[str, str]]]:
    """The chosen rules, and the problems of their files."""
    if len(rule_sets) == 1:
        return rule_sets[reach.home].rules(chosen[reach.home]), rule_sets[reach.home].problems
    return areas.in_force(reach, rule_sets, chosen, edited), areas.problems(reach, rule_sets)


def _note_rests(trail: Trail, event: Event, verdict: Verdict, compiled: cache.CompiledRules) -> None:
    """So that later calls can pass over the hints that are paced away, without opening the journal."""
    if rests := {row.rule: row.seconds for row in verdict.rows if row.what == "paced" and row.seconds}:
        for name, checksum in compiled.identities():
            if name in rests:
                trail.note_rest(event, checksum, rests[name])


def _gone(paths: Sequence[str], project: Project) -> list[str]:
    """What to tell the user of rule files that the session has had."""
    if not paths:
        return []
    return [faults.gone(project.label(path)) for path in paths]


def _unwired(rule_sets: Mapping[Project, cache.CompiledRules]) -> list[str]:
    """What to tell the user of rules for Git that its hooks in these projects no longer reach."""
    wanted = [
        (project, hook) for project, compiled in rule_sets.items() for hook in GIT if hook in compiled.buckets
    ]
    if not wanted:
        return []
    return [
        git_settings.complaint(project, hook)
        for project, hook in wanted
        if git_settings.is_displaced(project, hook)
    ]


def _has_chores(event: Event, reach: CallProjects) -> bool:
    """Whether the engine has work that no rule asks for, such as hints that wait or a fault to tell."""
    project = reach.home
    if os.access(project.untold_dir(event.agent), os.F_OK):
        return True
    if any(os.access(one.program_file, os.F_OK) for one in reach.projects):
        return True
    if event.after:
        return os.access(project.hints_dir, os.F_OK)
    return bool(reach.with_journal.sources and (event.fault or event.kind == "session-start"))


def _working_directory() -> str:
    try:
        return os.getcwd()
    except OSError:  # The agent has removed it.
        return "/"
