"""Compiling a pattern of shell words, and the literals that the prefilter looks for in its place.

A pattern is read just as a command is, so the two always agree on what is a subcommand, a flag or a wrapper.
"""

from nudges.model.words import Flag, Step, Words
from nudges.shell.arguments import Argument, Option, program_names, spellings
from nudges.shell.commands import MAX_DEPTH
from nudges.shell.cursor import Budget
from nudges.shell.layers import Layer, assign, peel
from nudges.shell.options import COMPLETE
from nudges.shell.parser import Parser
from nudges.shell.syntax import Simple, Source
from nudges.shell.words import has_short_form, tidy


def compile_words(source: str) -> Words:
    """Raises ValueError, with a message for the user, if the pattern cannot work."""
    node = _one_command(source, MAX_DEPTH)
    layers = peel(node.words, assign({}, node.assignments), None, Budget(MAX_DEPTH), wrappers=None)
    bare = Step(assignments=tuple(word.text for word in node.assignments))
    return Words(source, tuple(map(_step, layers)) or (bare,))


def _one_command(source: str, max_depth: int) -> Simple:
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
    if operands[1:] and "run" in operands[0].names and has_short_form(layer, operands[1].text):
        operands = operands[1:]
    scope = " ".join(argument.names[0] for argument in (layer.program, *operands[: layer.subcommands]))
    return Step(
        program=layer.program.text,
        path=path.removeprefix("./") if path != layer.program.text else "",
        scope=scope if "*" not in scope else scope.partition("*")[0].rpartition(" ")[0],
        assignments=tuple(word.text for word in layer.variables.values()),
        operands=tuple(tidy(operand.text) for operand in operands),
        subcommands=layer.subcommands,
        flags=tuple(_flag(option, layer, operands) for option in layer.options),
    )


def _flag(option: Option, layer: Layer, operands: list[Argument]) -> Flag:
    flag = Flag(option.name, option.value.text if option.value else "*", option.early)
    # A cluster such as `-rf`, a number such as `-9` and `--` are not followed by a value.
    is_named = option.text == option.word.text and option.text.strip("-0123456789")
    if is_named and layer.program.names[0] not in COMPLETE:
        for at, operand in enumerate(operands):
            if operand.word is option.likely_value and at >= layer.subcommands:
                return flag._replace(operand=at)
    return flag


def literals(words: Words) -> tuple[tuple[str, ...], ...]:
    """Groups of strings: a line that matches contains one of each group, once it is flattened.

    To flatten, lower the case, remove backslash-newline, then remove backslashes and both kinds of quote.
    A line that contains `$'` is exempt.
    """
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
