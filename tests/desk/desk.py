"""A scratch desk: a home whose notifier and voice only write down what they are given."""

import json
import os
import signal
import time
from pathlib import Path

from nudges.desk import bell, bus

PATIENCE = 90


def eventually(condition):
    """The condition's first true value. The limit is only there to end a test that has failed."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


class Desk:
    def __init__(self, scratch):
        self.scratch = scratch
        self.folder = scratch.home / ".local/state/nudges/desk"
        self.programs = scratch.home / "bin"
        scratch.env["PATH"] = f"{self.programs}{os.pathsep}{scratch.env['PATH']}"
        self.program("notify-send", 'for last; do :; done; printf "%s\\n" "$last" >> "$HOME/shown"')
        self.program("espeak-ng", '{ cat; echo; } >> "$HOME/spoken"')

    def program(self, name, script):
        self.scratch.write(self.programs / name, f"#!/bin/sh\n{script}\n").chmod(0o755)

    def lines(self, name):
        path = self.scratch.home / name
        return path.read_text().splitlines() if path.exists() else []

    @property
    def shown(self):
        return self.lines("shown")

    def run(self, *arguments, **options):
        return self.scratch.nudges(*arguments, check=True, **options).stdout

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json"))

    def hook(self, name, /, **changes):
        return self.scratch.hook(self.scratch.payload(name, **changes), name.partition("/")[0])

    def tick(self, later=0):
        """The outcomes of a tick that many seconds from now."""
        return [outcome for _, outcome in bus.tick(lambda: time.time() + later).outcomes]

    def waiters(self):
        """Those of this desk, even one that is still starting, are known by where their errors go."""
        return [pid for pid in filter(str.isdigit, os.listdir("/proc")) if self._is_waiter(pid)]

    def close(self):
        (self.folder / "on").unlink(missing_ok=True)
        bell.ring()
        try:
            if os.path.isdir("/proc"):
                eventually(lambda: not self.waiters())
        except AssertionError:
            for pid in self.waiters():
                os.kill(int(pid), signal.SIGKILL)
            raise
        log = self.folder / "faults.log"
        assert not (log.exists() and log.read_text()), log.read_text()

    def _is_waiter(self, pid):
        try:
            return Path(f"/proc/{pid}/fd/2").readlink() == self.folder / "faults.log"
        except OSError:
            return False
