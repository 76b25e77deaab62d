"""The one detached process that sleeps until a nudge is due. `bell.summon` starts it."""

import fcntl
import os
import select
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from nudges.desk import bell, bus, store
from nudges.system import folders

LOCK = "waiter"
# A sleep does not count time spent suspended, nor see the clock or the rule file change.
LONGEST_NAP = 30.0


def main() -> None:
    while store.switches().on:
        with _post() as pipe:
            if pipe is None:
                return
            serve(time.time, lambda seconds: _nap(pipe, seconds))
        # Whoever rang while we were leaving counts on us, and so does a waiter that found the post taken.
        if _next_wake(time.time) is None:
            return


def serve(clock: Callable[[], float], sleep: Callable[[float], None]) -> None:
    """Until nothing is pending."""
    while (wake := _next_wake(clock)) is not None:
        sleep(min(max(wake - clock(), 0), LONGEST_NAP))


def running() -> int | None:
    """The waiter's process id. Taking its lock to find out could turn a new waiter away."""
    try:
        os.close(os.open(store.path(bell.PIPE), os.O_WRONLY | os.O_NONBLOCK))
        with open(store.path(LOCK), "rb") as file:
            return int(file.read())
    except (OSError, ValueError):
        return None


def _next_wake(clock: Callable[[], float]) -> float | None:
    time.tzset()  # The person may have travelled.
    return bus.tick(clock).wake if store.switches().on else None


@contextmanager
def _post() -> Iterator[int | None]:
    """The bell to listen to, or None if another waiter has it. The system frees both if we are killed."""
    with open(store.path(LOCK), "ab", buffering=0) as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            yield None
            return
        lock.truncate(0)
        lock.write(b"%d" % os.getpid())
        folders.discard(store.path(bell.PIPE))
        os.mkfifo(store.path(bell.PIPE), 0o600)
        # Open for writing too, or it would read as ended whenever nobody is ringing.
        pipe = os.open(store.path(bell.PIPE), os.O_RDWR | os.O_NONBLOCK)
        try:
            yield pipe
        finally:
            os.close(pipe)


def _nap(pipe: int, seconds: float) -> None:
    if select.select([pipe], [], [], seconds)[0]:
        os.read(pipe, 1 << 16)


if __name__ == "__main__":
    main()
