"""Going through a script as the shell would, noting each command instead of running it."""

from nudges.shell import powershell, status
from nudges.shell.cmdlets import script_of
from nudges.shell.cursor import Budget
from nudges.shell.layers import Layer, assign, find_actions, peel
from nudges.shell.line import Command, Line, Redirection
from nudges.shell.parser import Parser
from nudges.shell.programs import BRANCH_SWITCHERS, POWERSHELLS
from nudges.shell.state import Shell, own_layer
from nudges.shell.status import NOTHING, PASSED, RAN
from nudges.shell.syntax import Chain, Compound, Pipeline, Redirect, Script, Simple, Source, Word


def walk(text: str, max_depth: int, wrappers: tuple[str, ...], language: str) -> Line:
    walker = _Walker(Budget(max_depth + 1), wrappers)
    walker.source(Source(text, None, language), Shell(".", {}), PASSED)
    commands = sorted(walker.commands, key=lambda command: command.place)
    redirections, executed = tuple(walker.redirections), frozenset(walker.executed)
    return Line(text, tuple(commands), walker.budget.exceeded, redirections, wrappers, language, executed)


class _Walker:
    def __init__(self, budget: Budget, wrappers: tuple[str, ...]) -> None:
        self.budget = budget
        self.wrappers = wrappers
        self.commands: list[Command] = []
        self.redirections: list[Redirection] = []
        self.functions: set[str] = set()
        self.executed: set[Simple] = set()

    def source(self, source: Source, shell: Shell, proof: int) -> None:
        if source.language == "powershell":
            self.script(powershell.Parser(source, self.budget).script(), shell, proof)
        else:
            self.script(Parser(source, self.budget).script(), shell, proof)

    def script(self, script: Script, shell: Shell, proof: int) -> None:
        if not self.budget.descend():
            return
        for chain in script:
            if chain.background:
                self.chain(chain, shell.subshell(), NOTHING)
            else:
                self.chain(chain, shell, proof if chain is script[-1] else min(proof, RAN))
        self.budget.ascend()

    def chain(self, chain: Chain, shell: Shell, proof: int) -> None:
        ignored, switched = shell.errexit_ignored, shell.switched
        for pipeline, proved in zip(chain.pipelines, status.of_pipelines(chain, proof, shell), strict=True):
            directory, may_have_left, reached = shell.directory, shell.may_have_left, shell.switched
            shell.errexit_ignored = ignored or pipeline is not chain.pipelines[-1]
            if pipeline.after == "||":
                shell.switched = switched
            last = self.pipeline(pipeline, shell, NOTHING if pipeline.negated or may_have_left else proved)
            if pipeline.after == "||" and status.aborts(pipeline):
                shell.may_have_left = may_have_left
                shell.switched = switched = reached
            elif pipeline.after == "||":
                if shell.directory != directory:
                    shell.directory = None
            elif last and _switches(pipeline, last):
                shell.switched = last.innermost
        shell.errexit_ignored = ignored
        if len(chain.pipelines) > 1 or not shell.errexit or ignored:
            shell.switched = switched

    def pipeline(self, pipeline: Pipeline, shell: Shell, proof: int) -> Command | None:
        piped: Command | None = None
        first = len(self.commands)
        for stage in pipeline.stages:
            stage_shell, proved, own = shell, proof, len(self.commands)
            if len(pipeline.stages) > 1:
                counts = shell.pipefail or stage is pipeline.stages[-1]
                stage_shell, proved = shell.subshell(), status.in_subshell(proof) if counts else NOTHING
            if isinstance(stage, Simple):
                piped = self.simple(stage, stage_shell, proved, piped)
                if piped and piped.innermost.reads_script and not _inputs(stage):
                    self.executed.update(command.node for command in self.commands[first:own])
                    first = own
            else:
                self.compound(stage, stage_shell, proved)
                piped = None
        return piped

    def compound(self, node: Compound, shell: Shell, proof: int) -> None:
        self.redirect(node, shell)
        self.substitutions(node.words, shell)
        if node.kind == "function":
            self.functions.add(node.words[0].text)
        for body in node.bodies:
            if node.kind == "{":
                self.script(body, shell, proof)
            elif node.kind == "(":
                self.script(body, shell.subshell(), status.in_subshell(proof))
            else:
                directory, switched = shell.directory, shell.switched
                self.script(body, shell, NOTHING)
                shell.switched = switched
                if shell.directory != directory:  # The body may run any number of times, or never.
                    shell.directory = None

    def simple(self, node: Simple, shell: Shell, proof: int, piped: Command | None) -> Command | None:
        variables = assign(shell.exported, node.assignments)
        layers = peel(node.words, variables, shell.directory, self.budget, self.wrappers)
        equivalent = (
            peel(list(node.equivalent), variables, shell.directory, self.budget) if node.equivalent else ()
        )
        layers += equivalent
        if not layers:
            self.substitutions(node.assignments, shell)
            self.redirect(node, shell)
            shell.assign(node.assignments)
            return None
        if node.words[0].text in self.functions or not all(layer.passes_status for layer in layers[:-1]):
            proof = NOTHING
        command = Command(node, layers, proof == PASSED, switched=shell.switched)
        self.commands.append(command)
        script = _script_word(command)
        self.substitutions([word for word in node.assignments + node.words if word is not script], shell)
        self.redirect(node, shell, command, script)
        if script:
            first = len(self.commands)
            self.substitutions([script], shell)
            self.executed.update(inner.node for inner in self.commands[first:])
        self.inside(command, shell, proof, piped)
        shell.run(equivalent or layers, certainly=proof >= RAN)
        return command

    def inside(self, command: Command, shell: Shell, proof: int, piped: Command | None) -> None:
        """Walk what the innermost program is given to run."""
        node, layer = command.node, command.innermost
        if layer.scope == "find":
            self.find(node.source, layer)
        script = _input(node, piped) if layer.reads_script else layer.script
        language = node.source.language if layer.scope == "eval" else "bash"
        if layer.scope in POWERSHELLS:
            script, language = script_of(layer.words), "powershell"
        if not script:
            return
        if layer.scope != "eval" or own_layer(command.layers) is not layer:
            outer, shell, proof = shell, Shell(layer.directory, layer.variables), status.in_subshell(proof)
            if layer.wrapper and layer.wrapper.shell:
                shell.set_options(layer.words[1:], certainly=True)
        source = Source(script, command.place, language)
        self.source(source, shell, proof if layer.passes_status else NOTHING)
        if layer.scope == "trap":
            outer.may_have_left |= shell.may_have_left

    def find(self, source: Source, layer: Layer) -> None:
        if not self.budget.descend():
            return
        for words, directory in find_actions(layer):
            if layers := peel(words, layer.variables, directory, self.budget, self.wrappers):
                node = Simple(source, words[0].start)
                node.words = words
                command = Command(node, layers, run_by_shell=False)
                self.commands.append(command)
                self.inside(command, Shell(directory, layer.variables), NOTHING, None)
        self.budget.ascend()

    def substitutions(self, words: list[Word], shell: Shell) -> None:
        for word in words:
            for script in word.scripts:
                self.script(script, shell.subshell(), NOTHING)

    def redirect(
        self,
        node: Simple | Compound,
        shell: Shell,
        command: Command | None = None,
        spared: Word | None = None,
    ) -> None:
        for redirect in node.redirects:
            owner = command or _bare(node.source, redirect)
            self.redirections.append(Redirection(redirect, shell.directory, owner))
            if redirect.word is not spared:
                self.substitutions([redirect.word], shell)


