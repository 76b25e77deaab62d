"""How each agent is told to call us.

Codex distrusts an entry after any edit, so each agent's row lists every event that any feature could need.
"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from nudges.agents.adapter import Adapter
from nudges.agents.payloads import Payload
from nudges.engine.facts import Permission
from nudges.projects.project import Project
from nudges.system import IS_WINDOWS, fs

SCOPES = ("project", "local", "user")  # Of several entries in force, the first handles a call.
# Seconds that we ask an agent to wait for a hook: for a rule's program, and at a prompt for the optimiser.
LONG_TIMEOUT, PROMPT_TIMEOUT = 600, 120
ALL_BUT = "^(?!("  # How a matcher starts that leaves some tools out.


class Entry(NamedTuple):
    """One place where an agent calls us."""

    path: str = ""
    program: str = "nudges"
    scope: str = "project"
    verb: str = "hook"  # Or one of `ONE_MOMENT`.
    command: str = ""  # The whole line of shell; empty for a bridge, which serves every event.
    event: str = ""
    matcher: str = ""
    position: tuple[int, int] = (0, 0)  # Of its group, and within that.
    handler: Payload | None = None
    timeout: float | None = None  # In seconds, if the entry gives one.


class OffSwitch(NamedTuple):
    """A setting by which an agent ignores entries that are otherwise in order."""

    setting: str  # Its keys, joined by dots.
    is_off: Callable[[object], bool]
    fix: str = "Remove it."


class AgentSettings(NamedTuple):
    """`shape` says how the agent is told of us:

    grouped   settings with {"hooks": {event: [{"hooks": [{"command": ...}]}]}}
    flat      settings with {"hooks": {event: [{"bash": ...}]}}; the line also names the event
    script    one JavaScript file in a folder of plugins
    plugin    a folder of JavaScript that the settings list

    `reads` says where it looks for a project's files:

    launch    the folder that it was started in
    root      the Git root
    upwards   every folder from the one to the other
    main      the same, but in the main checkout if this is a linked worktree
    """

    adapter: Adapter
    shape: str
    home: str  # The person's own folder for it.
    moved_by: str  # A variable that moves `home`, and what follows its value.
    files: Mapping[str, str]  # By scope: from the project root, or for "user" from `home`.
    reads: Mapping[str, str]
    # For `doctor`: the payload of a shell call with these arguments, about to run in this folder.
    probe: Callable[[Payload, str], Payload]
    probe_event: str = ""  # What a bridge calls that event on the command line.
    entries_of: str = ""  # The agent whose entries it runs, if it has none of its own.
    skills: str = ""  # In a project. The person's own are in `home`/skills.
    signs: tuple[str, ...] = ()  # Paths that show that a project uses it.
    events: tuple[str, ...] = ()  # The session's start first, then the prompt, then the one before a tool.
    # Events at which nothing can be held back. Entries that lack them still count as complete.
    further_events: tuple[str, ...] = ()
    matchers: Mapping[str, str] = {}  # By event, for the tools that our entry is for. The default is all.
    # By each key of an entry that has a line, the form of that line; see install/lines.py. Of two, the second
    # is for Windows.
    lines: Mapping[str, str] = {"command": "sh"}
    in_powershell: Mapping[str, str] = {}  # The keys that have it run a line there, if it would not anyway.
    timeout_key: str = "timeout"
    timeout_unit: float = 1  # In seconds.
    default_timeout: float = LONG_TIMEOUT  # In seconds, for an entry that gives none.
    # It runs equal entries only once. So its local file can repeat the project's, for a start in a subfolder.
    is_mirrored: bool = False
    warns_by: tuple[str, ...] = ("systemMessage",)  # The keys of the reply that says that nudges is missing.
    comments: bool = False  # Its settings may have them.
    distrusts_edits: bool = False  # The person has to approve an entry again after any change to it.
    approval: str = ""  # What the person has to do before a project's entries run.
    # Those of the entries that the person has approved, for an agent started in that folder.
    approved: Callable[[list[Entry], str, Project], list[Entry]] | None = None
    off_switches: Sequence[OffSwitch] = ()
    # By path, the settings with those switches, where they are not in the files with the entries.
    switch_settings: Callable[[], Mapping[str, Payload]] | None = None
    # From a file's path, all for which it ignores that whole file, such as 'its key "x"'.
    flaws: Callable[[str], Iterable[str]] = lambda _: ()
    # What its settings say of commands, for an agent started in that folder. The last that matches decides.
    permissions: Callable[[str, Project], Iterable[Permission]] = lambda *_: ()
    runs_git_hooks: bool = True  # From the commands of its own shell.

    @property
    def name(self) -> str:
        return self.adapter.name

    @property
    def title(self) -> str:
        return self.adapter.title

    @property
    def folder(self) -> str:
        variable, _, rest = self.moved_by.partition("/")
        moved = os.environ.get(variable)
        return fs.abspath(fs.join(moved, rest)) if moved else fs.expanduser(self.home)

    @property
    def line_key(self) -> str:
        """The key whose line it runs on this system."""
        return list(self.lines)[-1 if IS_WINDOWS else 0]

    @property
    def start_event(self) -> str:
        return self.events[0]

    @property
    def prompt_event(self) -> str:
        return self.events[1]

    @property
    def tool_event(self) -> str:
        """Empty for a bridge, whose one entry serves every event."""
        return self.events[2] if self.events else ""

    def timeout_for(self, event: str) -> dict[str, int]:
        """What an entry of ours for that event says of its timeout."""
        if event == self.prompt_event:
            return {self.timeout_key: round(PROMPT_TIMEOUT / self.timeout_unit)}
        if self.default_timeout < LONG_TIMEOUT:
            return {self.timeout_key: round(LONG_TIMEOUT / self.timeout_unit)}
        return {}

    def path(self, scope: str, root: str) -> str:
        if self.shape == "plugin" and (chosen := os.environ.get(f"{self.name.upper()}_CONFIG_PATH")):
            return fs.abspath(fs.expanduser(chosen))
        return fs.join(self.folder if scope == "user" else root, self.files[scope])


def flags(scope: str) -> list[str]:
    """What names the scope on a command line."""
    return [] if scope == "project" else [f"--{scope}"]


def all_but(*tools: str) -> str:
    """A matcher for every other tool. Copilot, which runs Claude's entries, has it match the whole name."""
    return f"{ALL_BUT}{'|'.join(tools)})$).*"
