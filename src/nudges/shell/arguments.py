"""One program's words, sorted into subcommands, options and operands by `programs` and `options`."""

from functools import cache

from nudges.shell import programs
from nudges.shell.options import ABBREVIATING, OPTIONS
from nudges.shell.syntax import Word

# No program has more short flags in one word. Text that merely begins with a dash can be far longer.
_LONGEST_CLUSTER = 24

_Options = dict[str, tuple[tuple[str, ...], str]]


class Argument:
    """`names` are all the ways to spell it, and `text` is the one that was used."""

    __slots__ = ("names", "text", "word")

    def __init__(self, text: str, names: tuple[str, ...], word: Word) -> None:
        self.text = text
        self.names = names
        self.word = word


class Option(Argument):
    """`likely_value` is the next word, where the table cannot say whether the option takes it.

    `name` is the spelling that was used, written out if that was a prefix.
    """

    __slots__ = ("declared", "early", "likely_value", "name", "value")

    def __init__(self, text: str, word: Word, known: _Options, scope: str) -> None:
        self.name = text if text in known else _written_out(text, known, scope)
        self.declared = self.name in known
        super().__init__(text, known[self.name][0] if self.declared else (text,), word)
        self.value: Word | None = None
        self.likely_value: Word | None = None
        self.early = self.declared and scope in programs.EARLY_OPTIONS


class Invocation:
    """A program with its own arguments. For a wrapper, `rest` has the words that it hands on."""

    __slots__ = ("operands", "options", "program", "rest", "scope", "subcommands", "words")

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        name = program_name(words[0].text)
        self.program = Argument(name, program_names(name), words[0])
        self.scope = _one_word(self.program.names[0])
        self.options: list[Option] = []
        self.operands: list[Argument] = []
        self.subcommands = 0  # So many of the operands are subcommands.
        self.rest: list[Word] = []
        self._sort()
        if self.program.text == "git":
            self._fold_git_keys()

    @property
    def operand_words(self) -> list[Word]:
        """The operands that follow the subcommands."""
        return [operand.word for operand in self.operands[self.subcommands :]]

    def option(self, *names: str) -> Option | None:
        return next((option for option in self.options if any(name in option.names for name in names)), None)

    def values(self, name: str) -> list[Word]:
        return [option.value for option in self.options if name in option.names and option.value]

    def keep_rest(self) -> None:
        """The rest turned out not to be a command."""
        self.operands += (Argument(word.text, (word.text,), word) for word in self.rest)
        self.rest = []

    def _sort(self) -> None:
        words, at, options_ended, known = self.words, 1, False, options_of(self.scope)
        while at < len(words):
            word, wrapper = words[at], programs.WRAPPERS.get(self.scope)
            at += 1
            if not options_ended and self._is_option(word.text):
                options_ended = word.text == "--"
                at += self._read_options(word, words[at] if at < len(words) else None, known)
                last = self.options[-1]
                if wrapper and last.value and wrapper.program_option in last.names:
                    self.rest = [last.value, *words[at:]]
                    return
            elif wrapper and len(self.operands) - self.subcommands >= wrapper.own_operands:
                self.rest = words[at - 1 :]
                return
            elif self.scope in programs.SUBCOMMANDS:
                names = _family(programs.SUBCOMMANDS[self.scope], word.text)
                self.operands.append(Argument(word.text, names, word))
                self.subcommands += 1
                self.scope += " " + _one_word(names[0])
                known = options_of(self.scope)
            else:
                self.operands.append(Argument(word.text, (word.text,), word))

    def _fold_git_keys(self) -> None:
        """Git reads the name of a setting in any case."""
        for option in self.options:
            if option.early and option.value and option.name in ("-c", "--config-env"):
                option.value = option.value.tail(_fold_key(option.value.text))
        if self.scope == "git config":
            keys = (at for at, operand in enumerate(self.operands) if "." in operand.text)
            if at := next(keys, 0):
                key = _fold_key(self.operands[at].text)
                self.operands[at] = Argument(key, (key,), self.operands[at].word)

    def _is_option(self, text: str) -> bool:
        if text.startswith("+"):
            return self.scope in programs.PLUS_OPTIONS
        return text.startswith("-") and (text[1:2].isalnum() or text[1:2] in ("-", "*"))

    def _read_options(self, word: Word, following: Word | None, known: _Options) -> bool:
        """Add the options in one word, and say whether they took the following word too."""
        text = word.text
        if self.program.text in programs.ONE_OR_TWO_DASHES and text.startswith("--") and text != "--":
            text = text[1:]
        names, attached = _split(text, known, whole=self.program.text in programs.WHOLE_WORD_OPTIONS)
        for name in names:
            option = Option(name, word, known, self.scope)
            self.options.append(option)
        if attached is not None:
            option.value = word.tail(attached)
        elif not option.declared:
            option.likely_value = following
        elif known[option.name][1] == "=":
            option.value = following
            return True
        return False


