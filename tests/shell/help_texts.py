"""Reading the options out of real programs' help, in the notation of our tables."""

import os
import re
import subprocess

# `-m, --message <text>`, as Git, uv, pnpm, pip and ripgrep print it, with two spaces before any description.
ROW = re.compile(
    r"^ {2,8}(?P<short>-\w)?(?: [A-Z_+?]+(?=,))?(?:, )?(?P<long>--(?:\[no-\])?\w[\w-]*)?(?:\.\.\.)?"
    r"(?P<value>\[\S+|[ =][<(\[]\S.*?|[ =][A-Z_+?]+| \.\.\.)?(?: {2}.*| [A-Za-z].*)?$"
)


def printed(*argv, cwd=None):
    env = {**os.environ, "LC_ALL": "C", "NO_COLOR": "1", "COLUMNS": "200"}
    done = subprocess.run(argv, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    return done.stdout + done.stderr


def rows(text):
    """Each option's names, with `=` if it takes the next word, or `?` if a value has to be attached."""
    found = {}
    for row in filter(None, map(ROW.match, text.splitlines())):
        names = tuple(name.replace("[no-]", "") for name in (row["short"], row["long"]) if name)
        value = row["value"] or ""
        if names:
            found.setdefault(names, "?" if value.startswith("[") else "=" if value else "")
    return found


def npm_rows(text):
    """npm gives its options as a synopsis: `[-w|--workspace <name>] [--if-present]`."""
    synopsis = text.partition("Options:")[2].partition("\n\n")[0]
    found = re.findall(r"\[(?:(-\w)\|)?(--[\w-]+)( <)?", synopsis)
    return {tuple(filter(None, (short, long))): "=" if value else "" for short, long, value in found}
