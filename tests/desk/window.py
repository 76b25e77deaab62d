"""A program on a terminal of its own."""

import fcntl
import os
import select
import struct
import subprocess
import sys
import termios

from tests.desk.desk import eventually

# Makes the terminal the program's controlling one, as a shell would.
LOGIN = (
    "import fcntl, os, sys, termios; fcntl.ioctl(0, termios.TIOCSCTTY); os.execvp(sys.argv[1], sys.argv[1:])"
)
FOCUS, BLUR = "\x1b[I", "\x1b[O"


class Window:
    def __init__(self, *argv):
        self.screen, self.device = os.openpty()
        fcntl.ioctl(self.device, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        self.first_settings = self.settings()
        self.output = b""
        self.process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", LOGIN, *argv],
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.device),
            env=os.environ | {"TERM": "xterm-256color"},
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.screen)
        os.close(self.device)

    def settings(self):
        return termios.tcgetattr(self.screen)

    def type(self, text):
        os.write(self.screen, text.encode())

    def text(self):
        while select.select([self.screen], [], [], 0)[0]:
            self.output += os.read(self.screen, 1 << 16)
        return self.output.decode("utf-8", "replace")

    def expect(self, text, times=1):
        eventually(lambda: self.text().count(text) >= times)
