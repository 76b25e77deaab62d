"""Replacing the words that a pattern matched, and no other byte of the line."""

from __future__ import annotations

from nudges.record import Record
from nudges.shell.arguments import program_names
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
        new = compile_words(replacement)
    except ValueError:  # It is more than one command, so look around this one.
        text, at = replacement.strip(), match.words[0].start
        return text in command.node.source.text[max(0, at - len(text)) : at + len(text)]
    if not _matches_text(new, words.source):
        return already(command, replacement)
    # From `python` to `python3` only the spelling changes, so only the pattern's own spelling is old.
    typed = {word.text for word in match.words}
    names = {command.layers[place].program.text for place in match.layers}
    return set(replacement.split()) <= typed or not set(words.source.split()) <= typed | names


def _matches_text(words: Words, text: str) -> bool:
    return any(matches(words, command) for command in read(text).commands)


def _are_together(line: Line, command: Command, match: Match) -> bool:
    variables = {word for layer in command.layers for word in layer.variables.values()}
    exported_earlier = variables.difference(command.node.assignments, command.node.words)
    if not exported_earlier.isdisjoint(match.words):
        return False
    ordered = sorted(match.words, key=lambda word: word.start)
    gaps = (line.text[ordered[at - 1].end : ordered[at].start] for at in range(1, len(ordered)))
    return not any(gap.replace("\\\n", "").strip(" \t") for gap in gaps)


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
    for program in (command.layers[place].program for place in match.layers):
        typed = program.word.text
        is_particular = typed != program.text or typed not in program_names(program.names[0])
        if is_particular and program.word in match.words and typed not in words.source.split():
            return False
    outer = (layer.wrapper for layer in command.layers[: match.layers[0]])
    return "*" not in words.source and all(wrapper and wrapper.any_program for wrapper in outer)


def _fits_in(line: Line, command: Command, match: Match, replacement: str) -> bool:
    """Whether the replacement means here what it means alone."""
    try:
        assigns = bool(compile_words(replacement).steps[0].assignments)
    except ValueError:
        # Operators and redirections would bind to whatever stands around the matched words.
        alone = len(line.commands) == 1 and sorted(line.text.split()) == sorted(w.text for w in match.words)
        return alone and bool(replacement.strip())
    # `timeout 5 CI=1 pytest` would look for a program called CI=1.
    wrapper = command.layers[match.layers[0] - 1].wrapper if match.layers[0] else None
    return not assigns or (wrapper.assigns if wrapper else command.run_by_shell)
