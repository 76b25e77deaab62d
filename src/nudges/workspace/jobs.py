"""Carrying out a `run` action: once or for each file, within its time, and one formatter after another."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple, Protocol

from nudges import system
from nudges.engine.facts import Failure, Finished, Job, Ran, Script, TimedOut, Unavailable
from nudges.engine.matching import missing
from nudges.engine.matching.excerpts import clip
from nudges.front.paths import real
from nudges.model.area import Area
from nudges.model.fingerprint import digest
from nudges.model.rule import Invocation
from nudges.projects.project import Project
from nudges.system import fs
from nudges.workspace import aside, conflicts, files, nesting, writers
from nudges.workspace.copies import Copies

CANNOT_SET_ASIDE = (
    "Its program has to see what Git is about to take, and other changes cannot be set aside ({}). "
    "Stage or stash them, and try again."
)
ROOM = 20 << 20  # Characters, for the output of all the failed runs.
ARGUMENT_OVERHEAD = 16  # Bytes that a name takes on a command line, besides its own.


class Starter(Protocol):
    """What a job needs of the workspace."""

    project: Project
    area: Area

    def start(
        self,
        invocation: Invocation,
        given: str,
        timeout: float,
        *,
        files: Sequence[str],
        env: Mapping[str, str],
    ) -> Finished: ...


def carry_out(job: Job, workspace: Starter, deadline: float) -> Ran:
    """`deadline`, on the monotonic clock, is when the agent is about to give up on the hook."""
    project, is_given_files = workspace.project, bool(job.program.placeholder)
    if job.in_background and not is_given_files:  # No call is to wait for it.
        return _Runs(job, workspace, Copies.of([]), is_exclusive=False).on_shown_content(deadline)
    # A program that is given no file may format any, and so those with a conflict too.
    conflicted = conflicts.all_open(project.git_root) if job.files and not is_given_files else []
    shown = dict.fromkeys(file.path for file in job.shown)
    paths = [*(real(place.path) for place in job.files if place.path not in shown), *conflicted]
    # The program that has started this process may have the lock.
    is_exclusive = bool(job.may_edit or is_given_files or conflicted or shown) and not nesting.is_nested()
    guard: AbstractContextManager[Copies]
    if is_exclusive:
        guard = writers.exclusive(
            project, paths, list(shown), may_write_others=not is_given_files, deadline=deadline
        )
    else:
        guard = nullcontext(Copies.of(paths))
    with guard as copies:
        before = _digests(job)
        ran = _Runs(job, workspace, copies, is_exclusive).on_shown_content(deadline)
        copies.put_back(list(filter(conflicts.has_markers, copies.only(conflicted).changed())), project)
        changed = tuple(name for name, now in _digests(job).items() if before[name] != now)
    return ran._replace(changed=changed, earlier=tuple(before.items()))


def _digests(job: Job) -> dict[str, str]:
    """By name, those of the files of an edit."""
    return {place.name: digest(files.read(place.path, exact=True)) for place in job.files if job.may_edit}


class _Runs(NamedTuple):
    """The runs of one job."""

    job: Job
    workspace: Starter
    copies: Copies
    is_exclusive: bool  # No agent writes its files meanwhile.

    def on_shown_content(self, deadline: float) -> Ran:
        if self.job.script:
            return self._replies(self.job.script, deadline)
        if not self.job.shown:
            return self._all(deadline)
        displaced: list[str] = []
        try:
            with aside.showing(self.workspace.project, self.job.shown, displaced):
                ran = self._all(deadline)
        except OSError as error:
            return Ran(refusal=CANNOT_SET_ASIDE.format(error.strerror or error))
        return ran._replace(displaced=tuple(self.workspace.area.place(path).name for path in displaced))

    def _all(self, deadline: float) -> Ran:
        job, started, ran = self.job, time.monotonic(), Ran()
        end, room = min(started + job.program.timeout, deadline), ROOM
        for names in _batches(job):
            try:
                done = self._start({**job.event, "files": names}, names, end)
            except Unavailable as error:
                ran = self._unfinished(ran, names, error, end, deadline)
                break
            if not done.status:
                ran = ran._replace(printed="" if job.program.placeholder else done.output)
                continue
            output = "\n".join(filter(None, (done.output.rstrip(), done.errors.rstrip())))
            if fault := missing.fault(job.program.source, done.status, output):
                repaired = self._repair(names, was_cut_short=True)
                # A shell's own complaint is one line, and the fault says as much.
                said = output if done.status in missing.CANNOT_START and "\n" in output.strip() else ""
                ran = ran._replace(fault=". ".join(filter(None, (fault, repaired))), said=said)
                break
            output = "\n".join(filter(None, (output, self._repair(names, was_cut_short=done.was_signalled))))
            room -= len(output)
            ran = ran._replace(
                failures=(*ran.failures, Failure(names, done.status, output if room > 0 else ""))
            )
        return ran._replace(seconds=time.monotonic() - started)

    def _replies(self, script: Script, deadline: float) -> Ran:
        """Each run has the whole timeout, as each call has in Claude Code."""
        job, started, ran = self.job, time.monotonic(), Ran()
        names = [place.name for place in job.files]
        for given in script.inputs:
            end = min(time.monotonic() + job.program.timeout, deadline)
            try:
                done = self._start(given, names, end)
            except Unavailable as error:
                ran = self._unfinished(ran, names, error, end, deadline)
                break
            if done.status and (repaired := self._repair(names, was_cut_short=done.was_signalled)):
                done = done._replace(errors=f"{done.errors.rstrip()}\n{repaired}")
            ran = ran._replace(replies=(*ran.replies, done))
        return ran._replace(seconds=time.monotonic() - started)

    def _unfinished(
        self, ran: Ran, names: Sequence[str], error: Unavailable, end: float, deadline: float
    ) -> Ran:
        is_late = time.monotonic() >= end
        fault = _too_slow(self.job, for_the_agent=end == deadline) if is_late else str(error)
        return ran._replace(
            fault=". ".join(filter(None, (fault, self._repair(names, was_cut_short=True)))),
            said=error.output if isinstance(error, TimedOut) else "",
            is_too_slow=is_late and end != deadline,
        )

    def _start(self, given: Mapping[str, object], names: Sequence[str], end: float) -> Finished:
        if (seconds := end - time.monotonic()) <= 0:
            raise Unavailable("no time is left")
        job = self.job
        env = nesting.variables_for(self.workspace.area.folder, job.rule)
        if job.script:
            # Scripts search their input as it is, so letters stay letters and no space follows a colon.
            line = json.dumps(given, ensure_ascii=False, separators=(",", ":"))
            env = {**job.script.variables, **env}
        else:
            line = json.dumps(given)
        arguments = names if job.program.placeholder else ()
        try:
            return self.workspace.start(
                job.program.invocation, f"{line}\n", seconds, files=arguments, env=env
            )
        except (SystemExit, KeyboardInterrupt):
            self._repair(names, was_cut_short=True)
            raise

    def _repair(self, names: Sequence[str], *, was_cut_short: bool) -> str:
        """Put back what a run that did not succeed has left half written. Returns what to say of it."""
        copies = self.copies.only(real(fs.join(self.workspace.area.folder, name)) for name in names)
        if was_cut_short and self.is_exclusive:
            return copies.repair(copies.half_written(), self.workspace.project)
        # Any other change may be a fix that the program meant, or another agent's edit.
        return copies.put_back(copies.emptied(), self.workspace.project)


def _too_slow(job: Job, *, for_the_agent: bool) -> str:
    shown = f"`{clip(job.program.source)}`"
    if for_the_agent:
        return f"{shown} could not finish before the agent gives up on the hook. See `nudges doctor`"
    seconds = job.program.timeout
    return f"{shown} was still running after {seconds:g} s, and was ended. Give it a longer `timeout`"


def _batches(job: Job) -> Iterator[tuple[str, ...]]:
    """The names for each run. `{files}` takes several only if a command line cannot take them all."""
    names = [place.name for place in job.files]
    if job.program.placeholder == "{file}":
        yield from ((name,) for name in names)
        return
    start = size = 0
    for position, name in enumerate(names):
        length = len(name.encode("utf-8", "replace")) + ARGUMENT_OVERHEAD
        if job.program.placeholder and size and size + length > system.LONGEST_ARGUMENTS:
            yield tuple(names[start:position])
            start, size = position, 0
        size += length
    yield tuple(names[start:])
