"""Reading the value of `run`. The name of a file is never written into a shell line, only referred to."""

import re
import shlex

from nudges.model.rule import Argv, Program
from nudges.rules import file_names, values
from nudges.rules.document import Node
from nudges.rules.problems import ConfigError

TIMEOUT, CHECKER_TIMEOUT = 60.0, 1.0
PARAMETERS = {"{file}": "${nudges_file}", "{files}": "$@"}
PLACEHOLDER = re.compile(r"(?<!\$)\{files?\}")  # `${file}` is the user's own variable.
# What changes the quoting of a shell line, and the placeholders.
PIECES = re.compile(r"""\$\{|\$\(|<<|\{files?\}|[\\'"`()#]""")


def read(node: Node) -> Program:
    if not isinstance(node.value, list):
        source = values.text(node).strip()
        line, placeholders = _with_parameters(source)
        file_names.check(_marked(source))
        if re.search(r"\{\{\s*files?\s*\}\}", source):
            raise ConfigError("in run, a file's name has single braces. Write {file} or {files}.")
        return Program(line, source, TIMEOUT, _one_of(placeholders))
    if any(isinstance(item.value, dict) for item in node.value):
        raise ConfigError('in a list, a word with braces needs quotes, as in [ruff, format, "{file}"].')
    argv = values.texts(node)
    file_names.check(_marked(shlex.join(argv)))
    if PLACEHOLDER.search(argv[0]):
        raise ConfigError("the first word is the program, and cannot be a file's name. Name a program.")
    if any("{files}" in PLACEHOLDER.findall(word) and word != "{files}" for word in argv):
        raise ConfigError("{files} stands for several arguments, so it has to be a word of its own.")
    shown = " ".join(word if word in PARAMETERS else shlex.quote(word) for word in argv)
    return Program(argv, shown, TIMEOUT, _one_of(set(PLACEHOLDER.findall(" ".join(argv)))))


def checker(argv: Argv, timeout: float = CHECKER_TIMEOUT, *, strict: bool = False) -> Program:
    return Program(argv, shlex.join(argv), timeout, strict=strict)


def _marked(line: str) -> str:
    return PLACEHOLDER.sub(lambda found: file_names.MARKS[found[0]], line)


def _one_of(placeholders: set[str]) -> str:
    if len(placeholders) > 1:
        raise ConfigError("{file} runs it once for each file, and {files} once for all. Choose one.")
    return "".join(placeholders)


def _with_parameters(source: str) -> tuple[str, set[str]]:
    """The line with a positional parameter for each placeholder, quoted to suit the quotes around it."""
    line, placeholders, position, has_heredoc = "", set[str](), 0, False
    inside = [""]  # The quotes and brackets that are open, the innermost last.
    while found := PIECES.search(source, position):
        piece, end, quote = found[0], found.end(), inside[-1]
        if piece in PARAMETERS:
            if has_heredoc:
                raise ConfigError(f"{piece} cannot be filled in after <<. Put it in a variable first.")
            placeholders.add(piece)
            parameter = PARAMETERS[piece]
            piece = {"'": f"'\"{parameter}\"'", '"': parameter}.get(quote, f'"{parameter}"')
        elif piece == quote or (piece == ")" and quote == "("):
            inside.pop()
        elif quote == "'":
            pass
        elif piece == "\\":
            end += 1
            piece = source[found.start() : end]
        elif piece in ("$(", "`"):
            inside.append(piece[-1])
        elif quote == '"':
            pass
        elif piece in ("'", '"', "("):
            inside.append(piece)
        elif piece == "#" and not source[found.start() - 1 : found.start()].strip():
            end = (source + "\n").index("\n", end)
            piece = source[found.start() : end]
        elif piece == "<<":
            has_heredoc = True
        line += source[position : found.start()] + piece
        position = end
    if inside[-1] in ("'", '"') and not has_heredoc:
        raise ConfigError(f"the line opens a {inside[-1]} and never closes it. Check its quotes.")
    # Inside a function of the user's, $1 would be that function's own argument.
    start = "nudges_file=$1; " if "{file}" in placeholders else ""
    return start + line + source[position:], placeholders
