"""The hook path: JSON in, JSON out, and exit 0 whatever happens. It has the project's only catch-all."""

from __future__ import annotations

import gc
import os
import sys

from nudges import cache, folders, harnesses, jsonio
from nudges.core import prefilter
from nudges.core.event import Event
from nudges.project import NESTED_GUARD, discover, spellings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import BinaryIO, NoReturn

    from nudges.core.verdict import Verdict
    from nudges.harnesses import Payload
    from nudges.project import Project

LARGEST_PAYLOAD = 32 << 20
SCOPES = ("--local", "--user")


class BadInput(Exception):
    """The message quotes nothing of the payload."""


def main(arguments: Sequence[str], only: str = "") -> NoReturn:
    gc.disable()  # The process is over before any garbage matters.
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
    """One run of `nudges hook HARNESS [EVENT] [--local | --user]`."""

    def __init__(self, arguments: Sequence[str], only: str = "") -> None:
        words = [word for word in arguments if word not in SCOPES]
        if not 1 <= len(words) <= 2:
            raise BadInput("usage: nudges hook AGENT [EVENT] [--local | --user], with JSON on stdin")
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
        if self.entry.caller:
            self.harness = harnesses.load(self.entry.caller(self.payload))
        parsed = self.harness.parse(self.payload, self.name)
        if parsed is None or os.environ.get(NESTED_GUARD) == "1":
            return
        agent_dir = os.environ.get(self.harness.project_variable) or _working_directory()
        cwd = os.path.join(agent_dir, parsed.cwd)
        event = self.event = self.harness.with_capabilities(parsed.replace(cwd=cwd))
        project = self.project = discover(cwd, agent_dir)
        if self.harness.source:
            project = project.replace(sources=(*project.sources, self.harness.source(self.payload)))
        project.note_heard(self.harness.name)

        book = _rulebook(project, cwd)
        chosen = prefilter.candidates(event, book.bucket, lambda path: spellings(path, cwd))
        desk = os.access(os.path.join(folders.xdg("STATE"), "desk", "on"), os.F_OK)
        concerned = bool(chosen or book.problems or _has_chores(event, project))
        if not (concerned or desk) or self._yields(project):
            return
        if self.harness.refine:
            event = self.event = self.harness.with_capabilities(self.harness.refine(event, self.payload))
        if self.only not in ("", event.kind):
            return
        if concerned:
            from nudges.runtime import engine

            caller = engine.Caller(self.harness.nested, lambda: self._patience(project))
            self.verdict = engine.respond(event, book.rules(chosen), project, caller, book.problems)
        if desk:
            from nudges.desk import agents

            agents.observe(event, self.verdict, project)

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


def _rulebook(project: Project, cwd: str) -> cache.Rulebook:
    cache.forget_deleted(project, cwd)
    if book := cache.current(project):
        return book
    from nudges.config.load import compile_rules

    return compile_rules(project)


def _has_chores(event: Event, project: Project) -> bool:
    """Whether the engine has work that no rule asks for: hints that wait, a fault to tell, tidying up."""
    if os.access(project.untold_dir(event.harness), os.F_OK):
        return True
    if event.after:
        return os.access(project.hints_dir, os.F_OK)
    return bool(project.sources and (event.fault or event.kind == "session-start"))


def _working_directory() -> str:
    try:
        return os.getcwd()
    except OSError:  # The agent has removed it.
        return "/"
