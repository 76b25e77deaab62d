"""A short replay of a project's latest sessions, for `init` to say what its guards would have done."""

import time
from collections import Counter

from nudges.agents.transcripts.lines import Reading
from nudges.cli.output import say, say_wrapped
from nudges.cli.replay import sessions
from nudges.cli.replay.run import Replay
from nudges.engine import features
from nudges.engine.wording import plural
from nudges.projects.project import Project
from nudges.rules.load import load

SECONDS = 4.0
RECENT = 30 * 86400


def show(project: Project) -> None:
    deadline, reading = time.monotonic() + SECONDS, Reading()
    found = sessions.grouped(sessions.of_project(project, time.time() - RECENT, reading, is_quick=True))
    if not found:
        return
    guards = [rule for rule in load(project).rules if features.action_of(rule).guards and not rule.run]
    run = Replay(guards, project.root, examples=0)
    for session in reversed(found):
        if time.monotonic() < deadline:
            run.play(session, reading, deadline)
    if not run.calls:
        return
    counts = Counter({rule.name: run.tally.rules[rule.name].fired for rule in run.rules})
    which = "these guards" if counts.total() else "no guard"
    is_complete = not (run.doubts or any(run.faults.values()))
    start = f"In {plural(run.calls, 'tool call')} of your latest {plural(run.sessions, 'session')} here,"
    say()
    limit = "" if is_complete else ", as far as the transcripts show"
    say_wrapped(f"{start} {which} would have fired{limit}. `nudges replay` shows more.")
    for name, count in (+counts).most_common():
        say(f"{count:>9}  {name}")
