"""Peeling wrappers off a command, to find what it runs in the end."""

from __future__ import annotations

from nudges.shell import programs
from nudges.shell.arguments import Invocation
from nudges.shell.cursor import Budget
from nudges.shell.paths import resolve
from nudges.shell.syntax import Word, is_assignment

# Each command keeps a copy of its variables, so without a bound many exports would take quadratic time.
MAX_VARIABLES = 64

Variables = dict[str, Word]


class Layer(Invocation):
    """An invocation in its surroundings. `script` is shell text that it runs, as `bash -c` does."""

    __slots__ = ("directory", "script", "variables", "wrapper")

    def __init__(self, words: list[Word], variables: Variables, directory: str | None) -> None:
        super().__init__(words)
        self.variables = variables
        self.wrapper = programs.WRAPPERS.get(self.scope)
        self.script: str | None = None
        if name := programs.DIRECTORY_OPTIONS.get(self.program.names[0]):
            for word in self.values(name):
                directory = resolve(directory, word)
        self.directory = directory

    @property
    def passes_status(self) -> bool:
        return self.wrapper is None or (self.wrapper.passes_status and not self.option(self.wrapper.detached))

    @property
    def reads_script(self) -> bool:
        """Whether it runs its standard input as shell."""
        if not self.wrapper or not self.wrapper.shell or self.option("-c", *self.wrapper.idle):
            return False
        return not self.operands or self.operands[0].text in ("-", "/dev/stdin") or bool(self.option("-s"))


def assign(variables: Variables, assignments: list[Word]) -> Variables:
    if not assignments:
        return variables
    merged = variables | {word.text.partition("=")[0]: word for word in assignments}
    return merged if len(merged) <= MAX_VARIABLES else dict(list(merged.items())[-MAX_VARIABLES:])


def without(variables: Variables, names: set[str]) -> Variables:
    return {name: word for name, word in variables.items() if name not in names}


def peel(words: list[Word], variables: Variables, directory: str | None, budget: Budget) -> tuple[Layer, ...]:
    layers: list[Layer] = []
    while words:
        if len(layers) > budget.depth:
            budget.exceeded = True
            break
        layer = Layer(words, variables, directory)
        layers.append(layer)
        words, variables = _handed_on(layer)
        directory = layer.directory
        if not words:
            layer.keep_rest()
    return tuple(layers)


def _handed_on(layer: Layer) -> tuple[list[Word], Variables]:
    """The command inside a layer, with its variables. Where there is a script instead, note that."""
    wrapper, rest, variables = layer.wrapper, layer.rest, layer.variables
    if wrapper is None or layer.option(*wrapper.idle):
        return [], variables
    if scripts := layer.values(wrapper.script_option):
        layer.script = scripts[0].text
    elif wrapper.script_operands:
        layer.script = " ".join(word.text for word in rest[wrapper.script_operands])
    elif wrapper.shell and layer.option("-c"):
        layer.script = rest[0].text if rest else ""
    if layer.script is not None or (wrapper.shell and layer.option("-s")):
        return [], variables
    if layer.scope == "env":
        variables = (
            {} if layer.option("-i") else without(variables, {word.text for word in layer.values("-u")})
        )
    count = 0
    while wrapper.assigns and count < len(rest) and is_assignment(rest[count].text):
        count += 1
    if rest and rest[0].text in ("-", "/dev/stdin"):
        return [], variables
    return rest[count:], assign(variables, rest[:count])


def find_actions(layer: Layer) -> list[tuple[list[Word], str | None]]:
    """The commands in `find ... -exec ... ;`, each with its directory."""
    actions: list[tuple[list[Word], str | None]] = []
    words: list[Word] | None = None
    for word in layer.words:
        if words is None:
            if word.text in programs.FIND_ACTIONS:
                words = []
                actions.append((words, None if programs.FIND_ACTIONS[word.text] else layer.directory))
        elif word.text == ";" or (word.text == "+" and words and words[-1].text == "{}"):
            words = None
        else:
            words.append(word)
    return actions
