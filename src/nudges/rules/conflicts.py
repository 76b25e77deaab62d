"""Why a key cannot work beside the rest of its rule. Each function returns the reason, or nothing."""

from nudges.agents import registry
from nudges.engine.matching.patterns import match_text
from nudges.model.event import DESK, GIT, OPENINGS, STOPS
from nudges.model.rule import Rule
from nudges.rules import values

ROLE_AT = {"stop": "main", "prompt": "main", "subagent-stop": "worker"}
# Seconds. Agents give up on a hook after ten minutes, and on that of a prompt after two.
LONGEST_RUN, LONGEST_RUN_AT_A_PROMPT = 570, 110


def role(rule: Rule) -> str:
    for trigger in rule.triggers:
        if ROLE_AT.get(trigger.on, rule.role) != rule.role:
            return f"at {trigger.on} the role is always {ROLE_AT[trigger.on]}. Remove the role."
    return ""


def by(rule: Rule) -> str:
    if rule.on(*GIT, "event") and (rule.by == "agent" or not rule.on("shell")):
        return ""
    return "by cannot work with shell here, since a command is always an agent's. Remove it."


def watch(rule: Rule) -> str:
    if rule.on("edit") and not (rule.adds or rule.run):
        return ""
    return "watch is for an edit rule with neither adds nor run. Remove it."


def redact(rule: Rule) -> str:
    return "" if rule.adds else "redact hides what adds finds. Add that, or remove it."


def at_a_commit(rule: Rule) -> str:
    if rule.on("pre-commit") and not rule.changed:
        return 'at a commit, this is about the files that `changed` names. For all, add `changed: "*"`.'
    return ""


def loses(rule: Rule) -> str:
    if rule.adds or rule.output or rule.failed is not None or rule.masks or (rule.run and rule.on("edit")):
        return "loses is judged before a call, by the files as they are. Make a rule for it alone."
    if any(pattern.kind in ("line", "first") for one in rule.on("shell") for pattern in one.including):
        return "loses has to know which command is meant. Write its words, in place of line or first."
    return ""


def made_by(rule: Rule) -> str:
    return "" if rule.on("edit") else "made-by needs an edit trigger. Add one, or remove it."


def needs(rule: Rule) -> str:
    return "" if rule.changed else 'needs goes with changed. For any file, add `changed: "*"`.'


def folders(rule: Rule) -> str:
    if rule.needs or rule.on("shell"):
        return ""
    return "in says where a command runs, so it goes with shell or needs. For files, write `changed`."


def result(rule: Rule) -> str:
    for tool, title in unheard_results(rule):
        if any(pattern.source == tool for trigger in rule.on("tool") for pattern in trigger.patterns):
            return f"{title} runs no hook of ours after {tool}. Remove this, to judge the call beforehand."
    return ""


def unheard_results(rule: Rule) -> list[tuple[str, str]]:
    """The tools that the rule matches and after which no hook runs, each with its agent's title."""
    agents = map(registry.adapter, rule.harness or registry.NAMES)
    tools = ((tool, agent.title) for agent in agents for tool in agent.unheard_after)
    return [
        one for one in tools if any(match_text(trigger, one[0]) is not None for trigger in rule.on("tool"))
    ]


def rewrite(rule: Rule) -> str:
    patterns = [pattern for trigger in rule.on("shell") for pattern in trigger.including]
    if any(pattern.kind == "variable" for pattern in patterns):
        return "a variable has no words to replace. Write the command's words."
    if any(pattern.words and ((pattern.source,),) == rule.texts for pattern in patterns):
        return "it rewrites a command to itself. Give the new words."
    return ""


def notify(rule: Rule) -> str:
    if rule.personal:
        return ""
    return "only a person's own file can notify them. Move it to ~/.config/nudges/nudges.yaml."


def after(rule: Rule) -> str:
    if rule.on("morning-triage") and (rule.after or 0) >= values.UNITS["d"]:
        return "for morning-triage, `after` is the time of day, so it has to be under 24h."
    return ""


def run(rule: Rule) -> str:
    at_desk = rule.on(*DESK)
    if at_desk and at_desk != rule.triggers:
        return "at the person's moments, run stands for the notification. Make a rule for the other triggers."
    if at_desk and not rule.personal:
        return notify(rule)
    if rule.adds:
        return "run comes after an edit, and adds judges one before it is made. Make a rule for each."
    if rule.text_file:
        return "beside run, hint takes one line of text and no file."
    has_files = rule.changed or rule.on("edit", "read") == rule.triggers
    if rule.run and rule.run.placeholder and not has_files:
        return f"nothing here fills {rule.run.placeholder}. It needs an edit or read trigger, or `changed`."
    return ""


def per_file(rule: Rule) -> str:
    if not (rule.per_file and rule.run):
        return ""
    if not rule.run.placeholder:
        return "per-file runs the program on copies of the files. Give it {file} or {files}, or remove this."
    if not rule.on("edit", *STOPS):
        return "per-file is for a stop or an edit. Anywhere else every failure counts, so remove it."
    return (
        "with strict every failure counts, and with per-file only new ones. Choose one."
        if rule.strict
        else ""
    )


def protocol(rule: Rule) -> str:
    if rule.run and rule.run.placeholder:
        return f"such a script finds its file in its input. Remove {rule.run.placeholder}."
    if rule.has_text or rule.strict:
        return "such a script says by itself what is to happen. Remove block, hint, tell and strict."
    return ""


def background(rule: Rule) -> str:
    if rule.background and rule.has_text and rule.action == "block":
        return "nothing waits for a program in the background, so it cannot block. Remove one of the two."
    return ""


def timeout(rule: Rule) -> str:
    if not rule.run or rule.background or rule.on(*GIT, *DESK, "event", "session-end") == rule.triggers:
        return ""
    longest = LONGEST_RUN_AT_A_PROMPT if rule.on("prompt") else LONGEST_RUN
    if rule.timeout > longest:
        return f"the agent would give up on the hook first. Here a program can have {longest}s at most."
    return ""


def pacing(rule: Rule) -> str:
    if rule.run and rule.action not in ("hint", "tell") and rule.on(*OPENINGS) != rule.triggers:
        return "pacing is for what a rule says, and this program runs every time. Remove it, or add a `hint`."
    return ""
