"""Tree-sitter queries, on source files and on the code in Markdown fences."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import count
from time import process_time
from typing import cast

import tree_sitter

from nudges.engine.facts import MOST_MATCHES, TOO_MANY, Match, Unavailable
from nudges.engine.matching.patterns import regex_flaw
from nudges.model.rule import Query
from nudges.workspace import grammars, predicates
from nudges.workspace.grammars import BY_NAME, BY_SUFFIX, LONGEST_GROUP, MARKDOWN, NAMES, OTHER_SUFFIXES

Captures = Mapping[str, Sequence[tree_sitter.Node]]

__all__ = ["NAMES", "find", "forget", "parse", "validate"]

SECONDS = 1.0  # Of processor time, so that a busy machine does not change a verdict.
MODEST = 1 << 15  # Even the densest text of this size has a small tree.
MOST_TREES = 256
TOO_DENSE = "a file's syntax tree takes too much memory. Leave that file out with a ! glob"


# By grammar, text and time allowed: the tree with the bytes that its offsets count, or why there is none.
_trees: dict[tuple[str, str, float], tuple[tree_sitter.Tree, bytes] | str] = {}


def validate(query: Query, globs: Sequence[str]) -> set[str]:
    """The names of the query's captures. Raises ValueError, with advice, for one that cannot work."""
    for name, arguments in predicates.calls(query.source):
        if complaint := predicates.complaint(name[0], [argument[0] for argument in arguments]):
            raise ValueError(complaint)
    for token in predicates.regexes(query.source):
        _validate_regex(predicates.unquoted(token[0]))
    candidates = [query.language] if query.forced else _implied(query.language, globs)
    try:
        if not any(not isinstance(_compiled(query.source, one), str) for one in candidates):
            raise ValueError(_rejection(query.source, candidates))
    except Unavailable as error:
        raise ValueError(f"{error}.") from None
    for pattern in [[token[0] for token in one] for one in predicates.patterns(query.source)] or [[]]:
        if pattern[1:] and pattern[1][0] == "#":
            raise ValueError(
                f"{pattern[1]} stands outside its pattern, where it does nothing. "
                "Put one pair of brackets around the two."
            )
        if not any(word[0] == "@" for word in pattern):
            raise ValueError("a pattern of the query has no capture. Mark the place with one: (call) @call.")
    return {token[0][1:] for token in predicates.tokens(query.source) if token[0][0] == "@"}


def find(
    query: Query,
    name: str,
    text: str,
    seconds: float = SECONDS,
    is_too_large: Callable[[], bool] | None = None,
) -> Sequence[Match]:
    """`is_too_large` says whether the process has taken all the memory that it may."""
    if not all(literal in text for literal in _required(query.source)):
        return []
    suffix = grammars.suffix(name)
    if suffix in MARKDOWN and not query.forced:
        return list(_find_in_fences(query, text, seconds))
    grammar = _grammar(query, suffix)
    if not grammar:
        return []
    return _find(
        query.source,
        grammar,
        text,
        seconds,
        process_time() + seconds,
        is_too_large if len(text) > MODEST else None,
    )


def parse(
    grammar: str, text: str, seconds: float = SECONDS, is_too_large: Callable[[], bool] | None = None
) -> tuple[tree_sitter.Tree, bytes]:
    """The tree, and the bytes that its offsets count. What is not UTF-8 has become `?` in them."""
    grammars.refuse_large(text)
    key = grammar, text, seconds
    if key not in _trees:
        if len(text) > MODEST or len(_trees) >= MOST_TREES:
            # A parse that was cut off is remembered, so that each further rule does not wait for it again.
            for known in [known for known, result in _trees.items() if not isinstance(result, str)]:
                del _trees[known]
        _trees[key] = _parsed(grammar, text, seconds, is_too_large)
    if isinstance(result := _trees[key], str):
        raise Unavailable(result)
    return result


def forget() -> None:
    """Free the trees, which are many times as large as their texts."""
    _trees.clear()


def _grammar(query: Query, suffix: str) -> str | None:
    if query.forced:
        return query.language
    family = grammars.of_language(query.language)
    if suffix in BY_SUFFIX:
        return BY_SUFFIX[suffix] if BY_SUFFIX[suffix] in family else None
    if suffix in OTHER_SUFFIXES or not query.language:
        return None
    return next((one for one in family if not isinstance(_compiled(query.source, one), str)), None)


def _find_in_fences(query: Query, text: str, seconds: float) -> Iterator[Match]:
    from nudges.workspace import markdown  # noqa: PLC0415 - Its parser is slow to import.

    blocks = markdown.blocks(text, seconds)
    deadline = process_time() + seconds
    for block in blocks:
        if block.word in BY_NAME and query.language in ("", block.fence.language):
            for match in _find(query.source, BY_NAME[block.word], block.code, seconds, deadline):
                yield match._replace(start=block.outer(match.start), end=block.outer(match.end))


