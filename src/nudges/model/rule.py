"""A rule, compiled. Whatever file it came from, it is known to be good."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from nudges.model.area import WHOLE_PROJECT, Area
from nudges.model.words import OptionRow, Words

# A program and its arguments as a rule gives them, with `{file}` not yet filled in.
Argv = tuple[str, ...]
# That, or a shell line, which gets the names of its files as positional parameters.
Invocation = Argv | str
# Text and group names in turn, text first.
Template = tuple[str, ...]
# Wherever a pattern matches, the text in lower case contains a member of each group.
Literals = tuple[tuple[str, ...], ...]


class Pattern(NamedTuple):
    """One entry of a trigger or condition. Its kind says what it is tried on, and how:

    name, text, phrase   equal to the subject; contained in it; contained in any case
    wildcard             `expression`, made by us, on the subject
    glob, absolute       the same on a path from the project root; on a whole path
    regex, line          `expression`, made by the user, on the subject; on a raw shell line
    words, first         a command that a shell line runs; the line's first word
    variable             a command that prints a variable whose name matches `texts`
    is                   a path, a file, a branch or a text, by what it is
    """

    kind: str
    source: str
    expression: str = ""
    words: Words | None = None
    literals: Literals = ()
    excludes: bool = False
    replacement: Template | None = None  # For `line`: substitute this at every match, come what may.
    paths: "Trigger | None" = None  # For `words`: the command also has to name one of these.
    is_executed: bool = False  # For `words`: a shell also has to run what the command prints.
    texts: "Trigger | None" = None  # For `words`: one of its arguments, or its input, also has to match.


class Query(NamedTuple):
    """A tree-sitter query."""

    source: str
    language: str = ""  # Empty: whatever the file name or the fence says.
    forced: bool = False  # Parse the text as `language`, whatever the file is called.


class Form(NamedTuple):
    """A code pattern as ast-grep is given it for one language."""

    language: str
    source: str
    selector: str = ""  # The kind of node in `source` that is looked for. The rest only surrounds it.


class CodePattern(NamedTuple):
    """An ast-grep pattern."""

    source: str
    language: str = ""  # Empty: whatever the file name says.
    selector: str = ""
    forms: tuple[Form, ...] = ()
    literals: Literals = ()


class Program(NamedTuple):
    """What `run` starts. Under `adds` it is a checker, which reads a text and objects by failing."""

    invocation: Invocation
    source: str  # As it is shown to people and to the model.
    timeout: float  # In seconds, for all of its runs at one event. For a checker, 0 is none.
    placeholder: str = ""  # "{file}" runs it once for each file, and "{files}" once for all.
    strict: bool = False  # For a checker: failing to start or to finish is an objection, not a fault.


Finder = Pattern | Query | CodePattern | Program


class Adds(NamedTuple):
    """What an edit must put into a file."""

    finders: tuple[Finder, ...]
    all_of: bool = False
    fence: str = ""  # Look only in Markdown fences of this language, one at a time.
    # "new": matches that the file did not have. "written": all, in a file written whole.
    # "replaced": all, in the new text of a partial edit. "subject": all, in a command, prompt or URL.
    counts: str = "new"


class Trigger(NamedTuple):
    on: str
    patterns: tuple[Pattern, ...] = ()  # The last match decides; with none, the kind of event is enough.
    also: tuple[Pattern, ...] = ()  # Each of these must match too.

    @property
    def including(self) -> list[Pattern]:
        """The patterns other than those that exclude."""
        return [pattern for pattern in self.patterns if not pattern.excludes]


class Instruction(NamedTuple):
    """The file that a rule delivers, as far as it matters to whether an agent loads that by itself."""

    sorts: tuple[str, ...]  # As in `Adapter.loads`. A file that is there in several forms has several.
    names: tuple[str, ...]  # Its paths from the project root.
    folder: str = ""  # For AGENTS.md and the like: the one that it is for.
    is_everywhere: bool = False


class Handler(NamedTuple):
    """The hook in Claude Code's settings that a rule stands for, as far as its triggers do not say that."""

    event: str  # Claude Code's name for it.
    native_to: tuple[str, ...]  # The agents that run it by themselves.
    matcher: Trigger | None = None  # For an event that is not about a tool.
    only: Trigger | None = None  # Its `if`. The trigger is on a tool's name.
    variables: tuple[tuple[str, str], ...] = ()  # The `env` of the settings.
    # The agents that run it by themselves for only some tools, each with its matcher for those.
    ported: tuple[tuple[str, Trigger], ...] = ()
    fails_closed: bool = False  # It refuses the call if it cannot give an answer.

    @property
    def is_after(self) -> bool:
        return self.event.startswith("PostToolUse")


