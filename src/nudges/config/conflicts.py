"""Why a key cannot work beside the rest of its rule. Each function returns the reason, or nothing."""

from __future__ import annotations

from nudges.config import values
from nudges.core.rule import Rule

ROLE_AT = {"stop": "main", "prompt": "main", "subagent-stop": "worker"}


def role(rule: Rule) -> str:
    for trigger in rule.triggers:
        if ROLE_AT.get(trigger.on, rule.role) != rule.role:
            return f"at {trigger.on} the role is always {ROLE_AT[trigger.on]}. Remove the role."
    return ""


def made_by(rule: Rule) -> str:
    return "" if rule.on("edit") else "made-by needs an edit trigger. Add one, or remove it."


def needs(rule: Rule) -> str:
    return "" if rule.changed else 'needs goes with changed. For any file, add `changed: "*"`.'


def rewrite(rule: Rule) -> str:
    patterns = (pattern for trigger in rule.on("shell") for pattern in trigger.patterns)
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
