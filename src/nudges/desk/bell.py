"""Telling the waiter that the desk has changed. The bell is a named pipe, open for as long as it listens."""

import os
import subprocess
import sys

from nudges import system
from nudges.desk import store

PIPE = "bell"


def ring() -> bool:
    """Whether a waiter heard it."""
    try:
        pipe = os.open(store.path(PIPE), os.O_WRONLY | os.O_NONBLOCK)
    except OSError:
        return False
    try:
        os.write(pipe, b".")
    except BlockingIOError:  # Full of earlier rings, which it has yet to answer.
        pass
    except BrokenPipeError:
        return False
    finally:
        os.close(pipe)
    return True


def summon() -> None:
    """Ring, and start a waiter if none answers. While notifications are off, none is started."""
    if not system.HAS_DESKTOP or ring() or not store.switches().on:
        return
    # The shell leaves at once, so the waiter is nobody's child. An agent waits for a hook's pipes to
    # close, so it gets none of them. With -P no project can supply a module.
    command = ("/bin/sh", "-c", '"$@" &', "sh", sys.executable, "-P", "-m", "nudges.desk.waiter")
    nothing = subprocess.DEVNULL
    with open(store.path(store.FAULTS), "ab") as log:
        subprocess.run(command, stdin=nothing, stdout=nothing, stderr=log, cwd="/", start_new_session=True)
