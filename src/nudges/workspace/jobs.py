"""Carrying out a `run` action: once or for each file, within its time, and one formatter after another."""

from __future__ import annotations

import os
import time
from contextlib import AbstractContextManager, nullcontext

from nudges import jsonio, system
from nudges.core.facts import Failure, Ran, Unavailable
from nudges.core.fingerprint import digest, fingerprint
from nudges.core.matching.excerpts import clip
from nudges.project import real
from nudges.record import Record
from nudges.system import fs
from nudges.workspace import conflicts, files, git, writers
from nudges.workspace.copies import Copies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from nudges.core.facts import Finished, Job
    from nudges.workspace.facts import Workspace

# Lists the rules whose programs have started this process, so that none of them starts itself again.
RUNNING = "NUDGES_RUNNING"
CANNOT_START = {126: "is not executable", 127: "was not found. Install it, or put it on the agent's PATH"}
MOST_OUTPUTS = 10  # Of failed runs. Only the first few are shown, and each may take two megabytes.
ARGUMENT_OVERHEAD = 16  # Bytes that a name takes on a command line, besides its own.


def is_nested() -> bool:
    """Whether a rule's program has started this process."""
    return bool(os.environ.get(RUNNING))


def is_running(folder: str, rule: str) -> bool:
    return fingerprint(folder, rule) in os.environ.get(RUNNING, "").split()


def carry_out(job: Job, workspace: Workspace, deadline: float) -> Ran:
    """`deadline`, on the monotonic clock, is when the agent is about to give up on the hook."""
    project, is_given_files = workspace.project, bool(job.program.placeholder)
    # A program that is given no file may format any, and so those with a conflict too.
    conflicted = conflicts.all_open(project.git_root) if job.files and not is_given_files else []
    paths = [*(real(place.path) for place in job.files), *conflicted]
    # The program that has started this process may have the lock.
    is_exclusive = bool(job.may_edit or is_given_files or conflicted) and not is_nested()
    guard: AbstractContextManager[Copies]
    if is_exclusive:
        guard = writers.exclusive(project, paths, may_write_others=not is_given_files, deadline=deadline)
    else:
        guard = nullcontext(Copies.of(paths))
    with guard as copies:
        before = _state(job, workspace)
        ran = _Runs(job, workspace, copies, is_exclusive).all(deadline)
        copies.put_back(list(filter(conflicts.has_markers, copies.only(conflicted).changed())), project)
        changed = tuple(name for name, now in _state(job, workspace).items() if before.get(name) != now)
    digests = tuple((name, was) for name, was in before.items() if isinstance(was, str))
    return ran.replace(changed=changed, earlier=digests)


def _state(job: Job, workspace: Workspace) -> dict[str, object]:
    """By name, what shows whether a file has changed: after an edit its own files, and in Git's hook any."""
    if job.may_edit:
        return {place.name: digest(files.read(place.path, exact=True)) for place in job.files}
    if not (job.in_git and (root := workspace.project.git_root)):
        return {}
    paths = (fs.join(root, name) for name in git.status(root)[1])
    return {workspace.area.place(path).name: system.stamp(path) for path in paths}


class _Runs(Record):
    """The runs of one job."""

    job: Job
    workspace: Workspace
    copies: Copies
    is_exclusive: bool  # No agent writes its files meanwhile.

    def all(self, deadline: float) -> Ran:
        job, started, printed, fault = self.job, time.monotonic(), "", ""
        failures: list[Failure] = []
        end = min(started + job.timeout, deadline)
        shown = f"`{clip(job.program.source)}`"
        for names in _batches(job):
            try:
                done = self._start(names, end - time.monotonic())
                if done.status in CANNOT_START:
                    raise Unavailable(f"a program in {shown} {CANNOT_START[done.status]}")
            except Unavailable as error:
                fault = str(error) if time.monotonic() < end else _too_slow(shown, job, end == deadline)
                fault = ". ".join(filter(None, (fault, self._repair(names, was_cut_short=True))))
                break
            except (SystemExit, KeyboardInterrupt):
                self._repair(names, was_cut_short=True)
                raise
            if done.status:
                repaired = self._repair(names, was_cut_short=done.was_signalled)
                output = "\n".join(filter(None, (done.output.rstrip(), done.errors.rstrip(), repaired)))
                failures.append(Failure(names, done.status, output if len(failures) < MOST_OUTPUTS else ""))
            elif not job.program.placeholder:
                printed = done.output
        return Ran(time.monotonic() - started, printed, tuple(failures), fault=fault)

    def _start(self, names: tuple[str, ...], seconds: float) -> Finished:
        if seconds <= 0:
            raise Unavailable("no time is left")
        job, folder = self.job, self.workspace.area.folder
        given = jsonio.dumps({**job.event, "files": names}) + "\n"
        env = {RUNNING: f"{os.environ.get(RUNNING, '')} {fingerprint(folder, job.rule)}".strip()}
        arguments = names if job.program.placeholder else ()
        return self.workspace.start(job.program.invocation, given, seconds, files=arguments, env=env)

    def _repair(self, names: Sequence[str], *, was_cut_short: bool) -> str:
        """Put back what a run that did not succeed has left half written. Returns what to say of it."""
        copies = self.copies.only(real(fs.join(self.workspace.area.folder, name)) for name in names)
        if was_cut_short and self.is_exclusive:
            return copies.repair(copies.half_written(), self.workspace.project)
        # Any other change may be a fix that the program meant, or another agent's edit.
        return copies.put_back(copies.emptied(), self.workspace.project)


def _too_slow(shown: str, job: Job, for_the_agent: bool) -> str:
    if for_the_agent:
        return f"{shown} could not finish before the agent gives up on the hook. See `nudges doctor`"
    return f"{shown} was still running after {job.timeout:g} s, and was ended. Give it a longer `timeout`"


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
