"""Reading PowerShell into the tree that the Bash parser builds, so that all else treats the two alike.

It reads commands, and of an expression only the commands inside it. Backslashes in paths become slashes.
"""

from nudges.shell import cmdlets
from nudges.shell.cursor import Budget, Cursor
from nudges.shell.syntax import Chain, Compound, Pipeline, Redirect, Script, Simple, Source, Word

_KEYWORDS = (
    "if elseif else for foreach while do until try catch finally trap function filter param begin process end"
)
KEYWORDS = frozenset(_KEYWORDS.split())
LABELLED = ("switch", "enum", "class")  # In their braces, a first word is a label and no command.
BEFORE_A_PIPELINE = ("return", "throw")
CLOSERS = {"(": ")", "{": "}"}
ENDS_A_WORD = " \t\r\n;|&(){},"
BEGINS_AN_EXPRESSION = "$'\"([{@-+!,"
CURLY_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": "\0"}
KNOWN_FOLDERS = {"$home": "$HOME", "$env:userprofile": "$HOME", "$env:home": "$HOME", "$pwd": "$PWD"}


class Parser(Cursor):
    def __init__(self, source: Source, budget: Budget) -> None:
        super().__init__(source, budget)
        self.text = source.text.translate(CURLY_QUOTES)

    def script(self, closer: str = "", *, has_labels: bool = False) -> Script:
        chains: Script = []
        if not self.budget.descend():
            self.at = len(self.text)
            return chains
        while self._skip(lines=True) and self.peek() != closer:
            if self.peek() in ";)}|":
                self.at += 1
            else:
                chains.append(self._chain(has_labels))
                if closer != ")" and not has_labels:
                    stages = chains[-1].pipelines[0].stages
                    stages[0] = self._printing(stages[0], is_piped=len(stages) > 1)
        self.at += len(closer)
        self.budget.ascend()
        return chains

    def _chain(self, has_labels: bool = False) -> Chain:
        pipelines = [self._pipeline("", has_labels)]
        while self._skip() and (joint := self.take("&&", "||")):
            pipelines.append(self._pipeline(joint))
        return Chain(pipelines, background=bool(self.take("&")))

    def _pipeline(self, after: str, has_labels: bool = False) -> Pipeline:
        self._skip(lines=True)
        stages = [self._expression() if has_labels else self._stage(is_first=True)]
        while self._skip() and self.peek(2) != "||" and self.take("|"):
            self._skip(lines=True)
            stages.append(self._stage(is_first=False))
        return Pipeline(stages, after)

    def _stage(self, *, is_first: bool) -> Simple | Compound:
        start = self.at
        if self.take("&", ". ", ".\t"):  # The call operator, after which the program may be quoted.
            return self._command(start)
        if self.peek() in BEGINS_AN_EXPRESSION or self._first_word().replace(".", "").isdecimal():
            return self._expression()
        keyword = self._first_word().lower() if is_first else ""
        if keyword in BEFORE_A_PIPELINE:
            self.at += len(keyword)
            return self._then_a_statement(Compound(self.source, keyword))
        if keyword in KEYWORDS or keyword in LABELLED:
            return self._expression(keyword)
        return self._command(start)

    def _printing(self, node: Simple | Compound, *, is_piped: bool) -> Simple | Compound:
        """`$env:NAME` by itself prints that variable, and a value before a pipe prints itself."""
        if isinstance(node, Simple) or node.kind != "expression" or len(node.words) != 1 or node.bodies:
            return node
        (word,) = node.words
        if not (is_piped or (word.text.lower().startswith("$env:") and word.text[5:].isidentifier())):
            return node
        command = Simple(self.source, word.start)
        command.words, command.redirects = (
            [Word("Write-Output", word.start, word.start), word],
            node.redirects,
        )
        return command

    def _command(self, start: int) -> Simple | Compound:
        node, continuing = Simple(self.source, start), set()
        while self._skip() and self.peek() not in ";|&)}\r\n":
            if self.take(","):
                self._skip(lines=True)
                node.words.append(self._word())
                continuing.add(node.words[-1])
            elif not self._redirect(node):
                node.words.append(self._word())
        if node.words:
            cmdlets.recognise(node, continuing)
        return node

    def _expression(self, keyword: str = "") -> Simple | Compound:
        """Or a statement such as `if`. Whatever is in its brackets may run any number of times, or never."""
        node, start = Compound(self.source, "expression"), self.at
        # A keyword's braces may be on the next line.
        while self._skip(lines=keyword not in ("", "while", "until")) and self.peek() not in ";|&)}\r\n":
            if self._redirect(node):
                continue
            if self.take("="):
                return self._assignment(node, start)
            if keyword == "foreach" and self.take("("):
                self._loop_header(node)
            elif opener := self.take(*CLOSERS):
                node.bodies.append(
                    self.script(CLOSERS[opener], has_labels=opener == "{" and keyword in LABELLED)
                )
                if keyword == "param" or (keyword and opener == "{"):  # A statement may follow at once.
                    break
            elif not self.take(","):
                node.words.append(self._word(ends="="))
                node.bodies += node.words[-1].scripts
                node.words[-1].scripts = ()
        return node

    def _assignment(self, node: Compound, start: int) -> Simple | Compound:
        """Setting `$env:NAME` is an `export`."""
        target = self.text[start : self.at - 1].strip()
        self._skip(lines=True)
        if not (target.lower().startswith("$env:") and target[5:].isidentifier()):
            node.kind, node.words = "assignment", [Word(target.removeprefix("$"), start, self.at)]
            return self._then_a_statement(node)
        command = Simple(self.source, start)
        if self.peek() in "'\"" or self._first_word().isdecimal():
            value = self._word()
            setting = Word(f"{target[5:]}={value.text}", start, value.end, value.literal, value.scripts)
            command.words = [Word("export", start, start), setting]
        else:  # Whatever it was, it is now something that the line does not show.
            scripts = tuple(self._then_a_statement(node).bodies)
            command.words = [Word("unset", start, start), Word(target[5:], start, self.at, True, scripts)]
        return command

    def _then_a_statement(self, node: Compound) -> Compound:
        if self._skip() and self.peek() not in ";)}\r\n" and self.budget.descend():
            node.bodies.append([self._chain()])
            self.budget.ascend()
        return node

    def _loop_header(self, node: Compound) -> None:
        """It becomes an assignment to the loop's variable."""
        header, names = Compound(self.source, "assignment"), []
        for _ in ("the variable", "in"):
            self._skip(lines=True)
            names.append(self._first_word())
            self.at += len(names[-1])
        header.words = [Word(names[0].removeprefix("$"), self.at, self.at)]
        header.bodies.append(self.script(")"))
        node.bodies.append([Chain([Pipeline([header])])])

    def _redirect(self, node: Simple | Compound) -> bool:
        start, stream = self.at, self.peek() if self.peek() in "123456*" else ""
        if self.peek(len(stream) + 1) != f"{stream}>":
            return False
        self.at += len(stream)
        operator = self.take(">>", ">&", ">")
        self._skip()
        target = self._word()
        if target.text.lower() in ("$null", "nul"):
            target = Word("/dev/null", target.start, target.end)
        node.redirects.append(Redirect(stream.strip("*"), operator, target, start))
        return True

    def _word(self, ends: str = "") -> Word:
        word = Word("", self.at, self.at)
        if self.peek(2) in ("@'", '@"'):
            self._here_string(word)
        elif opener := self.take("@(", "@{", "(", "{"):
            self._group(word, opener)
            if self.peek() == "." and self.peek(2)[1:].isalpha():  # A property, as in `(iwr URL).Content`.
                self.at += len(self._first_word())
        else:
            self._bare(word, ENDS_A_WORD + ends)
        word.end = self.at = min(self.at, len(self.text))
        is_script = any(mark in word.text for mark in '";|\n')  # No path has these.
        if not is_script:
            word.text = word.text.replace("\\", "/")
        if not word.literal:
            first, slash, rest = word.text.partition("/")
            word.text = KNOWN_FOLDERS.get(first.lower(), first) + slash + rest
        return word

    def _bare(self, word: Word, ends: str) -> None:
        while (letter := self.peek()) and letter not in ends and self.peek(2) not in ("`\n", "`\r"):
            if self.take("'", '"'):
                is_first = self.at == word.start + 1
                self._quoted(word, letter)
                if is_first:  # What follows it is another word.
                    return
            elif opener := self.take("@{", "@("):
                self._group(word, opener)
            else:
                word.literal &= letter not in "*?" and not (letter == "@" and self.at == word.start)
                self._expanding(word)

    def _quoted(self, word: Word, quote: str) -> None:
        while self.peek():
            if self.take(quote * 2):
                word.text += quote
            elif self.take(quote):
                return
            elif quote == '"':
                self._expanding(word)
            else:
                self._plain(word, "'")

    def _here_string(self, word: Word) -> None:
        quote = self.peek(2)[1]
        self.at = self.find("\n", self.at) + 1
        end = self.find(f"\n{quote}@", self.at - 1)
        if quote == "'":
            word.text, self.at = self.text[self.at : end], end
        while self.at < end:
            self._expanding(word)
        self.at = max(self.at, end + 3)

    def _expanding(self, word: Word) -> None:
        """One piece of a word in which variables and escapes count."""
        if self.take("`"):
            word.text += ESCAPES.get(self.peek(), self.peek())
            self.at += 1
        elif self.take("$("):
            self._group(word, "(")
        elif self.take("${"):
            end = self.find("}", self.at)
            word.text += f"${self.text[self.at : end]}"
            word.literal = False
            self.at = end + 1
        else:
            word.literal &= self.peek() != "$"
            self._plain(word)

    def _plain(self, word: Word, until: str = "") -> None:
        """Up to that mark, or else one character and any letters and digits after it."""
        end = self.find(until, self.at) if until else self.at + 1
        while not until and self.text[end : end + 1].isalnum():
            end += 1
        word.text += self.text[self.at : end]
        self.at = end

    def _group(self, word: Word, opener: str) -> None:
        script = self.script(CLOSERS[opener[-1]], has_labels=opener == "@{")
        word.text += "$()"
        word.literal = False
        word.scripts += (script,)

    def _skip(self, *, lines: bool = False) -> bool:
        """Pass blanks and comments. Returns whether any text is left."""
        while True:
            if self.take("<#"):
                self.at = self.find("#>", self.at) + 2
            elif self.peek() == "#":
                self.at = self.find("\n", self.at)
            elif not (self.take(" ", "\t", "`\n", "`\r\n", "`\r") or (lines and self.take("\n", "\r"))):
                return self.at < len(self.text)

    def _first_word(self) -> str:
        end = self.at
        while self.text[end : end + 1] not in ENDS_A_WORD:  # The empty end of the text is in it too.
            end += 1
        return self.text[self.at : end]
