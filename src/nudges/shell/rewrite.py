"""Replacing the words that a pattern matched, and no other byte of the line."""

from typing import NamedTuple

from nudges.model.words import OptionRow, Words
from nudges.shell.arguments import program_names
from nudges.shell.commands import Command, Line, read
from nudges.shell.compiler import compile_words
from nudges.shell.layers import Layer
from nudges.shell.syntax import Word
from nudges.shell.translate import carry_over
from nudges.shell.words import Match, locate, matches

# In a replacement, this marks the place for the command's options. No command can contain it.
OPTIONS_HERE = "\0"


class Splice(NamedTuple):
    """`text` in place of `line.text[start:end]`. Apply only a safe one: others may have -1 for offsets."""

    start: int
    end: int
    text: str
    safe: bool
    unknown: tuple[str, ...] = ()  # Options that may mean something else after the rewrite.


def rewrite(
    line: Line, command: Command, words: Words, replacement: str, options: tuple[OptionRow, ...] = ()
) -> Splice | None:
    """None if the command does not match, or is in the new form already.

    With `options`, it is safe only if they cover every option of the command.
    """
    match, plain = locate(words, command), without_options(replacement)
    if match is None or _is_done(line, command, words, match, plain):
        return None
    start, end = min(word.start for word in match.words), max(word.end for word in match.words)
    safe = command.editable and _is_whole(command, words, match) and _fits_in(line, command, match, plain)
    splice = Splice(start, end, replacement, safe)
    if not _is_plain(command, words, match):
        splice = _keeping_the_program(command, words, match, splice) or splice._replace(safe=False)
    if options and (command.layers[match.layers[-1]].options or OPTIONS_HERE in replacement):
        splice = _with_options(command, match, splice, options)
    elif not _are_together(command, list(match.words), end):
        splice = splice._replace(safe=False)
    splice = splice._replace(text=without_options(splice.text))
    return splice if command.editable else splice._replace(start=-1, end=-1)


def without_options(replacement: str) -> str:
    return replacement.replace(f" {OPTIONS_HERE}", "").replace(OPTIONS_HERE, "")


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


def _is_done(line: Line, command: Command, words: Words, match: Match, replacement: str) -> bool:
    if not _matches_text(words, replacement, line):
        return False
    try:
        new = compile_words(replacement)
    except ValueError:  # It is more than one command, so look around this one.
        text, at = replacement.strip(), match.words[0].start
        return text in command.node.source.text[max(0, at - len(text)) : at + len(text)]
    if not _matches_text(new, words.source, line):
        return already(command, replacement)
    # From `python` to `python3` only the spelling changes, so only the pattern's own spelling is old.
    typed = {word.text for word in match.words}
    names = {command.layers[place].program.text for place in match.layers}
    return set(replacement.split()) <= typed or not set(words.source.split()) <= typed | names


def _matches_text(words: Words, text: str, line: Line) -> bool:
    return any(matches(words, command) for command in read(text, line.wrappers).commands)


def _keeping_the_program(command: Command, words: Words, match: Match, splice: Splice) -> Splice | None:
    """Behind a path, a version or a runner, a rewrite is still safe if the very same program runs."""
    source, place = command.node.source.text, match.layers[0]
    program, name = command.layers[place].program.word, words.steps[0].program
    if len(match.layers) > 1 or program.start != splice.start:
        return None
    if splice.text.split()[:1] == [name]:  # `pytest` to `pytest -x`.
        return splice._replace(text=source[program.start : program.end] + splice.text.removeprefix(name))
    # `pytest` to `uv run pytest`. `python -m` stays, since it also lets the tests import from this folder.
    new = read(splice.text).commands
    if not place or len(new) != 1 or len(new[0].layers) != 2 or new[0].node.assignments:
        return None
    (runner, inner), outer = new[0].layers, command.layers[place - 1]
    if not (runner.wrapper and runner.wrapper.sets_path and outer.wrapper and outer.wrapper.program_option):
        return None
    if inner.words[0].text != name or not _is_named_plainly(outer) or not _runs_any(command, place - 1):
        return None
    start, at = outer.words[0].start, inner.words[0].start
    return splice._replace(
        start=start, text=splice.text[:at] + source[start : splice.start] + splice.text[at:]
    )


