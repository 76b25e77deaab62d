"""The settings and the policy files by which Gemini CLI denies a command, or asks about it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from nudges.agents import entries, permissions
from nudges.agents.payloads import Payload, table, tables, text, texts
from nudges.engine.facts import Decision, Permission
from nudges.system import fs
from nudges.system.folders import files_in

ADMIN = ("/etc/gemini-cli", "/Library/Application Support/GeminiCli", "C:/ProgramData/gemini-cli")
TOOL = "run_shell_command"
DECISIONS: dict[str, Decision] = {"allow": "allow", "ask_user": "ask", "deny": "deny"}


def read(home: str, launch: str) -> Iterator[Permission]:
    """The one with the highest priority comes last."""
    settings = [entries.load(f"{folder}/settings.json") for folder in (home, f"{launch}/.gemini", *ADMIN)]
    further = [fs.join(launch, fs.expanduser(path)) for one in settings for path in texts(one, "policyPaths")]
    yield from _in_files([*files_in([f"{home}/policies", *further], "*.toml"), *further])
    for one in settings:
        excluded = [*texts(table(one, "tools"), "exclude"), *texts(one, "excludeTools")]
        yield from permissions.of_tools("deny", f"{TOOL}|ShellTool", excluded, is_start=True)
    yield from _in_files(files_in(ADMIN, "policies/*.toml"))


def _in_files(paths: list[str]) -> Iterator[Permission]:
    rules = (rule for path in paths for rule in tables(entries.load_toml(path), "rule"))
    for rule in sorted(
        rules, key=lambda rule: rule["priority"] if isinstance(rule.get("priority"), int) else 0
    ):
        if text(rule, "decision") in DECISIONS and {TOOL, "*"} & set(texts(rule, "toolName") or [TOOL]):
            yield from _of_rule(rule, DECISIONS[rule["decision"]])


def _of_rule(rule: Payload, decision: Decision) -> Iterator[Permission]:
    """A regex is tried on the call's arguments as JSON, in which a NUL stands around each."""
    for start in texts(rule, "commandPrefix"):
        yield permissions.by_wildcard(decision, f"{start.strip()} *", start)
    for key, form in (("commandRegex", '"command":"(?:{})'), ("argsPattern", "{}")):
        if written := text(rule, key):
            with suppress(re.error):  # Gemini CLI skips such a rule too.
                yield _by_regex(decision, written, re.compile(form.format(written)))


def _by_regex(decision: Decision, source: str, pattern: re.Pattern[str]) -> Permission:
    def matches(command: str) -> object:
        return pattern.search(f'{{\0"command":{json.dumps(command, ensure_ascii=False)}\0}}')

    return Permission(decision, source, matches)
