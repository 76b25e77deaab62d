"""What every agent's adapter is: how its payloads become events, and verdicts become its replies."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple, cast

from nudges.agents.payloads import Payload
from nudges.agents.tools import KIND_OF_ROLE, Tools
from nudges.model.event import TOOLS, Event, Kind
from nudges.model.verdict import Verdict, is_ours
from nudges.projects.project import Source
from nudges.system import processes


class Layout(NamedTuple):
    """Where the front finds the parts of a tool call in a payload.

    A dot in a field's name leads into an object. Of a part's several fields, the first with a value counts.
    """

    events: dict[str, bool]  # The names of those around a call, each with whether it comes after the call.
    session: tuple[str, ...]
    context: tuple[str, ...]  # All that `parse` takes the subagent, the turn, the folder and the rules from.
    tool: tuple[str, ...]
    arguments: tuple[str, ...]
    results: tuple[str, ...]  # All that may have a command's output.
    call: tuple[str, ...] = ()  # The call's id, if there is one.
    event: tuple[str, ...] = ()  # The event's name, unless it is on the command line.
    special: tuple[str, ...] = ()  # Endings of the names of tools that `parse` reads in a way of their own.
    new_shell: tuple[str, ...] = ()  # Phrases in a command's result after which the next gets a new shell.


class Adapter(NamedTuple):
    """`delivers` maps a kind of event to its capabilities: what the reply to it can carry.

    `tool` stands for every kind of tool that has no entry, and `after-tool`
    for all of them afterwards. The words:

    context     text for the model
    later       that text is kept, and rides on the next reply after a tool that can carry it at once
    block, ask  a refusal; a question for the user (without it, a question becomes a refusal)
    input       a changed command, task or prompt
    limit       a subagent's run limit
    note        text for the user (without it, the model is asked to pass a fault on)
    note-later  that text is kept, and rides on the next reply that shows it
    toast       that text is shown, but only in the agent's terminal interface
    message     the event has the model's last message
    failures    a tool that fails has an event afterwards, as one that succeeds does
    result      a result in place of that of a command or an MCP tool, unless the call has failed
    failed-result  the same if it has
    mcp-result  the same for an MCP tool alone
    if-ended    a command that outlasts its call gives the model its first output with no event
    optimize    a nested run of this agent can rewrite the prompt
    supersede   the model takes context in place of the prompt, so nothing has to be resubmitted
    resume, clear, compact  a session also starts for that reason
    no-reply    the agent has the event, and its reply carries nothing. With `note`, a later reply has that
    if-lasting  a held stop is continued only if the agent's process outlives the turn
    if-harmless a held stop is continued only if the turn had no side effects, such as a command or an edit

    `loads` maps a sort of instruction file (see rules/instructions.py) to when the agent loads it by itself:

    start       always, if the file applies everywhere
    launch      always, if the agent was started in or below the file's folder
    cwd         the same, for an agent that gives its starting folder only as the payload's `cwd`
    cwd-below   as `cwd`, but never if it was started in the file's own folder
    always      at the start, whatever the file's scope
    read, edit  when its own tool reads or changes a matching file
    plain-read  when a line is one command that shows one matching file, such as `cat FILE`
    """

    name: str
    title: str
    version: str  # The one that was run. It is empty if none was.
    # From the payload and the event's name on the command line; None for an event that is nothing to us.
    parse: Callable[[Payload, str], Event | None]
    render: Callable[[Verdict, Event, Payload], Payload]
    delivers: Mapping[str, str]
    tools: Tools
    layout: Layout
    events: Collection[str]  # The names of all that it knows, even of those that are nothing to us.
    oldest: str = ""  # The oldest version that is known to work.
    # A tool that is not in `tools` is an MCP tool if its name starts with the one and contains the other.
    mcp_prefix: str = ""
    mcp_separator: str = ""
    shared_with: tuple[str, ...] = ()  # The agents that have no entries of their own, and run this one's.
    marks: tuple[str, ...] = ()  # Variables that it sets for its shell commands, and so for Git's hooks.
    session_variable: str = ""  # One more, which has the id that its hooks get for the session.
    project_variable: str = ""
    loads: Mapping[str, str] = {}
    unheard_after: tuple[str, ...] = ()  # Tools after which our entries spare it a hook.
    runs_claudes_hooks: bool = False  # It runs those in a project's .claude/settings.json by itself.
    counterparts: Mapping[str, str] = {}  # For tools of no other kind, Claude Code's names for them.
    # If its shell keeps its folder between calls: "reported" if each payload has the folder that the shell is
    # in at that moment, and "unreported" if none has.
    shell_folder: str = ""
    nested: tuple[str, ...] = ()  # Runs it read-only on a prompt from stdin, and prints only the answer.
    # Adds a call's result, and what only the transcript has. A replay has those already.
    refine: Callable[[Event, Payload], Event] | None = None
    # What is printed before the reply, each on a line of its own.
    preface: Callable[[Verdict], list[Payload]] | None = None
    # Names the agent that really sent a payload, where another one also runs this one's entries.
    caller: Callable[[Payload], str] | None = None
    # Rules that come with a payload, from the agent's own settings.
    source: Callable[[Payload], Source] | None = None

    def capabilities(self, kind: str) -> frozenset[str]:
        words = self.delivers.get(kind, self.delivers["tool"] if kind in TOOLS else "")
        return frozenset(words.split())

    def kinds_of_tools(self) -> dict[str, Kind]:
        """By each tool's name, the kind of event that a call to it is."""
        roles = {name: entry.split()[0] for name, entry in self.tools.items()}
        return {name: cast(Kind, KIND_OF_ROLE.get(role, role)) for name, role in roles.items()}

    def with_capabilities(self, event: Event) -> Event:
        """The event, with what a reply to it can carry, and with its MCP tool recognised."""
        can = self.capabilities("after-tool" if event.after else event.kind)
        # `parse` says these itself where only some replies to a kind of event reach nobody.
        can |= event.can & {"later", "note-later"}
        is_mcp = event.tool.startswith(self.mcp_prefix) and self.mcp_separator in event.tool
        is_mcp &= event.kind == "tool" and event.tool not in self.tools
        mcp = event.mcp or (event.tool.removeprefix(self.mcp_prefix) if is_mcp else "")
        return event._replace(
            agent=self.name,
            can=can - event.cannot,
            mcp=mcp,
            loads=tuple(self.loads.items()),
            counterpart=self.counterparts.get(event.tool, ""),
        )


