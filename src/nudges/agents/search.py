"""Which files a search tool is pointed at. One that is given only a folder is pointed at no file in it."""

from nudges.agents.payloads import Payload, text
from nudges.shell.braces import alternatives
from nudges.shell.searches import glob_of_type

# The names that the agents' search tools have for these arguments.
PATHS = ("path", "paths", "dir_path", "file_path")
GLOBS = ("glob", "glob_pattern", "include", "include_pattern")


def sought(tool: str, given: Payload) -> tuple[str, ...]:
    """All that a search is limited to, even if it shows only names."""
    globs = [text(given, name) for name in GLOBS]
    if tool.lower() == "glob":  # To any other tool, this is the text to look for.
        globs.append(text(given, "pattern"))
    if kind := text(given, "type"):
        globs.append(glob_of_type(kind))
    return pointed_at(next((given[name] for name in PATHS if given.get(name)), ""), " ".join(globs))


def pointed_at(paths: object, glob: str) -> tuple[str, ...]:
    """The paths, which may be one or a list, and in each the names that the glob spells out."""
    given = [
        path for path in (paths if isinstance(paths, list) else [paths]) if path and isinstance(path, str)
    ]
    # `*.{pem,key}`, `*.pem,*.key` and `*.pem *.key` all stand for two globs.
    forms = (form for one in glob.split() for each in alternatives(one) for form in each.split(","))
    names = [name for form in forms for name in _names(form.replace("{", "").replace("}", ""))]
    return tuple(
        dict.fromkeys((*given, *(f"{folder}/{name}" for folder in given or ["."] for name in names)))
    )


def _names(glob: str) -> list[str]:
    """The plainest names that fit: `.env*` gives `.env`, and `*.pem` gives `x.pem`."""
    glob = glob.replace("**/", "").lstrip("/")
    if glob.startswith("!") or not any(letter.isalnum() for letter in glob):
        return []
    bare = glob.replace("*", "").replace("?", "x")
    return [bare, glob.replace("*", "x").replace("?", "x"), *([f".{bare}"] if glob[0] == "*" else [])]