class Note(NamedTuple):
    """What a learned note is found by. Its words are stems."""

    title: str
    fix: str  # As much of it as is shown.
    heading: tuple[str, ...]  # The words of its title, tags and symptoms.
    weights: Mapping[str, int]  # By word, in hundredths of what one counts that only this note has.
    errors: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()  # Any output that has one of those errors has one of these words.
    has_cue: bool = False

    def __hash__(self) -> int:
        return hash(self.heading)


class Example(NamedTuple):
    fires: bool
    line: int
    options: tuple[tuple[str, Any], ...]  # Those of `nudges try`.


class Rule(NamedTuple):
    name: str
    triggers: tuple[Trigger, ...]
    action: str  # With `run`, it is what a failure of the program leads to.
    texts: tuple[Template, ...]  # One, or a checklist's messages.

    branch: tuple[Trigger, ...] = ()  # Each must match.
    role: str = ""
    by: str = ""
    harness: tuple[str, ...] = ()
    exists: tuple[str, ...] = ()
    scope: tuple[str, ...] = ()
    adds: Adds | None = None
    made_by: Trigger | None = None
    changed: Trigger | None = None
    needs: Trigger | None = None

    every: float | str = 0  # Seconds, "turn" or "session".
    max: int = 0
    wants: tuple[Trigger, ...] = ()
    timeout: float = 0
    after: float | None = None

    file: str = ""
    line: int = 0
    preset: str = ""
    personal: bool = False
    version: str = ""  # A fingerprint of the source; a checklist starts again when it changes.
    examples: tuple[Example, ...] = ()

    options: tuple[OptionRow, ...] = ()  # For a rewrite: all that it can carry over. With none, any is kept.
    wrappers: tuple[str, ...] = ()  # The team's own, from all the rule files.
    run: Program | None = None
    occasion: str = ""  # For `run`: a fingerprint of its triggers and conditions as they are written.
    text_file: str = ""  # Where a hint's text is, from the rule's folder.
    unchanged: Trigger | None = None
    new: bool | None = None
    args: tuple[tuple[str, Trigger], ...] = ()
    output: Trigger | None = None
    failed: bool | None = None
    says: Trigger | None = None
    folders: Trigger | None = None  # `in`
    area: Area = WHOLE_PROJECT
    own_name: str = ""  # As its file has it, where `name` has been lengthened to tell it from another.
    instruction: Instruction | None = None
    note: Note | None = None
    pushes: Trigger | None = None
    ignored: bool | None = None
    watch: bool = True  # If not, it judges only edit tools and the writes that a line shows.
    redact: bool = False
    # A notification's own cap, which may be infinite. With none, it shares the usual one.
    per_hour: float = 0
    per_file: bool = False  # Its program judges each file by itself.
    strict: bool = False  # Every failure of its program counts, known or not.
    loses: tuple[str, ...] = ()
    shown: bool | None = None
    searches: Trigger | None = None
    masks: tuple[Pattern, ...] = ()  # What `mask` looks for in a result.
    env: tuple[tuple[str, Trigger], ...] = ()
    installed: tuple[str, ...] = ()
    source: tuple[str, ...] = ()
    protocol: str = ""  # With "claude", its program is a hook script that was written for Claude Code.
    background: bool = False
    handler: Handler | None = None
    packages: tuple[str, ...] = ()  # The globs of the folders that each get a copy of it.

    def on(self, *kinds: str) -> tuple[Trigger, ...]:
        return tuple(trigger for trigger in self.triggers if trigger.on in kinds)

    def is_for(self, agent: str) -> bool:
        is_native = self.handler is not None and agent in self.handler.native_to
        return not is_native and (not self.harness or agent in self.harness)

    def known_as(self, name: str) -> "Rule":
        return self._replace(name=name, own_name=self.written_name)

    @property
    def written_name(self) -> str:
        return self.own_name or self.name

    @property
    def has_text(self) -> bool:
        """A rule with `run` may have none, and then says only what its program does."""
        return any(any(text) for text in self.texts)

    @property
    def paced(self) -> bool:
        return bool(self.every or self.max or self.wants)

    @property
    def checkers(self) -> tuple[Program, ...]:
        return tuple(f for f in self.adds.finders if isinstance(f, Program)) if self.adds else ()

    @property
    def programs(self) -> tuple[Invocation, ...]:
        """All that the rule may start. Only what is listed here can be approved, and so be started at all."""
        return tuple(one.invocation for one in ((self.run,) if self.run else self.checkers))


def fill(template: Template, groups: Mapping[str, str]) -> str:
    return "".join(groups.get(part, "") if index % 2 else part for index, part in enumerate(template))
