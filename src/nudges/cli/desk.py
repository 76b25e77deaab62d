"""What the person's own commands share: `notifications`, `timer`, `steps`, `triage`, `signal` and `tick`."""

from collections.abc import Iterator
from contextlib import contextmanager

from nudges.cli.output import fail, say
from nudges.desk import store


@contextmanager
def explained() -> Iterator[None]:
    """Turns bad input, and a desk that cannot be stored, into an error message."""
    try:
        yield
    except ValueError as error:
        fail(str(error))
    except BrokenPipeError:
        raise
    except OSError as error:
        fail(f"{store.path()} cannot be used: {error.strerror or error}. Check the disk and its permissions.")


def mention_silence() -> None:
    """For a command that would otherwise seem to promise a notification."""
    switches = store.switches()
    if not switches.on:
        say("Notifications are off. To be nudged, run `nudges notifications on`.")
    elif switches.muted:
        say("Notifications are muted. To be nudged, run `nudges notifications unmute`.")


def left_out() -> None:
    """Not available on Windows."""
    fail("notifications and the timer are not available on Windows. Rules, steps and triage are.")


left_out.context_settings = {"allow_extra_args": True, "ignore_unknown_options": True}  # type: ignore[attr-defined]
