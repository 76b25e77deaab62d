"""What a transcript cannot tell about a rule."""

from collections.abc import Callable

from nudges.cli.replay.sessions import FORMATS
from nudges.engine import features
from nudges.model.event import ENDINGS, GIT
from nudges.model.rule import Rule

ELSEWHERE = (*GIT, "event")
Limits = dict[str, Callable[[Rule], object]]

# Each reason, with the rules that it applies to.
UNJUDGED: Limits = {
    "A replay runs no outside checker": lambda rule: rule.checkers,
    "A replay runs no agent to optimise a prompt": lambda rule: rule.action == "optimize",
    "A replay reads no result and no last message": lambda rule: rule.output or rule.says or rule.masks,
    "Git's hooks and `nudges event` are in no transcript": lambda rule: rule.on(*ELSEWHERE) == rule.triggers,
    "Only Claude Code and Codex are replayed": lambda rule: (
        rule.harness and not FORMATS.keys() & rule.harness
    ),
}
PARTIAL: Limits = {
    "A replay starts no program, and counts the times that it would have": lambda rule: rule.run,
    "Of the calls that failed, only commands are replayed": lambda rule: rule.failed and rule.on("tool"),
    "A replay reads no result, so no failure brings up a note": lambda rule: rule.note,
    "What a shell command wrote is not recorded": features.watches_tree,
    "Where a file's earlier text is missing, an edit is judged alone": lambda rule: rule.adds,
    "Attempts that a hold would have caused never happened": lambda rule: (
        rule.action == "checklist" or rule.on(*ENDINGS)
    ),
    "What was uncommitted is not recorded, so every loss counts as unknown": lambda rule: rule.loses,
    "A file is new if the session made it since its last commit": lambda rule: rule.new is not None,
    "A branch switched outside the agent may be missed": lambda rule: rule.branch,
    "Resuming a session is not recorded": lambda rule: rule.on("session-start"),
    "Git's hooks and `nudges event` are in no transcript": lambda rule: rule.on(*ELSEWHERE),
}


def depends_on_root(rule: Rule) -> bool:
    has_paths = any(pattern.paths for trigger in rule.triggers for pattern in trigger.patterns)
    return bool(has_paths or rule.on("edit", "read") or rule.folders or rule.changed or rule.area.package)


def reasons(limits: Limits, rule: Rule) -> list[str]:
    return [reason for reason, applies in limits.items() if applies(rule)]
