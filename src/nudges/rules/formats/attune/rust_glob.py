"""The globs of Rust's `glob` crate, in which `*` crosses `/` and a backslash is a plain character."""

import re

from nudges.model.rule import Pattern
from nudges.rules import literals
from nudges.rules.problems import ConfigError

TOKEN = re.compile(r"(?<![^/])\*\*(?:/|\Z)|\*+|\[!.[^\]]*\]|\[[^!][^\]]*\]|.", re.DOTALL)
WILDCARDS = {"**/": "(?:.*/)?", "*": ".*", "?": "."}


def glob(source: str) -> Pattern:
    """From the project root, unless it starts with `/`."""
    # It was written for whole paths, where there is always a folder for a leading `*/` to match.
    body = re.sub(r"^\*/", "**/", source.removeprefix("./").lstrip("/"))
    kind = "absolute" if source.startswith("/") else "glob"
    return Pattern(kind, source, expression(body), literals=literals.of_glob(body))


def expression(source: str) -> str:
    """For `re`, with DOTALL."""
    parts = []
    for token in TOKEN.finditer(source):
        text = token[0]
        if text == "**" and token.end() == len(source) and source[: token.start()][-1:] in ("", "/"):
            text = "*"
        if text == "[":
            raise ConfigError(f'the glob "{source}" does not close a [. For a plain one write [[].')
        if text.startswith("**") and text not in WILDCARDS:
            raise ConfigError(f'in the glob "{source}", ** has to stand alone between slashes. One * may do.')
        parts.append(WILDCARDS.get(text) or (_class(text[1:-1]) if text[1:] else re.escape(text)))
    return rf"\A{''.join(parts)}\Z"


def _class(inside: str) -> str:
    ranges = [(one[0], one[-1]) for one in re.findall(r"(?s).-.|.", inside.removeprefix("!"))]
    members = "".join(f"{re.escape(first)}-{re.escape(last)}" for first, last in ranges if first <= last)
    any_member = f"[{members}]" if members else "(?!)"
    return f"(?!{any_member})." if inside.startswith("!") else any_member
