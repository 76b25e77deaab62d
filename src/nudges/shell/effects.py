"""What a line can do to the work tree, as far as the line itself proves it. In doubt, it can do anything."""

from collections.abc import Iterable

from nudges.shell.commands import read
from nudges.shell.layers import Layer
from nudges.shell.line import Command, Line, Redirection
from nudges.shell.programs import SHELLS
from nudges.shell.syntax import Redirect

# Whatever they are given, these write no file and run no program.
_ONLY_READ_WORDS = (
    "ls cat head tail wc nl cut tr tac rev fold column comm paste diff cmp grep egrep fgrep strings od jq "
    "hexdump stat du df basename dirname realpath readlink md5sum sha1sum sha256sum shasum echo printf seq "
    "sleep true false test [ : cd pushd popd pwd exit set which type date whoami id uname hostname printenv"
)
_ONLY_READ = frozenset(_ONLY_READ_WORDS.split())
_GIT_READS = (
    "status diff log show blame grep shortlog describe ls-files ls-tree cat-file rev-parse rev-list "
    "merge-base check-ignore branch tag remote fetch add"
)
# These only read, unless they get one of these letters in a short option, or one of these longer ones.
_UNLESS = {
    "sort": ("o", "--output --compress-program"),
    "tree": ("oR", ""),
    "file": ("C", "--compile"),
    "rg": ("", "--pre --hostname-bin"),
    "fd": ("xX", "--exec --exec-batch"),
    "find": ("", "-delete -fls -fprint -fprint0 -fprintf"),  # What it runs is a command of its own.
    "sed": ("iIf", "--in-place --file"),
    "awk": ("ifEdoplD", "--include --file --exec --load --dump-variables --pretty-print --profile --debug"),
    "uniq": ("", ""),
    **dict.fromkeys(
        (
            *(f"git {name}" for name in _GIT_READS.split()),
            "git stash list",
            "git stash show",
            "git worktree list",
        ),
        (
            "O",
            "--output --ext-diff --open-files-in-pager --upload-pack --edit --edit-description --config-env",
        ),
    ),
}
# A script of theirs with none of these in it writes nothing and runs nothing.
_SCRIPT_MARKS = {"sed": ("w", "W", "e"), "awk": (">", "|", "system", "@")}
# With any other option, it is not certain which word is the script.
_SCRIPT_OPTIONS = {"sed": ("-n", "-E", "-r", "-e"), "awk": ("-F", "-v")}
# They write only the files that their operands name.
_WRITE_OPERANDS = ("tee", "touch", "truncate", "rm", "unlink", "cp", "mv", "mkdir", "rmdir")
_PASS_THROUGH = ("timeout", "nice", "command", "builtin", "xargs")
_KEYWORDS = ("for", "while", "until", "if", "case", "[[", "{", "!")
_FIRST_WORDS = {
    *_ONLY_READ,
    *(scope.split()[0] for scope in _UNLESS),
    *_PASS_THROUGH,
    *SHELLS,
    *_KEYWORDS,
    "",
}
_NOT_PLAIN = "'\"\\`$<>(){}#\r"
_JOINS = str.maketrans("&|\n", ";;;")
_SYSTEM_FOLDERS = ("", "/bin", "/usr/bin")
_HARMLESS_VARIABLES = ("LC_", "LANG", "TZ", "NO_COLOR", "COLUMNS", "TERM")
_NO_FILES = ("/dev/null", "/dev/stdout", "/dev/stderr")


def only_reads(line: Line) -> bool:
    return not any_to_a_file(line.redirections) and _is_whole(line) and all(map(is_reader, line.commands))


def line_only_reads(text: str) -> bool:
    """The same for a line's text. Many are so plain that the parser need not even be imported."""
    if not any(mark in text for mark in _NOT_PLAIN):
        commands = [part.split() for part in text.translate(_JOINS).split(";") if part.strip()]
        if all(map(_plainly_reads, commands)):
            return True
        if commands[0][0] not in _FIRST_WORDS and commands[0][0].isalnum():
            return False
    return only_reads(read(text))


