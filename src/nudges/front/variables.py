"""The variables of an env file, and which values are secret. The engine shares this."""

SHORTEST_SECRET = 8
_SECRET_WORDS = (
    "KEY",
    "KEYS",
    "TOKEN",
    "SECRET",
    "SECRETS",
    "PASSWORD",
    "PASSWD",
    "PASSPHRASE",
    "CREDENTIALS",
)
_SECRET_ENDINGS = ("_PASS", "_PWD", "_PAT", "_AUTH", "_SALT", "_DSN", "APIKEY", "TOKEN", "SECRET", "PASSWORD")
# A name that ends in one of these is of something about a secret.
_ABOUT = (
    "ID NAME PATH FILE DIR URL URI ENDPOINT HOST TYPE PREFIX HEADER ALGORITHM TTL EXPIRY PROVIDER ARN CMD"
)


def is_env_file(name: str) -> bool:
    return name.startswith((".env.", ".env-", ".env_", ".dev.vars")) or name.endswith((".env", ".envrc"))


def is_secret_name(name: str) -> bool:
    name = name.upper()
    words = name.split("_")
    if not (name.endswith(_SECRET_ENDINGS) or any(word in _SECRET_WORDS for word in words)):
        return False
    is_public = "PUBLIC" in words or "PUBLISHABLE" in words or name.startswith("GIT_CONFIG_")
    return not (is_public or words[-1] in _ABOUT.split())


def parse(text: str) -> list[tuple[str, str]]:
    """Each name with its value. A quoted value may have several lines."""
    found, lines = [], iter(text.splitlines())
    for line in lines:
        name, equals, value = line.strip().removeprefix("export ").partition("=")
        name, value = name.strip(), value.strip()
        if not (equals and name.isidentifier()):
            continue
        if (quote := value[:1]) in ("'", '"', "`"):
            parts = [value[1:].replace(f"\\{quote}", "\0")]
            while quote not in parts[-1] and (more := next(lines, None)) is not None:
                parts.append(more)
            value = "\n".join(parts).partition(quote)[0].replace("\0", quote)
        else:
            value = value.partition(" #")[0].rstrip()
        found.append((name, value))
    return found


def secret_values(variables: list[tuple[str, str]]) -> dict[str, str]:
    """By value, its variable's name. Each line of a value counts by itself, as does the password in a URL."""
    found = {}
    for name, value in variables:
        password = value.partition("://")[2].rpartition("@")[0].partition(":")[2]
        parts = value.replace("\\n", "\n").split("\n") if is_secret_name(name) else []
        for part in (password, *parts):
            if len(part) >= SHORTEST_SECRET and not part.startswith(("${", "$(", "-----")):
                found[part] = name
    return found
