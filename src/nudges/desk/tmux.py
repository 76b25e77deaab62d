"""Asking tmux whether the person is looking at one of its panes."""

from __future__ import annotations

import os

PATIENCE = 5.0


def own_pane() -> str:
    """This process's pane, as SOCKET,SERVER,PANE: the next server on a socket uses the same pane ids."""
    server, pane = os.environ.get("TMUX", "").rpartition(",")[0], os.environ.get("TMUX_PANE")
    return f"{server},{pane}" if "," in server and pane else ""


def focused(pane: str) -> bool | None:
    """None where tmux cannot tell."""
    if pane.count(",") < 2:
        return None
    import subprocess

    socket, server, pane_id = pane.rsplit(",", 2)
    command = (
        *("tmux", "-S", socket),
        *("list-panes", "-a", "-F", "pane #{pane_id} #{pid} #{focus-events}", ";"),
        *("list-clients", "-F", "client #{pane_id} #{client_flags}"),
    )
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
    lines = done.stdout.decode("utf-8", "replace").splitlines()
    # With `focus-events` off, tmux calls every client focused for ever.
    if f"pane {pane_id} {server} 1" not in lines:
        return None
    clients = [line.split()[-1].split(",") for line in lines if line.startswith(f"client {pane_id} ")]
    return any("focused" in flags and "control-mode" not in flags for flags in clients)
