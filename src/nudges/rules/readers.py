"""Reading the value of each key of a rule. Every function raises `ConfigError` for one that cannot work."""

import posixpath
import re
from collections.abc import Callable, Collection, Mapping
from itertools import chain, pairwise
from typing import Any

from nudges.engine.actions import mask
from nudges.engine.matching import operands
from nudges.model.event import DESK, ENDINGS, GIT, UNANSWERED
from nudges.model.rule import Adds, CodePattern, Finder, Pattern, Query, Trigger
from nudges.rules import commands, is_rule_file, literals, patterns, programs, values
from nudges.rules.document import Node
from nudges.rules.problems import ConfigError, at_line
from nudges.workspace import languages, syntax

Fields = dict[str, Any]

MOMENTS = ("session-start", "prompt", "search", "spawn", *ENDINGS, *UNANSWERED, *GIT, *DESK)
PLAIN: dict[str, Callable[[str], Pattern]] = {
    "shell": patterns.words,
    "edit": patterns.glob,
    "read": patterns.glob,
    "paths": patterns.glob,
    "in": lambda source: patterns.name(".") if source in (".", "./", "/") else patterns.glob(source),
    "fetch": patterns.url,
    "tool": patterns.tool,
    "prompt": patterns.phrase,
    "event": patterns.wildcard,
    "branch": patterns.wildcard,
    "args": patterns.wildcard,
    "output": lambda source: Pattern("text", source),
    "says": patterns.phrase,
    "input": patterns.phrase,
    "variable": patterns.wildcard,
}
FORMS: dict[str, Callable[[str], Pattern]] = {
    "regex": patterns.user_regex,
    "line": lambda source: patterns.user_regex(source, "line"),
    "first": patterns.first,
    "executed": lambda source: patterns.words(source)._replace(is_executed=True),
}
# What `{is: ...}` can ask, by where it stands.
KINDS = {
    "paths": operands.KINDS,
    "edit": (is_rule_file.KIND,),
    "read": ("committed",),
    "branch": ("default",),
    "variable": ("secret",),
}
# The forms that a pattern can have besides `regex` and `not`.
OWN_FORMS = {
    "shell": ("line", "first", "executed", "variable", *commands.KEYS),
    **dict.fromkeys(KINDS, ("is",)),
}
# Each form of `adds`, with the keys that may go with it.
FINDERS = {
    "text": (),
    "regex": (),
    "is": (),
    "pattern": ("language", "selector"),
    "query": ("language",),
    "run": ("timeout",),
}


def triggers(key: str, node: Node) -> tuple[Trigger, ...]:
    if key == "on":
        return tuple(Trigger(values.choice(item, "moment", MOMENTS)) for item in values.items(node))
    found = trigger(key, node)
    for pattern in found.patterns:
        if key == "event" and pattern.source in (*GIT, *ENDINGS):
            raise ConfigError(f"{pattern.source} is a moment of its own. Write `on: {pattern.source}`.")
    return (found,)


def trigger(on: str, node: Node) -> Trigger:
    compiled = tuple(_patterns(on, node))
    if all(pattern.excludes for pattern in compiled):
        raise ConfigError(
            'every pattern here excludes, so nothing matches. Put what to include first, such as "*".'
        )
    if compiled[0].excludes:
        raise ConfigError(
            "the last match wins, so this exclusion does nothing. Move it to the end of the list."
        )
    return Trigger(on, compiled)


def adds(node: Node) -> Adds:
    return Adds(tuple(_finder(item) for item in values.items(node)))


def wants(node: Node, trigger_keys: Collection[str], kinds: Collection[str]) -> tuple[Trigger, ...]:
    given = values.mapping(node, trigger_keys)
    wanted = tuple(one for key, inner in given.items() for one in triggers(key, inner))
    if not wanted or any(one.on not in kinds for one in wanted):
        raise ConfigError("wants takes something that the agent does, as in `wants: {shell: pytest}`.")
    return wanted


