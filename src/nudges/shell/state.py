"""What a shell remembers from one command to the next, as far as the line itself shows it."""

from nudges.shell.filling import MOST_VALUES, Values, values_of
from nudges.shell.layers import MAX_VARIABLES, Layer, Variables, assign, without
from nudges.shell.paths import ELSEWHERE, resolve
from nudges.shell.syntax import Source, Word, is_assignment

Pushed = tuple[str | None, "Pushed"] | None

DECLARATIONS = ("export", "readonly", "declare", "typeset", "local")
MOVES = ("cd", "pushd", "popd")


class Shell:
    """Values are replaced and never changed in place, which makes a subshell a shallow copy."""

    def __init__(self, directory: str | None, exported: Variables) -> None:
        self.directory = directory
        self.previous: str | None = None
        self.pushed: Pushed = None
        self.exported = exported
        self.unexported: Variables = {}
        self.values: Values = {}
        self.input = ""  # That of the command which has started this shell.
        self.piped_paths: tuple[str, ...] = ()  # Those that an earlier stage of its pipeline prints.
        self.is_conditional = False  # What it runs now may not run at all.
        self.switched: Layer | None = None  # As in `Command`.
        self.errexit = False
        self.errexit_ignored = False  # As it is to the left of `&&` and `||`, however deep.
        self.pipefail = False
        self.may_have_left = False  # With status 0, so that status proves nothing about what follows.

    def subshell(self) -> "Shell":
        copy = Shell(self.directory, self.exported)
        copy.__dict__.update(self.__dict__)
        return copy

    def assign(self, assignments: list[Word]) -> None:
        self.unexported = assign(self.unexported, assignments)
        self.exported = assign(
            self.exported, [word for word in assignments if word.text.partition("=")[0] in self.exported]
        )

    def remember(self, name: str, words: list[Word], source: Source) -> None:
        """The variable is set to one of these words."""
        earlier = self.values.get(name, ()) if self.is_conditional else ()
        values = (*values_of(words, source, self.values, self.directory), *earlier)[:MOST_VALUES]
        others = [(other, value) for other, value in self.values.items() if other != name]
        self.values = dict(others[-MAX_VARIABLES:]) | ({name: values} if values else {})

    def may_still_have(self, earlier: Values) -> None:
        """The commands that have set variables since then may not have run."""
        if earlier is not self.values:
            self.values = {
                name: tuple(dict.fromkeys((*values, *earlier.get(name, ()))))[:MOST_VALUES]
                for name, values in self.values.items()
            }

    def remember_assignments(self, words: list[Word], source: Source) -> None:
        for word in words:
            name, _, text = word.text.partition("=")
            value = Word(text, word.start, word.end, word.literal, word.scripts)
            self.remember(name.removesuffix("+"), [value] if name.isidentifier() else [], source)

    def run(self, layers: tuple[Layer, ...], source: Source, certainly: bool) -> None:
        """Apply a command, if it is a builtin that changes the shell."""
        layer = own_layer(layers)
        words = [operand.word for operand in layer.operands]
        if layer.scope in DECLARATIONS:
            self.remember_assignments([word for word in words if is_assignment(word.text)], source)
        if layer.scope in ("read", "unset"):
            self.values = {
                name: one for name, one in self.values.items() if name not in [w.text for w in words]
            }
        match layer.words[0].text:
            case name if name in MOVES and self.directory != ELSEWHERE:
                self._move(name, words)
            case "set":
                self.set_options(layer.words[1:], certainly)
            case "unset":
                self._forget(words)
            case "export" if layer.option("-n"):
                self._forget(words)
            case name if name == "export" or (name in DECLARATIONS and layer.option("-x")):
                self._export(words)
                layer.variables = layer.variables | self.exported
            case "exit" | "logout":
                self.may_have_left |= not (words and is_failure(words[0].text))
            case "exec":
                self.may_have_left |= len(layer.words) > 1

    def set_options(self, words: list[Word], certainly: bool) -> None:
        """Turning an option on counts only where it certainly happens. Turning it off always does."""
        on, named = False, False
        for word in words:
            text = word.text
            if named:
                errexit, pipefail, named = text == "errexit", text == "pipefail", False
            elif text == "--" or not text.startswith(("-", "+")):
                return
            elif text.startswith("--"):
                continue
            else:
                on, errexit, pipefail, named = text[0] == "-", "e" in text, False, "o" in text
            if errexit and (certainly or not on):
                self.errexit = on
            if pipefail and (certainly or not on):
                self.pipefail = on

    def _move(self, name: str, words: list[Word]) -> None:
        here = self.directory
        if name == "popd":
            self.directory, self.pushed = self.pushed if self.pushed and not words else (None, None)
        elif not words:
            self.directory = "~" if name == "cd" else None
        elif words[0].text == "-":
            self.directory = self.previous
        else:
            self.directory = None if words[0].text.startswith("+") else resolve(here, words[0])
        if name == "pushd":
            self.pushed = (here, self.pushed)
        self.previous = here

    def _export(self, words: list[Word]) -> None:
        found = (word if is_assignment(word.text) else self.unexported.get(word.text) for word in words)
        self.exported = assign(self.exported, [word for word in found if word])

    def _forget(self, words: list[Word]) -> None:
        names = {word.text for word in words}
        self.exported, self.unexported = without(self.exported, names), without(self.unexported, names)


def own_layer(layers: tuple[Layer, ...]) -> Layer:
    """The innermost layer that the shell runs itself: `command cd x` moves it, and `sudo cd x` does not."""
    return next((layer for layer in layers if layer.scope not in ("builtin", "command", "time")), layers[-1])


def is_failure(status: str) -> bool:
    return status.isascii() and status.isdigit() and len(status) <= 3 and 0 < int(status) < 256
