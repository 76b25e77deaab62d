"""Moving through shell text: blanks, comments and the bounds on work."""

import re

from nudges.shell.syntax import Source

_NOT_BLANK = re.compile(r"[^ \t]")
_NESTING = re.compile(r"""[(){}\\'"`$]""")


class Budget:
    """Shared by everything that reads one line, so that stack and time stay bounded for the whole."""

    def __init__(self, depth: int) -> None:
        self.depth = depth
        self.retries = depth
        self.exceeded = False

    def descend(self) -> bool:
        """Take a level of nesting if one is left. `ascend` gives it back."""
        if not self.depth:
            self.exceeded = True
            return False
        self.depth -= 1
        return True

    def ascend(self) -> None:
        self.depth += 1

    def retry(self) -> bool:
        if not self.retries:
            self.exceeded = True
            return False
        self.retries -= 1
        return True


class Cursor:
    def __init__(self, source: Source, budget: Budget) -> None:
        self.source = source
        self.text = source.text
        self.budget = budget
        self.at = 0
        self.unclosed = False

    def peek(self, count: int = 1) -> str:
        return self.text[self.at : self.at + count]

    def take(self, *tokens: str) -> str:
        """Pass the first of these that comes next, and return it. If none does, that is empty."""
        for token in tokens:
            if self.text.startswith(token, self.at):
                self.at += len(token)
                return token
        return ""

    def advance(self, count: int) -> None:
        self.at = min(self.at + count, len(self.text))

    def close(self, token: str) -> None:
        if not self.take(token):
            self.unclosed = True

    def find(self, token: str, start: int) -> int:
        found = self.text.find(token, start)
        return len(self.text) if found < 0 else found

    def seek(self, stops: re.Pattern[str]) -> int:
        """The offset of the next match, or of the end."""
        found = stops.search(self.text, self.at)
        return found.start() if found else len(self.text)

    def until(self, stops: re.Pattern[str]) -> str:
        start, self.at = self.at, self.seek(stops)
        return self.text[start : self.at]

    def skip_blanks(self) -> str:
        """Pass blanks, continuations and a comment, and return the next character."""
        while True:
            char = self.peek()
            if char in (" ", "\t"):
                self.at = self.seek(_NOT_BLANK)
            elif char == "#":
                self.at = self.find("\n", self.at)
            elif char != "\\" or not self.take("\\\n"):
                return char

    def skip_to(self, closer: str) -> None:
        """Pass what nests too deeply to be read, and stop before its closer. This needs no recursion."""
        waiting = [closer]
        while self.until(_NESTING) or self.peek():
            char, quoted = self.peek(), waiting[-1] in '"`'
            if char == waiting[-1]:
                waiting.pop()
                if not waiting:
                    return
            elif char == "\\":
                self.advance(1)
            elif self.peek(2) in ("$(", "${"):
                self.at += 1
                waiting.append(")" if self.peek() == "(" else "}")
            elif char == "'" and not quoted:
                self.at = self.find("'", self.at + 1)
            elif char in ('"', "`"):
                waiting.append(char)
            elif char == "(" and not quoted:
                waiting.append(")")
            self.advance(1)
