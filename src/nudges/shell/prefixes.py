"""Finding the command behind a wrapper of which only the first words are known, such as `doppler run`.

In a prefix, `*` stands for one word of the wrapper's own. Options may come between and after its words. Since
it is not known which of them take a value, a word after an option may be either a value or the program.
"""

from nudges.shell import options, programs
from nudges.shell.arguments import program_name, program_names
from nudges.shell.syntax import Word, is_assignment

# A wrapper's own words are looked for this far, which keeps the work for one command bounded.
_REACH = 64


def command_after(words: list[Word], prefixes: list[list[str]]) -> tuple[list[Word], int]:
    """The words after the longest prefix that fits, and how many of the first may still be the wrapper's."""
    texts = [word.text for word in words[:_REACH]]
    fitting = [(end, prefix) for prefix in prefixes if (end := _end_of(prefix, texts))]
    if not fitting:
        return [], 0
    end, prefix = max(fitting, key=lambda pair: (len(pair[1]), -pair[0]))
    # In `ssh -p 22 box ls`, the word that `*` took was a value, and the wrapper's own word is yet to come.
    took_value = prefix[-1:] == ["*"] and _may_be_own(texts, end - 1)
    return skip_options(words, end, int(took_value))


def skip_options(words: list[Word], at: int, doubts: int) -> tuple[list[Word], int]:
    """As `command_after`, where the wrapper's known words end at this index, and so many more may follow."""
    texts = [word.text for word in words[: at + _REACH]]
    if texts[at - 1] == "--":
        return words[at:], 0
    own = at
    while own < len(texts) and texts[own] != "--" and _may_be_own(texts, own):
        own += 1
    divided = texts[own : own + 1] == ["--"]
    while at < own and _is_setting(texts[at]):
        at += 1
    # In `rtk -v rm -f -- x` the divider is rm's, and in `doppler run -p web -- x` it is the wrapper's.
    if at < len(texts) and _is_known(texts[at]) and not (divided and own == at + 1):
        return words[at:], 0
    if divided:
        is_known = own + 1 < len(texts) and _is_known(texts[own + 1])
        return words[own + 1 :], 0 if is_known else doubts
    return words[at:], doubts + int(at < own or "--" in texts[at:])


def _end_of(prefix: list[str], texts: list[str]) -> int:
    """The index after the prefix, or 0 if it does not fit. Its program is known to."""
    at = 1
    for wanted in prefix:
        # An option such as the `-c` of `nix develop .#ci -c` may come after any words.
        while at < len(texts) and not _is_word(wanted, texts[at]):
            if not (wanted.startswith("-") or _may_be_own(texts, at)) or texts[at] == "--":
                return 0
            at += 1
        if at == len(texts):
            return 0
        at += 1
    return at


def _is_word(wanted: str, text: str) -> bool:
    return text == wanted or (wanted == "*" and not text.startswith("-"))


def _is_setting(text: str) -> bool:
    return text.startswith("-") or is_assignment(text)


def _may_be_own(texts: list[str], at: int) -> bool:
    """Whether it is an option, an assignment, or what could be an option's value."""
    before = texts[at - 1]
    return _is_setting(texts[at]) or (before.startswith("-") and "=" not in before)


def _is_known(text: str) -> bool:
    name = program_names(program_name(text))[0]
    tables = (options.OPTIONS, programs.SUBCOMMANDS, programs.WRAPPERS, programs.READERS, programs.ONLOOKERS)
    return any(name in table for table in tables)
