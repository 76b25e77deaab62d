"""The matchers of a `.nudge.yaml`, and the templates that they fill."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from nudges.model.rule import Pattern, Program, Query, Template
from nudges.rules import programs, values
from nudges.rules.document import Node
from nudges.rules.formats.attune import rust_regex
from nudges.rules.problems import ConfigError, at_line, unknown
from nudges.workspace import predicates, syntax
from nudges.workspace.grammars import NAMES

PLACEHOLDER = re.compile(r"\{\{ *\$([\w.\[\]-]+) *\}\}")
# By kind, the fields that it needs and those that it may have.
FIELDS = {
    "Regex": (("pattern",), ("replace", "suggestion")),
    "SyntaxTree": (("language", "query"), ("suggestion",)),
    "External": (("command",), ("timeout_ms",)),
}
CHECKER_MILLISECONDS = 5000


class Matcher(NamedTuple):
    finder: Pattern | Query | Program
    names: Mapping[str, Template]  # What each `{{ $name }}` stands for.
    line: int = 0
    vague: bool = False  # See `rust_regex.Translation`.


def fields(node: Node, needed: Collection[str], optional: Collection[str] = ()) -> dict[str, Node]:
    """A field that is null counts as absent."""
    given = values.mapping(node, (*needed, *optional))
    present = {key: inner for key, inner in given.items() if inner.value is not None or inner.flaw}
    for key in needed:
        if key not in present:
            raise ConfigError(f'"{key}" is missing. Add it.', given.get(key, node).line)
    return present


def tag(node: Node, key: str, known: Collection[str]) -> str:
    """The field that says what a mapping is, and so which other fields it has."""
    given = values.mapping(node)
    if key not in given:
        raise ConfigError(f'"{key}" is missing. Add one of: {", ".join(known)}.', node.line)
    return values.choice(given[key], key, known)


def listed(node: Node, key: str) -> list[Node]:
    if not isinstance(node.value, list) and not node.flaw:
        raise ConfigError(f"{key} takes a list. Start each of its items with a dash.", node.line)
    return node.value if isinstance(node.value, list) else values.items(node)


def string(node: Node) -> str:
    """Text, which may be blank."""
    return node.value if isinstance(node.value, str) and not node.flaw else values.text(node)


def language(node: Node) -> str:
    return NAMES[values.choice(node, "language", NAMES)]


def read_matchers(node: Node, key: str, subject: str) -> list[Matcher]:
    """`subject` is "file", or else the kind of pattern that a regex becomes."""
    found = []
    for number, item in enumerate(listed(node, key)):
        kind = tag(item, "kind", FIELDS)
        if kind != "Regex" and key == "branch":
            raise ConfigError(f"here {kind} does not work on a branch. Use a Regex.", item.line)
        needed, optional = FIELDS[kind]
        given = fields(item, ("kind", *needed), optional)
        with at_line(given[needed[-1]].line):
            matcher = _regex(given, f"m{number}_", subject) if kind == "Regex" else OTHERS[kind](given)
        matcher = matcher._replace(line=item.line)
        if "suggestion" in given:
            suggestion = template(string(given["suggestion"]), [matcher])
            matcher = matcher._replace(names={**matcher.names, "suggestion": suggestion})
        found.append(matcher)
    return found


def template(source: str, found: Sequence[Matcher], further: Mapping[str, Template] = {}) -> Template:
    """A name is the first matcher's that has it, and one that none has stays as it is written."""
    parts: Template = ("",)
    position = 0
    for placeholder in PLACEHOLDER.finditer(source):
        parts = _spliced(parts, (source[position : placeholder.start()],))
        position, name = placeholder.end(), placeholder[1]
        owners = [matcher for matcher in found if name in matcher.names]
        if name == "suggestion" and owners:
            for index, suggestion in enumerate(dict.fromkeys(owner.names[name] for owner in owners)):
                parts = _spliced(_spliced(parts, (" " if index else "",)), suggestion)
        elif owners:
            _require_exact(owners[0])
            parts = _spliced(parts, owners[0].names[name])
        else:
            parts = _spliced(parts, further.get(name, (placeholder[0],)))
    return _spliced(parts, (source[position:],))


def groups(names: Mapping[str, str]) -> dict[str, Template]:
    return {theirs: ("", ours, "") for theirs, ours in names.items()}


def _spliced(first: Template, second: Template) -> Template:
    return (*first[:-1], first[-1] + second[0], *second[1:])


def _require_exact(matcher: Matcher) -> None:
    if matcher.vague:
        raise ConfigError(
            "the regex repeats a part that can be empty, as (a*)* does, so the text that it matches could "
            "differ from Rust's. Make that part match at least one character.",
            matcher.line,
        )


def _regex(given: Mapping[str, Node], prefix: str, subject: str) -> Matcher:
    source = string(given["pattern"])
    translated = rust_regex.translate(source, prefix)
    if subject == "file" and translated.needs_return:
        raise ConfigError(
            r"the regex needs a \r, but here a file's lines end in \n when it is judged. Write \r?."
        )
    kind = "regex" if subject == "file" else subject
    pattern = Pattern(kind, source, translated.expression, literals=translated.literals)
    matcher = Matcher(pattern, groups(translated.groups), given["pattern"].line, translated.vague)
    if "replace" not in given or kind != "line":
        return matcher
    _require_exact(matcher)
    replacement = string(given["replace"])
    for name in PLACEHOLDER.findall(replacement):
        if name not in matcher.names:
            raise ConfigError(unknown("group", name, matcher.names), given["replace"].line)
    return matcher._replace(finder=pattern._replace(replacement=template(replacement, [matcher])))


def _query(given: Mapping[str, Node]) -> Matcher:
    source = predicates.with_regexes(
        predicates.with_captures(values.text(given["query"])),
        lambda one: rust_regex.translate(one).expression,
    )
    query = Query(source, language(given["language"]), forced=True)
    try:
        return Matcher(query, groups({name: name for name in syntax.validate(query, ())}))
    except ValueError as error:
        raise ConfigError(str(error)) from None


def _external(given: Mapping[str, Node]) -> Matcher:
    argv = tuple(string(word) for word in listed(given["command"], "command"))
    if not argv:
        raise ConfigError("the command is empty. Give the program, then its arguments.")
    milliseconds = CHECKER_MILLISECONDS
    if node := given.get("timeout_ms"):
        if not re.fullmatch(r"[0-9]{1,12}", word := values.text(node)):
            raise ConfigError(f'timeout_ms takes a whole number, or 0 for none, not "{word}".', node.line)
        milliseconds = int(word)
    checker = programs.checker(argv, milliseconds / 1000, strict=True)
    return Matcher(checker, groups({"command": "checker", "external_status": "status"}))


OTHERS = {"SyntaxTree": _query, "External": _external}
