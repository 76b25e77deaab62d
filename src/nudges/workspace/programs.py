"""Running a program that we did not write, in bounded time and memory."""

import os
import re
from collections.abc import Mapping, Sequence

from nudges import system
from nudges.engine.facts import KEPT_OF_END, KEPT_OF_START, PROJECT_VARIABLE, Finished, TimedOut, Unavailable
from nudges.model.rule import Invocation
from nudges.shell.commands import read
from nudges.system import fs, native, programs

NO_SHELL = "its line needs sh, which comes with Git for Windows. Install that, or give the program as a list"


def argv_of(invocation: Invocation, names: Sequence[str], root: str | None = None) -> list[str]:
    """With these files in it, each as one argument that cannot pass for an option.

    `root` is for a hook script. In a list no shell fills it in, so Claude Code does that itself.
    """
    names = [name if name[:1].isalnum() or name[:1] in "._/" else f"./{name}" for name in names]
    if isinstance(invocation, str):
        shell = native.shell()
        return [shell, "-c", invocation, "sh", *names] if shell else _without_a_shell(invocation, names)
    if root:
        return [word.replace(f"${{{PROJECT_VARIABLE}}}", root) for word in invocation]
    argv = [invocation[0]]
    for word in invocation[1:]:
        if names and word == "{files}":
            argv += names
        else:  # `${file}` is a variable in the user's own script.
            argv.append(re.sub(r"(?<!\$)\{file\}", lambda _: names[0], word) if names else word)
    return argv


def run(argv: Sequence[str], given: str, cwd: str, timeout: float, env: Mapping[str, str | None]) -> Finished:
    """Raises `Unavailable` if the program does not start or does not finish.

    A timeout of 0 is none, and a variable that `env` sets to None is removed.
    """
    name = fs.basename(argv[0])
    variables = {key: value for key, value in {**os.environ, **env}.items() if value is not None}
    try:
        _require_program(argv[0], cwd)
        status, *outputs = programs.run(
            argv,
            given.encode("utf-8", "replace"),
            cwd,
            timeout or float("inf"),
            variables,
            (KEPT_OF_START, KEPT_OF_END),
        )
    except (OSError, ValueError) as error:
        raise Unavailable(f"{name} could not be started ({getattr(error, 'strerror', error)})") from None
    output, errors = (one.decode("utf-8", "replace") for one in outputs)
    if status is None:
        raise TimedOut(f"{name} was still running after {timeout:g} s, and was ended", output + errors)
    return Finished(status, output, errors)


def _require_program(program: str, cwd: str) -> None:
    """A shell in between would report a missing program only by an exit status."""
    if system.find_program(program, cwd):
        return
    if fs.dirname(program) and fs.isfile(fs.join(cwd, program)):
        raise PermissionError(0, "Permission denied")
    raise FileNotFoundError(0, "No such file or directory")


def _without_a_shell(line: str, names: Sequence[str]) -> list[str]:
    """A line that is one command of plain words needs none."""
    parsed, files = read(line.removeprefix("nudges_file=$1; ")), {"${nudges_file}": names[:1], "$@": names}
    if len(parsed.commands) == 1 and not parsed.redirections:
        node = parsed.commands[0].node
        if not node.assignments and all(word.literal or word.text in files for word in node.words):
            return [one for word in node.words for one in ([word.text] if word.literal else files[word.text])]
    raise Unavailable(NO_SHELL)
