"""A `cd` that fails leaves the shell where it was, and the rest of the line may run there."""

from collections.abc import Sequence

from nudges.shell.line import Command
from nudges.shell.paths import UNSEEN

# After `||`, one of these keeps the rest of the line from running.
LEAVING = ("exit", "return", "continue", "break", "die", "throw")
_MAKING_NO_FOLDER = ("cd", "pushd", "rm", "rmdir", "ls", "echo", "printf", "cat")
_MOST_LOOKED_AT = 32  # Of the commands before the `cd`.


def may_be_missing(folder: str, commands: Sequence[Command], at: int) -> bool:
    """Not if one of the commands before that index names it, since that may have made it or tested for it."""
    if UNSEEN in folder:
        return False
    parts = {_stem(part) for part in folder.split("/")[-2:] if part.strip(".~:")}
    layers = (command.innermost for command in commands[max(0, at - _MOST_LOOKED_AT) : at])
    words = (
        word.text for layer in layers if layer.scope not in _MAKING_NO_FOLDER for word in layer.words[1:]
    )
    return not any(_stem(name) in parts for word in words for name in word.replace("=", "/").split("/"))


def leaves(commands: Sequence[Command]) -> bool:
    return any(command.innermost.scope in LEAVING for command in commands)


def _stem(name: str) -> str:
    """`lib.git` and `lib.tar.gz` both make `lib`."""
    return name[:1] + name[1:].partition(".")[0]
