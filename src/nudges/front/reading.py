"""Lines that plainly only read. `shell.effects` decides the same with the real parser, and for more lines."""

# Whatever they are given, these write no file and run no program.
_ONLY_READ_WORDS = (
    "ls cat head tail wc nl cut tr tac rev fold column comm paste diff cmp grep egrep fgrep strings od jq "
    "hexdump stat du df basename dirname realpath readlink md5sum sha1sum sha256sum shasum echo printf seq "
    "sleep true false test [ : cd pushd popd pwd exit set which type date whoami id uname hostname printenv"
)
ONLY_READ = frozenset(_ONLY_READ_WORDS.split())
_GIT_READS = (
    "status diff log show blame grep shortlog describe ls-files ls-tree cat-file rev-parse rev-list "
    "merge-base check-ignore branch tag remote fetch add"
)
# These only read, unless they get one of these letters in a short option, or one of these longer ones.
UNLESS = {
    "sort": ("o", "--output --compress-program"),
    "tree": ("oR", ""),
    "file": ("C", "--compile"),
    "rg": ("", "--pre --hostname-bin"),
    "fd": ("xX", "--exec --exec-batch"),
    "find": ("", "-delete -fls -fprint -fprint0 -fprintf"),  # What it runs is a command of its own.
    "sed": ("iIf", "--in-place --file"),
    "awk": ("ifEdoplD", "--include --file --exec --load --dump-variables --pretty-print --profile --debug"),
    "uniq": ("", ""),
    **dict.fromkeys(
        (
            *(f"git {name}" for name in _GIT_READS.split()),
            "git stash list",
            "git stash show",
            "git worktree list",
        ),
        (
            "O",
            "--output --ext-diff --open-files-in-pager --upload-pack --edit --edit-description --config-env",
        ),
    ),
}
_SEPARATORS = ";&|\n"
_NOT_PLAIN = "\\`$<(){}#\r"
_TO_NO_FILE = (">&1", ">&2", ">/dev/null", "> /dev/null")


def plainly_only_reads(line: str) -> bool:
    commands = _commands(line)
    return commands is not None and "PATH=" not in line and all(map(_only_reads, commands))


def has_harmless_options(words: list[str], scope: str) -> bool:
    letters, longer = UNLESS[scope]
    for text in words:
        name = text.partition("=")[0]
        if len(name) > 2 and any(one.startswith(name) for one in longer.split()):
            return False
        if text.startswith("-") and not text.startswith("--") and any(letter in text for letter in letters):
            return False
    return True


def _only_reads(words: list[str]) -> bool:
    program = words[0]
    if program in ONLY_READ:
        return True
    if any("$" in word or "{" in word for word in words) or program in ("awk", "uniq"):
        return False
    if program == "sed":  # As in `sed -n 1,20p FILE`.
        is_plain = words[1:2] == ["-n"] and not any(word.startswith("-") for word in words[2:])
        return is_plain and not any(letter in "wWe" for letter in "".join(words[2:3]))
    if program == "find" and any(word.startswith(("-exec", "-ok")) for word in words):
        return False
    scope = " ".join(words[:2]) if program == "git" else program
    return scope in UNLESS and " " not in program and has_harmless_options(words[1:], scope)


def _commands(line: str) -> list[list[str]] | None:
    """The words of each command. None if the line has more than words, quotes, pipes and lists."""
    commands: list[list[str]] = [[]]
    word: str | None = None
    line, at = line + "\n", 0
    while at < len(line):
        letter = line[at]
        if letter in "'\"":
            end = line.find(letter, at + 1)
            quoted = line[at + 1 : end]
            if end < 0 or (letter == '"' and not _is_plain_between_double_quotes(quoted)):
                return None
            word, at = (word or "") + quoted, end
        elif letter == ">":
            target = next((one for one in _TO_NO_FILE if line.startswith(one, at)), "")
            at += len(target) - 1
            if not target or word not in (None, "1", "2") or line[at + 1] not in f" {_SEPARATORS}":
                return None
            word = None
        elif letter in _NOT_PLAIN:
            return None
        elif letter in f" \t{_SEPARATORS}":
            if word is not None:
                commands[-1].append(word)
            if letter in _SEPARATORS:
                commands.append([])
            word = None
        else:
            word = (word or "") + letter
        at += 1
    return [words for words in commands if words]


def _is_plain_between_double_quotes(text: str) -> bool:
    return not ("$" in text or "`" in text or "\\\\" in text or "\\\n" in text or text.endswith("\\"))
