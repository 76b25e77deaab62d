"""What a script's exit status and output mean to Claude Code. Its "allow" means nothing to us."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from nudges.engine.facts import KEPT_OF_START, Finished
from nudges.engine.matching import missing
from nudges.engine.matching.excerpts import clip
from nudges.engine.wording import ending

REFUSES = 2  # The exit status.
STOPS, OPENINGS = ("Stop", "SubagentStop"), ("SessionStart", "UserPromptSubmit")
REFUSABLE = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "UserPromptSubmit", *STOPS)
NO_REASON = "Its script has refused this, and gave no reason."
# What each field can be: a type, or one of some words. Claude Code drops a reply in which one is not.
FIELDS: dict[str, type | tuple[str, ...]] = {
    **dict.fromkeys(("reason", "stopReason", "systemMessage"), str),
    "continue": bool,
    "decision": ("block", "approve"),
    "hookSpecificOutput": dict,
}
SPECIFIC_FIELDS: dict[str, type | tuple[str, ...]] = {
    **dict.fromkeys(("additionalContext", "permissionDecisionReason"), str),
    "permissionDecision": ("allow", "deny", "ask", "defer"),
    "updatedInput": dict,
}
GOES_ON = r'\s*\{\s*"async"\s*:\s*true[^{}]*\}\s*'  # After this first line, nothing counts.
MEANT_AS_A_REPLY = r'"(hookSpecificOutput|permissionDecision|decision|systemMessage|continue)"\s*:'
# An interpreter that cannot open or read its script exits 2 as well. Each captures the script's name.
NOT_RUN = (
    r"can't open file '([^']+)'",
    r"^\S*sh: \d+: (?:cannot|Can't) open ([^:]+)",
    r"^(\S+): \d+: cd: can't cd",
    r"^(\S+): (?:-c: )?(?:line )?\d+: [Ss]yntax error",
)


class Reply(NamedTuple):
    refusal: str = ""
    question: str = ""
    context: str = ""
    note: str = ""
    ending: str | None = None  # Why the turn is to end.
    input: Mapping[str, Any] | None = None
    result: object = None
    fault: str = ""  # What the user has to hear of, since the script may have meant something.


class Unusable(Exception):
    """The message says what is wrong with a reply, and quotes none of it."""


def read(done: Finished, event: str, command: str) -> Reply:
    """`event` is Claude Code's name for it."""
    if re.fullmatch(GOES_ON, done.output.partition("\n")[0]):
        return Reply()
    try:
        fields, fault = _fields(done.output, event), ""
    except Unusable as error:
        fields, fault = None, f"the reply of `{clip(command)}` {error}"
    reply = _meaning(fields or {}, event, command)
    if done.status == REFUSES and not _did_not_run(command, done.errors):
        reason = _reason(fields or {}) or done.errors.strip() or NO_REASON
        return _refusing(reply._replace(question="", input=None), reason, event)
    if fields is not None:
        return reply
    if done.status:
        failure = f"`{clip(command)}` failed with {ending(done.status)}"
        fault = missing.fault(command, done.status, done.errors) or failure
    return Reply(context=done.output.strip() if event in OPENINGS and not fault else "", fault=fault)


def _fields(output: str, event: str) -> dict[str, Any] | None:
    """None for plain text."""
    if len(output.encode("utf-8", "replace")) > KEPT_OF_START:
        raise Unusable(f"has more than {KEPT_OF_START >> 20} MB. Make it print less")
    try:
        fields = json.loads(output.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        if re.search(MEANT_AS_A_REPLY, output) or (output.lstrip().startswith("{") and event not in OPENINGS):
            raise Unusable("is not one JSON object. Print anything else to standard error")
        return None
    _check(fields, FIELDS)
    if "hookSpecificOutput" in fields:
        if fields["hookSpecificOutput"].get("hookEventName") != event:
            raise Unusable(f'needs "hookEventName": "{event}" in hookSpecificOutput')
        _check(fields["hookSpecificOutput"], SPECIFIC_FIELDS)
    return fields


def _check(fields: Mapping[str, Any], known: Mapping[str, type | tuple[str, ...]]) -> None:
    for name, wanted in known.items():
        value = fields.get(name)
        if name in fields and not (
            value in wanted if isinstance(wanted, tuple) else isinstance(value, wanted)
        ):
            raise Unusable(f'has a value for "{name}" that Claude Code does not take either')


def _meaning(fields: Mapping[str, Any], event: str, command: str) -> Reply:
    specific = fields.get("hookSpecificOutput", {})
    reply = Reply(context=specific.get("additionalContext", ""), note=fields.get("systemMessage", ""))
    if fields.get("continue") is False:
        reply = reply._replace(ending=fields.get("stopReason", ""))
    if fields.get("permissionDecision") in ("deny", "ask") or specific.get("decision") == "block":
        misplaced = "has its decision where Claude Code does not look for it either"
        reply = reply._replace(fault=f"the reply of `{clip(command)}` {misplaced}")
    decision = specific.get("permissionDecision") if event == "PreToolUse" else None
    if decision == "deny" or fields.get("decision") == "block":
        return _refusing(reply._replace(fault=""), _reason(fields) or NO_REASON, event)
    if event in STOPS:  # There, context makes the agent go on.
        return reply._replace(refusal=reply.context, context="")
    if decision in ("ask", "defer"):
        reply = reply._replace(question=specific.get("permissionDecisionReason") or "Its script asks you.")
    if event == "PostToolUse":
        return reply._replace(result=specific.get("updatedToolOutput", specific.get("updatedMCPToolOutput")))
    return reply._replace(input=specific.get("updatedInput")) if event == "PreToolUse" else reply


def _reason(fields: Mapping[str, Any]) -> str:
    """That of a reply which refuses."""
    specific = fields.get("hookSpecificOutput", {})
    if specific.get("permissionDecision") == "deny":
        return str(specific.get("permissionDecisionReason") or fields.get("reason", ""))
    return str(fields.get("reason", "")) if fields.get("decision") == "block" else ""


def _refusing(reply: Reply, reason: str, event: str) -> Reply:
    if event in REFUSABLE:
        return reply._replace(refusal=reason)
    return reply._replace(note=f"{reply.note}\n{reason}".strip())


def _did_not_run(command: str, errors: str) -> bool:
    """A script may report another file's syntax error, so the name has to be its own, or the shell's."""
    found = (re.search(complaint, errors[: missing.LONGEST], re.MULTILINE) for complaint in NOT_RUN)
    names = [one[1].replace("\\", "/").rpartition("/")[2] for one in found if one]
    own = {"sh", *re.findall(r"[\w.@-]+", command)}
    return bool(own.intersection(names) or missing.tool(command, errors))