def every(node: Node) -> float | str:
    return str(node.value) if node.value in ("turn", "session") else values.duration(node)


def scope(node: Node) -> tuple[str, ...]:
    for selector in (selectors := values.texts(node)):
        if not is_selector(selector):
            raise ConfigError(f'unknown scope "{selector}". Write dm:* or dm:<id>.')
    return selectors


def is_selector(word: object) -> bool:
    return isinstance(word, str) and bool(re.fullmatch(r"dm:(\*|[^*\s]+)", word))


def exists(node: Node) -> tuple[str, ...]:
    for path in (paths := values.texts(node)):
        if "*" in path or path.startswith("!"):
            raise ConfigError(f'exists takes a plain path from the project root, not "{path}".')
    return paths


def flag(node: Node) -> bool:
    return values.choice(node._replace(value=values.text(node).lower()), "value", ("true", "false")) == "true"


def args(node: Node) -> tuple[tuple[str, Trigger], ...]:
    given = values.mapping(node)
    if not given:
        raise ConfigError("args takes an argument's name and a pattern, as in `args: {query: DROP*}`.")
    return tuple((name, trigger("args", inner)) for name, inner in given.items())


def env(node: Node) -> tuple[tuple[str, Trigger], ...]:
    """With an empty text, and so with no patterns, the variable has to be unset or empty."""
    if not (isinstance(node.value, dict) and node.value):
        raise ConfigError('env takes a variable\'s name and a pattern, as in `env: {CI: "true"}`.')
    for name in (given := values.mapping(node)):
        if not re.fullmatch(r"\w+", name):
            raise ConfigError(f'"{name}" is no name of a variable. Write it without $, as in CI.')
    return tuple(
        (name, Trigger("env") if values.is_empty(one) else trigger("args", one))
        for name, one in given.items()
    )


def installed(node: Node) -> tuple[str, ...]:
    for name in (names := values.texts(node)):
        if re.search(r"[\s*,]|^!", name):
            raise ConfigError(
                f'installed takes the name of a program, not "{name}". For several, give a list.'
            )
    return names


def any_texts(node: Node) -> tuple[str, ...]:
    return () if node.value == [] else values.texts(node)


def named_texts(node: Node) -> tuple[tuple[str, str], ...]:
    return tuple((name, values.any_text(inner)) for name, inner in values.mapping(node).items())


# An action's reader returns the fields of the rule that it fills. Its `texts` are not yet templates.


def message(node: Node) -> Fields:
    _refuse_split_message(node)
    return {"texts": (values.text(node),)}


def messages(node: Node) -> Fields:
    _refuse_split_message(node)
    return {"texts": values.texts(node)}


def message_or_file(node: Node) -> Fields:
    if not (isinstance(node.value, dict) and "file" in node.value):
        return message(node)
    name = posixpath.normpath(values.text(values.mapping(node, ["file"])["file"]))
    if name.startswith(("/", "~")) or name.split("/")[0] == "..":
        raise ConfigError(f'"{name}" is outside the project. Give a path from its root, as in docs/db.md.')
    return {"text_file": name}


def masks(node: Node) -> Fields:
    return {"masks": tuple(_mask(item) for item in values.items(node))}


def program(node: Node) -> Fields:
    return {"run": programs.read(node)}


def _refuse_split_message(node: Node) -> None:
    if not isinstance(node.value, list):
        return
    for first, second in pairwise(node.value):
        is_one_sentence = re.match(r"[A-Z].* .*\w\n[a-z]", f"{first.value}\n{second.value}")
        if first.line == second.line and first.plain and is_one_sentence:
            advice = f'the comma after "{first.value}" starts a new message. Put the message in quotes.'
            raise ConfigError(advice, first.line)


def _patterns(on: str, node: Node) -> list[Pattern]:
    found: list[Pattern] = []
    for item in values.items(node):
        with at_line(item.line):
            if isinstance(item.value, list):  # As from an alias, by which several rules share patterns.
                found += _patterns(on, item)
            else:
                found += _in_a_form(on, item) if isinstance(item.value, dict) else [_plain(on, item)]
    return found


