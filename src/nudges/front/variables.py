"""The variables of an env file, and which values are secret. The engine shares this."""

SHORTEST_SECRET = 8
STOCK_VALUES = ("password", "postgres", "changeme", "development", "production", "localhost", "undefined")
# A secret name has one of these words, or ends in one of those.
_WORDS = "KEY KEYS TOKEN SECRET SECRETS PASSWORD PASSWD PASSPHRASE CREDENTIALS"
_ENDINGS = ("_PASS", "_PWD", "_PAT", "_AUTH", "_SALT", "_DSN", "APIKEY", "TOKEN", "SECRET", "PASSWORD")
# A name is of something else if it has one of these, or if its last word is one of those.
_OTHER = "PUBLIC_ PUBLISHABLE_ GIT_CONFIG_ SORT_KEY PARTITION_KEY CACHE_KEY ISSUE_KEY APPLICATION_CREDENTIALS"
_ABOUT = "ID NAME PATH FILE DIR URL URI HOST TYPE PREFIX HEADER ALGORITHM TTL EXPIRY COUNT LIMIT ARN CMD"


def is_env_file(name: str) -> bool:
    return name.startswith((".env.", ".env-", ".env_", ".dev.vars")) or name.endswith((".env", ".envrc"))


def is_secret_name(name: str) -> bool:
    name = name.upper()
    words = name.split("_")
    if not (name.endswith(_ENDINGS) or any(word in words for word in _WORDS.split())):
        return False
    is_other = name.startswith(("USE_", "ENABLE_")) or any(part in name for part in _OTHER.split())
    return not (is_other or words[-1] in _ABOUT.split())


def parse(text: str) -> list[tuple[str, str]]:
    """Each name with its value. A quoted value may have several lines."""
    found, lines = [], text.splitlines()
    at = 0
    while at < len(lines):
        before, equals, value = lines[at].partition("=")
        words, value = before.split(), value.strip()
        at += 1
        if not (equals and words and words[-1].isidentifier() and words[:-1] in ([], ["export"])):
            continue
        if value.startswith(("'", '"', "`")):
            value, at = _quoted(value, lines, at)
        else:
            value = value.partition(" #")[0].partition("\t#")[0].rstrip()
        found.append((words[-1], value))
    return found


def commented_out(text: str) -> str:
    """The lines that are comments, without their marks. A key among them may still be valid."""
    return "\n".join(line.lstrip("# \t") for line in text.splitlines() if line.lstrip().startswith("#"))


def _quoted(start: str, lines: list[str], at: int) -> tuple[str, int]:
    """A value that may go on in the lines from `at`, and the position of the line after it.

    If its quote is left open, it ends with its first line, so that it hides none of the later variables.
    """
    quote, end = start[0], at
    escaped = f"\\{quote}"
    parts = [start[1:].replace(escaped, "\0")]
    while quote not in parts[-1] and end < len(lines):
        parts.append(lines[end].replace(escaped, "\0"))
        end += 1
    value, closing, _ = "\n".join(parts).partition(quote)
    name, equals, rest = parts[-1].partition("=")
    opens_another = equals and quote not in name and rest.lstrip().startswith(quote) and rest.count(quote) > 1
    if not closing or (end > at and opens_another):
        return start[1:].removesuffix(quote), at
    return value.replace("\0", quote), end


def secret_values(variables: list[tuple[str, str]]) -> dict[str, str]:
    """By value, its variable's name. Each line of a value counts by itself, as does the password in a URL."""
    found = {}
    for name, value in variables:
        password = value.partition("://")[2].rpartition("@")[0].partition(":")[2]
        parts = value.replace("\\n", "\n").split("\n") if is_secret_name(name) else []
        for part in (password, *parts):
            is_plain = part.lower() in STOCK_VALUES or part.startswith(("${", "$(", "-----"))
            if len(part) >= SHORTEST_SECRET and not is_plain:
                found[part] = name
    return found
