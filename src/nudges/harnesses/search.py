"""Which files a search tool is pointed at. One that is given only a folder is pointed at no file in it."""

from __future__ import annotations

MOST_NAMES = 64


def pointed_at(paths: object, glob: str) -> tuple[str, ...]:
    """The paths, which may be one or a list, and in each the names that the glob spells out."""
    given = [
        path for path in (paths if isinstance(paths, list) else [paths]) if path and isinstance(path, str)
    ]
    names = [name for one in glob.split() for form in _alternatives(one) for name in _names(form)]
    return tuple(
        dict.fromkeys((*given, *(f"{folder}/{name}" for folder in given or ["."] for name in names)))
    )


def _alternatives(glob: str) -> list[str]:
    """As `*.{pem,key}` and `*.pem,*.key` both stand for two globs."""
    pending, done = [glob], list[str]()
    while pending and len(done) + len(pending) < MOST_NAMES:
        head, closing, tail = pending.pop().partition("}")
        start, opening, inside = head.rpartition("{")
        if opening and closing:
            pending += (start + one + tail for one in inside.split(","))
        else:
            done += (head + closing + tail).split(",")
    return done + pending


def _names(glob: str) -> list[str]:
    """The plainest names that fit: `.env*` gives `.env`, and `*.pem` gives `x.pem`."""
    glob = glob.replace("**/", "").lstrip("/")
    if glob.startswith("!") or not any(letter.isalnum() for letter in glob):
        return []
    bare = glob.replace("*", "").replace("?", "x")
    return [bare, glob.replace("*", "x").replace("?", "x"), *([f".{bare}"] if glob[0] == "*" else [])]
