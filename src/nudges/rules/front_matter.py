"""The front matter of a Markdown file, as people write it. Much of that is not YAML, as `globs: **/*.ts`."""

import re
from typing import NamedTuple

from nudges.rules import document
from nudges.rules.problems import ConfigError

FENCED = re.compile(r"\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
KEY = re.compile(r"""^["']?([A-Za-z][\w-]*)["']?[ \t]*:""", re.MULTILINE)
QUOTES = "\"'\u201c\u201d\u2018\u2019"


class Page(NamedTuple):
    written: dict[str, str]  # By key, all that stands between its colon and the next key.
    body: str

    def values(self, key: str) -> list[str]:
        """Its one value, or those of its list."""
        written = self.written.get(key, "")
        found = _as_yaml(written)
        return [one.strip() for one in (_as_meant(written) if found is None else found) if one.strip()]

    def patterns(self, key: str) -> list[str]:
        """One value may also be several, with commas between them."""
        parts = (part for value in self.values(key) for part in _split(value.replace("\n", ",")))
        return list(filter(None, map(_unquoted, parts)))


def read(text: str) -> Page:
    fenced = FENCED.match(text)
    if not fenced:
        return Page({}, text.strip())
    before, *parts = KEY.split(fenced[1])
    if before.strip() and not parts:  # It is text between two horizontal rules.
        return Page({}, text.strip())
    return Page(dict(zip(parts[::2], parts[1::2], strict=True)), text[fenced.end() :].strip())


def _as_yaml(written: str) -> list[str] | None:
    try:
        top = document.parse(f"key: {written}")
    except ConfigError:
        return None
    node = top.value.get("key") if isinstance(top.value, dict) else None
    nodes = node.value if node and isinstance(node.value, list) else [node]
    if any(one is None or one.flaw or isinstance(one.value, list | dict) for one in nodes):
        return None
    return [str(one.value or "") for one in nodes if one]


def _as_meant(written: str) -> list[str]:
    lines = [
        line.strip() for line in written.splitlines() if line.strip() and not line.lstrip().startswith("#")
    ]
    lines = [re.sub(r"\s+#\s.*", "", line) for line in lines]
    if all(line.startswith("- ") for line in lines):
        return [_unquoted(line[2:]) for line in lines]
    text = " ".join(lines)
    if text.startswith("[") and text.endswith("]"):
        return [_unquoted(part) for part in _split(text[1:-1])]
    return [text if "," in text else _unquoted(text)]


def _split(text: str) -> list[str]:
    """At each comma that is not between braces."""
    parts, depth = [""], 0
    for letter in text:
        depth = max(0, depth + (letter == "{") - (letter == "}"))
        if letter == "," and not depth:
            parts.append("")
        else:
            parts[-1] += letter
    return parts


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] in QUOTES and text[-1] in QUOTES else text
