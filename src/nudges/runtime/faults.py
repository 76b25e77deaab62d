"""What the user is told once in each agent session: mostly, what was skipped and why."""

import shlex
import time
from collections.abc import Sequence
from contextlib import closing

from nudges import system
from nudges.engine.hit import fit
from nudges.engine.memory import Session
from nudges.model.event import Event
from nudges.model.fingerprint import fingerprint
from nudges.model.verdict import Fault, Verdict, rule_of
from nudges.projects.project import Project
from nudges.state.journal.store import Journal
from nudges.state.store import Store
from nudges.system import folders, fs

MOST_TOLD = 10
RELAY_ROOM = 2000
LARGEST_LOG = 1 << 20
RELAY = "Tell the user that nudges reports this, then go on with your work:"


def once(
    verdict: Verdict,
    event: Event,
    project: Project | None,
    journal: Journal | None,
    store: Store,
    problems: Sequence[str] = (),
) -> Verdict:
    """The verdict with only those faults that are news to this session, in a form that the reply can carry.

    Where it can carry none, they wait for the next reply to this agent that can. That may be in another
    session, since a stop can be the last of its own. The `problems` of rule files need not wait: every call
    finds them again, until they are mended.
    """
    if not _can_tell(verdict, event):
        if project:
            _put_by(verdict.faults, event, project, store)
        return verdict._replace(faults=())
    waiting = [Fault(*one) for one in store.take(project.root, event.agent)] if project else []
    # The two are shortened apart, so that the problems which every call finds cannot hide a new fault.
    others = [fault for fault in dict.fromkeys((*waiting, *verdict.faults)) if fault not in problems]
    news = [problem for problem in _shortened(problems) if _is_news(problem, event, project, store)]
    news += _shortened([fault for fault in others if _is_news(fault, event, project, store)])
    if journal and news:
        session = Session(event, journal)
        for fault in news:
            session.add(rule_of(fault), "fault", value=str(fault))
        journal.add(session.added)
    if "note" in event.can or not news:
        return verdict._replace(faults=tuple(news))
    # Each is cut by itself, so that a long one does not push out the others.
    told = [fit([fault], RELAY_ROOM // len(news)) for fault in news]
    return verdict._replace(faults=()).adding(hints=["\n".join((RELAY, *told))])


def with_way_past(verdict: Verdict, event: Event, project: Project, store: Store) -> Verdict:
    """At a session's first block, the user learns how to pass a wrong one. The model must not."""
    blocking = next((row.rule for row in verdict.rows if row.what == "block"), None)
    can_show = "note" in event.can or "toast" in event.can
    # What Git's hooks print goes to whoever has run Git.
    is_private = can_show and (bool(event.session) or event.by == "human")
    if not (blocking and is_private and _is_news("the way past a block", event, project, store)):
        return verdict
    where = (
        "in a terminal, or put that on a line of its own in your next prompt" if event.session else "first"
    )
    return verdict.adding(
        notes=[f"if this block is wrong, run `nudges allow {shlex.quote(blocking)}` {where}."]
    )


def gone(file: str) -> str:
    # With the time in it, a file that comes back and goes again is news again.
    return (
        f"{file} is gone, so its rules no longer apply (seen at {time.strftime('%X')}). "
        "If that was not meant, restore it: a stash or a checkout may have taken it away."
    )


def crash(error: Exception) -> str:
    """What to tell the user of an error that nothing expected."""
    cause = (
        f"{type(error).__name__}: {error.strerror}" if isinstance(error, OSError) else type(error).__name__
    )
    return f"a hook stopped early ({cause}), so some nudges may have been skipped.{_log(error)}"


def added(fault: str, verdict: Verdict | None, event: Event, project: Project | None) -> Verdict:
    """Whatever was decided before the hook had to stop, with the reason that it had to."""
    journal = Journal(project.state_dir) if project else None
    verdict, event = verdict or Verdict(), event._replace(at=time.time())
    with closing(Store()) as store:
        news = once(verdict._replace(faults=(fault,)), event, project, journal, store)
    if journal:
        journal.close()
    return news._replace(faults=verdict.faults + news.faults)


def _shortened(faults: Sequence[str]) -> list[str]:
    listed = list(dict.fromkeys(faults))
    if len(listed) > MOST_TOLD:
        listed[MOST_TOLD:] = [f"and {len(listed) - MOST_TOLD} more. See them with `nudges validate`."]
    return listed


def _can_tell(verdict: Verdict, event: Event) -> bool:
    """Without a note the model has to pass a fault on, and no agent gives it text beside a refusal."""
    return "note" in event.can or (
        "context" in event.can and not event.can & {"later", "no-reply"} and not verdict.refusal
    )


def _is_news(fault: str, event: Event, project: Project | None, store: Store) -> bool:
    """Kept apart from the journal, since the fault may be the journal's."""
    if not (event.session and project):
        return True
    is_first = store.report(project.root, fingerprint(event.session), fingerprint(fault))
    # Where nothing can be remembered, too often is better than never, but not on every tool call.
    return is_first if store.is_lasting else not event.tool


def _put_by(faults: Sequence[str], event: Event, project: Project, store: Store) -> None:
    for fault in faults:
        if not store.was_reported(project.root, fingerprint(event.session), fingerprint(fault)):
            store.put(project.root, event.agent, str(fault), rule_of(fault))
            store.remove_skip_lists()


def _log(error: Exception) -> str:
    import traceback  # noqa: PLC0415

    path = fs.join(system.xdg("STATE"), "faults.log")
    # Not the error's message, which may quote the call.
    entry = f"{time.ctime()}\n{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}\n\n"
    try:
        folders.private(fs.dirname(path))
        full = fs.exists(path) and fs.getsize(path) > LARGEST_LOG
        with open(path, "w" if full else "a", encoding="utf-8", errors="replace") as log:
            log.write(entry)
    except OSError:
        return ""
    return f" The traceback is in {path}."