def is_continuation(prompt: str) -> bool:
    """Whether a prompt is the reason of a stop that we held."""
    return bool(prompt) and is_ours(prompt)


def options_of(program: str) -> set[str]:
    """Those with which the agent was started."""
    return {word.partition("=")[0] for word in processes.line_of(program).split() if word.startswith("-")}


def is_headless(program: str) -> bool:
    """For an agent of which only the process shows that."""
    was_given_a_prompt = not options_of(program).isdisjoint(("-p", "--prompt", "--print"))
    return was_given_a_prompt or not processes.nearest(program).has_terminal


def as_a_reason(result: str, event: Event) -> str:
    """Where only a refusal can replace a result, the model must not take the call for refused."""
    outcome = {True: " and succeeded", False: " and failed", None: ""}[event.succeeded]
    return f"nudges: this call did run{outcome}, so do not repeat it. Only its result was changed:\n{result}"


def as_blocks(result: object, event: Event) -> object:
    """A verdict's result, for a tool whose own has blocks of content as MCP has them."""
    if isinstance(result, str) and isinstance(event.result, dict):
        return {"content": [{"type": "text", "text": result}]}
    return result


def for_the_model(verdict: Verdict) -> str:
    """Where no reply has a note. A verdict then keeps a fault only if the payload could not be read."""
    return verdict.note if verdict.faults else verdict.context
