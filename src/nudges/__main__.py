"""The `nudges` command. A hook is told from the rest before anything slow is imported."""

from __future__ import annotations

import gc
import sys


def main() -> None:
    gc.disable()  # A hook is over before any garbage matters, and importing alone would start collections.
    from nudges.agents.registry import ATTUNES, ONE_MOMENT

    command, *arguments = sys.argv[1:] or [""]
    if command in ATTUNES and arguments[:1] == ["hook"]:
        command, arguments = "hook", [command, *arguments[1:]]
    if (command == "hook" or command in ONE_MOMENT) and "--help" not in arguments:
        from nudges import hook

        hook.main(arguments, ONE_MOMENT.get(command, ""))
    else:
        from nudges import cli

        gc.enable()
        cli.main()


if __name__ == "__main__":
    main()