def shows_all_writes(line: Line) -> bool:
    """Whether `writes.targets` names every file that the line can change, or a folder that has it."""
    redirections = (one for one in line.redirections if writes_a_file(one.redirect))
    return (
        _is_whole(line)
        and all(one.redirect.word.literal and one.directory for one in redirections)
        and all(is_reader(command) or _writes_its_operands(command) for command in line.commands)
    )


def is_reader(command: Command) -> bool:
    """Apart from its redirections."""
    layer = command.innermost
    if not _is_as_it_seems(command):
        return False
    if layer.scope in _ONLY_READ or (layer.scope in SHELLS and layer.script):  # Its script has the commands.
        return True
    scope = layer.scope if layer.scope in _UNLESS else layer.scope.rpartition(" ")[0]
    return scope in _UNLESS and not _has_unseen_words(command) and _has_harmless_words(layer, scope)


def writes_a_file(redirect: Redirect) -> bool:
    if redirect.operator == ">&" and not redirect.word.text.strip("0123456789-"):
        return False
    return ">" in redirect.operator and redirect.word.text not in _NO_FILES


def any_to_a_file(redirections: Iterable[Redirection]) -> bool:
    return any(writes_a_file(one.redirect) for one in redirections)


def _is_whole(line: Line) -> bool:
    return line.language == "bash" and not line.too_deep and "PATH=" not in line.text


def _is_as_it_seems(command: Command) -> bool:
    """Not a script of the project's by a well-known name, and not steered by a variable."""
    for layer in command.layers:
        program = layer.words[0]
        if "$" in program.text or program.text.rpartition("/")[0] not in _SYSTEM_FOLDERS:
            return False
        if not all(name.startswith(_HARMLESS_VARIABLES) for name in layer.variables):
            return False
    return all(layer.scope in _PASS_THROUGH for layer in command.layers[:-1])


def _has_unseen_words(command: Command) -> bool:
    is_fed = any(layer.scope == "xargs" for layer in command.layers)
    return is_fed or any(
        not word.literal and ("$" in word.text or "{" in word.text)
        for word in command.innermost.words[1:]
        if word.text != "{}"
    )


def _plainly_reads(words: list[str]) -> bool:
    scope = " ".join(words[:2])
    return words[0] in _ONLY_READ or (
        words[0] == "git" and scope in _UNLESS and _has_harmless_options(words, scope)
    )


def _has_harmless_options(words: list[str], scope: str) -> bool:
    letters, longer = _UNLESS[scope]
    for text in words:
        name = text.partition("=")[0]
        if len(name) > 2 and any(one.startswith(name) for one in longer.split()):
            return False
        if text.startswith("-") and not text.startswith("--") and any(letter in text for letter in letters):
            return False
    return True


def _has_harmless_words(layer: Layer, scope: str) -> bool:
    if not _has_harmless_options([word.text for word in layer.words[1:]], scope):
        return False
    if any(
        option.early and "-C" not in option.names and option.text != "--no-pager" for option in layer.options
    ):
        return False
    if scope in _SCRIPT_MARKS:
        if any(set(option.names).isdisjoint(_SCRIPT_OPTIONS[scope]) for option in layer.options):
            return False
        scripts = layer.values("-e") or [operand.word for operand in layer.operands[:1]]
        return not any(mark in script.text for script in scripts for mark in _SCRIPT_MARKS[scope])
    # The second operand of `uniq` is its output.
    return scope != "uniq" or (len(layer.operands) < 2 and all(word.literal for word in layer.words))


def _writes_its_operands(command: Command) -> bool:
    layer = command.innermost
    is_named = layer.directory is not None and all(word.literal for word in layer.words)
    return (
        layer.scope in _WRITE_OPERANDS
        and is_named
        and command.run_by_shell
        and len(command.layers) == 1
        and _is_as_it_seems(command)
    )
