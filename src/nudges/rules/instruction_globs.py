"""The globs of instruction files. Each format's keep the meaning that they have in their own agent."""

import re
from collections.abc import Iterator, Sequence

from nudges.engine.matching.patterns import composed
from nudges.model.rule import Pattern
from nudges.rules import literals
from nudges.shell.braces import alternatives

EVERYTHING = ("*", "**", "**/*", "**/*.*", "**/**", "*.*")
TOKEN = re.compile(r"\\.|(?<![^/])\*\*/|(?<![^/])\*\*\Z|\*+|\[[!^]?[^\]/]+\]|.", re.DOTALL)
WILDCARDS = {"**/": "(?:[^/]+/)*", "?": "[^/]"}
MOST_WILDCARDS = 10  # With many more, a match could take for ever.
NOTHING = "(?!)"


def patterns(sort: str, globs: Sequence[str], folder: str = "") -> Iterator[Pattern]:
    """`folder` is where they start, if that is not the project's root."""
    for source in globs:
        excludes = source.startswith("!")
        if excludes and sort == "copilot":  # It takes a file that any other glob matches.
            continue
        for glob in alternatives(composed(source.removeprefix("!"))):
            expression = rf"\A{re.escape(folder)}{READERS[sort](glob)}"
            expression = f"(?i){expression}" if sort == "claude" else expression
            yield Pattern(
                "glob",
                folder + source,
                expression,
                literals=literals.of_glob(folder + glob),
                excludes=excludes,
            )


def of_folder(folder: str) -> Pattern:
    """All that is in it, whatever its name has in it."""
    folder = composed(folder)
    found = literals.of_text(*folder.split("/"))
    return Pattern("glob", f"{folder}/", rf"\A{re.escape(folder)}/", literals=found)


def _claude(glob: str) -> str:
    """As in .gitignore, in any case, once a last `/**` is gone. So `src/**` is a `src` at any depth."""
    glob = glob.removesuffix("/**")
    is_anchored, end = "/" in glob.rstrip("/"), "/" if glob.endswith("/") else r"(?:/|\Z)"
    return _translated(glob.strip("/") if is_anchored else f"**/{glob.rstrip('/')}") + end


def _copilot(glob: str) -> str:
    """The whole path of a file, or with no slash its name."""
    return _translated(glob.removeprefix("./") if "/" in glob else f"**/{glob}") + r"\Z"


def _cursor(glob: str) -> str:
    """The whole path, so `*.ts` is only at the root. A slash at either end is taken as it will be meant."""
    return _translated(re.sub(r"^\.?/", "", re.sub(r"/\Z", "/**", glob))) + r"\Z"


def _translated(glob: str) -> str:
    tokens = TOKEN.findall(glob)
    if sum(token.startswith("*") for token in tokens) > MOST_WILDCARDS:
        return NOTHING
    if tokens[-1:] == ["**"] and (len(tokens) == 1 or tokens[-2].endswith("/")):
        return "".join(map(_token, tokens[:-1])) + ".+"
    return "".join(map(_token, tokens))


def _token(token: str) -> str:
    if token in WILDCARDS:
        return WILDCARDS[token]
    if token.startswith("*"):
        return "[^/]*"
    if token.startswith("[") and len(token) > 1:
        is_negated, members = token[1] in "!^", token[1:-1]
        ranges = [(one[0], one[-1]) for one in re.findall(r".-.|.", members[is_negated:])]
        listed = "".join(f"{re.escape(first)}-{re.escape(last)}" for first, last in ranges if first <= last)
        return f"[{'^' if is_negated else ''}{listed}]" if listed else NOTHING
    return re.escape(token[-1])


READERS = {"claude": _claude, "copilot": _copilot, "cursor": _cursor}
