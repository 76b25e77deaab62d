"""Borrowing the terminal for single keys and focus reports, and giving it back whatever happens."""

import os
import re
import select
import signal
import sys
import termios
import tty
from collections.abc import Iterator
from contextlib import contextmanager, suppress

# Focus reports on and the cursor hidden; and the reverse.
BORROW, RETURN = "\x1b[?1004h\x1b[?25l", "\x1b[?1004l\x1b[?25h"
ERASE_LINE = "\r\x1b[K"
SEQUENCE = re.compile(rb"\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|[^\x1b]", re.DOTALL)
UNFINISHED = re.compile(rb"\x1b(?:\[[0-?]{0,16})?\Z")
REPORTS = {b"\x1b[I": "focus", b"\x1b[O": "blur"}
SIGNALS: dict[int, str] = {
    signal.SIGINT: "end",
    signal.SIGTERM: "end",
    signal.SIGHUP: "end",
    signal.SIGQUIT: "end",
    signal.SIGTSTP: "suspend",
}


def available() -> bool:
    try:
        ours = sys.stdin.isatty() and os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    except OSError:
        return False
    return ours and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


class Terminal:
    def __init__(self) -> None:
        self._input = sys.stdin.fileno()
        self._unfinished = b""
        self._signalled: list[str] = []

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        # A signal is only noted, so that none can come between a change and its undoing.
        handlers = {
            number: signal.signal(number, lambda caught, _: self._signalled.append(SIGNALS[caught]))
            for number in SIGNALS
        }
        settings = termios.tcgetattr(self._input)
        try:
            tty.setcbreak(self._input)
            self.write(BORROW)
            yield
        finally:
            self.write(ERASE_LINE + RETURN)
            with suppress(termios.error):  # The window has been closed.
                # Flushing keeps a late report from landing in the shell's prompt.
                termios.tcsetattr(self._input, termios.TCSAFLUSH, settings)
            for number, handler in handlers.items():
                signal.signal(number, handler)

    def write(self, text: str) -> None:
        with suppress(OSError):
            os.write(sys.stdout.fileno(), text.encode())

    def listen(self, seconds: float) -> list[str]:
        """What came within that time: keys, `focus`, `blur`, `suspend` or `end`."""
        heard = self._keys() if select.select([self._input], [], [], seconds)[0] else []
        signalled, self._signalled = self._signalled, []
        return heard + signalled

    def _keys(self) -> list[str]:
        try:
            data = os.read(self._input, 1024)
        except OSError:
            data = b""
        if not data:
            return ["end"]
        data = self._unfinished + data
        cut = found.start() if (found := UNFINISHED.search(data)) else len(data)
        data, self._unfinished = data[:cut], data[cut:]
        return [REPORTS.get(key) or key.decode("latin-1") for key in SEQUENCE.findall(data)]
