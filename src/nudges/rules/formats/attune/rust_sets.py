"""The character classes of Rust's regexes, as expressions for `regex` that match one character.

Case is spelt out and set operations become lookaheads, since `regex` has its own idea of both: to it, `i`
in any case is also a dotless one.
"""

import re
from functools import cache
from typing import NamedTuple

import regex

from nudges.rules.problems import ConfigError

ANY = "(?s:.)"
LAST_CASED = 0x1E943
ASCII_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "ascii": r"\x00-\x7f",
    "blank": r"\t\x20",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": r"\x21-\x7e",
    "lower": "a-z",
    "print": r"\x20-\x7e",
    "punct": r"\x21-\x2f\x3a-\x40\x5b-\x60\x7b-\x7e",
    "space": r"\t-\r\x20",
    "upper": "A-Z",
    "word": "0-9A-Za-z_",
    "xdigit": "0-9A-Fa-f",
}
OPERATIONS = {"&&": "(?:(?={1}){0})", "--": "(?:(?!{1}){0})", "~~": "(?:(?!{1}){0}|(?!{0}){1})"}
PSEUDO_CATEGORIES = {"any": r"\x00-\U0010ffff", "ascii": r"\x00-\x7f", "assigned": r"\P{gc=Cn}"}
KEYS = {
    "gc": "gc",
    "generalcategory": "gc",
    "sc": "sc",
    "script": "sc",
    "scx": "scx",
    "scriptextensions": "scx",
}
# Values that `regex` has and Rust has not.
NOT_IN_RUST = ("cs", "surrogate", "zzzz", "unknown", "hrkt", "katakanaorhiragana")
# `regex` knows more names than these, but some of those are its own or mean something else.
PROPERTIES = re.compile(
    "alpha(betic)?|(upp|low)er(case)?|(w|white)?space|cased|caseignorable|math|dash|diacritic|ideographic"
    "|(ascii)?hexdigit|a?hex|quotationmark|x?id(s|c|start|continue)|(bidi|join)control|variationselector"
    "|emoji(presentation|modifier|modifierbase|component)?|extendedpictographic|regionalindicator"
    "|defaultignorablecodepoint|noncharactercodepoint|pattern(syntax|whitespace)|grapheme(base|extend)"
    "|sentenceterminal|terminalpunctuation|unifiedideograph"
)


class Characters(NamedTuple):
    members: str = ""  # As they would stand between [ and ].
    others: tuple[str, ...] = ()  # Expressions for those that cannot stand there.

    @property
    def expression(self) -> str:
        choices = [*([f"[{self.members}]"] if self.members else []), *self.others]
        # Atomic, or a character that is in two of them would double the work of each backtrack.
        return f"(?>{'|'.join(choices)})" if choices[1:] else "".join(choices) or "(?:(?!)x)"

    def union(self, other: "Characters") -> "Characters":
        return Characters(self.members + other.members, self.others + other.others)

    def combined(self, operator: str, other: "Characters") -> "Characters":
        return Characters("", (OPERATIONS[operator].format(self.expression, other.expression),))

    def negated(self) -> "Characters":
        # `regex` simplifies a class that contains a property and its opposite, and then forgets the ^.
        plain = self.members and not self.others and not re.search(r"\\[PDSW]", self.members)
        return Characters("", (f"[^{self.members}]" if plain else f"(?:(?!{self.expression}){ANY})",))

    def in_any_case(self, *, unicode: bool) -> "Characters":
        cases = _cases(LAST_CASED if unicode else 0x7F)
        members = set(regex.findall(self.expression, "".join(cases)))
        missing = {other for one in members for other in cases[one]} - members
        return self.union(Characters("".join(map(escaped, sorted(missing)))))


def escaped(character: str) -> str:
    if character.isascii() and character.isprintable():
        return character if character.isalnum() else f"\\{character}"
    return f"\\U{ord(character):08x}"


def other_cases(character: str, *, unicode: bool) -> str:
    """With the character itself."""
    return _cases(LAST_CASED if unicode else 0x7F).get(character, character)


def unicode_class(name: str) -> Characters:
    """What stands in `\\p{...}`."""
    *key, value = (
        re.sub(r"[ _-]|^is(?!c$)", "", part.lower()) for part in re.split("[:=]", name, maxsplit=1)
    )
    keys = [KEYS.get(one, "") for one in key] or ["gc", "sc"]
    if "gc" in keys and value in PSEUDO_CATEGORIES:
        return Characters(PSEUDO_CATEGORIES[value])
    if not key and PROPERTIES.fullmatch(value):
        return Characters(rf"\p{{{value}=yes}}")
    if re.fullmatch("[a-z]+", value) and value not in NOT_IN_RUST:
        for one in filter(None, keys):
            try:
                return Characters(regex.compile(rf"\p{{{one}={value}}}").pattern)
            except regex.error:
                continue
    raise ConfigError(
        f'"{name}" is no general category, script or common property of Unicode. Check its spelling'
    )


@cache
def _cases(last: int) -> dict[str, str]:
    """For each character that has other cases, all of them."""
    by_fold: dict[str, str] = {}
    for character in map(chr, range(last + 1)):
        if (fold := character.casefold()) != character:
            by_fold[fold] = by_fold.get(fold, fold if len(fold) == 1 else "") + character
    return {character: cases for cases in by_fold.values() for character in cases}
