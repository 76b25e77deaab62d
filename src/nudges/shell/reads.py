"""The files whose content a line itself shows it reads."""

from nudges.shell import output
from nudges.shell.layers import Layer
from nudges.shell.line import Command, Line
from nudges.shell.operands import Named, from_top, in_folder, of_layer
from nudges.shell.paths import ELSEWHERE
from nudges.shell.programs import READERS, SEARCHES, SILENT_SEARCH
from nudges.shell.syntax import Word

# They print a file as Git has stored it, when given `REVISION:PATH`.
_OBJECT_READERS = ("git show", "git cat-file")
# With one of these, `git diff` prints no content, unless it is asked for the patch too.
_SUMMARIES = ("--stat", "--name-only", "--name-status", "--numstat", "--shortstat", "--quiet")

# A line with sources contains one of these, once it is flattened as `compiler.literals` describes.
READ_MARKS = ("<", *dict.fromkeys(scope.split()[-1] for scope in (*READERS, *_OBJECT_READERS)))
# With one of these, a line can name a file without containing its name.
GLOB_MARKS = ("*", "?", "[", "{")


def sources(line: Line) -> dict[Named, int]:
    """Those that can be named for certain, each with what the line's output leaves out of it."""
    found: dict[Named, int] = {}

    def add(files: list[Named], reader: Command) -> None:
        own = output.leaves_out(reader.innermost) if reader.layers else output.NOTHING
        left_out = max(own, line.left_out.get(reader.node, output.NOTHING))
        for file in files:
            if file.path:
                found[file] = min(left_out, found.get(file, output.ALL))

    for one in line.redirections:
        if one.redirect.operator == "<":
            add(in_folder(one.directory, one.redirect.word), one.command)
    for command in line.readings:
        for layer in command.layers:
            if layer.scope in _OBJECT_READERS and layer.directory != ELSEWHERE:
                add(_objects(layer), command)
            elif layer.prints_files:
                add(files_of(layer), command)
    return found


def files_of(layer: Layer) -> list[Named]:
    if layer.scope == "git diff" and _only_summarises(layer):
        return []
    if layer.scope == "diff" and layer.option("-q", "--brief"):
        return []
    if layer.scope in SEARCHES and layer.option(*SILENT_SEARCH):
        return []
    words = layer.operand_words
    # To jq, `-e` is no script, and with `-f` the first operand is still the filter's.
    has_script_option = layer.scope not in ("jq", "yq") and layer.option("-e", "-f")
    if READERS[layer.scope] and not has_script_option:
        words = words[1:]
    # A search that is limited to a name reads the files of that name.
    limits = (word.text for word in (*layer.values("--glob"), *layer.values("--include")))
    words += (Word(text, 0, 0, literal=False) for text in limits if not text.startswith("!"))
    return of_layer(layer, words)


def _only_summarises(layer: Layer) -> bool:
    return bool(layer.option(*_SUMMARIES)) and not layer.option("-p", "-u", "--patch", "-U", "--unified")


def _objects(layer: Layer) -> list[Named]:
    found: list[Named] = []
    for word in layer.operand_words:
        path = word.text.rpartition(":")[2]
        if ":" not in word.text:
            found += [] if _only_summarises(layer) else of_layer(layer, [word])
        elif path.startswith(("./", "../")):
            found += in_folder(layer.directory, Word(path, 0, 0))
        else:
            found.append(from_top(path))
    return found
