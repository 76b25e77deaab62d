"""An instruction file is not delivered to an agent that loads it by itself, or has done so."""

from nudges.engine import pacing
from nudges.engine.context import Context
from nudges.engine.features import Condition
from nudges.engine.hit import Hit
from nudges.engine.matching.commands import Shell
from nudges.model.area import below
from nudges.model.rule import Instruction
from nudges.shell.reads import sources

PLAIN_READERS = ("cat", "head", "tail", "sed", "grep")


def judge(hit: Hit, context: Context) -> Hit | str:
    rule, file = hit.rule, hit.rule.instruction
    if file is None or not pacing.is_due(rule, context.session):  # Pacing then has its say.
        return hit
    if not _is_loaded(file, hit, context):
        return hit
    context.observations.append(lambda session: session.add(rule.name, "followed"))
    return "the agent loads that file by itself"


def _is_loaded(file: Instruction, hit: Hit, context: Context) -> bool:
    event, area = context.event, context.facts.area
    ways = {way for sort, listed in event.loads if sort in file.sorts for way in listed.split()}
    # A read with further arguments, such as an offset, may be of only a part.
    is_whole_read = event.kind == "read" and len(event.arguments or ()) <= 1
    if is_whole_read and any(place.name in file.names for place in hit.files):
        return True
    if "always" in ways:
        return True
    if file.is_everywhere:
        return "start" in ways
    folder = f"{area.folder}/{file.folder}"
    if "launch" in ways and file.folder and below(event.launch, folder) is not None:
        return True
    if ways & {"cwd", "cwd-below"} and file.folder and (rest := below(event.cwd, folder)) is not None:
        return "cwd" in ways or bool(rest)
    # It looks only in the checkout where it stands.
    if event.after or not area.contains(context.facts.here()):
        return False
    return event.kind in ways or ("plain-read" in ways and _is_plain_read(context.shell))


def _is_plain_read(shell: Shell | None) -> bool:
    """Whether the line is one command that shows one file."""
    if shell is None or len(shell.line.commands) != 1 or shell.line.redirections:
        return False
    (layer, *inner), read = shell.line.commands[0].layers, list(sources(shell.line))
    if inner or layer.scope not in PLAIN_READERS or layer.option("-r", "-R", "--recursive"):
        return False
    is_shown = layer.scope != "sed" or bool(layer.option("-n"))
    return is_shown and len(read) == 1 and not (read[0].is_folder or read[0].is_glob)


CONDITION = Condition(judge)
