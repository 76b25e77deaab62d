"""Patterns of shell words, such as `git push --force`.

A pattern is read just as a command is, so the two always agree on what is a subcommand, a flag or a wrapper.
"""

from __future__ import annotations

from nudges.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nudges.shell.arguments import Argument, Option
    from nudges.shell.layers import Layer
    from nudges.shell.line import Command
    from nudges.shell.syntax import Simple, Word


class Flag(Record):
    name: str
    value: str = "*"
    early: bool = False


class Step(Record):
    """What one layer must have. The first `subcommands` operands have fixed places."""

    program: str = "*"
    path: str = ""
    scope: str = ""
    assignments: tuple[str, ...] = ()
    operands: tuple[str, ...] = ()
    subcommands: int = 0
    flags: tuple[Flag, ...] = ()


class Words(Record):
    source: str
    steps: tuple[Step, ...]


class Match(Record):
    """`layers` are the indexes of those that matched."""

    layers: tuple[int, ...]
    words: tuple[Word, ...]
    options: tuple[Option, ...]


def compile_words(source: str) -> Words:
    """Raises ValueError, with a message for the user, if the pattern cannot work."""
    from nudges.shell.commands import MAX_DEPTH
    from nudges.shell.cursor import Budget
    from nudges.shell.layers import assign, peel

    node = _one_command(source, MAX_DEPTH)
    layers = peel(node.words, assign({}, node.assignments), None, Budget(MAX_DEPTH))
    bare = Step(assignments=tuple(word.text for word in node.assignments))
    return Words(source, tuple(map(_step, layers)) or (bare,))


def _one_command(source: str, max_depth: int) -> Simple:
    from nudges.shell.cursor import Budget
    from nudges.shell.parser import Parser
    from nudges.shell.syntax import Simple, Source

    def refuse(problem: str, advice: str) -> ValueError:
        return ValueError(f'the shell pattern "{source}" {problem}. {advice}.')

    use_line = "To match the raw line, use {line: REGEX}"
    text = source.strip()
    if not text:
        raise ValueError('the shell pattern is empty. Name a command, such as "git push".')
    parser = Parser(Source(text), Budget(max_depth))
    script = parser.script()
    pipelines = [pipeline for chain in script for pipeline in chain.pipelines]
    stages = [stage for pipeline in pipelines for stage in pipeline.stages]
    if len(stages) > 1:
        raise refuse("contains more than one command", f"List each as a pattern of its own. {use_line}")
    node = stages[0] if stages else None
    if not isinstance(node, Simple) or node.start > 0:
        raise refuse("is shell syntax, not a command", f"Name the program and its words. {use_line}")
    words = node.assignments + node.words
    if parser.unclosed:
        raise refuse("has a quote or bracket that is never closed", "Close it, or put a backslash before it")
    if node.redirects:
        raise refuse("contains a redirection", f"To guard a file, use an edit rule. {use_line}")
    if any(word.scripts for word in words):
        raise refuse(
            "contains a command substitution", "Name the inner command alone: it is seen wherever it runs"
        )
    if tail := text[words[-1].end if words else 0 :].strip():
        raise refuse(f'ends with "{tail}", which is no part of a command', f"Remove or quote it. {use_line}")
    if node.words and not _is_program(node.words[0].text):
        raise refuse(
            "does not begin with a program", "Name the program first, or * for any. Or use {regex: REGEX}"
        )
    return node


def _is_program(text: str) -> bool:
    return bool(text.rpartition("/")[2]) and text[0] not in "-^" and "=" not in text.replace("==", "")


