"""Text that every match of a pattern must contain, so that the prefilter can pass over a rule."""

import re
from collections import deque
from collections.abc import Iterable

from nudges.model.rule import Literals

# What only `regex` has, and the tokens below would misread: POSIX classes, fuzzy matching, set operators.
MISREAD = re.compile(r"\[:|(?<!\\)\{[^}]*[^\d,}]|&&|--\[|\|\||~~")
TOKEN = re.compile(
    r"""
      (?P<group>  \( (?: \?[imsau]*: | \?> | \?P?<\w+> | (?![?*]) ) )
    | (?P<look>   \(\?<?[=!] )
    | (?P<end>    [|)] )
    | (?P<repeat> (?: [*+?] | \{\d*,\d*\} | \{\d+\} ) [?+]? )
    | (?P<other>  [.^$] | \\[AbBdDnrsStwWZ] | \[\^?\]?(?:\\.|[^\]\\])*\] | \A\(\?[imsau]+\) )
    | (?P<plain>  \\[^A-Za-z0-9] | [^\\(\[{] )
    | (?P<unknown> . )
    """,
    re.VERBOSE | re.DOTALL,
)
MAY_BE_ABSENT = re.compile(r"[*?]|\{0*[,}]")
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
    tokens = deque(TOKEN.finditer(source))
    if MISREAD.search(source) or any(token.lastgroup == "unknown" for token in tokens):
        return ()
    try:
        return _of_alternatives(tokens)
    except RecursionError:
        return ()


def _of_alternatives(tokens: deque[re.Match[str]]) -> Literals:
    """Takes the tokens up to the end of their group."""
    each = [_of_sequence(tokens)]
    while tokens and tokens.popleft()[0] == "|":
        each.append(_of_sequence(tokens))
    if len(each) == 1:
        return each[0]
    return (tuple(dict.fromkeys(text for found in each for text in found[0])),) if all(each) else ()


def _of_sequence(tokens: deque[re.Match[str]]) -> Literals:
    groups: list[tuple[str, ...]] = []
    run = ""  # The plain characters since the last token that was none.
    while tokens and tokens[0].lastgroup != "end":
        token = tokens.popleft()
        inner = _of_alternatives(tokens) if token.lastgroup in ("group", "look") else ()
        repeat = tokens.popleft()[0] if tokens and tokens[0].lastgroup == "repeat" else ""
        if token.lastgroup == "plain" and not repeat:
            run += token[0][-1]
            continue
        groups += of_text(run)
        run = ""
        if not MAY_BE_ABSENT.match(repeat):
            if token.lastgroup == "plain":
                groups += of_text(token[0][-1])
            elif token.lastgroup == "group":
                groups += inner
    return _best([*groups, *of_text(run)])


def _best(groups: Iterable[tuple[str, ...]]) -> Literals:
    """The most selective first, and only a few: each one costs the prefilter a search."""
    useful = dict.fromkeys(group for group in groups if all(text.strip() for text in group))
    return tuple(sorted(useful, key=lambda group: -min(map(len, group)))[:MOST_GROUPS])
