"""What a line can do to the work tree, as far as the line itself proves it. In doubt, it can do anything."""

from collections.abc import Iterable

from nudges.front.reading import ONLY_READ, UNLESS, has_harmless_options
from nudges.shell.commands import read
from nudges.shell.layers import Layer
from nudges.shell.line import Command, Line, Redirection
from nudges.shell.programs import SHELLS
from nudges.shell.syntax import Redirect

# A script of theirs with none of these in it writes nothing and runs nothing.
_SCRIPT_MARKS = {"sed": ("w", "W", "e"), "awk": (">", "|", "system", "@")}
# With any other option, it is not certain which word is the script.
_SCRIPT_OPTIONS = {"sed": ("-n", "-E", "-r", "-e"), "awk": ("-F", "-v")}
# They write only the files that their operands name.
_WRITE_OPERANDS = ("tee", "touch", "truncate", "rm", "unlink", "cp", "mv", "mkdir", "rmdir")
_PASS_THROUGH = ("timeout", "nice", "command", "builtin", "xargs")
_SYSTEM_FOLDERS = ("", "/bin", "/usr/bin")
_HARMLESS_VARIABLES = ("LC_", "LANG", "TZ", "NO_COLOR", "COLUMNS", "TERM")
_NO_FILES = ("/dev/null", "/dev/stdout", "/dev/stderr")


def only_reads(line: Line) -> bool:
    return not any_to_a_file(line.redirections) and _is_whole(line) and all(map(is_reader, line.commands))


def line_only_reads(text: str, language: str = "bash") -> bool:
    """PowerShell can write a file in any expression, so there no line proves that."""
    return language == "bash" and only_reads(read(text))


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
    if layer.scope in ONLY_READ or (layer.scope in SHELLS and layer.script):  # Its script has the commands.
        return True
    scope = layer.scope if layer.scope in UNLESS else layer.scope.rpartition(" ")[0]
    return scope in UNLESS and not _has_unseen_words(command) and _has_harmless_words(layer, scope)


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


def _has_harmless_words(layer: Layer, scope: str) -> bool:
    if not has_harmless_options([word.text for word in layer.words[1:]], scope):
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
