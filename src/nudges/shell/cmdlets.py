"""PowerShell's common cmdlets, each as the Unix command that does the same. In doubt, there is none."""

import posixpath
from collections.abc import Container
from typing import NamedTuple

from nudges.shell.arguments import program_name
from nudges.shell.options import OPTIONS
from nudges.shell.syntax import Simple, Word

Bound = dict[str, list[Word]]


class Cmdlet(NamedTuple):
    aliases: str
    # The Unix command. `<Name` stands for that parameter's values, and `-x:Name` for an option if it is
    # given.
    unix: str
    positional: str = "Path"
    valued: str = ""  # Its other parameters that take a value.
    switches: str = ""


_WRITING = {
    "valued": "Encoding Value InputObject Width Delimiter",
    "switches": "Force Append NoNewline NoClobber PassThru",
}
_FETCHING = {
    "positional": "Uri",
    "valued": "OutFile Method Headers Body ContentType TimeoutSec",
    "switches": "UseBasicParsing",
}
_PICKING = "Filter Include Exclude"
CMDLETS = {
    "Get-Content": Cmdlet(
        "gc cat type",
        "cat <Path",
        "Path",
        "TotalCount First Head Tail Last Encoding ReadCount",
        "Raw Wait Force",
    ),
    "Select-String": Cmdlet(
        "sls",
        "grep -q:Quiet -e pattern <Path",
        "Pattern Path",
        "Context Encoding InputObject",
        "SimpleMatch CaseSensitive AllMatches NotMatch List Quiet Raw",
    ),
    "Set-Content": Cmdlet("", "tee <Path", "Path Value", **_WRITING),
    "Add-Content": Cmdlet("ac", "tee -a <Path", "Path Value", **_WRITING),
    "Clear-Content": Cmdlet("clc", "tee <Path", switches="Force"),
    "Out-File": Cmdlet("", "tee <Path", **_WRITING),
    "Tee-Object": Cmdlet("tee", "tee <Path", **_WRITING),
    "New-Item": Cmdlet("ni", "touch <Path", "Path", "ItemType Type Value", "Force"),
    "Remove-Item": Cmdlet(
        "rm ri del erase rd rmdir", "rm -r:Recurse -f:Force <Path", "Path", _PICKING, "Recurse Force"
    ),
    "Get-ChildItem": Cmdlet(
        "gci dir ls", "ls -d <Path", "Path Filter", f"{_PICKING} Depth", "Recurse Force File Directory"
    ),
    "Get-Item": Cmdlet("gi", "ls -d <Path", switches="Force"),
    "Copy-Item": Cmdlet(
        "cp copy cpi",
        "cp -r:Recurse <Path <Destination",
        "Path Destination",
        switches="Recurse Force PassThru",
    ),
    "Move-Item": Cmdlet("mv move mi", "mv <Path <Destination", "Path Destination", switches="Force PassThru"),
    "Rename-Item": Cmdlet("ren rni", "mv <Path <NewName", "Path NewName", switches="Force PassThru"),
    "Set-Location": Cmdlet("cd chdir sl", "cd <Path", switches="PassThru"),
    "Push-Location": Cmdlet("pushd", "pushd <Path"),
    "Pop-Location": Cmdlet("popd", "popd"),
    "Invoke-Expression": Cmdlet("iex", "eval <Command", "Command"),
    "Invoke-WebRequest": Cmdlet("iwr", "curl <Uri -o:OutFile <OutFile", **_FETCHING),
    "Invoke-RestMethod": Cmdlet("irm", "curl <Uri -o:OutFile <OutFile", **_FETCHING),
}
BY_NAME = {one.lower(): name for name, cmdlet in CMDLETS.items() for one in (name, *cmdlet.aliases.split())}
PATHS = ("Path", "LiteralPath", "FilePath")
COMMON_VALUED = ("ErrorAction", "EA", "WarningAction", "ErrorVariable")
COMMON_SWITCHES = ("Verbose", "Confirm")
# Outside Windows these names are the Unix programs, whose options no cmdlet takes.
ALSO_UNIX = ("cat", "cp", "ls", "mv", "rm", "rmdir", "tee")


def recognise(node: Simple, continuing: Container[Word]) -> None:
    """Spell the command's name in one way, and note what it stands for if it is a cmdlet.

    `continuing` are the words that follow a comma, and so belong to the same list as the one before.
    """
    program, *words = node.words
    if program.text.lower() in ("cd..", "cd/", "cd~"):
        node.equivalent = [Word(text, program.start, program.end) for text in ("cd", program.text[2:])]
    if program.text.lower() == "py":  # Python's launcher.
        program.text = "python"
    if _runs_elsewhere(words):
        for word in words:
            word.scripts = ()
    folder, slash, typed = program.text.rpartition("/")
    if program_name(typed.lower()) in OPTIONS:  # Windows finds a program in any case.
        program.text = folder + slash + typed.lower()
    if (name := BY_NAME.get(program.text.lower())) is None:
        return
    bound = _bind(CMDLETS[name], words, continuing)
    if bound is None and program.text in ALSO_UNIX and _has_unix_options(words):
        return
    program.text = name
    if bound is not None:
        _pick(name, bound, program)
        node.equivalent = _unix(CMDLETS[name], bound, program)
    elif name.endswith("-Location"):  # It leads somewhere that the line does not show.
        node.equivalent = [Word("cd", program.start, program.end), Word("$", program.end, program.end, False)]


