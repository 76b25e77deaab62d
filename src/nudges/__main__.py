"""The `nudges` command. A hook is told from the rest before anything slow is imported."""

from __future__ import annotations

import sys

from nudges.harnesses import ONE_MOMENT


def main() -> None:
    command, *arguments = sys.argv[1:] or [""]
    if command in ("claude", "codex") and arguments[:1] == ["hook"]:  # As attunehq/nudge has it.
        command, arguments = "hook", [command, *arguments[1:]]
    if (command == "hook" or command in ONE_MOMENT) and "--help" not in arguments:
        from nudges import hook

        hook.main(arguments, ONE_MOMENT.get(command, ""))
    else:
        from nudges import cli

        cli.main()


if __name__ == "__main__":
    main()
