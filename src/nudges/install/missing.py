"""What a teammate is told whose machine has no nudges on PATH."""

import re
from importlib import metadata

from nudges.agents import program
from nudges.install import upgrade

# These are also how our words are told from a file's own commands.
INSTALL = "Run uv tool install "
OWN_COPY = " or, if this project has its own copy, source .venv/bin/activate"
# With only these characters, it needs no quoting in any shell, in JSON or in JavaScript.
ADDRESS = r"git\+(?:https|ssh)://(?:git@)?[\w.-]+(?::\d+)?/[\w./@-]+"


def advice(written: str) -> str:
    """It names where to get nudges. If the file that is `written` names a place, all teammates keep that."""
    has_own_copy = OWN_COPY in written if INSTALL in written else "/.venv/" in program.own()
    return how_to_install(written) + OWN_COPY if has_own_copy else how_to_install(written)


def how_to_install(written: str = "") -> str:
    known = re.search(f"{INSTALL}({ADDRESS})", written, re.ASCII)
    return INSTALL + (known[1] if known else _own_address() or ". in a clone of nudges")


def _own_address() -> str:
    """That of the repository from which this copy came, without any login."""
    sources = (upgrade.source(one) for one in metadata.distributions(name="nudges"))
    address = re.sub(r"(?<=://)(?!git@)[^/]*@", "", next(sources, ""))
    return address if re.fullmatch(ADDRESS, address, re.ASCII) else ""
