"""What a teammate is told whose machine has no nudges on PATH."""

import re
from importlib import metadata

from nudges.install import upgrade

INSTALL = "uv tool install "
# With only these characters, it needs no quoting in any shell, in JSON or in JavaScript.
ADDRESS = r"git\+(?:https|ssh)://(?:git@)?[\w.-]+(?::\d+)?/[\w./@-]+"


def advice(written: str) -> str:
    """It names where to get nudges. If the file that is `written` names a place, all teammates keep that."""
    known = re.search(f"{INSTALL}({ADDRESS}) ", written, re.ASCII)
    address = known[1] if known else _own_address()
    install = f"Run {INSTALL}{address}" if address else f"Run {INSTALL}. in a clone of nudges"
    return f"{install} or, if this project has its own copy, source .venv/bin/activate"


def _own_address() -> str:
    """That of the repository from which this copy came, without any login."""
    sources = (upgrade.source(one) for one in metadata.distributions(name="nudges"))
    address = re.sub(r"(?<=://)(?!git@)[^/]*@", "", next(sources, ""))
    return address if re.fullmatch(ADDRESS, address, re.ASCII) else ""
