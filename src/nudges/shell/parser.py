"""Bash's grammar. Nothing is an error: a stray token is passed over, and the end closes whatever is open."""

import re

from nudges.shell.scanner import DELIMITERS, WORD_STOPS, Scanner
from nudges.shell.syntax import Chain, Compound, Pipeline, Redirect, Script, Simple, is_assignment, is_name

_OPENERS = frozenset(("(", "{", "[[", "if", "while", "until", "for", "select", "case", "function"))
_CLOSERS = frozenset((")", "}", "then", "elif", "else", "fi", "do", "done", "esac", ";;", ";&"))
# Those with a ! are zsh's.
_REDIRECTS = ("<<<", "<<-", "&>>", ">>!", "<<", ">>", "<&", ">&", "<>", ">|", ">!", "&>", "<", ">")
_NOT_DIGIT = re.compile("[^0-9]")


class Parser(Scanner):
    def script(self, *closers: str) -> Script:
        """Read up to one of the closers, and leave it unread."""
        chains: Script = []
        if not self.budget.descend():
            # Without brackets to pass, the body is read as a part of the script around it.
            if ")" in closers:
                self.skip_to(")")
            return chains
        while self.skip_lines():
            token = self._token()
            if token in closers:
                break
            if token in _CLOSERS or token in (";", "&", "|"):
                self.at += len(token)
            else:
                chains.append(self._chain())
        self.budget.ascend()
        return chains

    def _token(self) -> str:
        """The operator or unquoted word that comes next, left unread."""
        pair = self.peek(2)
        if pair in (";;", ";&", "&>"):
            return pair
        if pair[:1] in DELIMITERS:
            return pair[:1]
        end = self.seek(WORD_STOPS)
        return self.text[self.at : end] if self.text[end : end + 1] in DELIMITERS else ""

    def _keyword(self, keyword: str) -> bool:
        self.skip_blanks()
        return self._token() == keyword and bool(self.take(keyword))

    def _chain(self) -> Chain:
        pipelines = [self._pipeline("")]
        while operator := self.take("&&", "||"):
            self.skip_lines()
            pipelines.append(self._pipeline(operator))
        return Chain(pipelines, background=bool(self.take("&")))

    def _pipeline(self, after: str) -> Pipeline:
        negated = False
        while (token := self._token()) in ("!", "time", "coproc") and self._prefix(token):
            negated |= token != "time"  # A coprocess hides its status just as `!` does.
        stages = [self._command()]
        while self.skip_blanks() == "|" and self.peek(2) != "||":
            self.take("|&", "|")
            self.skip_lines()
            stages.append(self._command())
        return Pipeline(stages, after, negated)

    def _prefix(self, token: str) -> bool:
        """Pass a pipeline's prefix. Before a simple command `time` stays, so that rules can name it."""
        start = self.at
        self.at += len(token)
        if token == "time":
            self._keyword("-p")
        self.skip_blanks()
        if token == "time" and self._token() not in _OPENERS and self._token() != "!":
            self.at = start
        return self.at > start

    def _command(self) -> Simple | Compound:
        token = self._token()
        if token not in _OPENERS:
            return self._simple()
        node = Compound(self.source, token)
        if self.peek(2) == "((" and (word := self.arithmetic()):
            node.kind, node.words = "((", [word]
        else:
            self.at += len(token)
            self._compound(node)
        while self.skip_blanks() and (redirect := self._redirect()):
            node.redirects.append(redirect)
        return node

    def _simple(self) -> Simple | Compound:
        node = Simple(self.source, self.at)
        while char := self.skip_blanks():
            if char in "<>&{0123456789" and (redirect := self._redirect()):
                node.redirects.append(redirect)
            elif self.at_word():
                word = self.word()
                assigns = not node.words and is_assignment(self.text[word.start : word.end])
                (node.assignments if assigns else node.words).append(word)
            elif len(node.words) == 1 and self._empty_parentheses():
                function = Compound(self.source, "function")
                function.words = node.words
                self._function_body(function)
                return function
            else:
                break
        return node

    def _redirect(self) -> Redirect | None:
        start = self.at
        name, brace, _ = self.peek(32)[1:].partition("}")
        self.at = (
            start + len(name) + 2 if self.peek() == "{" and brace and is_name(name) else self.seek(_NOT_DIGIT)
        )
        descriptor = self.text[start : self.at]
        operator = next((each for each in _REDIRECTS if self.text.startswith(each, self.at)), "")
        if not operator or self.at_word() or (descriptor and operator.startswith("&")):
            self.at = start
            return None
        self.at += len(operator)
        self.skip_blanks()
        redirect = Redirect(descriptor, operator, self.word(), start)
        if operator in ("<<", "<<-"):
            self.heredocs.append(redirect)
        return redirect

    def _compound(self, node: Compound) -> None:
        match node.kind:
            case "(":
                self._bodies(node, ")")
            case "{":
                self._bodies(node, "}")
            case "if":
                self._bodies(node, "fi", "then", "elif", "else")
            case "while" | "until":
                self._bodies(node, "done", "do")
            case "for" | "select":
                self._loop_header(node)
                self._bodies(node, "}" if self._keyword("{") else "done")
            case "case":
                self._case(node)
            case "[[":
                self._test(node)
            case "function":
                self.skip_blanks()
                node.words.append(self.word())
                self._empty_parentheses()
                self._function_body(node)

    def _bodies(self, node: Compound, closer: str, *dividers: str) -> None:
        node.bodies.append(self.script(closer, *dividers))
        while (token := self._token()) in dividers:
            self.at += len(token)
            node.bodies.append(self.script(closer, *dividers))
        self.close(closer)

    def _loop_header(self, node: Compound) -> None:
        self.skip_blanks()
        node.words.append((self.peek(2) == "((" and self.arithmetic()) or self.word())
        self.skip_lines()
        if self._keyword("in"):
            while self.skip_blanks() and self.at_word():
                node.words.append(self.word())
        self.take(";")
        self.skip_lines()

    def _case(self, node: Compound) -> None:
        self.skip_blanks()
        node.words.append(self.word())
        self.skip_lines()
        self._keyword("in")
        while self.skip_lines() and not self._keyword("esac"):
            while self.skip_blanks() and not self.take(")"):
                self._word_or_operator(node)
            node.bodies.append(self.script("esac", ";;", ";&"))
            if not self.budget.depth:
                return  # The body was left unread, and is no pattern.
            self.take(";;&", ";;", ";&")

    def _test(self, node: Compound) -> None:
        while self.skip_lines() and not self._keyword("]]"):
            self._word_or_operator(node)

    def _word_or_operator(self, node: Compound) -> None:
        if self.at_word():
            node.words.append(self.word())
            return
        self.at += 1
        self.take("#")  # Not a comment in `[[ $x =~ ^(#|;) ]]`.

    def _empty_parentheses(self) -> bool:
        start = self.at
        if self._keyword("(") and self._keyword(")"):
            return True
        self.at = start
        return False

    def _function_body(self, node: Compound) -> None:
        self.skip_lines()
        if self.budget.descend():
            node.bodies.append([Chain([Pipeline([self._command()])])])
            self.budget.ascend()
