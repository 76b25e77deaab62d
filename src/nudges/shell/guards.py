"""Which commands run only if a file is missing, as the `cp` of `[ -f .env ] || cp .env.example .env` does."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import groupby, pairwise
from typing import NamedTuple

from nudges.shell import filling
from nudges.shell.entering import LEAVING
from nudges.shell.paths import resolve
from nudges.shell.state import Shell
from nudges.shell.syntax import Chain, Compound, Pipeline, Script, Simple, Source, Word

MOST_TESTS = 64  # In one line. Without a bound, many would take quadratic time.
_NEVER_FAILING = ("echo", "printf", "true", ":")

Paths = frozenset[str]


class Outcome(NamedTuple):
    """The files that are known to be missing if a command has passed, and if it has failed."""

    passed: Paths = frozenset()
    failed: Paths = frozenset()

    def negated(self) -> "Outcome":
        return Outcome(self.failed, self.passed)

    def and_(self, other: "Outcome") -> "Outcome":
        return Outcome(self.passed | other.passed, self.failed & (self.passed | other.failed))

    def or_(self, other: "Outcome") -> "Outcome":
        return self.negated().and_(other.negated()).negated()


class Guards:
    """The walker shows it each command, and each script that a command runs."""

    def __init__(self) -> None:
        self._tests: dict[Simple | Compound, Outcome] = {}
        self._tested: Paths = frozenset()
        self._scripts: dict[Simple | Compound, list[Script]] = {}
        self._absent: dict[tuple[Source, int], Paths] = {}

    def note(self, node: Simple | Compound, shell: Shell) -> None:
        if len(self._tests) < MOST_TESTS and any(outcome := _test(node, shell)):
            self._tests[node] = outcome
            self._tested |= outcome.passed | outcome.failed

    def note_script(self, node: Simple, script: Script) -> None:
        self._scripts.setdefault(node, []).append(script)

    def absent(self, script: Script) -> dict[tuple[Source, int], Paths]:
        """At the line's end. By where a command or a redirection starts, what is missing if it runs."""
        if self._tests:
            self._script(script, frozenset())
        return self._absent

    def _script(self, script: Script, known: Paths) -> Outcome:
        outcome = otherwise = Outcome(known, known)
        for chain in script:
            known, node = outcome.passed & outcome.failed, chain.pipelines[0].stages[0]
            if isinstance(node, Compound) and _first_word(node) in ("if", "elseif", "else"):
                # In PowerShell each branch is a statement of its own.
                before = Outcome(self._tested, known) if _first_word(node) == "if" else otherwise
                outcome = otherwise = self._branches(node.bodies, before)
            else:
                after = self._chain(chain, known)
                outcome = otherwise = Outcome(known, known) if chain.background else after
        return outcome

    def _chain(self, chain: Chain, known: Paths) -> Outcome:
        outcome = self._pipeline(chain.pipelines[0], known)
        for pipeline in chain.pipelines[1:]:
            if pipeline.after == "&&":
                outcome = outcome.and_(self._pipeline(pipeline, outcome.passed))
            else:
                outcome = outcome.or_(self._pipeline(pipeline, outcome.failed))
        return outcome

    def _pipeline(self, pipeline: Pipeline, known: Paths) -> Outcome:
        outcomes = [self._stage(stage, known) for stage in pipeline.stages]
        outcome = outcomes[0] if len(outcomes) == 1 else Outcome()
        outcome = Outcome(known | outcome.passed, known | outcome.failed)
        return outcome.negated() if pipeline.negated else outcome

    def _stage(self, node: Simple | Compound, known: Paths) -> Outcome:
        self._absent |= {(node.source, one.start): known for one in node.redirects}
        words = [*node.words, *(one.word for one in node.redirects)]
        if isinstance(node, Simple):
            self._absent[node.source, node.start] = known
            words += node.assignments
        for script in (*self._scripts.get(node, ()), *(one for word in words for one in word.scripts)):
            self._script(script, known)
        outcome = self._compound(node, known) if isinstance(node, Compound) else Outcome()
        if (_first_word(node) if isinstance(node, Simple) else node.kind) in LEAVING:
            return Outcome(self._tested, self._tested)  # Nothing runs after it, whichever file exists.
        if _first_word(node) in _NEVER_FAILING and not node.redirects:
            return Outcome(failed=self._tested)
        return self._tests.get(node, outcome)

    def _compound(self, node: Compound, known: Paths) -> Outcome:
        if node.kind == "if":
            after = self._branches(node.bodies, Outcome(self._tested, known))
            return Outcome(after.passed & after.failed, after.passed & after.failed)
        if node.kind in ("while", "until"):
            condition = self._script(node.bodies[0], known)
            for body in node.bodies[1:]:
                self._script(body, condition.passed if node.kind == "while" else condition.failed)
            return Outcome()
        outcomes = [self._script(body, known) for body in node.bodies]
        if node.kind == "{":
            return outcomes[0]
        return _expression(node, outcomes) if node.kind == "expression" else Outcome()

    def _branches(self, bodies: Sequence[Script], before: Outcome) -> Outcome:
        """Conditions and their branches in turn, and perhaps an `else`. To pass is to have taken a branch."""
        taken, untaken = before
        for at in range(0, len(bodies), 2):
            *conditions, branch = bodies[at : at + 2]
            condition = self._script(conditions[0], untaken) if conditions else Outcome(untaken, self._tested)
            after = self._script(branch, condition.passed)
            taken, untaken = taken & after.passed & after.failed, condition.failed
        return Outcome(taken, untaken)


