"""The keys of a rule. Validation, `nudges docs` and the JSON Schema all come from these tables."""

from __future__ import annotations

from nudges.core.event import DESK, ENDINGS, GIT, TOOLS

MOMENTS = ("session-start", "prompt", "search", "spawn", *ENDINGS, *GIT, *DESK)
TRIGGERS = {
    "shell": "A command that the line would really run, as shell words.",
    "edit": "A file written, edited, patched, moved or deleted, as a glob from the project root.",
    "read": "A file read, as a glob from the project root.",
    "fetch": "A URL fetched, as a wildcard.",
    "tool": "Any tool by its own name, MCP tools included, as a wildcard.",
    "prompt": "A prompt typed by a person that contains this text, in any case.",
    "on": "A moment.",
    "event": "`nudges event NAME`, by the name.",
}
CONDITIONS = {
    "branch": "The branch checked out before the call runs, as a wildcard.",
    "role": "`main` or `worker`.",
    "by": "`agent` or `human`, for Git and `event`.",
    "harness": "The agents that the rule is for.",
    "exists": "A path in the project that has to exist.",
    "scope": "`dm:*` or `dm:<id>`, in an agent that has chats; it holds in the others.",
    "adds": "With `edit`: text, `{regex}`, `{query, language}` or `{run, timeout}` that the edit introduces.",
    "made-by": "With `edit`: commands that may write the file.",
    "changed": "With a stop: files that the agent changed in this turn.",
    "needs": "With `changed`: a command that has to succeed after the change.",
}
ACTIONS = {
    "hint": "Text for the model. The call goes on under the user's normal permissions.",
    "rewrite": "Replaces the matched words or span of a command, and nothing else.",
    "ask": "The user decides.",
    "block": "Refused, with this reason and the offending place.",
    "checklist": "One message for each attempt; then the action passes.",
    "wrap": "Instructions around a subagent's task.",
    "optimize": "How a nested agent is to rewrite the first prompt of an agent session.",
    "notify": "A desktop notification. Only in the person's own file.",
}
OPTIONS = {
    "every": "For a hint: at most once in this time (`90s`, `5m`), `turn` or `session`.",
    "max": "For a hint: at most this many times.",
    "wants": "For a hint: triggers that show it was followed; it then falls silent.",
    "timeout": "For `wrap`: the subagent's run limit, where the agent has one.",
    "after": "For `notify`: the delay.",
    "examples": "`fires` and `quiet`: cases that `nudges test` runs.",
}
KEYS = TRIGGERS | CONDITIONS | ACTIONS | OPTIONS

# The kinds of event that each action works with.
WORKS_WITH = {
    "hint": (*TOOLS, "prompt", "session-start"),
    "rewrite": ("shell",),
    "ask": TOOLS,
    "block": (*TOOLS, "prompt", *ENDINGS, *GIT, "event"),
    "checklist": (*ENDINGS, *GIT, "event", "shell"),
    "wrap": ("spawn",),
    "optimize": ("prompt",),
    "notify": DESK,
}
FOR_ACTION = {"every": "hint", "max": "hint", "wants": "hint", "timeout": "wrap", "after": "notify"}
# Keys that can hold only at some kinds of event.
AGENT_KINDS = (*TOOLS, "session-start", "prompt", *ENDINGS)
FOR_KINDS = {
    "adds": ("edit",),
    "changed": ("stop", "subagent-stop"),
    "needs": ("stop", "subagent-stop"),
    "by": (*GIT, "event"),
    "role": AGENT_KINDS,
    "harness": AGENT_KINDS,
    "scope": AGENT_KINDS,
    "branch": (*AGENT_KINDS, *GIT, "event"),
    "exists": (*AGENT_KINDS, *GIT, "event"),
}
# What a notification's text can name.
GROUPS_AT = {"agent-waiting": ("project",), "steps-idle": ("task", "step")}
EXAMPLE_OPTIONS = (*TRIGGERS, "content", "before", "branch", "role", "by", "harness")
