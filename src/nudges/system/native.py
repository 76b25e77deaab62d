"""What needs the system's own means. Both modules have the same functions, and `posix` explains them."""

import signal
import sys

if sys.platform == "win32":
    from nudges.system.windows import copy_access, lock, resident_bytes, shell
else:
    from nudges.system.posix import copy_access, lock, resident_bytes, shell

__all__ = ["copy_access", "exit_when_signalled", "lock", "resident_bytes", "shell"]


def exit_when_signalled() -> None:
    """Raise SystemExit when asked to end, so that a running program is ended and its files are put back."""

    def leave(number: int, _frame: object) -> None:
        raise SystemExit(128 + number)

    for number in (signal.SIGTERM,) if sys.platform == "win32" else (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
            signal.signal(number, leave)
