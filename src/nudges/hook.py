"""The hook path: JSON in, JSON out, and exit 0 whatever happens. It has the project's only catch-all."""

from __future__ import annotations

import os
import sys

from nudges import cache, folders, harnesses, jsonio, system
from nudges.core import prefilter
from nudges.core.event import GIT, OPENINGS, STOPS, Event
from nudges.project import NESTED_GUARD, discover, real, spellings
from nudges.reach import Reach
from nudges.system import fs
from nudges.trail import Trail

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import BinaryIO, NoReturn

    from nudges.core.rule import Rule
    from nudges.core.verdict import Verdict
    from nudges.harnesses import Payload
    from nudges.project import Project

LARGEST_PAYLOAD = 32 << 20
SCOPES = ("--local", "--user")


class BadInput(Exception):
    """The message quotes nothing of the payload."""


def main(arguments: Sequence[str], only: str = "") -> NoReturn:
    try:
        reply = Call(arguments, only).answer(sys.stdin.buffer)
        if reply:
            sys.stdout.buffer.write(f"{jsonio.dumps(reply)}\n".encode())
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
        # `entry` is the harness that the command line names. `harness` is the one that really calls.
        self.entry = self.harness = harnesses.load(words[0])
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
            return self.harness.render(self.verdict, self.event, self.payload) if self.verdict else {}
        except Exception as error:
            from nudges.runtime import faults

            fault = str(error) if isinstance(error, BadInput) else faults.crash(error)
            verdict = faults.added(fault, self.verdict, self.event, self.project)
            return self.harness.render(verdict, self.event, self.payload)

    def _handle(self, stdin: BinaryIO) -> None:
        """Each step is kept on `self`, so that a fault in a later one loses none of it."""
        self.payload = _read(stdin)
        if self.only:
            from nudges.harnesses import dialect

            self.payload = dialect.with_event_name(self.payload, self.only)
        if self.entry.caller:
            self.harness = harnesses.load(self.entry.caller(self.payload))
        parsed = self.harness.parse(self.payload, self.name)
        if parsed is None or os.environ.get(NESTED_GUARD) == "1":
            return
        agent_dir = real(os.environ.get(self.harness.project_variable) or _working_directory())
        cwd = real(fs.join(agent_dir, parsed.cwd))
        self.event = self.harness.with_capabilities(parsed.replace(cwd=cwd, launch=agent_dir))
        launched = self.project = discover(agent_dir, agent_dir)
        trail = Trail(parsed.session, agent_dir, launched)
        try:
            self._judge(self._reach(trail, agent_dir, launched), trail, launched)
        finally:
            trail.save()

    def _reach(self, trail: Trail, agent_dir: str, launched: Project) -> Reach:
        home = self.project = launched if trail.start == agent_dir else discover(trail.start, trail.start)
        if self.harness.source:
            home = home.replace(sources=(*home.sources, self.harness.source(self.payload)))
        if self.harness.shell_moves and self.event.kind == "shell":
            self.event = self.event.replace(cwd=trail.start_of_line(self.event))
        reach = Reach(home, self.event, trail.projects)
        home.note_heard(self.harness.name)
        if reach.here is not home:
            reach.here.note_heard(self.harness.name)
        return reach

    def _judge(self, reach: Reach, trail: Trail, launched: Project) -> None:
        event = self.event
        books = {project: _rulebook(project, event) for project in reach.projects}
        # A learned note is found by a failed command's output, so only then does the prefilter need that.
        needs_output = prefilter.may_have_failed(event) and any(
            prefilter.FAILURE in book.buckets for book in books.values()
        )
        if needs_output:
            event = self._refined()
        resting = trail.resting(event)
        chosen = {
            project: _candidates(event, reach, project, book, resting) for project, book in books.items()
        }
        for project, book in books.items():
            trail.note_files(project.root, book.files)
        vanished = trail.vanished({path for book in books.values() for path in book.files})
        entered = trail.follow(event, reach)
        faults = _gone(vanished, reach.home) + _unwired({project: books[project] for project in entered})
        has_problems = any(book.problems for book in books.values())
        needs_engine = any(chosen.values()) or has_problems or faults or _has_chores(event, reach)
        desk_is_on = os.access(fs.join(folders.xdg("STATE"), "desk", "on"), os.F_OK)
        if not (needs_engine or desk_is_on) or self._yields(launched):
            return
        if not needs_output:
            event = self._refined()
        if self.only not in ("", event.kind):
            return
        if needs_engine:
            from nudges.runtime import engine

            caller = engine.Caller(
                self.harness.nested, lambda: self._patience(launched), reach=reach, faults=faults
            )
            rules, problems = _in_force(reach, books, chosen, trail.edited if event.kind in STOPS else ())
            if any(rule.run for rule in rules):
                system.exit_when_signalled()
            self.verdict = engine.respond(event, rules, reach.home, caller, problems)
            trail.note_told(vanished)
            _note_rests(trail, event, self.verdict, books[reach.keeper])
        if desk_is_on:
            from nudges.desk import agents

            agents.observe(event, self.verdict, reach.here)

    def _refined(self) -> Event:
        if self.harness.refine:
            self.event = self.harness.with_capabilities(self.harness.refine(self.event, self.payload))
        return self.event

    def _patience(self, project: Project) -> float:
        from nudges.runtime import active_entries

        return active_entries.patience(self.harness, self.entry, self.scope, self.name, self.payload, project)

    def _yields(self, project: Project) -> bool:
        """Whether another entry of ours is in force for this same call, and comes first."""
        if self.scope == "project" and self.harness is self.entry:
            return False
        from nudges.runtime import active_entries

        return active_entries.yields(self.harness, self.entry, self.scope, project)


