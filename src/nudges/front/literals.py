"""Whether a call can concern a rule, going by text that every match of the rule must contain.

Rules are filed in buckets by the kind of event that they listen to. The test may let too much through, but
never too little.
"""

# Wherever a pattern matches, the folded text contains a member of each group.
Literals = tuple[tuple[str, ...], ...]

AFTER = "after-"  # Begins the name of a bucket for the time after a call.
SHELL_READ = "shell-read"  # For lines that may read a file.
SHELL_WRITE = "shell-write"  # For lines that may change a file.
ADDITION = "addition"  # For edits, by their paths and by all that the file then has.
WATCHED_EDIT = "watched-edit"  # For edits that only have to be recorded.
FAILURE = "failure"  # For commands that may have failed, by their output.
RESULT = "result"  # For a call's result, by its text.
WITH_RESULTS = ("shell", "search", "tool")  # The kinds of call whose results are looked into.
TOKEN = "token"  # As ADDITION before a call and as RESULT after it, but the case of its literals counts.
SECRET_VALUE = "secret-value"  # As RESULT, for rules that look for secrets' values. No list may have those.
SUBAGENT = "subagent"  # For a subagent's start and all of its calls.
MAY_BE_MCP = "\0"  # Follows the name of a tool that is of no other kind, as Read and Bash are.
# Rules for these kinds of event are filed with those of another kind, which they may take for it.
SHARED_BUCKET = {"subagent-stop": "stop", "exit-plan-mode": "stop", "subagent-start": "spawn"}


class Subjects:
    """The texts of an event in which literals are looked for."""

    def __init__(self, kind: str, tool: str, *, is_after: bool, in_subagent: bool) -> None:
        self.kind, self.tool, self.is_after, self.in_subagent = kind, tool, is_after, in_subagent
        self.text = ""  # The command, the prompt or the URLs.
        self.language = "bash"
        self.is_named_fully = True  # An MCP tool may come without its server's name.
        self.paths: list[str] = []  # Every spelling of the files that it names.
        self.folders: list[str] = []  # Those from which a line's paths may start.
        self.output: str | None = None  # That of a command which may have failed.
        self.content: str | None = None  # What an edit leaves in its file, if that is known.
        self.result: str | None = None  # All the text that the call gave back, if that is known.

    def buckets(self) -> list[str]:
        when = AFTER if self.is_after else ""
        names = [when + SHARED_BUCKET.get(self.kind, self.kind)]
        if self.tool and self.kind != "tool":
            names.append(f"{when}tool")
        if self.kind == "shell":
            names.append(when + SHELL_WRITE)
        if self.output is not None:
            names.append(FAILURE)
        if self.is_after and self.kind in WITH_RESULTS:
            names += RESULT, AFTER + TOKEN
        if not self.is_after:
            names += {"shell": [SHELL_READ], "edit": [ADDITION, TOKEN, WATCHED_EDIT]}.get(self.kind, [])
            if self.kind == "search" and self.paths:
                names.append("read")
            if self.in_subagent:
                names.append(SUBAGENT)
        return names

    def subject(self, bucket: str) -> str | None:
        """The folded text in which that bucket's literals are looked for. None may contain anything."""
        bucket = bucket.removeprefix(AFTER)
        if bucket in ("shell", SHELL_WRITE):
            return flatten(self.text, self.language)
        if bucket == SHELL_READ:  # Each part of a path is in the line, or in the folder that it starts from.
            line = flatten(self.text, self.language)
            return line and fold(" ".join([line, *self.folders]))
        if bucket == FAILURE:
            return fold(self.output or "")
        if bucket == TOKEN:
            return self.result if self.is_after else self.content
        if bucket == RESULT:
            return self.result and fold(self.result)
        if bucket == ADDITION:
            return None if self.content is None else fold("\n".join([*self.paths, self.content]))
        if bucket in ("edit", "read", WATCHED_EDIT):
            return fold("\n".join(self.paths))
        if bucket == "tool" and not self.is_named_fully:
            return None
        if bucket == "tool":
            return fold(self.tool) + (MAY_BE_MCP if self.kind == "tool" else "")
        return fold(self.text)


def fold(text: str) -> str:
    """Lower case, such that whatever matches an ASCII letter in any case becomes that letter."""
    if not text.isascii():
        text = text.replace("\u017f", "s").replace("\u0130", "i").replace("\u0131", "i")
    return text.lower()


def flatten(line: str, language: str = "bash") -> str | None:
    """A shell line without its quoting; None if it may spell words in escapes, or as Windows does."""
    if "$'" in line or language != "bash":
        return None
    flat = fold(line).replace("\\\n", "").replace("\\", "").replace("'", "").replace('"', "")
    return None if "pwsh" in flat or "powershell" in flat or "cmd /" in flat or "cmd.exe" in flat else flat


def present(literals: Literals, folded: str) -> bool:
    # Plain loops: generators would double the time that 500 rules take.
    for group in literals:
        for literal in group:
            if literal in folded:
                break
        else:
            return False
    return True
