"""How to upgrade, worked out from how this copy was installed.

No command here names the package alone: in a registry that name is someone else's.
"""

import json
import shlex
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from nudges.system import fs


def has_patterns() -> bool:
    """No installer records which extras were asked for, so this looks for what the extra brings."""
    return any(metadata.distributions(name="ast-grep-cli"))


def commands(
    distribution: metadata.Distribution, python: str, prefix: Path, patterns: bool = False
) -> list[str]:
    """Empty if the installer left no record of the source."""
    origin = _origin(distribution)
    if not (place := source(distribution)):
        return []
    editable = ["--editable"] if origin.get("dir_info", {}).get("editable") else []
    if (prefix / "uv-receipt.toml").exists():
        installer = ["uv", "tool", "install", "--force", "--reinstall"]
    elif (prefix / "pipx_metadata.json").exists():
        installer = ["pipx", "install", "--force"]
    elif (distribution.read_text("INSTALLER") or "").strip() == "uv":
        installer = ["uv", "pip", "install", "--python", python, "--reinstall"]
    else:
        installer = [python, "-m", "pip", "install", "--force-reinstall"]
    install = shlex.join([*installer, *editable, _with_patterns(place) if patterns else place])
    if "dir_info" in origin and Path(place, ".git").exists():
        return [shlex.join(["git", "-C", place, "pull"]), install]
    return [install]


def _with_patterns(source: str) -> str:
    """uv and pipx make the environment anew, and would leave the extra out."""
    return f"nudges[patterns] @ {source}" if "://" in source else f"{source}[patterns]"


def _origin(distribution: metadata.Distribution) -> Any:
    return json.loads(distribution.read_text("direct_url.json") or "{}")


def source(distribution: metadata.Distribution) -> str:
    """The address or the folder that it was installed from. It is empty if there is no record."""
    origin = _origin(distribution)
    url: str = origin.get("url", "")
    folder = origin.get("subdirectory", "")
    if vcs := origin.get("vcs_info"):
        revision = vcs.get("requested_revision", "")
        follows = revision and not vcs.get("commit_id", "").startswith(revision)  # A commit never moves on.
        url = f"{vcs['vcs']}+{url}@{revision}" if follows else f"{vcs['vcs']}+{url}"
    elif url.startswith("file:"):
        return fs.normpath(fs.join(unquote(urlsplit(url).path), folder))
    return f"{url}#subdirectory={folder}" if folder else url
