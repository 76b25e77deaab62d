"""`searches`: the files to which a search is limited. One of whole folders may find any file."""

from collections.abc import Iterator

from nudges.engine.context import Context
from nudges.engine.facts import Facts
from nudges.engine.features import Condition
from nudges.engine.folders import matching_commands
from nudges.engine.hit import Hit
from nudges.engine.matching.patterns import match_places
from nudges.shell.searches import sought


def judge(hit: Hit, context: Context) -> Hit | str:
    assert hit.rule.searches
    facts, limits = context.facts, list(_searches(hit, context))
    for paths in limits:
        files = [path for path in paths if _is_a_file(path, facts)]
        if not files or any(match_places(hit.rule.searches, facts.places(path)) for path in files):
            return hit
    return "it searches only other files" if limits else hit


def _searches(hit: Hit, context: Context) -> Iterator[tuple[str, ...]]:
    """For each search of the call, the paths and the globs that it names."""
    if context.event.kind == "search":
        yield context.event.sought
    if context.shell is None:
        return
    commands = context.shell.line.commands
    for found in matching_commands(hit.rule, context):
        if found.pattern.kind == "first":
            meant = commands[:1]
        else:
            meant = (found.command,) if found.command else commands
        found_paths = (sought(command.innermost) for command in meant if command.layers)
        yield from (paths for paths in found_paths if paths is not None)


def _is_a_file(path: str, facts: Facts) -> bool:
    """Where the disk does not tell, a name with an extension is a file's, and `src` or `test_*` is not."""
    whole = facts.places(path)[-1].path
    if whole.endswith("/") or path.rpartition("/")[2] in ("", ".", ".."):
        return False
    stem, dot, extension = whole.rpartition("/")[2].rpartition(".")
    if stem and dot and extension.isalnum():
        return True
    return facts.lacks_folder(path) and facts.is_file(path)


CONDITION = Condition(judge)
