"""Moving through shell text: blanks, comments and the bounds on work."""

from nudges.shell.syntax import Source


def any_of(characters: str) -> bytes:
    """A table for `Cursor.seek`."""
    table = bytearray(256)
    for code in characters.encode():
        table[code] = 1
    return bytes(table)


def none_of(characters: str) -> bytes:
    return any_of(characters).translate(b"\1" + bytes(255))


_NOT_BLANK = none_of(" \t")
_NESTING = any_of("(){}\\'\"`$")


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

    def take(self, token: str) -> bool:
        found = self.text.startswith(token, self.at)
        if found:
            self.at += len(token)
        return found

    def advance(self, count: int) -> None:
        self.at = min(self.at + count, len(self.text))

    def close(self, token: str) -> None:
        if not self.take(token):
            self.unclosed = True

    def find(self, token: str, start: int) -> int:
        found = self.text.find(token, start)
        return len(self.text) if found < 0 else found

    def seek(self, table: bytes) -> int:
        """The offset of the next character in the table, or of the end.

        This does the job of a regex character class at C speed, without the cost of importing `re`.
        """
        at, size = self.at, 32
        while window := self.text[at : at + size]:
            found = window.encode("ascii", "replace").translate(table).find(1)
            if found >= 0:
                return at + found
            at += size
            size = min(size * 4, 1 << 16)
        return len(self.text)

    def until(self, table: bytes) -> str:
        start, self.at = self.at, self.seek(table)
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
