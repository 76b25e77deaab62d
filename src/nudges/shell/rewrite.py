"""Replacing the words that a pattern matched, and no other byte of the line."""

from __future__ import annotations

from nudges.record import Record
from nudges.shell.commands import Command, Line, read
from nudges.shell.words import Match, Words, compile_words, locate, matches


class Splice(Record):
    """`text` in place of `line.text[start:end]`. Apply only a safe one: others may have -1 for offsets."""

    start: int
    end: int
    text: str
    safe: bool


def rewrite(line: Line, command: Command, words: Words, replacement: str) -> Splice | None:
    """None if the command does not match, or is in the new form already."""
    match = locate(words, command)
    if match is None or _is_done(command, words, match, replacement):
        return None
    if not command.editable:
        return Splice(-1, -1, replacement, False)
    start, end = min(word.start for word in match.words), max(word.end for word in match.words)
    safe = (
        _are_together(line, command, match)
        and _are_whole(command, match)
        and _is_plain(command, words, match)
        and _fits_in(line, command, match, replacement)
    )
    return Splice(start, end, replacement, safe)


def already(command: Command, replacement: str) -> bool:
    """Whether the command has all the words of the replacement.

    Ask only if the rule would match its own replacement: `git commit -n` has all of `git commit` too.
    """
    try:
        if matches(compile_words(replacement), command):
            return True
    except ValueError:
        pass  # It may be a fragment, such as one flag.
    wanted = " ".join(replacement.split())
    return bool(wanted) and f" {wanted} " in f" {' '.join(command.texts[0].text.split())} "


def _is_done(command: Command, words: Words, match: Match, replacement: str) -> bool:
    if not _matches_text(words, replacement):
        return False
    try:
        respells = _matches_text(compile_words(replacement), words.source)
    except ValueError:
        respells = False
    if not respells:
        return already(command, replacement)
    # From `python` to `python3` only the spelling changes, so only the pattern's own spelling is old.
    typed = {word.text for word in match.words} | {command.layers[match.layer].program.text}
    old = set(words.source.split())
    return not old <= typed or old == set(replacement.split())


def _matches_text(words: Words, text: str) -> bool:
    return any(matches(words, command) for command in read(text).commands)


def _are_together(line: Line, command: Command, match: Match) -> bool:
    node = command.node
    reached = max(node.start, min(word.start for word in match.words))
    for word in sorted(match.words, key=lambda word: word.start):
        if word.start < node.start or line.text[reached : word.start].replace("\\\n", "").strip(" \t"):
            return False
        reached = max(reached, word.end)
    # A variable that was exported in a quoted script has offsets in that script.
    own = node.assignments + node.words
    return all(
        word in own for layer in command.layers for word in layer.variables.values() if word in match.words
    )


def _are_whole(command: Command, match: Match) -> bool:
    """Replacing a word must not lose the other flags of its cluster, or a value attached to it."""
    for option in (option for layer in command.layers for option in layer.options):
        if option.word in match.words:
            attached = option.value and option.value.end == option.word.end
            if option not in match.options or (attached and option.value not in match.words):
                return False
    return True


def _is_plain(command: Command, words: Words, match: Match) -> bool:
    """A path, a version or a package runner picks one program in particular, and a wildcard hides text."""
    program = command.layers[match.layer].program
    typed = program.word.text
    as_named = typed in words.source.split() or (typed == program.text and "3." not in typed)
    outer = command.layers[: match.layer]
    return (
        as_named
        and "*" not in words.source
        and all(layer.wrapper and layer.wrapper.any_program for layer in outer)
    )


def _fits_in(line: Line, command: Command, match: Match, replacement: str) -> bool:
    """Whether the replacement means here what it means alone."""
    try:
        first = compile_words(replacement).steps[0]
    except ValueError:
        # Operators and redirections would bind to whatever stands around the matched words.
        return bool(replacement.strip()) and line.text.split() == [word.text for word in match.words]
    # `timeout 5 CI=1 pytest` would look for a program called CI=1.
    wrapper = command.layers[match.layer - 1].wrapper if match.layer else None
    return not first.assignments or (wrapper.assigns if wrapper else command.run_by_shell)
