"""What a payload leaves out, but the session's earlier calls show."""

from nudges.agents.adapter import Adapter
from nudges.model.event import NO_SERVER, Event
from nudges.model.fingerprint import fingerprint
from nudges.model.verdict import Verdict
from nudges.projects.project import git_root
from nudges.shell import commands
from nudges.shell.paths import TOP, UNSEEN
from nudges.state import session
from nudges.state.session import SessionState
from nudges.state.store import Store
from nudges.system import fs

MOVES = ("cd", "pushd", "popd", "chdir", "-location", "sl ")  # The last three are PowerShell's.


def in_outermost_session(event: Event, store: Store) -> Event:
    """Copilot CLI gives a subagent's subagent the id of the one in between as its session."""
    if not event.subagent_id:
        return event
    event = event._replace(session=session.of_subagent(store, event.session) or event.session)
    if event.kind == "prompt":
        session.add_subagent(store, event.subagent_id, event.session)
    return event


def completed(event: Event, adapter: Adapter, state: SessionState) -> Event:
    """The event, with the folder in which its command starts, or knowing that its prompt is a task."""
    if event.kind == "prompt" and state.recall("task", fingerprint(event.text.strip())):
        return event._replace(subagent_id=event.subagent_id or "subagent")
    if event.kind == "shell" and adapter.shell_folder == "reported":
        return event._replace(cwd=_start_of_line(event, state))
    if event.kind == "shell" and event.in_last_folder and (folder := _last_folder(event, state)):
        return event._replace(cwd=folder)
    return event


def record(event: Event, verdict: Verdict, adapter: Adapter, state: SessionState) -> None:
    if event.kind == "spawn" and event.text and not (event.after or verdict.refusal):
        state.keep("task", fingerprint((verdict.text or event.text).strip()), "yes", outdates_lists=False)
    if event.kind == "shell" and adapter.shell_folder == "unreported" and event.succeeded is not None:
        state.keep("shell", fingerprint(event.subagent_id), _end_of_line(event))
    if event.in_last_folder and any(phrase in (event.output or "") for phrase in adapter.layout.new_shell):
        state.keep("shell", fingerprint(event.subagent_id), "")
    if event.kind == "session-start" or (event.mcp and not event.mcp.startswith(NO_SERVER)):
        state.keep("names servers", "", "yes", outdates_lists=False)


def is_announced_again(event: Event, state: SessionState) -> bool:
    """Whether a further event will name the server of this MCP call. Cursor's cloud agents send none."""
    return event.mcp.startswith(NO_SERVER) and not event.after and bool(state.recall("names servers"))


def repeated(event: Event, adapter: Adapter, state: SessionState) -> Event | None:
    """The event that the same payload would be next time. None if that call would have to be recorded."""
    if event.kind != "shell" or adapter.shell_folder != "unreported":
        return event
    if event.in_last_folder:
        return completed(event, adapter, state)
    return event if event.cwd == _last_folder(event, state) else None


def _last_folder(event: Event, state: SessionState) -> str:
    """Where the last command has left a shell whose folder is not reported. Empty if that is not known."""
    folder = state.recall("shell", fingerprint(event.subagent_id))
    return folder if fs.isdir(folder) else ""


def _start_of_line(event: Event, state: SessionState) -> str:
    """After a line, the payload has the folder in which it has ended."""
    if not any(word in event.text.lower() for word in MOVES):
        return event.cwd
    subagent, call = fingerprint(event.subagent_id), fingerprint(event.call)
    if not event.after:
        state.keep("folder", subagent, call + event.cwd, outdates_lists=False)
    recorded = state.recall("folder", subagent)
    return recorded.removeprefix(call) if recorded.startswith(call) else event.cwd


def _end_of_line(event: Event) -> str:
    """A line that has failed is taken to have got as far as its last command that is no `cd`."""
    line = commands.read(event.text, language=event.language)
    shown = line.ends_in if event.succeeded else line.fails_in
    if shown is None or UNSEEN in shown:
        return ""
    start = git_root(event.cwd) if shown.startswith(TOP) else event.cwd
    folder = fs.realpath(fs.normpath(fs.join(start, fs.expanduser(shown.removeprefix(TOP)))))
    return folder if fs.isdir(folder) else event.cwd
