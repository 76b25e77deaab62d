"""Words: quotes, expansions and the bodies of heredocs."""

import re

from nudges.shell.cursor import Budget, Cursor
from nudges.shell.escapes import decode
from nudges.shell.syntax import Redirect, Script, Source, Word, is_assignment

DELIMITERS = " \t\n;&|()<>"
WORD_STOPS = re.compile(rf"""[{DELIMITERS}\\'"$`]""")
_NOT_SPACE = re.compile(r"[^ \t\n]")
_IN_DOUBLE_QUOTES = re.compile(r'[\\"$`]')
_IN_HEREDOC = re.compile(r"[\\$`]")
_IN_BACKTICKS = re.compile(r"[\\`]")
_IN_ANSI_QUOTES = re.compile(r"[\\']")
_IN_BRACKETS = {")": re.compile(r"""[()\\'"$`]"""), "}": re.compile(r"""[}\\'"$`]""")}

# Stands for a substitution. With its source kept, a word read again as a script would run it twice.
_OUTPUT = "$()"


class _Draft:
    """A word in the making."""

    __slots__ = ("literal", "parts", "scripts")

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.scripts: list[Script] = []
        self.literal = True

    def expand(self, text: str, scripts: list[Script]) -> None:
        self.parts.append(_OUTPUT if scripts else text)
        self.scripts += scripts
        self.literal = False

    def finish(self, start: int, end: int) -> Word:
        return Word("".join(self.parts), start, end, self.literal, tuple(self.scripts))


