"""The line with which an entry calls us, in each form that some agent needs.

Whatever happens to the call, a line exits 0, since for some agents a failing hook blocks every tool. If
nudges is missing, the line for a session's start says so. So does one for a single moment, which may be the
only entry.

sh, powershell       for that shell
sh-and-powershell    for both: each takes the other's half for a comment. A heredoc after it still reaches us
bare                 for any shell, and an agent that does not mind a failure
"""

import json
import shlex

from nudges.agents.entries import HIDE_FROM_POWERSHELL
from nudges.agents.settings import AgentSettings, Entry, flags
from nudges.system import IS_WINDOWS

MISSING = (
    "nudges did not run, so its rules are off in this session. "
    "Install nudges, put it on PATH, and check with: nudges doctor"
)


def of(agent: AgentSettings, call: Entry) -> dict[str, str]:
    """By their keys in the entry. One that is only the person's needs no line for another system."""
    keys = list(agent.lines) if call.scope == "project" or IS_WINDOWS else [agent.line_key]
    return {key: line(agent, call, agent.lines[key]) for key in keys}


def line(agent: AgentSettings, call: Entry, form: str) -> str:
    words = [call.verb, agent.name, *([call.event] if agent.shape == "flat" else []), *flags(call.scope)]
    arguments = " ".join(words)
    relay = "" if agent.warns_by == "systemMessage" else "Tell the user: "
    warns = call.event == agent.start_event or call.verb != "hook"
    warning = json.dumps({agent.warns_by: relay + MISSING}) if warns else ""
    sh, powershell = _sh(call.program, arguments, warning), _powershell(call.program, arguments, warning)
    if form == "sh-and-powershell":
        if call.scope != "project" and not IS_WINDOWS:
            return f"{{ {sh}; }}"
        return f"{HIDE_FROM_POWERSHELL}{{ {sh}; : '#> >$null; {powershell} #'; }}"
    return {"sh": sh, "powershell": powershell, "bare": f"{_anywhere(call.program)} {arguments}"}[form]


def _sh(program: str, arguments: str, warning: str) -> str:
    otherwise = f"echo {shlex.quote(warning)}" if warning else "true"
    return f"{shlex.quote(program)} {arguments} 2>/dev/null || {otherwise}"


def _powershell(program: str, arguments: str, warning: str) -> str:
    called = program if shlex.quote(program) == program else f"& {_for_powershell(program)}"
    otherwise = f"echo {_for_powershell(warning)}" if warning else ""
    return f"try {{ {called} {arguments} 2>$null }} catch {{ {otherwise} }}; exit 0"


def _for_powershell(text: str) -> str:
    """With no single quote in it, so that sh can have it between two."""
    escaped = text.replace("`", "``").replace("$", "`$").replace('"', '""').replace("'", "$([char]39)")
    return f'"{escaped}"'


def _anywhere(program: str) -> str:
    """Only through `cmd /c` can cmd.exe and PowerShell both run a quoted path."""
    quoted = shlex.quote(program)
    return f'cmd /c "{program}"' if IS_WINDOWS and quoted != program else quoted
