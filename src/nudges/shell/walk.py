"""Going through a script as the shell would, noting each command instead of running it."""

from collections.abc import Sequence

from nudges.shell import entering, filling, guards, inputs, listing, output, powershell, status
from nudges.shell.cursor import Budget
from nudges.shell.layers import Layer, Variables, assign, find_actions, peel
from nudges.shell.line import Command, Line, Redirection
from nudges.shell.parser import Parser
from nudges.shell.programs import BRANCH_SWITCHERS
from nudges.shell.state import DECLARATIONS, MOVES, Shell, own_layer
from nudges.shell.status import NOTHING, PASSED, RAN
from nudges.shell.syntax import (
    Chain,
    Compound,
    Pipeline,
    Redirect,
    Script,
    Simple,
    Source,
    Word,
    is_assignment,
)

MOST_FILLED = 256  # Readings of one line's commands.


def walk(
    text: str, max_depth: int, wrappers: tuple[str, ...], language: str, missing: frozenset[str]
) -> Line:
    walker = _Walker(Budget(max_depth + 1), wrappers, missing)
    script = walker.source(Source(text, None, language), walker.own_shell, PASSED)
    readings = tuple(sorted(walker.commands, key=lambda command: command.place))
    return Line(
        text,
        tuple(command for command in readings if not command.is_filled),
        walker.budget.exceeded,
        tuple(walker.redirections),
        wrappers,
        language,
        frozenset(walker.executed),
        readings,
        walker.flow.left_out(readings, walker.redirections),
        tuple(walker.unchecked_folders),
        walker.own_shell.directory,
        walker.last_worked_in,
        walker.guards.absent(script),
    )