class Scanner(Cursor):
    def __init__(self, source: Source, budget: Budget) -> None:
        super().__init__(source, budget)
        self.heredocs: list[Redirect] = []
        self.in_substitution = False

    def script(self, *closers: str) -> Script:
        """Words contain scripts and scripts contain words: the parser supplies this half."""
        raise NotImplementedError

    def at_word(self) -> bool:
        return self.peek() not in DELIMITERS or self.peek(2) in ("<(", ">(")

    def word(self) -> Word:
        start, draft = self.at, _Draft()
        while True:
            bare = self.until(WORD_STOPS)
            draft.parts.append(bare)
            if "*" in bare or "?" in bare or "{" in bare:
                draft.literal = False
            char = self.peek()
            if char not in DELIMITERS:
                self._quote_or_expansion(draft)
            elif char in ("<", ">") and self.take(char + "("):
                draft.expand("", [self._substitution()])
            elif char == "(" and bare.endswith(("?", "*", "+", "@", "!")):
                self._bracketed(draft, "(", ")")
            elif char == "(" and len(draft.parts) == 1 and bare.endswith("=") and is_assignment(bare):
                self._array(draft)
            else:
                break
        word = draft.finish(start, self.at)
        # A quoted tilde is not the home directory, and an outer shell may have filled in a quoted `$x`.
        if (word.text.startswith("~") and self.text[start] != "~") or (
            self.source.quoted_at is not None and "$" in word.text
        ):
            word.literal = False
        return word

    def skip_lines(self) -> str:
        """Like `skip_blanks`, but also pass newlines and the heredocs that follow them."""
        while (char := self.skip_blanks()) == "\n":
            self.at += 1
            waiting, self.heredocs = self.heredocs, []
            for redirect in waiting:
                redirect.word = self._heredoc(redirect)
            self.at = self.seek(_NOT_SPACE)
        return char

    def arithmetic(self) -> Word | None:
        """Read `((...))`, or nothing where it turns out to be a subshell in a subshell."""
        start, waiting, draft = self.at, len(self.heredocs), _Draft()
        self.at += 1
        self._bracketed(draft, "(", ")")
        if self.take(")") or not self.peek() or not self.budget.retry():
            return Word(self.text[start : self.at], start, self.at, False, tuple(draft.scripts))
        self.at = start
        del self.heredocs[waiting:]
        return None

    def _quote_or_expansion(self, draft: _Draft) -> None:
        if self.take("\\"):
            draft.parts.append(self.peek().strip("\n"))
            self.advance(1)
        elif self.take("'"):
            start, self.at = self.at, self.find("'", self.at)
            draft.parts.append(self.text[start : self.at])
            self.close("'")
        elif self.take('"'):
            self._interpolated(draft, _IN_DOUBLE_QUOTES, '\\$`"')
            self.close('"')
        elif self.take("$'"):
            self._ansi_quoted(draft)
        else:
            self._expansion(draft, "\\$`")

    def _interpolated(self, draft: _Draft, stops: re.Pattern[str], escapable: str) -> None:
        while True:
            draft.parts.append(self.until(stops))
            if self.peek() in ("", '"'):
                return
            if self.peek() == "\\":
                draft.parts.append(self._escape(escapable))
            else:
                self._expansion(draft, escapable)

    def _escape(self, escapable: str) -> str:
        pair = self.peek(2)
        self.advance(2)
        return "" if pair == "\\\n" else pair[1:] if pair[1:] in escapable else pair

    def _ansi_quoted(self, draft: _Draft) -> None:
        start = self.at
        self.until(_IN_ANSI_QUOTES)
        while self.take("\\"):
            self.advance(1)
            self.until(_IN_ANSI_QUOTES)
        draft.parts.append(decode(self.text[start : self.at]))
        self.close("'")

    def _expansion(self, draft: _Draft, escapable: str) -> None:
        if self.take("`"):
            draft.expand("", [self._backticks(escapable)])
            return
        self.at += 1
        if self.peek(2) == "((" and (word := self.arithmetic()):
            draft.expand("$" + word.text, list(word.scripts))
        elif self.take("("):
            draft.expand("", [self._substitution()])
        elif self.peek() == "{":
            draft.parts.append("$")
            self._bracketed(draft, "{", "}")
        else:
            draft.expand("$$" if self.take("$") else "$", [])

    def _substitution(self) -> Script:
        waiting, was_inside = self.heredocs, self.in_substitution
        self.heredocs, self.in_substitution = [], True
        script = self.script(")")
        self.close(")")
        waiting += self.heredocs
        self.heredocs, self.in_substitution = waiting, was_inside
        return script

    def _backticks(self, escapable: str) -> Script:
        start, parts = self.at, [self.until(_IN_BACKTICKS)]
        while self.peek() == "\\":
            parts += self._escape(escapable), self.until(_IN_BACKTICKS)
        self.close("`")
        return self._inner("".join(parts), start).script()

    def _bracketed(self, draft: _Draft, opener: str, closer: str) -> None:
        """Pass `${...}`, arithmetic or an extended glob, of which only the substitutions matter."""
        if not self._descend(draft, closer):
            return
        start, inside, unclosed = self.at, _Draft(), 1
        self.at += 1
        while unclosed:
            self.at = self.seek(_IN_BRACKETS[closer])
            if self.take(closer):
                unclosed -= 1
            elif self.take(opener):
                unclosed += 1
            elif self.peek():
                self._quote_or_expansion(inside)
            else:
                self.unclosed = True
                break
        self.budget.ascend()
        draft.expand(self.text[start : self.at], inside.scripts)

    def _array(self, draft: _Draft) -> None:
        if not self._descend(draft, ")"):
            return
        self.at += 1
        scripts: list[Script] = []
        while self.skip_lines() and self.at_word():
            scripts += self.word().scripts
        self.close(")")
        self.budget.ascend()
        draft.expand("()", scripts)

    def _descend(self, draft: _Draft, closer: str) -> bool:
        """Take a level of nesting for the bracket that opens here, or else pass all that is in it."""
        if self.budget.descend():
            return True
        self.advance(1)
        self.skip_to(closer)
        self.close(closer)
        draft.expand(_OUTPUT, [])
        return False

    def _heredoc(self, redirect: Redirect) -> Word:
        marker, start, indented = redirect.word, self.at, redirect.operator == "<<-"
        quoted = any(quote in self.text[marker.start : marker.end] for quote in "'\"\\")
        end, self.at = self._heredoc_end(marker.text, indented)
        body = self.text[start:end]
        if indented:
            body = "\n".join(line.lstrip("\t") for line in body.split("\n"))
        if quoted:
            return Word(body, start, end)
        draft = _Draft()
        self._inner(body, start)._interpolated(draft, _IN_HEREDOC, "\\$`")
        return draft.finish(start, end)

    def _heredoc_end(self, marker: str, indented: bool) -> tuple[int, int]:
        """Where the body ends, and where the script goes on."""
        text, at = self.text, self.at
        while (found := self.find(marker, at)) < len(text):
            line_start = max(at, text.rfind("\n", at, found) + 1)
            indent, after = text[line_start:found], found + len(marker)
            if not (indent.strip("\t") if indented else indent):
                if text[after : after + 1] in ("", "\n"):
                    return line_start, min(after + 1, len(text))
                if self.in_substitution and text[after] == ")":
                    return line_start, after
            at = self.find("\n", after) + 1
        return len(text), len(text)

    def _inner(self, text: str, start: int) -> "Scanner":
        return type(self)(Source(text, self.source.place(start)), self.budget)
