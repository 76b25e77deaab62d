"""Reading the small things of a Rust regex: its flags, escapes and character classes."""

import re

from nudges.rules.formats.attune import rust_sets
from nudges.rules.formats.attune.rust_sets import ASCII_CLASSES, OPERATIONS, Characters, escaped
from nudges.rules.problems import ConfigError

DEEPEST = 40
LONGEST = 200_000  # Of a translation.
CONTROLS = {"a": "\a", "f": "\f", "t": "\t", "n": "\n", "r": "\r", "v": "\v"}
HEX_DIGITS = {"x": 2, "u": 4, "U": 8}
PERL_CLASSES = {"d": "digit", "s": "space", "w": "word"}
SPACE = r"[^\S\x1c-\x1f]"  # Python alone takes these four for white space.
IGNORED = re.compile(rf"(?:{SPACE}|#[^\n]*)*")
INSTEAD = {"Z": r"Write \z", "e": r"Write \x1b", "h": r"Write [ \t]", "Q": "Escape each character by itself"}


class Scanner:
    def __init__(self, source: str) -> None:
        self.source = source
        self.at = 0
        self.flags = frozenset("u")

    def peek(self, length: int = 1) -> str:
        return self.source[self.at : self.at + length]

    def take(self, expression: str) -> re.Match[str] | None:
        if found := re.compile(expression, re.DOTALL).match(self.source, self.at):
            self.at = found.end()
        return found

    def next(self, missing: str) -> str:
        if not (character := self.peek()):
            raise ConfigError(missing)
        self.at += 1
        return character

    def skip(self) -> None:
        """With the flag x, white space and comments mean nothing, even in a class."""
        if "x" in self.flags:
            self.take(IGNORED.pattern)

    def until(self, closer: str, missing: str) -> str:
        text = ""
        self.skip()
        while (character := self.next(missing)) != closer:
            text += character
            self.skip()
        return text

    def escape(self) -> str | Characters:
        """After a backslash: the character or the class that it stands for."""
        letter = self.next(r"it ends in a backslash. For a plain one write \\")
        if letter in CONTROLS:
            return CONTROLS[letter]
        if letter in HEX_DIGITS:
            return self._code_point(letter)
        if letter in "dswDSW":
            if "u" in self.flags:
                return Characters(f"\\{letter}")
            return self._finished(Characters(ASCII_CLASSES[PERL_CLASSES[letter.lower()]]), letter.isupper())
        if letter in "pP":
            return self._property(negated=letter == "P")
        if letter.isascii() and not letter.isalnum() and letter not in "<>":
            return letter
        if letter in "0123456789":
            raise ConfigError(
                "Rust has no backreferences and no octal escapes. Repeat the text, or write \\x{...}"
            )
        raise ConfigError(f"Rust has no \\{letter} here. {INSTEAD.get(letter, 'Remove the backslash')}")

    def bracketed(self, depth: int) -> Characters:
        """After a `[`."""
        if depth > DEEPEST:
            raise ConfigError(f"it nests more than {DEEPEST} deep. Flatten it")
        self.skip()
        negated = bool(self.take(r"\^"))
        self.skip()
        start = ""
        while self.take("-"):
            start = "-"
            self.skip()
        if not start and self.take(r"\]"):
            start = "]"
        result = self._union(Characters(start and escaped(start)), depth)
        while operator := self.take("|".join(OPERATIONS)):
            result = self._cased(result).combined(operator[0], self._cased(self._union(Characters(), depth)))
            if len(result.expression) > LONGEST:
                raise ConfigError("a class has too many operations. Use fewer")
        self.take(r"\]")
        return self._finished(result, negated)

    def require_unicode(self) -> None:
        if "u" not in self.flags:
            raise ConfigError("without the flag u this could match part of a character. Remove the -u")

    def _union(self, result: Characters, depth: int) -> Characters:
        self.skip()
        while self.peek() != "]" and self.peek(2) not in OPERATIONS:
            if named := self.take(rf"\[:(\^?)({'|'.join(ASCII_CLASSES)}):\]"):
                more = self._finished(Characters(ASCII_CLASSES[named[2]]), bool(named[1]))
            else:
                more = self.bracketed(depth + 1) if self.take(r"\[") else self._range()
            result = result.union(more)
            self.skip()
        return result

    def _range(self) -> Characters:
        first = self._member()
        self.skip()
        dash = self.at
        if self.take("-"):
            self.skip()
        if self.at == dash or self.peek() in ("]", "-"):
            self.at = dash
            return Characters(escaped(first)) if isinstance(first, str) else first
        last = self._member()
        if not (isinstance(first, str) and isinstance(last, str) and first <= last):
            raise ConfigError(r"a range has to go from a character to a later one. For a plain dash write \-")
        return Characters(f"{escaped(first)}-{escaped(last)}")

    def _member(self) -> str | Characters:
        character = self.next(r"a [ is not closed. For a plain one write \[, inside a class too")
        member = self.escape() if character == "\\" else character
        if isinstance(member, str) and not member.isascii():
            self.require_unicode()
        return member

    def _code_point(self, letter: str) -> str:
        advice = f"\\{letter} takes {HEX_DIGITS[letter]} hexadecimal digits, or any number of them in braces"
        self.skip()
        digits = ""
        if braced := self.take(r"\{"):
            digits = self.until("}", advice)
        while not braced and len(digits) < HEX_DIGITS[letter]:
            self.skip()
            digits += self.next(advice)
        if not re.fullmatch("[0-9a-fA-F]+", digits):
            raise ConfigError(advice)
        number = int(digits, 16)
        if number > 0x10FFFF or 0xD800 <= number <= 0xDFFF:
            raise ConfigError(f"Unicode has no character {number:X}. Check the number")
        if number > 0x7F:
            self.require_unicode()
        return chr(number)

    def _property(self, *, negated: bool) -> Characters:
        self.require_unicode()
        self.skip()
        missing = r"\p takes a letter, or a name in braces"
        name = self.until("}", missing) if self.take(r"\{") else self.next(missing)
        if "!=" in name:
            # Versions of Rust's library disagree on whether this negates.
            raise ConfigError(r"!= in \p{...} has no one meaning. Write \P{...} with =")
        return self._finished(rust_sets.unicode_class(name), negated)

    def _finished(self, characters: Characters, negated: bool) -> Characters:
        if negated:
            self.require_unicode()
        return self._cased(characters).negated() if negated else self._cased(characters)

    def _cased(self, characters: Characters) -> Characters:
        return characters.in_any_case(unicode="u" in self.flags) if "i" in self.flags else characters