def _read(stdin: BinaryIO) -> Payload:
    data = b"" if stdin.isatty() else stdin.read(LARGEST_PAYLOAD + 1)
    if len(data) > LARGEST_PAYLOAD:
        while stdin.read(1 << 20):  # The agent may take a pipe closed early for a failure.
            pass
        raise BadInput(f"a call of more than {LARGEST_PAYLOAD >> 20} MB passed without being judged.")
    try:
        payload = jsonio.loads(data)
    except ValueError:
        payload = None
    if not isinstance(payload, dict):
        raise BadInput("a call passed without being judged: the hook's input was not a JSON object.")
    return payload


def _rulebook(project: Project, event: Event) -> cache.Rulebook:
    cache.forget_deleted(project, event.cwd)
    if book := cache.current(project, search=event.kind in OPENINGS):
        return book
    from nudges.config.load import compile_rules

    return compile_rules(project)


def _candidates(
    event: Event, reach: Reach, project: Project, book: cache.Rulebook, resting: set[bytes]
) -> list[int]:
    """The positions of the rules that the event can concern. `resting` are checksums of paced hints."""
    passed_over: set[int] = set()
    # Another project's rule has a pace of its own, even if it is written alike.
    if resting and (project is reach.keeper or project.identity == reach.keeper.identity):
        passed_over = {at for at, (_, checksum) in enumerate(book.identities()) if checksum in resting}
    return prefilter.candidates(
        event, book.bucket, lambda path: spellings(path, event.cwd), reach.folders, passed_over
    )


def _in_force(
    reach: Reach,
    books: Mapping[Project, cache.Rulebook],
    chosen: Mapping[Project, Sequence[int]],
    edited: Sequence[str],
) -> tuple[list[Rule], Sequence[tuple[str, str]]]:
    """The chosen rules, and the problems of their files."""
    if len(books) == 1:
        return books[reach.home].rules(chosen[reach.home]), books[reach.home].problems
    from nudges.runtime import areas

    return areas.in_force(reach, books, chosen, edited), areas.problems(reach, books)


def _note_rests(trail: Trail, event: Event, verdict: Verdict, book: cache.Rulebook) -> None:
    """So that later calls can pass over the hints that are paced away, without opening the journal."""
    if rests := {row.rule: row.seconds for row in verdict.rows if row.what == "paced" and row.seconds}:
        for name, checksum in book.identities():
            if name in rests:
                trail.note_rest(event, checksum, rests[name])


def _gone(paths: Sequence[str], project: Project) -> list[str]:
    """What to tell the user of rule files that the session has had."""
    if not paths:
        return []
    from nudges.runtime import faults

    return [faults.gone(project.label(path)) for path in paths]


def _unwired(books: Mapping[Project, cache.Rulebook]) -> list[str]:
    """What to tell the user of rules for Git that its hooks in these projects no longer reach."""
    wanted = [(project, hook) for project, book in books.items() for hook in GIT if hook in book.buckets]
    if not wanted:
        return []
    from nudges.wiring import git

    return [git.complaint(project, hook) for project, hook in wanted if git.is_displaced(project, hook)]


def _has_chores(event: Event, reach: Reach) -> bool:
    """Whether the engine has work that no rule asks for, such as hints that wait or a fault to tell."""
    project = reach.home
    if os.access(project.untold_dir(event.harness), os.F_OK):
        return True
    if any(os.access(one.program_file, os.F_OK) for one in reach.projects):
        return True
    if event.after:
        return os.access(project.hints_dir, os.F_OK)
    return bool(reach.keeper.sources and (event.fault or event.kind == "session-start"))


def _working_directory() -> str:
    try:
        return os.getcwd()
    except OSError:  # The agent has removed it.
        return "/"
