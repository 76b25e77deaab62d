"""Carrying out a `run` action: once or for each file, within its time, and one formatter after another."""

from __future__ import annotations

import os
import time

from nudges import jsonio, system
from nudges.core.facts import Failure, Ran, Unavailable
from nudges.core.fingerprint import digest, fingerprint
from nudges.core.matching.excerpts import clip
from nudges.system import fs
from nudges.workspace import files, git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from nudges.core.facts import Job
    from nudges.workspace.facts import Workspace

# Lists the rules whose programs have started this process, so that none of them starts itself again.
RUNNING = "NUDGES_RUNNING"
CANNOT_START = {126: "is not executable", 127: "was not found. Install it, or put it on the agent's PATH"}
MOST_OUTPUTS = 10  # Of failed runs. Only the first few are shown, and each may take two megabytes.
ARGUMENT_OVERHEAD = 16  # Bytes that a name takes on a command line, besides its own.


def is_running(folder: str, rule: str) -> bool:
    return fingerprint(folder, rule) in os.environ.get(RUNNING, "").split()


def carry_out(job: Job, workspace: Workspace, deadline: float) -> Ran:
    """`deadline`, on the monotonic clock, is when the agent is about to give up on the hook."""
    # One lock serves the project, since a formatter that is given no file may write any. If a rule's program
    # has started this process, that one may have the lock.
    takes_turns = job.may_edit and not os.environ.get(RUNNING)
    release = (
        system.native().lock(workspace.project.root, deadline - time.monotonic()) if takes_turns else None
    )
    try:
        before = _state(job, workspace)
        ran = _run_all(job, workspace, deadline)
        changed = tuple(name for name, now in _state(job, workspace).items() if before.get(name) != now)
        digests = tuple((name, was) for name, was in before.items() if isinstance(was, str))
        return ran.replace(changed=changed, earlier=digests)
    finally:
        if release:
            release()


def _state(job: Job, workspace: Workspace) -> dict[str, object]:
    """By name, what shows whether a file has changed: after an edit its own files, and in Git's hook any."""
    if job.may_edit:
        return {place.name: digest(files.read(place.path, exact=True)) for place in job.files}
    if not (job.in_git and (root := workspace.project.git_root)):
        return {}
    paths = (fs.join(root, name) for name in git.status(root)[1])
    return {workspace.area.place(path).name: system.stamp(path) for path in paths}


def _environment(job: Job, workspace: Workspace) -> dict[str, str | None]:
    running = f"{os.environ.get(RUNNING, '')} {fingerprint(workspace.area.folder, job.rule)}".strip()
    env: dict[str, str | None] = {RUNNING: running}
    if job.in_git and workspace.project.git_root:
        # With these, tests that make a repository of their own would work on this one instead.
        env |= dict.fromkeys(("GIT_DIR", "GIT_WORK_TREE", "GIT_PREFIX"))
        # Only `commit -a` and `commit PATH` have an index that Git would not find by itself.
        if fs.basename(os.environ.get("GIT_INDEX_FILE", "")) == "index":
            env["GIT_INDEX_FILE"] = None
    return env


def _run_all(job: Job, workspace: Workspace, deadline: float) -> Ran:
    started, printed, fault = time.monotonic(), "", ""
    failures: list[Failure] = []
    end = min(started + job.timeout, deadline)
    env = _environment(job, workspace)
    shown = f"`{clip(job.program.source)}`"
    for names in _batches(job):
        given = jsonio.dumps({**job.event, "files": names}) + "\n"
        arguments = names if job.program.placeholder else ()
        try:
            if (left := end - time.monotonic()) <= 0:
                raise Unavailable("no time is left")
            done = workspace.start(job.program.invocation, given, left, files=arguments, env=env)
        except Unavailable as error:
            fault = str(error) if time.monotonic() < end else _too_slow(shown, job, end == deadline)
            break
        if done.status in CANNOT_START:
            fault = f"a program in {shown} {CANNOT_START[done.status]}"
            break
        if done.status:
            output = "\n".join(filter(None, (done.output.rstrip(), done.errors.rstrip())))
            failures.append(Failure(names, done.status, output if len(failures) < MOST_OUTPUTS else ""))
        elif not job.program.placeholder:
            printed = done.output
    return Ran(time.monotonic() - started, printed, tuple(failures), fault=fault)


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
