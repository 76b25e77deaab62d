"""How much of what each command prints gets into the line's output, and so to the model."""

import re
from collections.abc import Iterable, Sequence

from nudges.shell.layers import Layer
from nudges.shell.line import Command
from nudges.shell.programs import READERS, SEARCHES, SILENT_SEARCH, SINK_OPTIONS, SINKS
from nudges.shell.syntax import Compound, Simple, Word

# What is left out of it. VALUES is all that follows the `=` of a line such as NAME=value.
NOTHING, VALUES, ALL = range(3)

_ECHOES = ("echo", "printf", "write-output", "write-host", "write")
_A_START = 12  # Characters.
_SHOWING_FILES = ("/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/fd/", "/proc/self/fd/")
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
        self._captured: dict[str, dict[Simple, int]] = {}  # By variable, what it has of whose output.

    def leave_out(self, commands: Iterable[Command], part: int) -> None:
        for command in commands:
            self._left_out[command.node] = max(part, self._left_out.get(command.node, NOTHING))

    def capture(self, assignment: Word, commands: Sequence[Command]) -> None:
        parts = {command.node: self._left_out.get(command.node, NOTHING) for command in commands}
        self._captured[assignment.text.partition("=")[0]] = parts
        self.leave_out(commands, ALL)

    def left_out(self, commands: Iterable[Command]) -> dict[Simple, int]:
        """At the line's end. What a variable has captured is shown after all if that is printed."""
        found = dict(self._left_out)
        for command in commands if self._captured else ():
            if command.node not in self._left_out:
                for name in variables_printed(command.innermost):
                    found |= self._captured.get(name, {})
        return found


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


def is_redirected(node: Simple | Compound) -> bool:
    """Whether its standard output goes to a file."""
    return any(
        ">" in one.operator
        and one.descriptor in ("", "1")
        and not (one.word.text.isdigit() or one.word.text.startswith(_SHOWING_FILES) or one.word.scripts)
        for one in node.redirects
    )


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
    texts = (word.text for word in layer.words[1:] if not word.literal)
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
    if (program == "awk" and given("-F") != ["="]) or (program == "grep" and not layer.option("-o")):
        return False
    scripts = given("-e") or [word.text for word in layer.operand_words[:1]]
    return len(scripts) == 1 and re.fullmatch(_WITHOUT_VALUES[program], scripts[0]) is not None