def _plain(on: str, node: Node) -> Pattern:
    source = values.text(node)
    if re.search("[\u00a0\u200b]", source):
        raise ConfigError(
            "the pattern contains a no-break or zero-width space. Type it again with plain ones."
        )
    excludes = source.startswith("!")
    body = values.text(node._replace(value=source[1:])) if excludes else source
    return PLAIN[on](body.strip())._replace(excludes=excludes)


def _in_a_form(on: str, node: Node) -> list[Pattern]:
    forms = values.mapping(node, ["regex", *OWN_FORMS.get(on, ()), "not"])
    if forms.keys() & commands.KEYS:
        return commands.with_details(forms, trigger)
    if len(forms) != 1:
        raise ConfigError("a pattern has one form. For several, give a list.")
    ((form, inner),) = forms.items()
    if form == "is":
        what = f"kind of {on}" if on in ("branch", "variable") else "kind of path"
        return [Pattern("is", values.choice(inner, what, KINDS[on]))]
    if form == "not":
        return [pattern._replace(excludes=True) for pattern in _patterns(on, inner)]
    if form == "variable":
        return [commands.printing(trigger("variable", inner))]
    return [FORMS[form](values.text(inner))]


def _finder(node: Node) -> Finder:
    if not isinstance(node.value, dict):
        if re.search(r"\\[.(]|^\\b|\\[sw][*+]", source := values.text(node)):
            raise ConfigError(
                "this looks like a regex, but would be taken as text. Write {regex: ...} or {text: ...}."
            )
        return _text(source)
    given = values.mapping(node, dict.fromkeys(chain(FINDERS, *FINDERS.values())))
    form = next((key for key in given if key in FINDERS), "")
    if not form or given.keys() - {form, *FINDERS[form]}:
        raise ConfigError(
            "adds takes text, {regex}, {is: token}, {pattern, language}, {query, language} "
            "or {run, timeout}.",
            node.line,
        )
    with at_line(given[form].line):
        if form == "text":
            return _text(values.text(given[form]))
        if form == "is":
            return Pattern("is", values.choice(given[form], "kind of text", ("token",)))
        if form == "regex":
            return patterns.user_regex(values.text(given[form]))
        return {"pattern": _code_pattern, "query": _query, "run": _checker}[form](given)


def _mask(node: Node) -> Pattern:
    if isinstance(node.value, dict) and "is" in node.value:
        return Pattern("is", values.choice(values.mapping(node, ["is"])["is"], "kind of text", mask.KINDS))
    if not isinstance(finder := _finder(node), Pattern):
        raise ConfigError("mask takes text, {regex}, {is: token} or {is: secret}.", node.line)
    return finder


def _checker(given: Mapping[str, Node]) -> Finder:
    if not isinstance(given["run"].value, list):
        raise ConfigError("run takes a list, as in [ruff, check, -]: no shell is involved.")
    checker = programs.checker(values.texts(given["run"]))
    return checker._replace(timeout=values.duration(given["timeout"])) if "timeout" in given else checker


def _code_pattern(given: Mapping[str, Node]) -> Finder:
    """It is completed once the rule's files are known."""
    pattern = CodePattern(values.text(given["pattern"]).strip())
    if "language" in given:
        name = values.choice(given["language"], "language", languages.BY_NAME)
        pattern = pattern._replace(language=languages.BY_NAME[name])
    return pattern._replace(selector=values.text(given["selector"])) if "selector" in given else pattern


def _query(given: Mapping[str, Node]) -> Finder:
    language = ""
    if "language" in given:
        language = syntax.NAMES[values.choice(given["language"], "language", syntax.NAMES)]
    return Query(values.text(given["query"]), language)


def _text(source: str) -> Pattern:
    return Pattern("text", source, literals=literals.of_text(source))
