"""Asking tmux whether the person is looking at one of its panes."""

import os
import subprocess

from nudges.desk.situation import ANY_PANE

TIMEOUT = 5.0


def own_pane() -> str:
    """This process's pane, as SOCKET,SERVER,PANE: the next server on a socket uses the same pane ids."""
    server, pane = os.environ.get("TMUX", "").rpartition(",")[0], os.environ.get("TMUX_PANE")
    return f"{server},{pane}" if "," in server and pane else ""


def focused(pane: str) -> bool | None:
    """None where tmux cannot tell."""
    if pane.count(",") < 2:
        return None
    socket, server, pane_id = pane.rsplit(",", 2)
    command = (
        *("tmux", "-S", socket),
        *("list-panes", "-a", "-F", "pane #{pane_id} #{pid} #{focus-events}", ";"),
        *("list-clients", "-F", "client #{pane_id} #{client_flags}"),
    )
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
    lines = [line.split() for line in done.stdout.decode("utf-8", "replace").splitlines()]
    ours = [words for words in lines if len(words) > 2 and pane_id in (words[1], ANY_PANE)]
    # With `focus-events` off, tmux calls every client focused for ever.
    if not any(kind == "pane" and rest == [server, "1"] for kind, _, *rest in ours):
        return None
    clients = [words[-1].split(",") for words in ours if words[0] == "client"]
    return any("focused" in flags and "control-mode" not in flags for flags in clients)
