"""How much of what each command prints gets into the line's output, and so to the model."""

import re
from collections.abc import Iterable, Sequence

from nudges.shell import inputs
from nudges.shell.layers import Layer
from nudges.shell.line import Command, Redirection
from nudges.shell.programs import READERS, SEARCHES, SILENT_SEARCH, SINK_OPTIONS, SINKS
from nudges.shell.syntax import Compound, Simple, Word

# What is left out of it. VALUES is all that follows the `=` of a line such as NAME=value.
NOTHING, VALUES, ALL = range(3)

_ECHOES = ("echo", "printf", "write-output", "write-host", "write")
_A_START = 12  # Characters.
# Where a descriptor leads: to what follows the command, past that to the model, or to a file.
_ONWARD, _PAST, _FILE = range(3)
_DESCRIPTORS = {"/dev/stdout": "1", "/dev/stderr": "2", "/dev/tty": "tty"}
_SETTING_VARIABLES = ("read", "mapfile", "readarray")
# With one of these, a search prints whole lines in spite of `-o`.
_WHOLE_LINES = ("--passthru", "--passthrough", "--json", "-v", "-A", "-B", "-C")
# By program, the arguments with which it leaves out the values.
_WITHOUT_VALUES = {
    "sed": r"s([/|#,@])(=\.[*+]\$?\1[^&\\]*|\^?\\?\(\[\^=\]\\?[*+]=?\\?\)=?\.[*+]\$?\1\\1[^&\\]*)\1[gp]*",
    "awk": r"(/[^/]*/)? *\{ *print \$1( *,? *\"[^\"]*\")? *;? *\}",
    "grep": r"\^((\[(\^#?=#?|[\w-]+)\]|\\[wds]|\w)(\\?[*+])?)+(=|\(\?==\))?",
}


class Flow:
    """The walker tells it what becomes of each command's output."""

    def __init__(self) -> None:
        self._left_out: dict[Simple, int] = {}
        self._shown: dict[Simple, int] = {}  # What was left out by the time that it went to standard error.
        self._captured: dict[str, list[tuple[Command, int]]] = {}  # By variable, what it has of whose output.
        self._copied: dict[str, list[str]] = {}  # By variable, those from which it is set.

    def leave_out(self, commands: Iterable[Command], part: int) -> None:
        for command in commands:
            self._left_out[command.node] = max(part, self._left_out.get(command.node, NOTHING))

    def show(self, commands: Iterable[Command]) -> None:
        """What is left of their output reaches the model, whatever else becomes of it."""
        for command in commands:
            self._shown.setdefault(command.node, self._left_out.get(command.node, NOTHING))

    def shows_any(self, commands: Iterable[Command]) -> bool:
        return any(command.node in self._shown for command in commands)

    def capture(self, assignment: Word, commands: Sequence[Command]) -> None:
        """A variable that is set several times may have any of its values when it is printed."""
        name = assignment.text.partition("=")[0].removesuffix("+")
        parts = ((command, self._left_out.get(command.node, NOTHING)) for command in commands)
        self._captured.setdefault(name, []).extend(parts)
        self._copied.setdefault(name, []).extend(_variables_in([assignment]))
        self.leave_out(commands, ALL)

    def left_out(self, commands: Iterable[Command], redirections: Iterable[Redirection]) -> dict[Simple, int]:
        """At the line's end. What a variable has captured is shown after all if that is printed."""
        found = self._left_out | self._shown
        if not any(self._captured.values()):
            return found
        groups = (one.command for one in redirections if not one.command.layers)
        pending = [
            one for each in (*commands, *groups) for one in _printed(each, found.get(each.node, NOTHING))
        ]
        least: dict[str, int] = {}
        while pending:
            name, part = pending.pop()
            if part < least.get(name, ALL):
                least[name] = part
                pending += ((other, part) for other in self._copied.get(name, ()))
                for command, own in self._captured.get(name, ()):
                    found[command.node] = min(found[command.node], max(own, part))
                    pending += _printed(command, max(own, part))
        return found


class Pipe:
    """The stages of one pipeline. `commands` is the walker's list, which grows as they are walked."""

    def __init__(self, flow: Flow, commands: Sequence[Command]) -> None:
        self._flow, self._commands = flow, commands
        # Where the commands begin that are not yet shown, and those that do not yet have that part left out.
        self._unshown = len(commands)
        self._unhidden = dict.fromkeys((VALUES, ALL), len(commands))

    def add(self, stage: Simple | Compound, command: Command | None, first: int) -> None:
        """The stage's own commands begin at `first`."""
        if command and (part := leaves_out(command.innermost)):
            self._leave_out(part, first)
        descriptors = _descriptors(stage)
        copies = command.innermost.operand_words if command and command.innermost.scope == "tee" else []
        if _PAST in (descriptors["1"], *(_destination(word, descriptors) for word in copies)):
            self._show(len(self._commands))
        elif self._flow.shows_any(self._commands[first:]):
            self._show(first)  # A command inside the stage may be reading the pipe.
        if descriptors["1"] == _FILE:
            self._leave_out(ALL, len(self._commands))

    def _show(self, end: int) -> None:
        self._flow.show(self._commands[self._unshown : end])
        self._unshown = end

    def _leave_out(self, part: int, end: int) -> None:
        self._flow.leave_out(self._commands[self._unhidden[part] : end], part)
        self._unhidden[part] = end


