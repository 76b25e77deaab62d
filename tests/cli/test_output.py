"""What the commands send to a real terminal."""

import os
import pty
import subprocess
from contextlib import suppress

import pytest

from tests.scratch import NUDGES


def on_terminal(scratch, command, **variables):
    screen, terminal = pty.openpty()
    env = {name: value for name, value in scratch.env.items() if name != "NO_COLOR"} | variables
    with subprocess.Popen([NUDGES, command], cwd=scratch.root, env=env, stdout=terminal, stderr=terminal):
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # How Linux says that the other end has closed.
            while data := os.read(screen, 4096):
                shown += data
    os.close(screen)
    return shown.decode()


def test_no_color_turns_colour_off(scratch):
    assert "\x1b[" in on_terminal(scratch, "doctor")
    assert "\x1b[" not in on_terminal(scratch, "doctor", NO_COLOR="1")


@pytest.mark.parametrize("command", ["check", "doctor", "replay", "stats", "status", "trust"])
def test_a_mistake_in_a_rule_file_cannot_steer_the_terminal(scratch, command):
    scratch.rules("use: [safe-git]")
    scratch.write(".nudge/\x1b]0;title\a.yaml", "rules: [")
    shown = on_terminal(scratch, command)
    assert "title" in shown and "\x1b]" not in shown and "\a" not in shown