def _step(layer: Layer) -> Step:
    path = layer.program.word.text
    operands = layer.operands
    if operands[1:] and "run" in operands[0].names and _has_short_form(layer, operands[1].text):
        operands = operands[1:]
    scope = " ".join(argument.names[0] for argument in (layer.program, *operands[: layer.subcommands]))
    return Step(
        program=layer.program.text,
        path=path.removeprefix("./") if path != layer.program.text else "",
        scope=scope if "*" not in scope else scope.partition("*")[0].rpartition(" ")[0],
        assignments=tuple(word.text for word in layer.variables.values()),
        operands=tuple(_tidy(operand.text) for operand in operands),
        subcommands=layer.subcommands,
        flags=tuple(
            Flag(each.text, each.value.text if each.value else "*", each.early) for each in layer.options
        ),
    )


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
        if word is None or not _fits(assignment, word.text):
            return None
        found.append(word)
    options = []
    for flag in step.flags:
        option = next((option for option in layer.options if _is_flag(flag, option)), None)
        if option is None:
            return None
        options.append(option)
        found.append(option.word)
        if flag.value != "*" and (value := option.value or option.likely_value):
            found.append(value)
    operands = _operands(step, layer, options)
    return None if operands is None else (found + operands, options)


def _operands(step: Step, layer: Layer, options: list[Option]) -> list[Word] | None:
    # Of an option that the table lacks, `--env prod` in the pattern is a flag and an operand.
    attached = [option.value for option in options if option.value and not option.declared]
    remaining, found = iter(layer.operands), []
    says_run = layer.operands and "run" in layer.operands[0].names
    if says_run and step.operands and _has_short_form(layer, step.operands[0]):
        found.append(next(remaining).word)
    for place, pattern in enumerate(step.operands):
        if place >= step.subcommands and attached and _fits(pattern, attached[0].text):
            found.append(attached.pop(0))
            continue
        for operand in remaining:
            if _spells(pattern, operand) or _fits(pattern, _tidy(operand.text)):
                found.append(operand.word)
                break
            if place < step.subcommands:
                return None
        else:
            return None
    return found


def _has_short_form(layer: Layer, script: str) -> bool:
    """Whether the program runs this script with `run` or without."""
    from nudges.shell.programs import OWN_COMMANDS, SHORT_SCRIPTS

    program = layer.program.names[0]
    if program in OWN_COMMANDS:
        return "*" not in script and script not in OWN_COMMANDS[program].split()
    return script in SHORT_SCRIPTS.get(program, "").split()


def _is_flag(flag: Flag, option: Option) -> bool:
    if flag.early != option.early or not _spells(flag.name, option):
        return False
    value = option.value or option.likely_value
    return _fits(flag.value, value.text if value else "")


def _spells(pattern: str, argument: Argument) -> bool:
    return pattern in argument.names or ("*" in pattern and _fits(pattern, argument.text))


def _ends_path(pattern: str, path: str) -> bool:
    return _fits(pattern, path) or _fits(f"*/{pattern}", path)


def _tidy(path: str) -> str:
    """`./build/` is `build`."""
    return (path.rstrip("/") or path).removeprefix("./")


def _fits(pattern: str, text: str) -> bool:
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


def literals(words: Words) -> tuple[tuple[str, ...], ...]:
    """Groups of strings: a line that matches contains one of each group, once it is flattened.

    To flatten, lower the case, remove backslash-newline, then remove backslashes and both kinds of quote.
    A line that contains `$'` is exempt.
    """
    from nudges.shell.arguments import program_names, spellings

    groups: list[set[str]] = []
    for step in words.steps:
        groups.append(set(program_names(step.program)))
        groups += (spellings(step.scope, operand) for operand in step.operands)
        groups += ({text} for text in (step.path, *step.assignments, *(flag.value for flag in step.flags)))
        for flag in step.flags:
            # In a cluster, a short flag has no dash of its own.
            groups.append({name[1:] if len(name) == 2 else name for name in spellings(step.scope, flag.name)})
    cores = ({_core(text) for text in group} for group in groups)
    return tuple(dict.fromkeys(_shortest(group) for group in cores if "" not in group))


def _core(text: str) -> str:
    """The longest stretch that the line must contain unbroken, however it is quoted."""
    kept = "".join(
        char if char.isascii() and (char.isalnum() or char in "-_=+./:@~,%") else " " for char in text
    )
    return max(kept.lower().split(), key=len, default="")


def _shortest(group: set[str]) -> tuple[str, ...]:
    return tuple(sorted(text for text in group if not any(other in text for other in group - {text})))