def _with_options(command: Command, match: Match, splice: Splice, options: tuple[OptionRow, ...]) -> Splice:
    """Options among the matched words, or all of them if the replacement has a place for them, go with it."""
    source, has_place = command.node.source.text, OPTIONS_HERE in splice.text
    layer = command.layers[match.layers[-1]]
    carried = carry_over(source, layer, match, options, len(source) if has_place else splice.end)
    text = splice.text if has_place else f"{splice.text} {OPTIONS_HERE}"
    text, end = text.replace(OPTIONS_HERE, " ".join(carried.moved) or OPTIONS_HERE), splice.end
    for word, new in carried.changes.items():
        if word.start >= splice.end:
            gap = source[end : word.start]
            text, end = text + (gap + new if new else gap.rstrip(" \t")), word.end
    # A substitution must run once and in its turn, and a command in it may have a rewrite of its own.
    runs_more = any(word.scripts and word.start < end for word in layer.words)
    together = _are_together(command, [*match.words, *carried.changes], splice.end)
    if carried.unknown:  # The agent has to write it again, so it is shown the whole command.
        last = layer.words[-1].end
        return Splice(splice.start, last, text + source[end:last], False, carried.unknown)
    return Splice(splice.start, end, text, splice.safe and together and not runs_more)


def _are_together(command: Command, words: list[Word], end: int) -> bool:
    """Whether only blanks lie between those of the words that begin before `end`."""
    source = command.node.source.text
    ordered = sorted((word for word in words if word.start < end), key=lambda word: word.start)
    gaps = (source[ordered[at - 1].end : ordered[at].start] for at in range(1, len(ordered)))
    return not any(gap.replace("\\\n", "").strip(" \t") for gap in gaps)


def _is_whole(command: Command, words: Words, match: Match) -> bool:
    """Replacing a word must not lose the other flags of its cluster, a value, or what a wildcard matched."""
    variables = {word for layer in command.layers for word in layer.variables.values()}
    exported_earlier = variables.difference(command.node.assignments, command.node.words)
    if "*" in words.source or not exported_earlier.isdisjoint(match.words):
        return False
    for option in (option for place in match.layers for option in command.layers[place].options):
        if option.word in match.words:
            attached = option.value and option.value.end == option.word.end
            if option not in match.options or (attached and option.value not in match.words):
                return False
    return True


def _is_plain(command: Command, words: Words, match: Match) -> bool:
    """A path, a version or a package runner picks one program in particular."""
    for layer in (command.layers[place] for place in match.layers):
        word = layer.program.word
        if not _is_named_plainly(layer) and word in match.words and word.text not in words.source.split():
            return False
    return _runs_any(command, match.layers[0])


def _is_named_plainly(layer: Layer) -> bool:
    typed = layer.program.word.text
    return typed == layer.program.text and typed in program_names(layer.program.names[0])


def _runs_any(command: Command, place: int) -> bool:
    """Whether the wrappers outside this layer would run another program in its place."""
    return all(layer.wrapper and layer.wrapper.any_program for layer in command.layers[:place])


def _fits_in(line: Line, command: Command, match: Match, replacement: str) -> bool:
    """Whether the replacement means here what it means alone."""
    if line.language != "bash":  # A rule's replacement is Bash, and only plain words are the same in both.
        return bool(replacement.strip()) and all(one.isalnum() or one in " -_./" for one in replacement)
    try:
        assigns = bool(compile_words(replacement).steps[0].assignments)
    except ValueError:
        # Operators and redirections would bind to whatever stands around the matched words.
        alone = len(line.commands) == 1 and sorted(line.text.split()) == sorted(w.text for w in match.words)
        return alone and bool(replacement.strip())
    # `timeout 5 CI=1 pytest` would look for a program called CI=1.
    wrapper = command.layers[match.layers[0] - 1].wrapper if match.layers[0] else None
    return not assigns or (wrapper.assigns if wrapper else command.run_by_shell)
