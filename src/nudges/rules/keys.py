"""The keys of a rule, one row for each. Reading, validation and the JSON Schema all come from these rows."""

from collections import ChainMap
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from nudges.agents import registry
from nudges.engine import losses
from nudges.model.event import DESK, ENDINGS, GIT, SOURCES, STOPS, TOOLS, UNANSWERED
from nudges.model.rule import Rule
from nudges.rules import commands, conflicts, packages, readers, values
from nudges.rules.document import Node
from nudges.rules.readers import message, message_or_file, messages
from nudges.rules.shapes import (
    ARGV,
    BRANCHES,
    COMMANDS,
    COUNT,
    DURATION,
    FILES,
    FILES_READ,
    FINDER,
    FLAG,
    MASK,
    PATTERNS,
    TEXT,
    Schema,
    either,
    mapping,
    one_of,
    some,
)

MOMENTS = readers.MOMENTS
AGENT_KINDS = (*TOOLS, "session-start", "prompt", *ENDINGS, *UNANSWERED)
PROJECT_KINDS = (*AGENT_KINDS, *GIT, "event")
HINTED = (*TOOLS, "prompt", "session-start")
AFTER_A_CALL = ("hint", "block", "tell", "run", "mask")
LOSSES = tuple(losses.MEETING)
PACED = ("hint", "tell", "run")
ROLES, ACTORS = ("main", "worker"), ("agent", "human")
# What a notification's text can name.
GROUPS_AT = {"agent-waiting": ("project",), "steps-idle": ("task", "step"), "away-from-timer": ("left",)}


class Key(NamedTuple):
    help: str
    # A trigger's reader returns triggers, and an action's several fields. Any other fills its own field.
    read: Callable[[Node], Any]
    shape: Schema = TEXT
    kinds: tuple[str, ...] = ()  # The kinds of event that it works with; with none, any.
    actions: tuple[str, ...] = ()  # The actions that it goes with; with none, any.
    beside: tuple[str, ...] = ()  # For an action: the others of which one may stand beside it.
    conflict: Callable[[Rule], str] | None = None
    field: str = ""  # Of `Rule`, where Python does not allow the key's own name.


def _trigger(name: str, about: str, shape: Schema = PATTERNS) -> tuple[str, Key]:
    return name, Key(about, partial(readers.triggers, name), shape)


