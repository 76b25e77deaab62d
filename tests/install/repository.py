"""Doing something in Git again and again, as an agent does when it is held back."""

import re


def with_remote(scratch):
    scratch.commit()
    scratch.git("init", "--quiet", "--bare", "../remote.git")
    scratch.git("remote", "add", "origin", "../remote.git")
    return scratch


def attempts(scratch, *arguments, **options):
    """The headers that were shown until the command passed."""
    shown = []
    while (done := scratch.git(*arguments, check=False, **options)).returncode:
        headers = re.findall(r"^NUDGE (.*)", done.stdout + done.stderr, re.M)
        assert headers and len(shown) < 5, done.stdout + done.stderr
        shown += headers
    return shown