def _split(text: str, known: _Options, whole: bool) -> tuple[list[str], str | None]:
    """The options in a word, and the value attached to the last."""
    if whole or text in known or text.startswith(("--", "+")) or text[1:].isdigit():
        name, equals, value = text.partition("=")
        return [name], value if equals else None
    names: list[str] = []
    for end, letter in enumerate(text[1:_LONGEST_CLUSTER], start=2):
        if names and not letter.isalnum():
            return names, text[end - 1 :].removeprefix("=")
        names.append("-" + letter)
        if names[-1] in known and known[names[-1]][1]:
            # In `-n=5` the `=` joins the value, and in awk's `-F=` it is the value.
            return names, text[end:].removeprefix("=") or text[end:] or None
    return names, None


def _written_out(text: str, known: _Options, scope: str) -> str:
    """The one long option that begins with this text, where the program takes such a prefix."""
    if len(text) < 3 or not text.startswith("--") or " ".join(scope.split()[:2]) not in ABBREVIATING:
        return text
    found = {known[name][0]: name for name in known if name.startswith(text)}
    return found.popitem()[1] if len(found) == 1 else text


def _fold_key(setting: str) -> str:
    """`Remote.Origin.URL=X` is `remote.Origin.url=X`: only the part in the middle keeps its case."""
    key, equals, value = setting.partition("=")
    parts = key.split(".")
    parts[0], parts[-1] = parts[0].lower(), parts[-1].lower()
    return ".".join(parts) + equals + value


def _one_word(name: str) -> str:
    """Spaces divide a scope, and the quoted `"uv run"` is not `uv run`."""
    return name.replace(" ", "_")


def program_name(path: str) -> str:
    name = path.rpartition("/")[2]
    if name[1:].lower().endswith((".exe", ".cmd")):
        name = name[:-4]
    # Package runners take a version with the name: `npx prettier@3`, `uvx ruff==0.6`.
    return name.partition("@")[0].partition("==")[0] or name


def program_names(name: str) -> tuple[str, ...]:
    stem = name.partition(".")[0].removesuffix("3")
    if stem in programs.VERSIONED and name.startswith(stem + "3.") and name[len(stem) + 2 :].isdigit():
        return (*_family(programs.ALIASES, stem), name)
    return _family(programs.ALIASES, name)


def _family(families: str, name: str) -> tuple[str, ...]:
    if name in families:
        for family in families.split():
            if name in (names := family.split("/")):
                return tuple(names)
    return (name,)


@cache
def options_of(scope: str) -> _Options:
    """Each spelling of an option, with all its spellings and its mark for a value."""
    parent = scope.rpartition(" ")[0]
    inherited = options_of(parent) if parent and parent not in programs.EARLY_OPTIONS else {}
    if scope not in OPTIONS:
        return inherited
    known = dict(inherited)
    for entry in OPTIONS[scope].split():
        names = tuple(entry.rstrip("=?").split("/"))
        known.update(dict.fromkeys(names, (names, entry[-1] if entry[-1] in "=?" else "")))
    return known


def spellings(scope: str, text: str) -> set[str]:
    """Whatever could stand for this option or subcommand, in the scope and in those around and inside it."""
    found = {text}
    for other in {*OPTIONS, *programs.SUBCOMMANDS}:
        if not scope or f"{other} ".startswith(f"{scope} ") or scope.startswith(f"{other} "):
            found.update(_family(programs.SUBCOMMANDS.get(other, ""), text))
            known = options_of(other)
            for name in known.get(text, ((), ""))[0]:
                starts = (name[:end] for end in range(3, len(name)))
                found.add(next((one for one in starts if _written_out(one, known, other) in known), name))
    return found
