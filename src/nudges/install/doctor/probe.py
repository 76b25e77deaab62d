"""A made-up event, sent through the installed command. It meets a rule and a journal of its own."""

import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from nudges import system
from nudges.agents import program
from nudges.agents.settings import AgentSettings, Entry, flags
from nudges.front.paths import within
from nudges.install import lines
from nudges.install.doctor.findings import Finding, fine, note, problem
from nudges.projects.project import Project
from nudges.system import fs, native

COMMAND, ANSWER = "nudges-doctor", "The doctor's rule was reached."
RULES = f"rules: {{doctor: {{shell: {COMMAND}, on: [pre-commit, pre-push], block: {json.dumps(ANSWER)}}}}}"
SECONDS = 30


def unresolved(named: str, project: Project, again: str) -> Finding | None:
    """What is wrong with a command that an entry names. `again` writes the entry anew."""
    found, folder = program.find(named), project.label(fs.dirname(program.own()))
    if program.is_ours(found):
        return None
    if named != program.NAME:
        return problem(f"It calls {project.label(named)}, which does not run.", f"Run `{again}`.")
    if found and through_git(named, "pre-commit", project).level == "ok":  # The person's own wrapper.
        return None
    if found:
        text = f"The nudges on PATH, {project.label(found)}, is another program or is broken."
        return problem(text, f"Remove it, or put {folder} before it on PATH.")
    return problem("nudges is not on PATH, so every call is skipped.", f"Add {folder} to PATH.")


def through_agent(agent: AgentSettings, entry: Entry, project: Project, launch: str) -> Finding:
    # A project's files come from others, and asking for a check-up is no consent to run what they say.
    ours = (lines.line(agent, entry, form, "") for form in ("sh", *agent.lines.values()))
    if (entry.command and entry.command not in ours) or _planted(entry.program, project):
        return note("The entry is not as nudges writes it, so no test event was sent.")
    return _send(_argv(agent, entry), json.dumps(agent.probe({"command": COMMAND}, launch)), launch)


def through_git(named: str, hook: str, project: Project) -> Finding:
    if _planted(named, project):
        return note("The hook calls a program inside the project, so no test event was sent.")
    return _send([named, "event", hook], "", project.git_root or project.root)


def _argv(agent: AgentSettings, entry: Entry) -> list[str]:
    if not entry.command:  # As its bridge calls us.
        scope = [] if agent.shape == "plugin" else flags(entry.scope)
        return [entry.program, "hook", agent.name, agent.probe_event, *scope]
    if system.IS_WINDOWS:  # Which shell the agent would take is not known, so the program is called directly.
        return [entry.program, "hook", agent.name, entry.event, *flags(entry.scope)]
    return [native.shell(), "-c", entry.command]


def _planted(named: str, project: Project) -> bool:
    real = fs.realpath(program.find(named))
    inside = within(real, fs.realpath(project.git_root or project.root))
    return inside and named != program.NAME and real != fs.realpath(program.own())


def _send(argv: Sequence[str], payload: str, cwd: str) -> Finding:
    with tempfile.TemporaryDirectory(prefix="nudges-doctor-") as folder:
        Path(folder, "nudges.yaml").write_text(RULES, "utf-8")
        moved = ("NUDGE_PROJECT_DIR", "NUDGE_STATE_DIR", "XDG_CACHE_HOME", "XDG_STATE_HOME")
        kept = {name: value for name, value in os.environ.items() if not name.startswith("NUDGE")}
        try:
            done = subprocess.run(
                argv,
                input=payload.encode(),
                cwd=cwd,
                env=kept | dict.fromkeys(moved, folder),
                capture_output=True,
                timeout=SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired):
            done = None
    if done and ANSWER.encode() in done.stdout + done.stderr:
        return fine("A test event was answered.")
    return problem("A test event got no answer.", "Install nudges again; `nudges update` says how.")
