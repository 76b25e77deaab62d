"""What a command is given to read or to run, where the line shows it."""

from nudges.shell import cmd, cmdlets
from nudges.shell.layers import Layer
from nudges.shell.line import Command
from nudges.shell.programs import INTERPRETERS, POWERSHELLS
from nudges.shell.syntax import Redirect, Simple, Word

# These cmdlets take their paths from a pipe, if they are given none.
_TAKING_PATHS = ("Remove-Item", "Get-Content", "Clear-Content")


def redirected(node: Simple) -> list[Redirect]:
    return [one for one in node.redirects if one.operator.startswith("<") and one.descriptor in ("", "0")]


def text_of(node: Simple, piped: Command | None) -> str:
    """Its standard input. `piped` is the command before it in a pipeline."""
    if inputs := redirected(node):
        return inputs[-1].word.text if inputs[-1].operator.startswith("<<") else ""
    if piped is None:
        return ""
    layer = piped.innermost
    texts = [word.text for word in layer.words[1:]]
    if layer.scope == "cat":
        return piped.input if texts in ([], ["-"]) else ""
    if layer.scope in ("echo", "Write-Output"):
        flags = texts.pop(0) if texts and texts[0] in ("-e", "-n", "-en", "-ne") else ""
        return " ".join(texts).replace("\\n", "\n") if "e" in flags else " ".join(texts)
    if layer.scope == "printf" and texts:
        if texts[0] in ("%s", "%s\n", "%s\\n"):
            return "\n".join(texts[1:])
        return texts[0].replace("\\n", "\n")
    return ""


def script_of(command: Command) -> tuple[str | None, str]:
    """The shell text that its innermost program runs, and the language of that."""
    layer = command.innermost
    if layer.scope in POWERSHELLS:
        return cmdlets.script_of(layer.words), "powershell"
    if layer.scope.lower() == "cmd":
        return cmd.script_of(layer.words), "bash"
    language = command.node.source.language if layer.scope == "eval" else "bash"
    return command.input if layer.reads_script else layer.script, language


def script_word(command: Command) -> Word | None:
    """The substitution whose output it runs, as in `sh -c "$(cat job)"` or `source <(cat job)`."""
    for layer in command.layers:
        if (layer.wrapper and layer.wrapper.shell) or layer.scope in ("eval", "source", ".", *INTERPRETERS):
            words = [word for word in layer.words[1:] if not word.text.startswith("-")][:1]
            words += [one.word for one in redirected(command.node)[-1:] if layer.runs_input]
            if word := next((word for word in words if word.text == "$()"), None):
                return word
    return None


def blank_for_paths(layers: tuple[Layer, ...]) -> str | None:
    """What stands for the paths that are piped to it. With "" they come at its end, and with None nowhere."""
    if layers[0].scope in _TAKING_PATHS:
        return "" if len(layers) > 1 and not layers[-1].operands else None
    xargs = next((layer for layer in layers[:-1] if layer.scope == "xargs"), None)
    if xargs is None:
        return None
    return next((word.text for word in xargs.values("-I")), "{}" if xargs.option("-i") else "")
