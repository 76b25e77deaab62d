"""Peeling wrappers off a command, to find what it runs in the end."""

from nudges.shell import prefixes, programs
from nudges.shell.arguments import Invocation
from nudges.shell.cursor import Budget
from nudges.shell.paths import ELSEWHERE, resolve
from nudges.shell.syntax import Word, is_assignment

# Each command keeps a copy of its variables, so without a bound many exports would take quadratic time.
MAX_VARIABLES = 64

Variables = dict[str, Word]

_PLAIN = programs.Wrapper()


class Layer(Invocation):
    """An invocation in its surroundings. `script` is shell text that it runs, as `bash -c` does."""

    __slots__ = ("directory", "script", "variables", "wrapper")

    def __init__(self, words: list[Word], variables: Variables, directory: str | None) -> None:
        super().__init__(words)
        self.variables = variables
        self.wrapper = programs.WRAPPERS.get(self.scope)
        self.script: str | None = None
        if (name := programs.DIRECTORY_OPTIONS.get(self.program.names[0])) and directory != ELSEWHERE:
            for word in self.values(name):
                directory = resolve(directory, word)
        self.directory = directory

    @property
    def passes_status(self) -> bool:
        return self.wrapper is None or (self.wrapper.passes_status and not self.option(self.wrapper.detached))

    @property
    def prints_files(self) -> bool:
        """As `sed` does, and `sed -i` does not."""
        return self.scope in programs.READERS and not self.option("--in-place")

    @property
    def reads_script(self) -> bool:
        """Whether it runs its standard input as shell."""
        if not self.wrapper or not self.wrapper.shell or self.option("-c", *self.wrapper.idle):
            return False
        return not self.operands or self.operands[0].text in ("-", "/dev/stdin") or bool(self.option("-s"))

    @property
    def runs_input(self) -> bool:
        """Whether it runs its standard input, as shell or in another language."""
        if self.scope not in programs.INTERPRETERS:
            return self.reads_script
        # After `--`, PHP takes the words for the arguments of the program on its input.
        operands = self.operand_words[:1]
        first = next((word.text for word in self.words if word.text == "--" or word in operands), "-")
        return first in ("-", "--", "/dev/stdin") and not self.option(
            *programs.INTERPRETERS[self.scope], "--version"
        )


def assign(variables: Variables, assignments: list[Word]) -> Variables:
    if not assignments:
        return variables
    merged = variables | {word.text.partition("=")[0]: word for word in assignments}
    return merged if len(merged) <= MAX_VARIABLES else dict(list(merged.items())[-MAX_VARIABLES:])


def without(variables: Variables, names: set[str]) -> Variables:
    return {name: word for name, word in variables.items() if name not in names}


def peel(
    words: list[Word],
    variables: Variables,
    directory: str | None,
    budget: Budget,
    wrappers: tuple[str, ...] | None = (),
) -> tuple[Layer, ...]:
    """`wrappers` are the team's own. With None, as for a pattern, only those in `WRAPPERS` are opened.

    Any other wrapper keeps all the words as its own too, so opening it can never hide a match.
    """
    layers: list[Layer] = []
    doubts = 0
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
        if layer.wrapper or wrappers is None:
            doubts = 0
        else:
            words, doubts = _behind_prefix(layer, wrappers, doubts)
            if not (words or layer.script) and (words := _in_container(layer)):
                directory = ELSEWHERE
            words = words or _installed_program(layer) or _in_other_words(layer)
    return tuple(layers)


def _behind_prefix(layer: Layer, wrappers: tuple[str, ...], doubts: int) -> tuple[list[Word], int]:
    """`doubts` is how many words, from this layer's program on, may really be those of the wrapper before."""
    name = layer.program.text
    known = [rest.split() for rest in programs.PREFIXES.get(name, ())]
    known += (rest for first, *rest in map(str.split, wrappers) if first in layer.program.names)
    if name in programs.SUBCOMMANDS:  # Most of its commands are no wrapper, and they need not pay for more.
        texts = [word.text for word in layer.words]
        known = [prefix for prefix in known if not prefix or prefix[0] in (*texts, "*")]
    if not (known or doubts):
        return [], 0
    if not known:
        return prefixes.skip_options(layer.words, 1, doubts - 1)
    words, doubts = prefixes.command_after(layer.words, known)
    if words:
        layer.wrapper = programs.PREFIX_KINDS.get(name, _PLAIN)
    if len(words) == 1 and " " in words[0].text:
        layer.script = words[0].text
        return [], 0
    return words, doubts


def _in_container(layer: Layer) -> list[Word]:
    """`psql app` in `docker exec -it db psql app`."""
    if layer.scope not in programs.CONTAINERS:
        return []
    divider, operands = layer.option("--"), layer.operand_words
    if layer.program.text == "kubectl" and divider:
        start = layer.words.index(divider.word) + 1
    else:
        own = programs.CONTAINERS[layer.scope]
        start = layer.words.index(operands[own]) if len(operands) > own else len(layer.words)
    layer.wrapper = programs.RUNNER
    return layer.words[start:]


def _in_other_words(layer: Layer) -> list[Word]:
    """`docker compose up` for `docker-compose up`."""
    first, *rest = layer.words
    synonym = programs.SYNONYMS.get(layer.program.text)
    return [*(Word(text, first.start, first.end) for text in synonym.split()), *rest] if synonym else []


def _installed_program(layer: Layer) -> list[Word]:
    """`vitest run` in `pnpm vitest run`. It may be a script of that name instead."""
    program = layer.program.names[0]
    at = 1 if layer.scope == f"{program} run" else 0
    if (layer.scope if at else program) not in programs.RUN_PROGRAMS or len(layer.operands) <= at:
        return []
    name = layer.operands[at]
    if name.names[0] in f"{programs.OWN_COMMANDS[program]} {programs.SHORT_SCRIPTS['npm']}".split():
        return []
    layer.wrapper = programs.RUNNER
    return layer.words[layer.words.index(name.word) :]


def _handed_on(layer: Layer) -> tuple[list[Word], Variables]:
    """The command inside a layer, with its variables. Where there is a script instead, note that."""
    wrapper, rest, variables = layer.wrapper, layer.rest, layer.variables
    if wrapper is None or layer.option(*wrapper.idle):
        return [], variables
    if scripts := layer.values(wrapper.script_option):
        layer.script = "\n".join(script.text for script in scripts)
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
