"""Telling the user what was skipped and why, once in each agent session."""

from __future__ import annotations

import os
import time

from nudges import folders
from nudges.core.fingerprint import fingerprint
from nudges.core.hit import fit
from nudges.core.memory import Session
from nudges.core.verdict import Verdict, rule_of
from nudges.runtime import spool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nudges.core.event import Event
    from nudges.journal.store import Journal
    from nudges.project import Project

MOST_TOLD = 10
LARGEST_LOG = 1 << 20
RELAY = "Tell the user that nudges reports this, then go on with your work:"


def once(verdict: Verdict, event: Event, project: Project | None, journal: Journal | None) -> Verdict:
    """The verdict with only those faults that are news, in a form that the reply can carry.

    Where it can carry none, they wait for the next reply to this harness that can. That may be in another
    session, since a stop can be the last of its own.
    """
    faults = list(dict.fromkeys(verdict.faults))
    if len(faults) > MOST_TOLD:
        faults[MOST_TOLD:] = [f"and {len(faults) - MOST_TOLD} more. See them with `nudges validate`."]
    news = [fault for fault in faults if _is_news(fault, event, project)]
    if journal and news:
        session = Session(event, journal)
        for fault in news:
            session.add(rule_of(fault), "fault", value=str(fault))
        journal.add(session.added)
    if project:
        untold = project.untold_dir(event.harness)
        if _can_tell(verdict, event):
            news = list(dict.fromkeys((*spool.take(untold), *news)))
        else:
            for fault in news:
                spool.put(untold, fingerprint(fault), fault)
            news = []
    if "note" in event.can or not news:
        return verdict.replace(faults=tuple(news))
    return verdict.replace(faults=()).adding(hints=[fit(["\n".join((RELAY, *news))], 2000)])


def crash(error: Exception) -> str:
    """What to tell the user of an error that nothing expected."""
    cause = (
        f"{type(error).__name__}: {error.strerror}" if isinstance(error, OSError) else type(error).__name__
    )
    return f"a hook stopped early ({cause}), so some nudges may have been skipped.{_log(error)}"


def added(fault: str, verdict: Verdict | None, event: Event, project: Project | None) -> Verdict:
    """Whatever was decided before the hook had to stop, with the reason that it had to."""
    from nudges.journal.store import Journal

    journal = Journal(project.state_dir) if project else None
    verdict = verdict or Verdict()
    news = once(verdict.replace(faults=(fault,)), event.replace(at=time.time()), project, journal)
    if journal:
        journal.close()
    return news.replace(faults=verdict.faults + news.faults)


def _can_tell(verdict: Verdict, event: Event) -> bool:
    """Without a note the model has to pass a fault on, and no agent gives it text beside a refusal."""
    return "note" in event.can or (
        "context" in event.can and "later" not in event.can and not verdict.refusal
    )


def _is_news(fault: str, event: Event, project: Project | None) -> bool:
    """Kept apart from the journal, since the fault may be the journal's."""
    if not (event.session and project):
        return True
    try:
        folder = folders.private(os.path.join(project.cache_dir, "told"))
        marker = os.path.join(folder, fingerprint(event.session, fault))
        os.close(os.open(marker, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except FileExistsError:
        return False
    except OSError:
        # Nothing can be remembered. Better too often than never, but not on every tool call.
        return not event.tool
    return True


def _log(error: Exception) -> str:
    import traceback

    path = os.path.join(folders.xdg("STATE"), "faults.log")
    # Not the error's message, which may quote the call.
    entry = f"{time.ctime()}\n{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}\n\n"
    try:
        folders.private(os.path.dirname(path))
        full = os.path.exists(path) and os.path.getsize(path) > LARGEST_LOG
        with open(path, "w" if full else "a", encoding="utf-8", errors="replace") as log:
            log.write(entry)
    except OSError:
        return ""
    return f" The traceback is in {path}."