class _Walker:
    def __init__(self, budget: Budget, wrappers: tuple[str, ...], missing: frozenset[str]) -> None:
        self.budget = budget
        self.wrappers = wrappers
        self.missing = missing
        self.own_shell = Shell(".", {})  # The one that is given the line.
        self.last_worked_in: str | None = "."
        self.commands: list[Command] = []
        self.redirections: list[Redirection] = []
        self.functions: set[str] = set()
        self.executed: set[Simple] = set()
        self.flow = output.Flow()
        self.guards = guards.Guards()
        self.unchecked_folders: dict[str, None] = {}
        self.is_filling = False  # The script in hand comes from a reading that is filled.
        self.readings_left = MOST_FILLED

    def source(self, source: Source, shell: Shell, proof: int) -> Script:
        parser = powershell.Parser if source.language == "powershell" else Parser
        script = parser(source, self.budget).script()
        self.script(script, shell, proof)
        return script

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
        entered: dict[str, str | None] = {}  # The folders that may be missing, each with the one before it.
        for pipeline, proved in zip(chain.pipelines, status.of_pipelines(chain, proof, shell), strict=True):
            directory, may_have_left, reached = shell.directory, shell.may_have_left, shell.switched
            shell.errexit_ignored = ignored or pipeline is not chain.pipelines[-1]
            if pipeline.after == "||":
                shell.switched = switched
            first = len(self.commands)
            last = self.pipeline(pipeline, shell, NOTHING if pipeline.negated or may_have_left else proved)
            if pipeline is chain.pipelines[0]:
                certain = shell.values  # The rest of the chain may not run.
            if pipeline.after == "||" and status.aborts(pipeline):
                shell.may_have_left = may_have_left
                shell.switched = switched = reached
            elif pipeline.after == "||":
                if shell.directory != directory:
                    shell.directory = None
            elif last and _switches(pipeline, last):
                shell.switched = last.innermost
            moved_to = shell.directory if shell.directory != directory else ""
            if shell is self.own_shell and moved_to == "":
                self.last_worked_in = directory
            if pipeline.after == "||" and (moved_to != "" or entering.leaves(self.commands[first:])):
                entered.clear()
            elif (
                moved_to
                and not shell.is_conditional
                and entering.may_be_missing(moved_to, self.commands, first)
            ):
                entered.setdefault(moved_to, directory)
        shell.errexit_ignored = ignored
        shell.may_still_have(certain)
        if len(chain.pipelines) > 1 or not shell.errexit or ignored:
            shell.switched = switched
            self.unchecked_folders |= dict.fromkeys(entered)
            shell.directory = next((entered[one] for one in entered if one in self.missing), shell.directory)

    def pipeline(self, pipeline: Pipeline, shell: Shell, proof: int) -> Command | None:
        piped: Command | None = None
        paths: list[str] = []  # Those that come through the pipe.
        unexecuted = len(self.commands)
        pipe = output.Pipe(self.flow, self.commands)
        for stage in pipeline.stages:
            stage_shell, proved, own = shell, proof, len(self.commands)
            if len(pipeline.stages) > 1:
                counts = shell.pipefail or stage is pipeline.stages[-1]
                stage_shell, proved = shell.subshell(), status.in_subshell(proof) if counts else NOTHING
                stage_shell.piped_paths = tuple(paths)
            self.guards.note(stage, stage_shell)
            if isinstance(stage, Simple):
                piped = self.simple(stage, stage_shell, proved, piped)
            else:
                self.compound(stage, stage_shell, proved)
                piped = None
            if piped and piped.innermost.runs_input and not inputs.redirected(piped.node):
                self.executed.update(command.node for command in self.commands[unexecuted:own])
                unexecuted = own
            pipe.add(stage, piped, own)
            if stage is not pipeline.stages[-1]:
                paths = listing.narrowed(paths) or (listing.printed(piped.innermost) if piped else [])
        return piped

    def compound(self, node: Compound, shell: Shell, proof: int) -> None:
        first, first_redirection = len(self.commands), len(self.redirections)
        self.redirect(node, shell)
        self.substitutions(node.words, shell)
        feeding = [*self.commands[first:], *(one.command for one in self.redirections[first_redirection:])]
        if node.kind == "function":
            self.functions.add(node.words[0].text)
        if node.kind == "for":
            shell.remember(node.words[0].text, node.words[1:], node.source)
        first = len(self.commands)
        for body in node.bodies:
            self.body(body, node.kind, shell, proof)
        if node.kind == "assignment" and node.bodies:
            shell.remember(node.words[0].text, filling.assigned(node.bodies[-1]), node.source)
            self.flow.capture(node.words[0], self.commands[first:])
        if feeding and not any(output.prints_its_words(one.innermost) for one in self.commands[first:]):
            self.flow.leave_out(feeding, output.ALL)

    def body(self, body: Script, kind: str, shell: Shell, proof: int) -> None:
        if kind == "{":
            self.script(body, shell, proof)
        elif kind == "(":
            self.script(body, shell.subshell(), status.in_subshell(proof))
        else:  # It may run any number of times, or never.
            directory, switched, is_conditional = shell.directory, shell.switched, shell.is_conditional
            shell.is_conditional = True
            self.script(body, shell, NOTHING)
            shell.switched, shell.is_conditional = switched, is_conditional
            if shell.directory != directory:
                shell.directory = None

    def simple(self, node: Simple, shell: Shell, proof: int, piped: Command | None) -> Command | None:
        """Returns the command, with its values filled in if there is just one way to do that."""
        variables = assign(shell.exported, node.assignments)
        layers = peel(node.words, variables, shell.directory, self.budget, self.wrappers)
        equivalent = peel(list(node.equivalent), variables, shell.directory, self.budget)
        layers += equivalent
        if not layers:
            self.substitutions(node.assignments, shell, captures=True)
            self.redirect(node, shell)
            shell.assign(node.assignments)
            shell.remember_assignments(node.assignments, node.source)
            return None
        if node.words[0].text in self.functions or not all(layer.passes_status for layer in layers[:-1]):
            proof = NOTHING
        given = inputs.text_of(node, piped) or shell.input
        command = Command(node, layers, proof == PASSED, True, shell.switched, given, self.is_filling)
        self.commands.append(command)
        self.arguments(command, shell)
        self.inside(command, shell, proof)
        filled = self.fill(command, self.readings(command, shell), variables, shell)
        if len(filled) == 1 and own_layer(equivalent or layers).scope in MOVES:
            equivalent = filled[0].layers
        shell.run(equivalent or layers, node.source, certainly=proof >= RAN)
        return filled[0] if len(filled) == 1 else command

    def arguments(self, command: Command, shell: Shell) -> None:
        """Walk the substitutions in its words and its redirections."""
        node, script, first = command.node, inputs.script_word(command), len(self.commands)
        words = [word for word in node.assignments + node.words if word is not script]
        self.substitutions(words, shell, captures=command.innermost.scope in DECLARATIONS)
        self.redirect(node, shell, command, script)
        if script:
            own = len(self.commands)
            self.substitutions([script], shell)
            self.executed.update(inner.node for inner in self.commands[own:])
        if first < len(self.commands) and not output.prints_its_words(command.innermost):
            self.flow.leave_out(self.commands[first:], output.ALL)

    def readings(self, command: Command, shell: Shell) -> list[list[Word]]:
        node = command.node
        words = node.equivalent or node.words
        # `$_` is how PowerShell calls what has come through the pipe.
        values = {**shell.values, "_": shell.piped_paths} if shell.piped_paths else shell.values
        found = list(filling.readings(words, node.source, values, shell.directory))
        if shell.piped_paths and (blank := inputs.blank_for_paths(command.layers)) is not None:
            return [filling.with_paths(one, shell.piped_paths, blank) for one in found or [list(words)]]
        return found

    def fill(
        self, command: Command, readings: Sequence[list[Word]], variables: Variables, shell: Shell
    ) -> list[Command]:
        """Add the further readings of a command."""
        filled = []
        for words in readings[: max(self.readings_left, 0)]:
            self.readings_left -= 1
            if layers := peel(words, variables, shell.directory, self.budget, self.wrappers):
                shows_status = command.shows_status and len(readings) == 1
                filled.append(command._replace(layers=layers, shows_status=shows_status, is_filled=True))
                self.commands.append(filled[-1])
                was_filling, self.is_filling = self.is_filling, True
                if layers[-1].scope == "find" or inputs.script_of(filled[-1]) != inputs.script_of(command):
                    self.inside(filled[-1], shell.subshell(), NOTHING)
                self.is_filling = was_filling
        return filled

    def inside(self, command: Command, shell: Shell, proof: int) -> None:
        """Walk what the innermost program is given to run."""
        layer = command.innermost
        if layer.scope == "find":
            self.find(command.node.source, layer)
        script, language = inputs.script_of(command)
        if not script:
            return
        if layer.scope != "eval" or own_layer(command.layers) is not layer:
            outer, shell, proof = shell, Shell(layer.directory, layer.variables), status.in_subshell(proof)
            shell.input = "" if layer.reads_script else command.input
            shell.remember_assignments(list(layer.variables.values()), command.node.source)
            if layer.wrapper and layer.wrapper.shell:
                shell.set_options(layer.words[1:], certainly=True)
        source = Source(script, command.place, language)
        walked = self.source(source, shell, proof if layer.passes_status else NOTHING)
        self.guards.note_script(command.node, walked)
        if layer.scope == "trap":
            outer.may_have_left |= shell.may_have_left

    def find(self, source: Source, layer: Layer) -> None:
        if not self.budget.descend():
            return
        for words, directory in find_actions(layer):
            if layers := peel(words, layer.variables, directory, self.budget, self.wrappers):
                node = Simple(source, words[0].start)
                node.words = words
                command = Command(node, layers, run_by_shell=False, is_filled=self.is_filling)
                self.commands.append(command)
                self.inside(command, Shell(directory, layer.variables), NOTHING)
                if self.readings_left > 0 and any("{}" in word.text for word in words):
                    reading = filling.with_paths(words, listing.found_by(layer), "{}")
                    self.fill(command, [reading], layer.variables, Shell(layer.directory, layer.variables))
        self.budget.ascend()

    def substitutions(self, words: list[Word], shell: Shell, *, captures: bool = False) -> None:
        """With `captures`, a word such as NAME=$(...) sets that variable."""
        for word in words:
            first = len(self.commands)
            for script in word.scripts:
                self.script(script, shell.subshell(), NOTHING)
            if not word.literal and captures and is_assignment(word.text):
                self.flow.capture(word, self.commands[first:])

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
            if "<<" not in redirect.operator:
                for words in filling.readings([redirect.word], node.source, shell.values, shell.directory):
                    filled = (
                        Redirect(redirect.descriptor, redirect.operator, one, redirect.start) for one in words
                    )
                    self.redirections += (Redirection(one, shell.directory, owner) for one in filled)


def _switches(pipeline: Pipeline, command: Command) -> bool:
    """Whether the pipeline's success proves that of a command which may change Git's branch."""
    if command.innermost.scope not in BRANCH_SWITCHERS or pipeline.negated or len(pipeline.stages) > 1:
        return False
    return all(layer.passes_status for layer in command.layers)


def _bare(source: Source, redirect: Redirect) -> Command:
    node = Simple(source, redirect.start)
    node.redirects.append(redirect)
    return Command(node, ())
