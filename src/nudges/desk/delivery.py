"""Showing and speaking a nudge. Its text is one argument or the standard input, and never code or markup."""

import os
import re
import subprocess
import sys
import unicodedata
from typing import NamedTuple

from nudges.engine.matching.excerpts import clip

LONGEST = 300
APPLESCRIPT = ("on run argv", 'display notification (item 1 of argv) with title "nudges"', "end run")


class Channel(NamedTuple):
    name: str
    argv: tuple[str, ...]
    advice: str  # For when the program is missing.
    timeout: float


class Attempt(NamedTuple):
    channel: str
    program: str
    failure: str = ""


# By system: the notification, then the speech.
CHANNELS = {
    "linux": (
        # The text is the summary, since servers read a notification's body as markup.
        Channel("notification", ("notify-send", "--app-name=nudges", "--"), "Install libnotify's tools", 10),
        Channel("speech", ("espeak-ng", "-b", "1", "--stdin"), "Install espeak-ng", 40),
    ),
    "darwin": (
        Channel(
            "notification",
            ("osascript", *(word for line in APPLESCRIPT for word in ("-e", line)), "--"),
            "Put /usr/bin on PATH",
            10,
        ),
        Channel("speech", ("say", "-f", "-"), "Put /usr/bin on PATH", 40),
    ),
}


def deliver(text: str, *, speak: bool, system: str = sys.platform) -> list[Attempt]:
    notification, speech = CHANNELS.get(system, CHANNELS["linux"])
    text = clip(one_line(text), LONGEST)
    attempts = [_run(notification, arguments=(text.encode(),))]
    if speak:
        # Both voices take what stands in [[ ]] for commands.
        attempts.append(_run(speech, stdin=re.sub(r"\[(?=\[)", "[ ", text).encode()))
    return attempts


def one_line(text: str) -> str:
    """Without control characters, which a terminal or a voice would obey, or bytes that are not UTF-8."""
    text = text.encode("utf-8", "replace").decode()
    return " ".join("".join(" " if unicodedata.category(c) == "Cc" else c for c in text).split())


def _run(channel: Channel, arguments: tuple[bytes, ...] = (), stdin: bytes = b"") -> Attempt:
    program = channel.argv[0]
    attempt = Attempt(channel.name, program)
    # Under cron's locale, notify-send refuses an argument that is not ASCII.
    environment = os.environ | ({"LC_ALL": "C.UTF-8"} if program == "notify-send" else {})
    try:
        command: list[str | bytes] = [*channel.argv, *arguments]
        done = subprocess.run(
            command, input=stdin, capture_output=True, timeout=channel.timeout, env=environment
        )
    except FileNotFoundError:
        return attempt._replace(failure=f"{program} is not on PATH. {channel.advice}.")
    except OSError as error:
        return attempt._replace(failure=f"{program} cannot be run: {error.strerror}.")
    except subprocess.TimeoutExpired:
        return attempt._replace(failure=f"{program} did not answer within {channel.timeout:g} s.")
    if not done.returncode:
        return attempt
    said = clip(one_line(done.stderr.decode("utf-8", "replace"))) or "it gave no reason"
    return attempt._replace(failure=f"{program} refused, with status {done.returncode}: {said}")
