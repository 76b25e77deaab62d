"""The `nudges` command. A hook is told from the rest before anything slow is imported."""

import gc
import os
import sys

from nudges.front import ATTUNES, ONE_MOMENT


def main() -> None:
    command, *arguments = sys.argv[1:] or [""]
    if command in ATTUNES and arguments[:1] == ["hook"]:
        command, arguments = "hook", [command, *arguments[1:]]
    if (command != "hook" and command not in ONE_MOMENT) or "--help" in arguments:
        from nudges import cli

        cli.main()
        return
    gc.disable()  # A hook is over before any garbage matters, and importing alone would start collections.
    start = _front(arguments) if command == "hook" else b""
    from nudges import hook

    hook.main(arguments, ONE_MOMENT.get(command, ""), start)


def _front(arguments: list[str]) -> bytes:
    """Exits if there is nothing to do. Otherwise it returns as much of the payload as it has read."""
    data = b""
    try:
        import jiter  # Here, so that the engine, which shares the front's modules, works without it.

        from nudges.front import skipping

        agent, event, *_ = (*(word for word in arguments if not word.startswith("--")), "")
        if not sys.stdin.isatty():
            data = sys.stdin.buffer.read(skipping.MOST_READ)
        if len(data) < skipping.MOST_READ and skipping.has_nothing_to_do(agent, event, jiter.from_json(data)):
            os._exit(0)  # Tearing the interpreter down would take a fifth of the call's time.
    except Exception:  # Whatever the front cannot make sense of is for the engine.
        pass
    return data


if __name__ == "__main__":
    main()
