"""Refusing a `run` in which a file's name would be read as code, or would not arrive at all."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from nudges.rules.problems import ConfigError
from nudges.shell.commands import MAX_DEPTH, read
from nudges.shell.cursor import Budget
from nudges.shell.layers import Layer, peel
from nudges.shell.parser import Parser
from nudges.shell.programs import POWERSHELLS
from nudges.shell.syntax import Compound, Pipeline, Script, Simple, Source, Word

# What stands for each placeholder in the line that is examined. They can be part of any word.
MARKS = {"{file}": "NUDGES_ONE_FILE", "{files}": "NUDGES_ALL_FILES"}

# By interpreter, a pattern for the options whose value is code.
CODE_OPTIONS = {
    **dict.fromkeys(("python", "py", "pypy", "pypy3", "ipython"), r"-[A-Za-z]*c"),
    **dict.fromkeys(("node", "bun", "tsx", "ts-node"), r"-e|-p|-pe|--eval|--print"),
    **dict.fromkeys(("perl", "ruby"), r"-\w*[eE]"),
    **dict.fromkeys(("lua", "luajit", "R", "Rscript", "julia", "osascript", "elixir"), r"-e|--eval"),
    **dict.fromkeys(("fish", "csh", "tcsh", "nu", "psql"), r"-c|--commands?"),
    **dict.fromkeys(("vim", "nvim", "ex"), r"-c|--cmd"),
    "php": r"-r",
    "deno": r"eval",
    "mysql": r"-e|--execute",
}
# By program, a pattern for the word after which all the others are joined into a script.
JOINED_AFTER = {
    **dict.fromkeys(POWERSHELLS, r"(?i)-c|-command"),
    "cmd": r"(?i)/+[ck]",
    "ssh": r"(?:.*/)?ssh",
}
# Their first operand is a script, unless an option gives one. Here are their options with a value.
SCRIPT_FIRST = {"sed": ("-l",), "jq": ("--indent",), **dict.fromkeys(("awk", "gawk", "mawk"), ("-v", "-F"))}
# In any program, code is known by its look: as the value of such an option, or by a quoted argument.
USUAL_CODE_OPTIONS = r"-c|-e|--eval|--execute|--command|--expression"
PLAIN_NAME = r"[\w./:=@+%,${}-]*"
IN_A_CALL = r"""\w\([^)]*["'`][^"'`]*$"""


def check(line: str) -> None:
    """`line` is shell in which `MARKS` stand for the placeholders."""
    script = Parser(Source(line), Budget(MAX_DEPTH)).script()
    names = _names(script)
    _check_parameters(script)
    for command in read(line).commands:
        for layer in command.layers:
            for word in _code_in(layer, names):
                _refuse_as_code(word, names)
    for pipeline in _pipelines(script):
        for word in _code_on_input(pipeline):
            _refuse_as_code(word, names)


def _names(script: Script) -> dict[str, str]:
    """Patterns for all that is filled with a file's name, each with the placeholder that it comes from."""
    names = {mark: placeholder for placeholder, mark in MARKS.items()}
    for node in _nodes(script):
        if isinstance(node, Simple):
            exported = node.words[1:] if node.words and node.words[0].text in ("export", "local") else []
            given = [(word.text.partition("=")[0], word) for word in (*node.assignments, *exported)]
        elif node.kind == "for":
            given = [(node.words[0].text, word) for word in node.words[1:]]
        else:
            continue
        for variable, word in given:
            if found := _find(word, names):
                names[rf"\$\{{?{re.escape(variable)}\b"] = found[0]
    return names


def _find(word: Word, names: dict[str, str]) -> tuple[str, str] | None:
    """The placeholder whose name the shell puts into this word, and the text before it."""
    for pattern, placeholder in names.items():
        is_filled_in = pattern in MARKS.values() or not word.literal
        if is_filled_in and (found := re.search(pattern, word.text)):
            return placeholder, word.text[: found.start()]
    for node in (node for script in word.scripts for node in _nodes(script)):
        for inner in node.words:
            if found_inside := _find(inner, names):
                return found_inside[0], word.text.partition("$()")[0]
    return None


def _refuse_as_code(word: Word, names: dict[str, str]) -> None:
    if found := _find(word, names):
        raise ConfigError(
            f"a file's name would be read as code where {found[0]} stands. Pass it as an argument, as in "
            """sh -c 'lint "$1"' sh {file} or python -c 'import sys; open(sys.argv[1])' {file}."""
        )


def _code_in(layer: Layer, names: dict[str, str]) -> Iterator[Word]:
    """The words that a program runs as code."""
    program, words = layer.program.names[0].removesuffix(".exe"), layer.words
    if layer.script is not None:
        if layer.wrapper and layer.wrapper.shell:  # After its script come that script's arguments.
            yield from (word for word in words if word.text == layer.script)
        else:
            yield from (word for word in words if word.text in layer.script)
    elif program in JOINED_AFTER:
        starts = [at for at, word in enumerate(words) if re.fullmatch(JOINED_AFTER[program], word.text)]
        if starts:
            yield from words[starts[0] + 1 :]
    elif program in SCRIPT_FIRST:
        yield from _scripts(words, SCRIPT_FIRST[program])
    elif program not in ("echo", "printf"):
        if program in CODE_OPTIONS:
            yield from _values(_before_arguments(words), CODE_OPTIONS[program])
        for word in _values(words, USUAL_CODE_OPTIONS):
            if not re.fullmatch(PLAIN_NAME, word.text):
                yield word
        for word in words:
            if (found := _find(word, names)) and re.search(IN_A_CALL, found[1]):
                yield word


def _before_arguments(words: Sequence[Word]) -> Sequence[Word]:
    """An interpreter's words, up to the one after its script or module. Later options are the script's."""
    for at, (before, word) in enumerate(pairwise(words), start=1):
        if before.text == "-m" or not (before.text.startswith("-") or word.text.startswith("-")):
            return words[: at + 2]
    return words


def _values(words: Sequence[Word], options: str) -> list[Word]:
    """A value may be the next word, or be joined to its option."""
    following = [value for word, value in pairwise(words) if re.fullmatch(options, word.text)]
    joined = [word for word in words[1:] if re.match(rf"(?=-)(?:{options})(?:=|\w*[ ('\"])", word.text)]
    return following + joined


def _scripts(words: Sequence[Word], options_with_value: Sequence[str]) -> list[Word]:
    """For sed, awk and jq."""
    given = _values(words, "-e|--expression")
    if given or _values(words, "-f|--file|--from-file"):
        return given
    skipped = 0
    for word in words[1:]:
        if skipped:
            skipped -= 1
        elif word.text in options_with_value:
            skipped = 1
        elif word.text in ("--arg", "--argjson", "--rawfile", "--slurpfile"):
            skipped = 2
        elif word.text and not word.text.startswith("-"):
            return [word]
    return []


def _code_on_input(pipeline: Pipeline) -> Iterator[Word]:
    """What `echo` or `printf` sends to an interpreter that has no other script."""
    sent: list[Word] = []
    for stage in pipeline.stages:
        if not (isinstance(stage, Simple) and stage.words):
            continue
        layer = peel(stage.words, {}, None, Budget(MAX_DEPTH))[-1]
        if layer.scope in ("echo", "printf"):
            sent = stage.words
        elif layer.reads_script or _runs_its_input(layer):
            yield from sent


def _runs_its_input(layer: Layer) -> bool:
    is_interpreter = layer.program.names[0] in (*CODE_OPTIONS, *POWERSHELLS)
    return is_interpreter and all(word.text.startswith("-") for word in layer.words[1:])


def _check_parameters(script: Script) -> None:
    """`{files}` stands for the shell's positional parameters, so those must not have been replaced."""
    are_changed = False
    for node in _nodes(script):
        if isinstance(node, Compound) and node.kind == "function":
            if any(_has_all_files(inner) for body in node.bodies for inner in _nodes(body)):
                raise ConfigError(
                    "inside a function, {files} would be that function's own arguments. "
                    'Hand them to it, as in lint() { ruff check "$@"; }; lint {files}.'
                )
        elif are_changed and _has_all_files(node):
            raise ConfigError(
                "after set or shift, {files} would no longer be the files. Use it before those."
            )
        elif isinstance(node, Simple):
            are_changed |= bool(re.match(r"shift\b|set( [-+]\w*o \w+| [-+]\w+)*+ \S", _joined(node.words)))


def _has_all_files(node: Simple | Compound) -> bool:
    words = [*node.words, *(redirect.word for redirect in node.redirects)]
    if isinstance(node, Simple):
        words += node.assignments
    return MARKS["{files}"] in _joined(words)


def _joined(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)


def _nodes(script: Script) -> Iterator[Simple | Compound]:
    return (stage for pipeline in _pipelines(script) for stage in pipeline.stages)


def _pipelines(script: Script) -> Iterator[Pipeline]:
    """All of them, also those in bodies and substitutions, in the order of the text."""
    for pipeline in (pipeline for chain in script for pipeline in chain.pipelines):
        yield pipeline
        for stage in pipeline.stages:
            words = stage.words + stage.assignments if isinstance(stage, Simple) else stage.words
            bodies = stage.bodies if isinstance(stage, Compound) else []
            for inner in (*(inner for word in words for inner in word.scripts), *bodies):
                yield from _pipelines(inner)