def _first_word(node: Simple | Compound) -> str:
    is_named = isinstance(node, Simple) or node.kind == "expression"
    return node.words[0].text.lower() if is_named and node.words else ""


def _test(node: Simple | Compound, shell: Shell) -> Outcome:
    def exists(word: Word) -> Outcome:
        readings = filling.readings([word], node.source, shell.values, shell.directory)
        paths = (resolve(shell.directory, one) for words in ([word], *readings) for one in words)
        return Outcome(failed=frozenset(path for path in paths if path))

    def term(words: list[Word]) -> Outcome:
        match [word.text for word in words]:
            case ["-e" | "-f" | "-s", _]:
                return exists(words[1])
            case ["!", "-e" | "-f" | "-s", _]:
                return exists(words[2]).negated()
        return Outcome()

    if _first_word(node) == "test-path":
        paths = [word for word in node.words[1:] if not word.text.startswith("-")]
        return exists(paths[0]) if paths else Outcome()
    if not (words := _condition(node)):
        return Outcome()
    return _any(_all(map(term, _split(part, "-a"))) for part in _split(words, "-o"))


def _condition(node: Simple | Compound) -> list[Word]:
    """The arguments of `test`, or those of `[[` as `test` would have them. Parentheses are not read."""
    if isinstance(node, Simple):
        words = {"test": node.words[1:], "[": node.words[1:-1]}.get(_first_word(node), [])
    elif node.kind == "[[":
        words = node.words[:1]
        for before, word in pairwise(node.words):
            if between := node.source.text[before.end : word.start].strip(" \t\n\\"):
                words.append(Word({"&&": "-a", "||": "-o"}.get(between, between), before.end, word.start))
            words.append(word)
    else:
        return []
    return [] if any(word.text.strip("&| ") in ("(", ")") for word in words) else words


def _split(words: list[Word], operator: str) -> list[list[Word]]:
    groups = groupby(words, lambda word: word.text == operator)
    return [list(group) for is_operator, group in groups if not is_operator]


def _expression(node: Compound, outcomes: list[Outcome]) -> Outcome:
    """PowerShell's `(TEST)`, or its negation, or several of those with `-and` between them."""
    terms = [term.strip() for term in " ".join(word.text.lower() for word in node.words).split("-and")]
    if len(terms) != len(outcomes) or not set(terms) <= {"", "!", "-not", "-eq $false"}:
        return Outcome()
    return _all(one.negated() if term else one for term, one in zip(terms, outcomes, strict=True))


def _all(outcomes: Iterable[Outcome]) -> Outcome:
    return reduce(Outcome.and_, list(outcomes) or [Outcome()])


def _any(outcomes: Iterable[Outcome]) -> Outcome:
    return reduce(Outcome.or_, list(outcomes) or [Outcome()])