def leaves_out(layer: Layer) -> int:
    """Of what it reads. Any program that is not known to do so may print all of it."""
    words = f"{' '.join(word.text for word in layer.words[1:4])} "
    is_sink = layer.program.text in SINKS and words.startswith(SINKS[layer.program.text])
    if (
        is_sink
        or _shows_only_a_start(layer)
        or layer.option(*SINK_OPTIONS)
        or (layer.scope in SEARCHES and layer.option(*SILENT_SEARCH))
    ):
        return ALL
    return VALUES if _leaves_out_values(layer) else NOTHING


def _descriptors(node: Simple | Compound) -> dict[str, int]:
    """Where each leads after its redirections."""
    found = {"1": _ONWARD, "2": _PAST}
    for one in node.redirects:
        if ">" not in one.operator:
            continue
        if one.operator == ">&" and one.word.text.isdigit():
            found[one.descriptor or "1"] = found.get(one.word.text, _PAST)
        else:
            is_both = "&" in one.operator and not one.descriptor and one.word.text != "-"
            numbers = ("1", "2") if is_both else (one.descriptor or "1",)
            found |= dict.fromkeys(numbers, _destination(one.word, found))
    return found


def _destination(file: Word, descriptors: dict[str, int]) -> int:
    if file.text.startswith(("/dev/fd/", "/proc/self/fd/")):
        return descriptors.get(file.text.rpartition("/")[2], _PAST)
    if file.text in _DESCRIPTORS:
        return descriptors.get(_DESCRIPTORS[file.text], _PAST)
    return _ONWARD if file.scripts else _FILE


def prints_its_words(layer: Layer) -> bool:
    """Whether a substitution among them may reach its output."""
    is_script = layer.script is not None and layer.script != "$()"
    is_only_a_substitution = layer.words[0].text == "$()" and len(layer.words) == 1
    return layer.scope.lower() in (*_ECHOES, *READERS, "tee") or is_script or is_only_a_substitution


def variables_printed(layer: Layer) -> list[str]:
    """Not one of which it shows only a part, the length, or whether it is set."""
    if layer.scope == "printenv":
        return [word.text for word in layer.operand_words]
    if layer.scope.lower() not in _ECHOES or layer.option("-v"):
        return []
    return _variables_in(layer.words[1:])


def _printed(command: Command, part: int) -> list[tuple[str, int]]:
    """The variables in its words and its here-documents, given what is left out of its own output."""
    given = _variables_in(one.word for one in inputs.redirected(command.node) if "<<" in one.operator)
    if not command.layers:
        return [(name, part) for name in given]
    layer = command.innermost
    found = [(name, part) for name in variables_printed(layer)]
    if layer.scope not in _SETTING_VARIABLES:
        found += ((name, max(part, leaves_out(layer))) for name in given)
    return found


def _variables_in(words: Iterable[Word]) -> list[str]:
    texts = (word.text for word in words if not word.literal)
    pattern = r"\$(?:[Ee]nv:)?(\w+)|\$\{(\w+)(?::?[-=?][^}]*)?\}"
    return [one[1] or one[2] for text in texts for one in re.finditer(pattern, text)]


def _shows_only_a_start(layer: Layer) -> bool:
    """As `head -c 4` does, to tell which key is in use."""
    counts = [word.text for word in layer.values("-c")] if layer.scope == "head" else []
    return len(counts) == 1 and counts[0].isdecimal() and len(counts[0]) < 3 and int(counts[0]) <= _A_START


def _leaves_out_values(layer: Layer) -> bool:
    def given(option: str) -> list[str]:
        return [word.text for word in layer.values(option)]

    if layer.scope == "cut":
        return given("-d") == ["="] and given("-f") == ["1"] and not layer.option("--complement")
    program = "grep" if layer.scope in SEARCHES else layer.scope
    if program not in _WITHOUT_VALUES:
        return False
    if program == "awk" and given("-F") != ["="]:
        return False
    if program == "grep" and (not layer.option("-o") or layer.option(*_WHOLE_LINES)):
        return False
    scripts = given("-e") or [word.text for word in layer.operand_words[:1]]
    return len(scripts) == 1 and re.fullmatch(_WITHOUT_VALUES[program], scripts[0]) is not None
