"""The line with which an entry calls us, in each form that some agent needs.

Whatever happens to the call, a line exits 0, since for some agents a failing hook blocks every tool. If
nudges is missing, the line for a session's start says so. So does one for a single moment, which may be the
only entry. The forms differ in the shells that have to understand them:

sh          a POSIX shell
powershell  any PowerShell
modern      both, where the warning needs PowerShell 7
portable    both, where only a system that has sh gives the warning
bare        any shell, for an agent that does not mind a failure
"""

import json
import shlex

from nudges.agents.settings import AgentSettings, Entry, flags
from nudges.system import IS_WINDOWS

MISSING = "nudges did not run, so its rules are off."


def of(agent: AgentSettings, call: Entry, advice: str) -> dict[str, str]:
    """The keys of the entry. One that is only the person's needs no line for another system."""
    keys = list(agent.lines) if call.scope == "project" or IS_WINDOWS else [agent.line_key]
    written = {key: line(agent, call, agent.lines[key], advice) for key in keys}
    return {**written, **agent.in_powershell} if _needs_powershell(call.program) else written


def line(agent: AgentSettings, call: Entry, form: str, advice: str) -> str:
    event = [call.event] if agent.shape == "flat" else []
    words = [call.verb, agent.entries_of or agent.name, *event, *flags(call.scope)]
    arguments, quoted = " ".join(words), shlex.quote(call.program)
    if form == "bare":  # Only through `cmd /c` can cmd.exe and PowerShell both run a quoted path.
        return (
            f'cmd /c "{call.program}" {arguments}'
            if _needs_powershell(call.program)
            else f"{quoted} {arguments}"
        )
    if form != "sh" and _needs_powershell(call.program):
        form, quoted = "powershell", f"& {_for_powershell(call.program)}"
    command = f"{quoted} {arguments}"
    if call.event != agent.start_event and call.verb == "hook":
        return f"{command} 2>/dev/null || true" if form == "sh" else f"{command}; exit 0"
    relayed = {"systemMessage": "", "additionalContext": "Tell the user: "}
    reply = json.dumps({key: f"{relayed[key]}{MISSING} {advice}" for key in agent.warns_by})
    if form == "powershell":
        return f"try {{ {command} }} catch {{ echo {_for_powershell(reply)} }}; exit 0"
    if form == "portable" and quoted == call.program:
        return f"{command}; sh -c 'command -v {quoted} >/dev/null || echo $0' {shlex.quote(reply)}; exit 0"
    return f"{command}{' 2>/dev/null' if form == 'sh' else ''} || echo {shlex.quote(reply)}"


def _needs_powershell(program: str) -> bool:
    """No way of quoting a program's path suits both shells."""
    return IS_WINDOWS and shlex.quote(program) != program


def _for_powershell(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
