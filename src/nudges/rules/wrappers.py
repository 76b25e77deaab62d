"""A team's own wrappers: those in `wrappers`, and the words that a rewrite puts in front of a command."""

import re
from collections.abc import Iterable, Iterator, Sequence

import regex

from nudges.model.rule import Pattern, Rule, Template
from nudges.rules import patterns, values
from nudges.rules.document import Node
from nudges.rules.problems import ConfigError
from nudges.shell import programs
from nudges.shell.arguments import Invocation, program_name, program_names
from nudges.shell.commands import read
from nudges.shell.syntax import Word

# Stands in a rewrite for a group that has the whole of the old command.
_OLD_COMMAND = "\0"


def declared(node: Node | None) -> Iterator[str | ConfigError]:
    return values.each(node, "wrappers", lambda item: _wrapper(values.text(item)))


def known_to(rules: Sequence[Rule], wrappers: Iterable[str]) -> tuple[Rule, ...]:
    """Each rule carries them all, because a hook unpacks only the rules that a call can concern."""
    implied = (wrapper for rule in rules if rule.action == "rewrite" for wrapper in _put_in_front(rule))
    found = tuple(sorted({*wrappers, *implied}))
    return tuple(rule._replace(wrappers=found) if found else rule for rule in rules)


def _wrapper(source: str) -> str:
    patterns.words(source)  # Refuses shell syntax.
    commands = read(source).commands
    words = commands[0].innermost.words if commands else []
    if not words or source.startswith("!") or any(_is_odd(word) for word in words) or words[0].text == "*":
        raise ConfigError(
            f'"{source}" is not the first words of a command. Write them as in "doppler run", '
            'with a * for each word that varies, as in "ssh *".'
        )
    return _joined(words)


def _is_odd(word: Word) -> bool:
    return word.text != "*" and (not word.literal or word.text.split() != [word.text])


def _joined(words: list[Word]) -> str:
    """A word that varies becomes `*`. A `--` at the end may or may not be typed."""
    rest = ("*" if _is_odd(word) else word.text for word in words[1:])
    return " ".join([program_name(words[0].text), *rest]).removesuffix(" --")


def _put_in_front(rule: Rule) -> Iterator[str]:
    for pattern in (one for trigger in rule.triggers for one in (*trigger.patterns, *trigger.also)):
        if pattern.excludes:
            continue
        for command in read(_new_text(pattern.replacement or rule.texts[0], pattern)).commands:
            # Where the old command begins a layer of its own, what is before it is a wrapper already.
            if any(_begins(pattern, layer.words) for layer in command.layers):
                continue
            words = command.innermost.words
            at = next((at for at in range(1, len(words)) if _begins(pattern, words[at:])), 0)
            # The `pip` of `uv pip install` is a subcommand, and no command.
            if at and Invocation(words[:at]).scope not in programs.SUBCOMMANDS and not _is_odd(words[0]):
                yield _joined(words[:at])


def _new_text(template: Template, pattern: Pattern) -> str:
    whole = {"0"}
    if first := re.match(r"\^?(?:\\b)?\((?:\?P?<(\w+)>|(?!\?))", pattern.expression):
        whole |= {"1", first[1]}
    parts = enumerate(template)
    return "".join((_OLD_COMMAND if part in whole else "") if at % 2 else part for at, part in parts)


def _begins(pattern: Pattern, words: list[Word]) -> bool:
    """Whether these words begin with the command that the pattern is for."""
    if words[0].text.startswith(_OLD_COMMAND):
        return True
    if pattern.words:
        return pattern.words.steps[0].program in program_names(program_name(words[0].text))
    text = " ".join(word.text for word in words)
    try:
        # A group's text is missing from the words, so a beginning of a match is enough.
        return bool(regex.match(pattern.expression, text, partial=True, timeout=0.1))
    except TimeoutError:
        return False
