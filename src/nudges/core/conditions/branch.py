"""`branch`: the branch that is checked out where the call runs."""

from __future__ import annotations

from nudges.core.features import Condition
from nudges.core.matching.patterns import match_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from nudges.core.context import Context
    from nudges.core.facts import Facts
    from nudges.core.hit import Hit
    from nudges.core.matching.commands import Shell
    from nudges.core.rule import Rule
    from nudges.shell.commands import Command
    from nudges.shell.layers import Layer

MOST_SWITCHES = 16  # Of a line's earlier switches of branch, so many are followed.


def judge(hit: Hit, context: Context) -> Hit | str:
    """If the matching commands may run on several branches, any one will do."""
    found = list(_branches(hit.rule, context.shell, context.facts)) if context.shell else []
    branches = [branch for branch in dict.fromkeys(found or [context.facts.branch("")]) if branch]
    if not branches:
        return "no branch is checked out"
    if any(all(match_text(one, branch) is not None for one in hit.rule.branch) for branch in branches):
        return hit
    return f"branch is {branches[0]}, which does not match"


def _branches(rule: Rule, shell: Shell, facts: Facts) -> Iterator[str | None]:
    """Where the rule's commands run. After `cd` or `git -C` that may be in another checkout."""
    from nudges.shell.programs import BRANCH_SWITCHERS

    found = (one.command for trigger in rule.on("shell") for one in shell.find(trigger))
    wanted = {id(command) for command in found if command}
    if not wanted:
        return
    switches: list[Layer] = []
    for command in shell.line.commands:
        if id(command) in wanted:
            yield from _after(switches[-MOST_SWITCHES:], command, facts)
        if command.layers[-1].scope in BRANCH_SWITCHERS:
            switches.append(command.layers[-1])


def _after(switches: list[Layer], command: Command, facts: Facts) -> Iterator[str | None]:
    """A switch may fail, so the branch before it counts too, unless the command runs only on its success."""
    folder = command.layers[-1].directory or "."
    before = facts.branch(folder)
    for switch in reversed(switches):
        where = switch.directory or "."
        if _is_within(folder, where, facts) and facts.branch(where) == before:
            name = _destination(switch, where, facts)
            if name is None:
                continue
            yield name
            if switch is command.switched and switch.directory and command.layers[-1].directory:
                return
    yield before


def _is_within(folder: str, other: str, facts: Facts) -> bool:
    inner, outer = facts.places(folder)[0], facts.places(other)[0]
    if outer.name == ".":
        return inner.name.partition("/")[0] not in ("", "..", "~")
    return f"{inner.path}/".startswith(f"{outer.path}/")


def _destination(switch: Layer, folder: str, facts: Facts) -> str | None:
    from nudges.shell.switches import destination

    name, may_be_file = destination(switch) or (None, False)
    return None if name and may_be_file and _looks_like_a_file(name, folder, facts) else name


def _looks_like_a_file(name: str, folder: str, facts: Facts) -> bool:
    """One that has been deleted is told by its extension."""
    path = f"{folder}/{name}"
    is_folder = facts.places(path)[-1].path.endswith("/")
    return is_folder or ("." in name and name.rpartition(".")[2].isalpha()) or facts.read(path) is not None


CONDITION = Condition(judge)