def _find(
    source: str,
    grammar: str,
    text: str,
    seconds: float,
    deadline: float,
    is_too_large: Callable[[], bool] | None = None,
) -> list[Match]:
    compiled = _compiled(source, grammar)
    if isinstance(compiled, str):
        return []
    started = process_time()
    tree, data = parse(grammar, text, seconds, is_too_large)
    is_full = _now_and_then(is_too_large)
    deadline += process_time() - started  # Only the first rule to ask pays for the parse.
    failures: list[Unavailable] = []

    def overdue(_: int = 0) -> bool:
        if process_time() > deadline and not failures:
            failures.append(Unavailable(f"its query was still running after {seconds:g} s. Make it narrower"))
        if not failures and is_full():
            failures.append(Unavailable(TOO_DENSE))
        return bool(failures)

    def is_met(name: str, arguments: Sequence[tuple[str, str]], _: int, captures: Captures) -> bool:
        try:
            return not overdue() and predicates.is_met(name, arguments, captures, data)
        except Unavailable as error:  # The binding does not pass an exception on.
            failures.append(error)
            return False

    cursor = tree_sitter.QueryCursor(compiled)
    found = cursor.matches(tree.root_node, cast("tree_sitter.QueryPredicate", is_met), overdue)
    if failures:
        raise failures[0]
    if len(found) > MOST_MATCHES:
        raise Unavailable(TOO_MANY)
    return _matches((captures for _, captures in found), text, data)


def _matches(found: Iterable[Captures], text: str, data: bytes) -> list[Match]:
    """One for each place, which reaches from the first captured node to the last."""
    places: dict[tuple[int, int], dict[str, tuple[int, int]]] = {}
    for captures in found:
        if spans := [node.byte_range for nodes in captures.values() for node in nodes]:
            place = min(start for start, _ in spans), max(end for _, end in spans)
            places.setdefault(place, {name: nodes[-1].byte_range for name, nodes in captures.items()})
    offsets = {n for place, groups in places.items() for span in (place, *groups.values()) for n in span}
    at = _characters(sorted(offsets), data)
    return [
        Match(
            at[start],
            at[end],
            {name: text[at[a] : min(at[b], at[a] + LONGEST_GROUP)] for name, (a, b) in groups.items()},
        )
        for (start, end), groups in sorted(places.items())
    ]


def _characters(offsets: Sequence[int], data: bytes) -> dict[int, int]:
    """For each of the ascending byte offsets, the offset in characters."""
    counted, previous = {0: 0}, 0
    for offset in offsets:
        counted[offset] = counted[previous] + len(data[previous:offset].decode("utf-8", "replace"))
        previous = offset
    return counted


def _parsed(
    grammar: str, text: str, seconds: float, is_too_large: Callable[[], bool] | None
) -> tuple[tree_sitter.Tree, bytes] | str:
    data = text.encode("utf-8", "replace")
    view, deadline, is_full = memoryview(data), process_time() + seconds, _now_and_then(is_too_large)
    parser = tree_sitter.Parser(grammars.load(grammar))
    try:
        tree = parser.parse(
            lambda at, _: view[at:], progress_callback=lambda *_: process_time() > deadline or is_full()
        )
    except ValueError:
        return (
            f"a file was still being parsed after {seconds:g} s" if process_time() > deadline else TOO_DENSE
        )
    return tree, data


def _now_and_then(test: Callable[[], bool] | None) -> Callable[[], bool]:
    """tree-sitter asks many thousands of times whether to go on."""
    counter = count()
    return lambda: test is not None and next(counter) % 32 == 0 and test()


@cache
def _compiled(source: str, grammar: str) -> tree_sitter.Query | str:
    """The query, or why the grammar refuses it."""
    try:
        return tree_sitter.Query(grammars.load(grammar), predicates.disguised(source))
    except ValueError as error:
        return str(error)


_required = cache(predicates.required)


def _implied(language: str, globs: Sequence[str]) -> list[str]:
    """The grammars in which a file that one of the globs matches could be read."""
    family = grammars.of_language(language)
    suffixes = {grammars.suffix(glob) for glob in globs}
    if not suffixes or suffixes - BY_SUFFIX.keys() - OTHER_SUFFIXES:
        return family
    if implied := [one for one in family if one in map(BY_SUFFIX.get, suffixes)]:
        return implied
    files = ", ".join(globs)
    if language:
        raise ValueError(f"the query is for {language}, which {files} is not. Change one of the two.")
    languages = ", ".join(dict.fromkeys(NAMES.values()))
    raise ValueError(f"there is no grammar for {files}. Use a regex; queries work on: {languages}.")


def _rejection(source: str, candidates: Sequence[str]) -> str:
    def position(grammar: str) -> list[int]:
        return [int(n) for n in re.findall(r"(?:row|column) (\d+)", str(_compiled(source, grammar)))]

    # The grammar that got furthest is most likely the one that was meant.
    grammar = max(candidates, key=lambda one: position(one) or [len(source)])
    reason = re.sub(r" at row \d+(, column \d+)?", "", str(_compiled(source, grammar)))
    reason = reason.replace("Unexpected EOF", "it ends too soon; close each bracket")
    where = "".join(f" in its line {row + 1}" for row in position(grammar)[:1])
    others = " or in any other language that its files may have" if len(candidates) > 1 else ""
    return (
        f"the query does not compile in {grammar}{others} ({reason[0].lower()}{reason[1:]}{where}). "
        f"See the names of nodes and fields with `nudges syntaxtree --language {grammar} CODE`."
    )


def _validate_regex(expression: str) -> None:
    if flaw := regex_flaw(expression):
        raise ValueError(f"in the query, {flaw} In its strings, double each backslash.")
