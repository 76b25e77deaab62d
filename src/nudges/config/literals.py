"""Text that every match of a pattern must contain, so that the prefilter can pass over a rule."""

from __future__ import annotations

import importlib
import re
import warnings
from collections.abc import Iterable
from functools import cache
from typing import Any

from nudges.core.rule import Literals

# What `regex` gives a meaning and `re` takes as plain text: POSIX classes, fuzzy matching, set operators.
MISREAD = re.compile(r"\[:|(?<!\\)\{[^}]*[^\d,}]|&&|--\[|\|\||~~")
# A shell line loses these before the prefilter sees it, and case is folded only for ASCII.
BREAKS = re.compile(r"""[\\'"\n]|[^\x00-\x7f]""")
MOST_GROUPS = 3


def of_text(*runs: str) -> Literals:
    return _best((piece.lower(),) for run in runs for piece in BREAKS.split(run))


def of_glob(glob: str) -> Literals:
    certain = glob.partition("[")[0] if "\\" in glob else re.sub(r"\[.*\]", "*", glob)
    return of_text(*re.split(r"[*?/\[ ]", certain))


def of_regex(source: str) -> Literals:
    """On any doubt there are none, which makes the rule a candidate more often and changes no verdict."""
    if MISREAD.search(source) or re.search(r"\(\?\w*x", source) or not _parser_is_as_known():
        return ()
    return _parsed(re.sub(r"\(\?<(?=\w)", "(?P<", source))


@cache
def _parser_is_as_known() -> bool:
    """A tree of another shape could be misread without any error, so one with every construct is tried."""
    return _parsed("(abc)+.(?:xx)*(?:defg|dehi)(?!yy).(jk){2}z?") == (("defg", "dehi"), ("abc",), ("de",))


def _parsed(source: str) -> Literals:
    """Read with the standard library's private parser, since neither it nor `regex` has a public one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return _required(importlib.import_module("re._parser").parse(source))
    except (re.error, RecursionError, OverflowError):
        return ()  # It is in the wider syntax of `regex`.
    except (ImportError, AttributeError, TypeError, LookupError, ValueError):
        return ()  # The parser has changed.


def _required(sequence: Any) -> Literals:
    groups: list[tuple[str, ...]] = []
    run = ""
    for code, argument in [*sequence, ("END", sequence)]:
        name = str(code)
        if name == "LITERAL":
            run += chr(argument)
            continue
        groups += of_text(run)
        if name == "SUBPATTERN":
            groups += _required(argument[3])
        elif name.endswith("_REPEAT") and argument[0] > 0:
            groups += _required(argument[2])
        elif name == "BRANCH":
            # The parser has moved what the branches start with into the run; put it back.
            start = [("LITERAL", ord(character)) for character in run]
            each = [_required([*start, *branch]) for branch in argument[1]]
            if all(each):
                groups.append(tuple(dict.fromkeys(text for found in each for text in found[0])))
        run = ""
    return _best(groups)


def _best(groups: Iterable[tuple[str, ...]]) -> Literals:
    """The most selective first, and only a few: each one costs the prefilter a search."""
    useful = dict.fromkeys(group for group in groups if all(text.strip() for text in group))
    return tuple(sorted(useful, key=lambda group: -min(map(len, group)))[:MOST_GROUPS])
