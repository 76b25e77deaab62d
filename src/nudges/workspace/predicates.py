"""The predicates of a tree-sitter query, such as `(#eq? @name "print")`.

They are judged here and not by the binding, which runs `#match?` with no timeout and passes over a
predicate that it does not know.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from tree_sitter import Node

from nudges.engine.facts import Unavailable
from nudges.engine.matching.patterns import REGEX_SECONDS

TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|;[^\n]*|(?:#|\.(?=\w))[\w.-]+[?!]?|@?[\w.-]+|\S', re.DOTALL)
ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "0": "\0"}
# By name: the comparison, the outcome that it should have, and for how many of a capture's nodes.
PREDICATES = {
    "eq?": ("eq", True, all),
    "not-eq?": ("eq", False, all),
    "any-eq?": ("eq", True, any),
    "any-not-eq?": ("eq", False, any),
    "match?": ("match", True, all),
    "not-match?": ("match", False, all),
    "any-match?": ("match", True, any),
    "any-not-match?": ("match", False, any),
    "any-of?": ("of", True, all),
    "not-any-of?": ("of", False, all),
}
TAKES = {"eq": "a capture, then a text or a capture", "match": "a capture, then a regex"}
# Put before a predicate's name, so that the binding leaves it to `is_met`.
OURS = "our-"


def tokens(source: str) -> list[re.Match[str]]:
    return [token for token in TOKEN.finditer(source) if token[0][0] != ";"]


def calls(source: str) -> Iterator[tuple[re.Match[str], list[re.Match[str]]]]:
    """Each predicate's name and arguments, as tokens."""
    stream, previous = iter(tokens(source)), ""
    for token in stream:
        if previous == "(" and (token[0][0] == "#" or token[0][1:] in PREDICATES):
            arguments = []
            while (argument := next(stream, None)) and argument[0] != ")":
                arguments.append(argument)
            yield token, arguments
        previous = token[0]


def unquoted(token: str) -> str:
    if not token.startswith('"'):
        return token
    return re.sub(r"(?s)\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), token[1:-1])


def regexes(source: str) -> Iterator[re.Match[str]]:
    for name, arguments in calls(source):
        if name[0].endswith("match?"):
            yield from arguments[1:2]


def with_regexes(source: str, change: Callable[[str], str]) -> str:
    for token in reversed(list(regexes(source))):
        quoted = change(unquoted(token[0])).replace("\\", r"\\").replace('"', r"\"").replace("\n", r"\n")
        source = f'{source[: token.start()]}"{quoted}"{source[token.end() :]}'
    return source


def with_captures(source: str) -> str:
    """A pattern that captures nothing gets a capture of all that it matches."""
    for pattern in reversed(patterns(source)):
        if not any(token[0][0] == "@" for token in pattern):
            source = f"{source[: pattern[-1].end()]} @match{source[pattern[-1].end() :]}"
    return source


def disguised(source: str) -> str:
    for name, _ in reversed(list(calls(source))):
        source = f"{source[: name.start() + 1]}{OURS}{source[name.start() + 1 :]}"
    return source


def required(source: str) -> list[str]:
    """Texts that a file must contain for the query to match. On any doubt there are none."""
    if len(patterns(source)) != 1 or any(token[0] in ("[", "*", "?") for token in tokens(source)):
        return []
    compared = (arguments[-1][0] for name, arguments in calls(source) if name[0] == "#eq?" and arguments)
    # To the parser what is not UTF-8 is a question mark, and a line in a fence may have lost its start.
    return [piece for word in compared if word[0] == '"' for piece in re.split(r"[?\n]", unquoted(word))]


def patterns(source: str) -> list[list[re.Match[str]]]:
    """The tokens of each outermost pattern."""
    found: list[list[re.Match[str]]] = []
    depth = 0
    for token in tokens(source):
        word = token[0]
        if not found or (depth == 0 and word[0] in '(["_' and found[-1][-1][0] != ":"):
            found.append([])
        found[-1].append(token)
        depth += (word in ("(", "[")) - (word in (")", "]"))
    return found


def complaint(name: str, arguments: Sequence[str]) -> str:
    """Why a predicate cannot work; empty if it can."""
    if name[1:] not in PREDICATES:
        known = ", ".join(f"#{one}" for one in PREDICATES)
        return f"the predicate {name} is not supported. Choose from: {known}."
    comparison = PREDICATES[name[1:]][0]
    captures = [word.startswith("@") for word in arguments]
    counted = len(arguments) >= 2 if comparison == "of" else len(arguments) == 2
    if counted and captures[0] and (comparison == "eq" or not any(captures[1:])):
        return ""
    return f"{name} takes {TAKES.get(comparison, 'a capture, then texts')}."


def is_met(
    name: str, arguments: Sequence[tuple[str, str]], captures: Mapping[str, Sequence[Node]], data: bytes
) -> bool:
    def texts(capture: str) -> list[str]:
        return [data[node.start_byte : node.end_byte].decode() for node in captures.get(capture, ())]

    comparison, wanted, quantifier = PREDICATES[name.removeprefix(OURS)]
    (subject, _), (other, kind), *_ = arguments
    if kind == "capture":
        outcomes = [one == two for one, two in zip(texts(subject), texts(other), strict=False)]
    elif comparison == "match":
        outcomes = [_search(other, text) for text in texts(subject)]
    else:
        outcomes = [(text, "string") in arguments[1:] for text in texts(subject)]
    return quantifier(outcome == wanted for outcome in outcomes)


def _search(expression: str, text: str) -> bool:
    import regex  # noqa: PLC0415 - It is slow to import, and few queries have a regex.

    try:
        return regex.search(expression, text, timeout=REGEX_SECONDS) is not None
    except (TimeoutError, MemoryError):
        raise Unavailable(
            f"a regex in its query was still running after {REGEX_SECONDS:g} s. "
            "Look for a repetition inside a repetition"
        ) from None
