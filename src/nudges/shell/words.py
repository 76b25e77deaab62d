"""Matching patterns of shell words, such as `git push --force`. `compiler` makes them."""

from typing import NamedTuple

from nudges.model.words import Flag, Step, Words
from nudges.shell.arguments import Argument, Option
from nudges.shell.layers import Layer
from nudges.shell.line import Command
from nudges.shell.options import REHEARSALS
from nudges.shell.programs import OWN_COMMANDS, SHORT_SCRIPTS
from nudges.shell.syntax import Word


class Match(NamedTuple):
    """`layers` are the indexes of those that matched."""

    layers: tuple[int, ...]
    words: tuple[Word, ...]
    options: tuple[Option, ...]


def matches(words: Words, command: Command) -> bool:
    return locate(words, command) is not None


def locate(words: Words, command: Command) -> Match | None:
    """The steps must match layers in order. Other wrappers may come between them."""
    layers = enumerate(command.layers)
    places: list[int] = []
    found: list[Word] = []
    options: list[Option] = []
    for step in words.steps:
        for place, layer in layers:
            if parts := _match(step, layer):
                places.append(place)
                found += parts[0]
                options += parts[1]
                break
        else:
            return None
    return Match(tuple(places), tuple(found), tuple(options))


def _match(step: Step, layer: Layer) -> tuple[list[Word], list[Option]] | None:
    program = layer.program
    if not _spells(step.program, program) or (step.path and not _ends_path(step.path, program.word.text)):
        return None
    found = [program.word] if step.program != "*" or not step.assignments else []
    for assignment in step.assignments:
        word = layer.variables.get(assignment.partition("=")[0])
        if word is None or not fits(assignment, word.text):
            return None
        found.append(word)
    options = []
    values: dict[int, Word] = {}
    for flag in step.flags:
        given = [option for option in layer.options if _is_flag(flag, option)]
        if flag.operand >= 0:
            given = _followed_by(step.operands[flag.operand], given)
        if not given:
            return None
        options.append(given[0])
        found.append(given[0].word)
        if flag.operand >= 0 and (value := value_of(given[0])):
            values[flag.operand] = value
        elif flag.value != "*" and (value := given[0].value or given[0].likely_value):
            found.append(value)
    operands = _operands(step, layer, options, values)
    return None if operands is None else (found + operands, options)


def value_of(option: Option) -> Word | None:
    """Its value, or the next word where that could be its value."""
    following = option.likely_value
    if following and following.text.startswith("-") and not following.text[1:2].isdigit():
        return None
    return option.value or following


def _followed_by(pattern: str, given: list[Option]) -> list[Option]:
    """Those with this value, or else those with none: the word may then be an operand, anywhere."""
    values = [(option, value_of(option)) for option in given]
    fitting = [option for option, value in values if value and _fits_path(pattern, value.text)]
    return fitting or [option for option, value in values if value is None]


def _operands(step: Step, layer: Layer, options: list[Option], values: dict[int, Word]) -> list[Word] | None:
    """`values` are the step's operands that were found as the values of their flags."""
    found = list(values.values())
    # Of an option that the table lacks, `--env prod` in the pattern is a flag and an operand.
    attached = [one.value for one in options if one.value and not one.declared and one.value not in found]
    remaining = iter([operand for operand in layer.operands if operand.word not in found])
    says_run = layer.operands and "run" in layer.operands[0].names
    if says_run and step.operands and has_short_form(layer, step.operands[0]):
        found.append(next(remaining, layer.operands[0]).word)
    for place, pattern in enumerate(step.operands):
        if place in values:
            continue
        if place >= step.subcommands and attached and fits(pattern, attached[0].text):
            found.append(attached.pop(0))
            continue
        for operand in remaining:
            if pattern in operand.names or _fits_path(pattern, operand.text):
                found.append(operand.word)
                break
            if place < step.subcommands:
                return None
        else:
            return None
    return found


def only_rehearses(command: Command, match: Match) -> bool:
    """Whether the matched command prints its help or is a dry run, and the pattern does not ask for that."""
    layer = command.layers[match.layers[-1]]
    names = REHEARSALS.get(layer.scope, "").split()
    given = [option for option in layer.options if any(name in option.names for name in names)]
    if not given or any(option in match.options for option in given):
        return False
    # `--dry-run=false`, npm's `--dry-run false` and a later `--no-dry-run` all take it back.
    values = (option.value or option.likely_value for option in given)
    undone = any(
        option.text.startswith("--no-d") and "--no-dry-run".startswith(option.text)
        for option in layer.options
    )
    is_denied = any(option.value for option in given) or any(one and one.text == "false" for one in values)
    return not (undone or is_denied)


def has_short_form(layer: Layer, script: str) -> bool:
    """Whether the program runs this script with `run` or without."""
    program = layer.program.names[0]
    if program in OWN_COMMANDS:
        return "*" not in script and script not in OWN_COMMANDS[program].split()
    return script in SHORT_SCRIPTS.get(program, "").split()


def _is_flag(flag: Flag, option: Option) -> bool:
    if flag.early != option.early or not _spells(flag.name, option):
        return False
    value = option.value or option.likely_value
    return fits(flag.value, value.text if value else "")


def _spells(pattern: str, argument: Argument) -> bool:
    return pattern in argument.names or ("*" in pattern and fits(pattern, argument.text))


def _ends_path(pattern: str, path: str) -> bool:
    return fits(pattern, path) or fits(f"*/{pattern}", path)


def tidy(path: str) -> str:
    """`./build/` is `build`."""
    return (path.rstrip("/") or path).removeprefix("./")


def _fits_path(pattern: str, text: str) -> bool:
    return fits(pattern, text) or fits(pattern, tidy(text))


def fits(pattern: str, text: str) -> bool:
    if "*" not in pattern:
        return pattern == text
    first, *middle, last = pattern.split("*")
    if not text.startswith(first):
        return False
    at = len(first)
    for piece in middle:
        at = text.find(piece, at)
        if at < 0:
            return False
        at += len(piece)
    return text.endswith(last, at)
