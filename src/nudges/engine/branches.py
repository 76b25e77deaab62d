"""The branches on which a rule's commands run, and matching a branch."""

from collections.abc import Iterator

from nudges.engine.context import Context
from nudges.engine.facts import Facts
from nudges.engine.folders import matching_commands
from nudges.engine.matching.patterns import Groups, choose, try_text
from nudges.model.area import below
from nudges.model.rule import Pattern, Rule, Trigger
from nudges.shell.commands import Command
from nudges.shell.layers import Layer
from nudges.shell.programs import BRANCH_SWITCHERS
from nudges.shell.switches import destination

MOST_SWITCHES = 16  # Of a line's earlier switches of branch, so many are followed.


def matches(trigger: Trigger, branch: str, folder: str, facts: Facts) -> bool:
    """`folder` is in the repository that has the branch."""

    def attempt(pattern: Pattern) -> Groups | None:
        if pattern.kind == "is":
            return {} if branch in facts.repository(folder).defaults else None
        return try_text(pattern, branch)

    return not trigger.patterns or choose(trigger, attempt) is not None


def of_commands(rule: Rule, context: Context) -> Iterator[tuple[Command, str, str | None]]:
    """Each command with its folder, which may be in another checkout, and each branch that it may run on."""
    if context.shell is None:
        return
    wanted = {id(one.command) for one in matching_commands(rule, context) if one.command}
    if not wanted:
        return
    switches: list[Layer] = []
    for command in context.shell.line.readings:
        if id(command) in wanted:
            folder = command.folder
            for branch in _after(switches[-MOST_SWITCHES:], command, folder, context.facts):
                yield command, folder, branch
        if command.innermost.scope in BRANCH_SWITCHERS:
            switches.append(command.innermost)


def _after(switches: list[Layer], command: Command, folder: str, facts: Facts) -> Iterator[str | None]:
    """A switch may fail, so the branch before it counts too, unless the command runs only on its success."""
    before = facts.branch(folder)
    for switch in reversed(switches):
        where = switch.directory or "."
        is_inside = below(facts.places(folder)[0].path, facts.places(where)[0].path) is not None
        if is_inside and facts.branch(where) == before:
            name = _destination(switch, where, facts)
            if name is None:
                continue
            yield name
            if switch is command.switched and switch.directory and command.innermost.directory:
                return
    yield before


def _destination(switch: Layer, folder: str, facts: Facts) -> str | None:
    name, may_be_file = destination(switch) or (None, False)
    return None if name and may_be_file and _looks_like_a_file(name, folder, facts) else name


def _looks_like_a_file(name: str, folder: str, facts: Facts) -> bool:
    """One that has been deleted is told by its extension."""
    path = f"{folder}/{name}"
    is_folder = facts.places(path)[-1].path.endswith("/")
    return is_folder or ("." in name and name.rpartition(".")[2].isalpha()) or facts.read(path) is not None