def script_of(words: list[Word]) -> str | None:
    """What `pwsh -Command ...` is given to run."""
    for at, word in enumerate(words):
        if len(word.text) > 1 and "-command".startswith(word.text.lower()):
            return None if _runs_elsewhere(words[:at]) else " ".join(one.text for one in words[at + 1 :])
    # Windows PowerShell needs no -Command.
    is_implied = (
        words[1:] and " " in words[-1].text and all(one.text.startswith("-No") for one in words[1:-1])
    )
    return words[-1].text if is_implied and not words[-1].text.endswith(".ps1") else None


def _runs_elsewhere(words: list[Word]) -> bool:
    return any(
        word.text.lower() in ("-workingdirectory", "-wd", "-computername", "-session") for word in words
    )


def _has_unix_options(words: list[Word]) -> bool:
    options = [word.text for word in words if word.text.startswith("-")]
    return all(one.startswith("--") or (len(one) <= 4 and one[2:] == one[2:].lower()) for one in options)


def _bind(cmdlet: Cmdlet, words: list[Word], continuing: Container[Word]) -> Bound | None:
    """By parameter, its values. None if there is one that we do not know, such as -WhatIf."""
    positional = cmdlet.positional.split()
    valued = {*positional, *cmdlet.valued.split(), *COMMON_VALUED, *(PATHS if "Path" in positional else ())}
    known = (*valued, *cmdlet.switches.split(), *COMMON_SWITCHES)
    bound: Bound = {}
    loose: list[list[Word]] = []
    taking: list[Word] | None = None  # The values of the parameter that has just been named.
    last: list[Word] = []
    for word in words:
        if word in continuing:
            last.append(word)
        elif taking is None and word.text.startswith("-") and word.text[1:2].isalpha():
            typed, _, value = word.text[1:].lower().partition(":")
            if (name := _parameter(typed, known)) is None:
                return None
            if value != "$false":
                last = bound[name] = [word.tail(word.text[-len(value) :])] if value else []
            taking = last if name in valued and not value else None
        elif taking is not None:
            taking.append(word)
            taking = None
        elif word.text.startswith("@") and not word.literal:  # Parameters from a variable.
            return None
        else:
            loose.append(last := [word])
    literal = bound.pop("LiteralPath", [])
    if paths := bound.pop("FilePath", literal):
        bound["Path"] = paths
    free = [name for name in positional if name not in bound]
    bound |= dict(zip(free, loose, strict=False))
    if not literal:  # A cmdlet expands wildcards, quoted or not.
        for word in bound.get("Path", []):
            word.literal &= "*" not in word.text and "?" not in word.text
    return bound if len(loose) <= len(free) else None


def _parameter(typed: str, known: tuple[str, ...]) -> str | None:
    """Any start of a name will do that is no other's."""
    fitting = [name for name in known if name.lower().startswith(typed)]
    meant = [name for name in fitting if name.lower() == typed] or fitting
    return meant[0] if len(meant) == 1 else None


def _pick(name: str, bound: Bound, program: Word) -> None:
    """Make the paths say what the cmdlet picks from them. With -Exclude, that is still nearly all."""
    filters = [word.text for parameter in ("Filter", "Include") for word in bound.get(parameter, [])]
    if name != "Get-ChildItem" and not filters:
        return
    picked: list[Word] = []
    for word in bound.get("Path") or [Word(".", program.start, program.end)]:
        folder = word.text.removesuffix("*").rstrip("/") or ("." if word.text == "*" else "")
        texts = [word.text] if "*" in folder else [f"{folder}/{one}" for one in filters or ["*"]]
        picked += (Word(text, word.start, word.end, False, word.scripts) for text in texts)
    if name == "Get-ChildItem" or "Path" in bound:
        bound["Path"] = picked


def _unix(cmdlet: Cmdlet, bound: Bound, program: Word) -> list[Word]:
    def made(text: str) -> Word:
        return Word(text, program.start, program.end)

    paths = bound.get("Path", [])
    kinds = (word.text.lower() for name in ("ItemType", "Type") for word in bound.get(name, []))
    if any(not "file".startswith(kind) for kind in kinds):
        return []
    if any(word.text.find(":") > 1 and word.literal for word in paths):  # Not files, as in Env:NAME.
        variables = [
            made(word.text[4:].lstrip("/")) for word in paths if word.text.lower().startswith("env:")
        ]
        return [made("unset"), *variables] if cmdlet.unix.startswith("rm ") and variables else []
    if cmdlet.unix.startswith("eval ") and not bound:  # It runs what is piped to it.
        return [made("sh")]
    if paths and bound.get("NewName"):  # It is a name in the old file's folder.
        name = bound["NewName"][-1]
        bound["NewName"] = [name.tail(posixpath.join(posixpath.dirname(paths[0].text), name.text))]
    words: list[Word] = []
    for part in cmdlet.unix.split():
        text, _, condition = part.partition(":")
        if text.startswith("<"):
            words += bound.get(text[1:], [])
        elif not condition or condition in bound:
            words.append(made(text))
    return words
