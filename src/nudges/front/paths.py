"""Where a call's paths lead, and the secrets that lie in its project's folders."""

import os

from nudges.front import variables
from nudges.system import fs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

DEEP = 128  # Characters of a path.
LARGEST_ENV_FILE = 1 << 20
RECENT_FOLDERS = 8  # A word of a line is tried from where the line starts, and from so many later folders.
ENTERING = ("cd", "pushd", "set-location", "push-location", "sl", "chdir")
_SEPARATORS = str.maketrans(dict.fromkeys(";&|()<>=`", " "))
_SPACE = "\0"  # Stands for a space that separates no words.
_VARIABLES = {"$HOME": "~", "${HOME}": "~", "$PWD": ".", "${PWD}": ".", "$env:USERPROFILE": "~"}


def short_hash(text: str) -> str:
    """For file names. It needs no import."""
    try:
        data = os.fsencode(text)
    except UnicodeEncodeError:  # A payload may hold any text.
        data = ascii(text).encode()
    return f"{int.from_bytes(data) % (2**61 - 1):x}"


def real(path: str) -> str:
    try:
        if len(path) > DEEP and not fs.exists(start := path[: path.rfind("/", 0, DEEP) + 1] or "/"):
            # Nothing below a missing folder can be a link, and asking takes the square of the depth.
            return fs.normpath(fs.join(fs.realpath(start), path[len(start) :].lstrip("/")))
        return fs.realpath(path)
    except ValueError:  # No file can have this name.
        return fs.normpath(path)


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def spellings(path: str, cwd: str) -> tuple[str, ...]:
    """The whole path as it was written and, if that differs, where it really leads."""
    whole = fs.join(cwd, fs.expanduser(path) if path.startswith(("~/", "~\\")) else path)
    return tuple(dict.fromkeys((fs.normpath(whole), real(whole))))


def folders_of(paths: list[str], cwd: str) -> list[str]:
    """The real folders that these paths are, or are in."""
    wholes = (spellings(path, cwd)[-1] for path in dict.fromkeys(paths))
    return list(dict.fromkeys(whole if fs.isdir(whole) else fs.dirname(whole) for whole in wholes))


def paths_in(line: str, language: str, cwd: str) -> "Iterator[str]":
    """The words of a line that may be paths. Too many do no harm, and the parser would be too slow here."""
    if language == "powershell":
        line = line.replace("\\", "/")
    entered: list[str] = []
    tried = set()
    previous = ""
    for word in _words(line):
        first, slash, rest = word.partition("/")
        first = _VARIABLES.get(first, first)
        if first == "~":
            first = fs.expanduser(first)
        elif not first:  # A whole path has to begin with something that exists, like any other.
            top, slash, rest = rest.partition("/")
            first = f"/{top}"
        may_enter = previous.lower() in ENTERING or previous.startswith("-")
        previous = word
        for start in (cwd, *entered[-RECENT_FOLDERS:]):
            if (start, word, may_enter) in tried:
                continue
            tried.add((start, word, may_enter))
            path = fs.join(start, f"{first}/" if first[1:] == ":" else first)
            if not exists(path):
                continue
            yield path.removesuffix("/") + slash + rest
            if may_enter and fs.isdir(folder := real(fs.join(path, rest))):
                entered = [*(one for one in entered if one != folder), folder]


def _words(line: str) -> "Iterator[str]":
    """A quoted text is read in both ways: as one name, and as a script with words of its own."""
    line = line.replace("\\ ", _SPACE)
    readings = [line]
    for quote in "\"'":  # Each by itself, since an apostrophe inside the other kind quotes nothing.
        parts = enumerate(line.split(quote))
        readings.append("".join(part.replace(" ", _SPACE) if at % 2 else part for at, part in parts))
    for text in dict.fromkeys(one.replace('"', "").replace("'", "") for one in readings):
        for word in text.translate(_SEPARATORS).split():
            yield word.replace(_SPACE, " ")


def secret_values(folders: list[str]) -> dict[str, str]:
    """Those of this process's environment, and of the env files in these folders."""
    found = list(os.environ.items())
    for folder in folders:
        for name in filter(variables.is_env_file, os.listdir(folder) if os.access(folder, os.R_OK) else ()):
            # Not a pipe: some password managers put one there, and ask the person when it is opened.
            if fs.isfile(path := fs.join(folder, name)) and os.access(path, os.R_OK):
                with open(path, "rb") as file:
                    data = file.read(LARGEST_ENV_FILE)
                encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8"
                text = data.decode(encoding, "replace").removeprefix("\ufeff")
                found += variables.parse(text) + variables.parse(variables.commented_out(text))
    return variables.secret_values(found)


def exists(path: str) -> bool:
    try:
        return os.access(path, os.F_OK)
    except ValueError:
        return False
