"""Finding transcripts, and reading those of one agent session as a single story."""

import heapq
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from nudges.agents.claude import transcripts as claude
from nudges.agents.codex import transcripts as codex
from nudges.agents.payloads import text
from nudges.agents.transcripts.lines import Reading, lines, time_of
from nudges.agents.transcripts.moments import Moment, Reader, Session, Transcript
from nudges.cli.replay.origin import WORKTREE, roots_of
from nudges.front.paths import within
from nudges.projects.project import Project, discover
from nudges.system import fs

FORMATS = {"claude": claude, "codex": codex}
READERS: dict[str, Callable[[Transcript, Session], Reader]] = {
    "claude": claude.Claude,
    "codex": codex.Codex,
}
HEAD_LINES = 200
MOST_IF_QUICK = 500


class NotATranscript(Exception):
    """The message names the file and the cause."""


def of_project(
    project: Project, since: float, reading: Reading, *, is_quick: bool = False
) -> list[Transcript]:
    """The transcripts of the sessions that were launched in the project, in any of its worktrees.

    With `is_quick`, only the newest files are opened, though they may be those of other projects.
    """
    roots = roots_of(project)
    paths = {path for form in FORMATS.values() for root in roots for path in form.candidates(root)}
    if is_quick:
        paths = set(heapq.nlargest(MOST_IF_QUICK, filter(Path.exists, paths), key=fs.getmtime))
    found = list(_identified(sorted(paths), reading))
    ours = {one.session for one in found if not one.subagent_id and _is_in(one.cwd, project, roots)}
    recent = {one.session for one in found if one.session in ours and fs.getmtime(one.path) >= since}
    return [one for one in found if one.session in recent]


def named(paths: Iterable[Path], reading: Reading) -> list[Transcript]:
    """These files with their subagents' transcripts, and whatever transcripts are in these folders."""
    found: dict[str, Transcript] = {}
    neighbours: set[Path] = set()
    for path in (Path(fs.realpath(path)) for path in paths):
        if path.is_dir():
            found |= {one.path: one for one in _identified(sorted(path.rglob("*.jsonl")), reading)}
        else:
            transcript = found[str(path)] = identify(path)
            neighbours.update(() if transcript.subagent_id else FORMATS[transcript.agent].relatives(path))
    sessions = {one.session for one in found.values() if not one.subagent_id}
    others = _identified(sorted(neighbours), Reading())
    return list(
        (found | {one.path: one for one in others if one.subagent_id and one.session in sessions}).values()
    )


def identify(path: Path) -> Transcript:
    try:
        if path.exists() and not path.is_file():
            raise NotATranscript(f"{path}: not a plain file")
        with path.open("rb") as file:
            for line in islice(lines(file, Reading()), HEAD_LINES):
                for agent, form in FORMATS.items():
                    if identity := form.identify(line.entry):
                        started = time_of(text(line.entry, "timestamp")) or path.stat().st_mtime
                        session, subagent_id, cwd = identity
                        cwd = cwd and fs.normpath(cwd)  # On Windows it is recorded with backslashes.
                        size = path.stat().st_size
                        return Transcript(str(path), agent, session, subagent_id, cwd, started, size)
    except OSError as error:
        raise NotATranscript(f"{path}: {error.strerror}") from error
    raise NotATranscript(f"{path}: no Claude Code or Codex conversation is in it")


def grouped(transcripts: Iterable[Transcript]) -> list[list[Transcript]]:
    """By session, the oldest first."""
    sessions: dict[tuple[str, str], list[Transcript]] = {}
    for transcript in sorted(transcripts, key=lambda one: one.started):
        sessions.setdefault((transcript.agent, transcript.session), []).append(transcript)
    return list(sessions.values())


def moments(session: Sequence[Transcript], reading: Reading) -> Iterator[Moment]:
    """In order of time. A transcript is opened only when its time comes, as a session may have hundreds."""
    unopened, shared = deque(enumerate(session)), Session(session)
    heads: list[tuple[float, int, Moment, Iterator[Moment]]] = []
    while unopened or heads:
        if unopened and (not heads or unopened[0][1].started <= heads[0][0]):
            number, transcript = unopened.popleft()
            rest = READERS[transcript.agent](transcript, shared).moments(reading)
        else:
            _, number, moment, rest = heapq.heappop(heads)
            yield moment
        if following := next(rest, None):
            heapq.heappush(heads, (following.at, number, following, rest))


def _is_in(cwd: str, project: Project, roots: Sequence[str]) -> bool:
    if not any(within(cwd, root) for root in roots) or "\0" in cwd:
        return False
    # A repository inside this one is a project of its own.
    return bool(WORKTREE.match(cwd)) or _real(discover(cwd).repository) == _real(project.repository)


def _real(folder: str) -> str:
    return folder and fs.realpath(folder)


def _identified(paths: Iterable[Path], reading: Reading) -> Iterator[Transcript]:
    for path in paths:
        try:
            yield identify(path)
        except NotATranscript as error:
            # The agents leave files with no conversation, and that is no loss.
            if error.__cause__:
                reading.unreadable.append(str(error))