TRIGGERS = dict(
    [
        _trigger("shell", "A command that the line would really run, as shell words.", COMMANDS),
        _trigger(
            "edit",
            "A file written, edited, patched, moved or deleted, as a glob from the project root.",
            FILES,
        ),
        _trigger("read", "A file read, as a glob from the project root.", FILES_READ),
        _trigger("fetch", "A URL fetched, as a wildcard."),
        _trigger("tool", "Any tool by its own name, MCP tools included, as a wildcard."),
        _trigger("prompt", "A prompt typed by a person that contains this text, in any case."),
        _trigger("on", "A moment.", some(one_of(MOMENTS))),
        _trigger("event", "`nudges event NAME`, by the name."),
    ]
)
CONDITIONS = {
    "branch": Key(
        "The branch that is checked out when the call runs, as a wildcard.",
        lambda node: (readers.trigger("branch", node),),
        BRANCHES,
        kinds=PROJECT_KINDS,
    ),
    "pushes": Key(
        "With `git push` or `pre-push`: a branch of the remote that the push changes, as a wildcard.",
        partial(readers.trigger, "branch"),
        BRANCHES,
        kinds=("shell", "pre-push"),
    ),
    "role": Key(
        "`main` or `worker`.",
        lambda node: values.choice(node, "role", ROLES),
        one_of(ROLES),
        kinds=AGENT_KINDS,
        conflict=conflicts.role,
    ),
    "by": Key(
        "`agent` or `human`, for Git and `event`.",
        lambda node: values.choice(node, "value", ACTORS),
        one_of(ACTORS),
        kinds=(*GIT, "event", "shell"),
        conflict=conflicts.by,
    ),
    "harness": Key(
        "The agents that the rule is for.",
        lambda node: tuple(values.choice(one, "agent", registry.NAMES) for one in values.items(node)),
        some(one_of(registry.NAMES)),
        kinds=AGENT_KINDS,
    ),
    "exists": Key(
        "A path in the project that has to exist.", readers.exists, some(TEXT), kinds=PROJECT_KINDS
    ),
    "env": Key(
        'For each named variable of the environment, a wildcard or `{regex}`, or `""` if it is not set.',
        readers.env,
        {"type": "object", "additionalProperties": either(PATTERNS, FLAG, {"const": ""}), "minProperties": 1},
        kinds=PROJECT_KINDS,
    ),
    "installed": Key("A program that has to be on PATH.", readers.installed, some(TEXT), kinds=PROJECT_KINDS),
    "source": Key(
        "With `session-start`: `startup`, `resume`, `clear` or `compact`.",
        lambda node: tuple(values.choice(one, "source", SOURCES.values()) for one in values.items(node)),
        some(one_of(SOURCES.values())),
        kinds=("session-start",),
    ),
    "scope": Key(
        "`dm:*` or `dm:<id>`, in an agent that has chats; it is met in the others.",
        readers.scope,
        some({"type": "string", "pattern": "^dm:."}),
        kinds=AGENT_KINDS,
    ),
    "adds": Key(
        "With `edit` or `pre-commit`: text, `{regex}`, `{is: token}`, `{pattern}`, `{query}` or `{run}` that "
        "it introduces.",
        readers.adds,
        some(FINDER),
        kinds=("edit", "pre-commit"),
        conflict=conflicts.at_a_commit,
    ),
    "made-by": Key(
        "With `edit`: commands that may write the file.",
        partial(readers.trigger, "shell"),
        COMMANDS,
        conflict=conflicts.made_by,
    ),
    "changed": Key(
        "With a stop, a commit or a push: files that it changes.",
        partial(readers.trigger, "edit"),
        FILES,
        kinds=(*STOPS, *GIT),
    ),
    "unchanged": Key(
        "With a stop, a commit or a push: files of which it changes none.",
        partial(readers.trigger, "edit"),
        FILES,
        kinds=(*STOPS, *GIT),
    ),
    "needs": Key(
        "With `changed`: a command that has to succeed after the change.",
        partial(readers.trigger, "shell"),
        COMMANDS,
        kinds=(*STOPS, *GIT),
        conflict=conflicts.needs,
    ),
    "in": Key(
        "With `shell` or `needs`: a folder that the command runs in or below, as a glob.",
        partial(readers.trigger, "in"),
        PATTERNS,
        kinds=("shell", *STOPS, *GIT),
        conflict=conflicts.folders,
        field="folders",
    ),
    "new": Key(
        "With `edit` or `pre-commit`: whether the file is not yet in the last commit.",
        readers.flag,
        FLAG,
        kinds=("edit", "pre-commit"),
        conflict=conflicts.at_a_commit,
    ),
    "loses": Key(
        "With `shell` or `edit`: it would destroy work that is `uncommitted` or `unrecoverable`, or that is "
        "`unknown`.",
        lambda node: tuple(values.choice(one, "kind of loss", LOSSES) for one in values.items(node)),
        some(one_of(LOSSES)),
        kinds=("shell", "edit"),
        conflict=conflicts.loses,
    ),
    "shown": Key(
        "With `shell` or `read`: whether what it prints would reach the model.",
        readers.flag,
        FLAG,
        kinds=("shell", "read"),
    ),
    "searches": Key(
        "With `shell` or `search`: files that a search has to include, if it names any.",
        partial(readers.trigger, "in"),
        PATTERNS,
        kinds=AGENT_KINDS,
    ),
    "ignored": Key(
        "With `edit` or `read`: whether Git ignores the file.", readers.flag, FLAG, kinds=("edit", "read")
    ),
    "args": Key(
        "With `tool`: for each named argument, a wildcard or `{regex}`.",
        readers.args,
        {"type": "object", "additionalProperties": PATTERNS, "minProperties": 1},
        kinds=("tool",),
    ),
    "output": Key(
        "After the call: text or `{regex}` in its result.",
        partial(readers.trigger, "output"),
        PATTERNS,
        kinds=("shell", "tool"),
        actions=AFTER_A_CALL,
        conflict=conflicts.result,
    ),
    "failed": Key(
        "After the call: whether it failed.",
        readers.flag,
        FLAG,
        kinds=("shell", "tool"),
        actions=AFTER_A_CALL,
        conflict=conflicts.result,
    ),
    "says": Key(
        "With a stop: text, in any case, or `{regex}` in the model's last message.",
        partial(readers.trigger, "says"),
        PATTERNS,
        kinds=STOPS,
    ),
}
# Each has a module of the same name in engine/actions, except `run`, which leads to one of the others.
ACTIONS = {
    "hint": Key(
        "Text for the model. The call goes on under the user's normal permissions.",
        message_or_file,
        either(TEXT, mapping({"file": TEXT}, "file")),
        kinds=HINTED,
    ),
    "rewrite": Key(
        "Replaces the matched words or span of a command, and nothing else.",
        message,
        kinds=("shell",),
        conflict=conflicts.rewrite,
    ),
    "ask": Key("The user decides.", message, kinds=TOOLS),
    "block": Key(
        "Refused, with this reason and the offending place.",
        message,
        kinds=(*TOOLS, "prompt", *ENDINGS, *GIT, "event"),
    ),
    "checklist": Key(
        "One message for each attempt; then the action passes.",
        messages,
        some(TEXT),
        kinds=(*ENDINGS, *GIT, "event", "shell"),
    ),
    "run": Key(
        "A shell line, or a program with its arguments. `{file}` and `{files}` stand for the matching files.",
        readers.program,
        either(TEXT, ARGV),
        beside=("block", "hint", "tell", "notify"),
        conflict=conflicts.run,
    ),
    "mask": Key(
        "Text, `{regex}`, `{is: token}` or `{is: secret}` that is taken out of the call's result.",
        readers.masks,
        some(MASK),
        kinds=("shell", "tool"),
    ),
    "tell": Key("A note for the user. It holds nothing back.", message, kinds=PROJECT_KINDS),
    "wrap": Key("Instructions around a subagent's task.", message, kinds=("spawn",)),
    "optimize": Key(
        "How a nested agent is to rewrite the first prompt of an agent session.", message, kinds=("prompt",)
    ),
    "notify": Key(
        "A desktop notification. Only in the person's own file.",
        message,
        kinds=DESK,
        conflict=conflicts.notify,
    ),
}
# What an example can suppose, with the reader and the shape of each. `nudges try` has the same options.
_ANY_TEXT = (values.any_text, either(TEXT, {"const": ""}))
EXAMPLE_OPTIONS: dict[str, tuple[Callable[[Node], Any], Schema]] = {
    **dict.fromkeys((*TRIGGERS, "content", "before", "branch", "role", "by", "harness"), _ANY_TEXT),
    **dict.fromkeys(("output", "says"), _ANY_TEXT),
    "source": (lambda node: values.choice(node, "source", SOURCES.values()), one_of(SOURCES.values())),
    **dict.fromkeys(("failed", "new", "ignored", "powershell"), (readers.flag, FLAG)),
    "changed": (readers.any_texts, either(TEXT, {"type": "array", "items": TEXT})),
    "args": (readers.named_texts, {"type": "object"}),
}
_CASES = some(either(TEXT, mapping({name: shape for name, (_, shape) in EXAMPLE_OPTIONS.items()})))
OPTIONS = {
    "every": Key(
        "For a hint: at most once in this time (`90s`, `5m`), `turn` or `session`.",
        readers.every,
        either(DURATION, one_of(["turn", "session"])),
        actions=PACED,
        conflict=conflicts.pacing,
    ),
    "max": Key(
        "For a hint: at most this many times.", values.count, COUNT, actions=PACED, conflict=conflicts.pacing
    ),
    "wants": Key(
        "For a hint: triggers that show it was followed; it then falls silent.",
        lambda node: readers.wants(node, TRIGGERS, HINTED),
        mapping({name: key.shape for name, key in TRIGGERS.items()}),
        actions=PACED,
        conflict=conflicts.pacing,
    ),
    "timeout": Key(
        "For `run`: the time that it has. For `wrap`: the subagent's run limit, where the agent has one.",
        values.duration,
        DURATION,
        actions=("wrap", "run"),
        conflict=conflicts.timeout,
    ),
    "per-file": Key(
        "For `run`: the program judges each file by itself, so what a file had before holds nothing back.",
        readers.flag,
        FLAG,
        actions=("run",),
        conflict=conflicts.per_file,
    ),
    "strict": Key(
        "For `run`: every failure holds a stop, even one that is known from an earlier stop.",
        readers.flag,
        FLAG,
        actions=("run",),
    ),
    "protocol": Key(
        "For `run`: with `claude`, the program is a hook script that was written for Claude Code.",
        lambda node: values.choice(node, "protocol", ["claude"]),
        one_of(["claude"]),
        kinds=AGENT_KINDS,
        actions=("run",),
        conflict=conflicts.protocol,
    ),
    "background": Key(
        "For `run`: nothing waits for the program, and a failure is told at the next event.",
        readers.flag,
        FLAG,
        kinds=PROJECT_KINDS,
        actions=("run",),
        conflict=conflicts.background,
    ),
    "options": Key(
        "For `rewrite`: the options that it keeps or translates. A command with any other is blocked.",
        commands.options,
        some(either(TEXT, {"type": "object", "additionalProperties": {"type": "string"}})),
        actions=("rewrite",),
        conflict=commands.options_conflict,
    ),
    "watch": Key(
        "For a guard on `edit`: `false` judges only edit tools and the writes that a line shows.",
        readers.flag,
        FLAG,
        actions=("block", "ask"),
        conflict=conflicts.watch,
    ),
    "redact": Key(
        "With `adds`: the message gives a match's place, and not its text.",
        readers.flag,
        FLAG,
        conflict=conflicts.redact,
    ),
    "packages": Key(
        "Folders, as globs. The rule applies in each as if that folder's own rule file had it.",
        lambda node: tuple(packages.glob(values.text(item)) for item in values.items(node)),
        some(TEXT),
        kinds=PROJECT_KINDS,
    ),
    "after": Key(
        "For `notify`: the delay.", values.duration, DURATION, actions=("notify",), conflict=conflicts.after
    ),
    "per-hour": Key(
        "For `notify`: how many this rule may deliver in an hour, apart from the three that the others "
        "share.",
        values.count_or_unlimited,
        either(COUNT, one_of(["unlimited"])),
        actions=("notify",),
    ),
    # They are read last, since what an example means depends on the rest of the rule.
    "examples": Key(
        "`fires` and `quiet`: cases that `nudges test` runs.",
        lambda _: (),
        mapping({"fires": _CASES, "quiet": _CASES}),
    ),
}
KEYS = ChainMap(OPTIONS, ACTIONS, CONDITIONS, TRIGGERS)