def _switches(pipeline: Pipeline, command: Command) -> bool:
    """Whether the pipeline's success proves that of a command which may change Git's branch."""
    if command.innermost.scope not in BRANCH_SWITCHERS or pipeline.negated or len(pipeline.stages) > 1:
        return False
    return all(layer.passes_status for layer in command.layers)


def _bare(source: Source, redirect: Redirect) -> Command:
    node = Simple(source, redirect.start)
    node.redirects.append(redirect)
    return Command(node, ())


def _inputs(node: Simple) -> list[Redirect]:
    return [one for one in node.redirects if one.operator.startswith("<") and one.descriptor in ("", "0")]


def _script_word(command: Command) -> Word | None:
    """The substitution whose output it runs, as in `sh -c "$(cat job)"` or `source <(cat job)`."""
    for layer in command.layers:
        if (layer.wrapper and layer.wrapper.shell) or layer.scope in ("eval", "source", "."):
            words = [word for word in layer.words[1:] if not word.text.startswith("-")][:1]
            words += [one.word for one in _inputs(command.node)[-1:] if layer.reads_script]
            return next((word for word in words if word.text == "$()"), None)
    return None


def _input(node: Simple, piped: Command | None) -> str | None:
    """A command's standard input, where the line shows it."""
    if inputs := _inputs(node):
        return inputs[-1].word.text if inputs[-1].operator.startswith("<<") else None
    if piped is None:
        return None
    layer = piped.innermost
    texts = [word.text for word in layer.words[1:]]
    if layer.scope == "cat":
        return _input(piped.node, None) if texts in ([], ["-"]) else None
    if layer.scope == "echo":
        flags = texts.pop(0) if texts and texts[0] in ("-e", "-n", "-en", "-ne") else ""
        return " ".join(texts).replace("\\n", "\n") if "e" in flags else " ".join(texts)
    if layer.scope == "printf" and texts:
        if texts[0] in ("%s", "%s\n", "%s\\n"):
            return "\n".join(texts[1:])
        return texts[0].replace("\\n", "\n")
    return None
