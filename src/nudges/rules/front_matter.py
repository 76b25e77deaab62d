"""The front matter of a Markdown file, as people write it. Much of that is not YAML, as `globs: **/*.ts`."""

import re
from typing import NamedTuple

from nudges.rules import document
from nudges.rules.problems import ConfigError

# The keys that say when a file applies. To miss one of those changes what the file does.
SCOPE_KEYS = ("paths", "globs", "applyTo", "alwaysApply", "excludeAgent", "error", "shell")
KEYS = (*SCOPE_KEYS, "description", "name", "title", "tags", "symptoms")
SPELLINGS = {key.lower(): key for key in KEYS}
QUOTES = "\"'\u201c\u201d\u2018\u2019"

COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
CODE = re.compile(r"^(```|~~~).*?^\1", re.DOTALL | re.MULTILINE)
OPENING = re.compile(
    rf"(?P<lead>(?:[\s\ufeff]|{COMMENT.pattern}|#[^\n]*)*+)(?P<line>-{{3,}})[^\S\n]*\n", re.DOTALL
)
KEY = re.compile(r"""(\s*)["']?([A-Za-z][\w-]*)["']?[^\S\n]*:""")
SCOPE_LINE = re.compile(rf"^ {{0,3}}({'|'.join(SCOPE_KEYS)}) *[:=]", re.MULTILINE)
WORDS = re.compile(r"\w \w")
# What people type for `---`, and what a word processor makes of it.
DASHES = re.compile(r"^(?:[-+]{2,4}|[\u2013\u2014]-?)[ \t]*$", re.MULTILINE)


class Page(NamedTuple):
    written: dict[str, str]  # By key, all that stands between its colon and the next key.
    body: str
    flaw: str = ""  # Why its front matter cannot be read. The body is then the whole text.
    irregular: frozenset[str] = frozenset()  # The keys that a strict reader, such as an agent's, misses.

    def values(self, key: str) -> list[str]:
        """Its one value, or those of its list."""
        written = self.written.get(key, "")
        found = _as_yaml(written)
        return [one.strip() for one in (_as_meant(written) if found is None else found) if one.strip()]

    def patterns(self, key: str) -> list[str]:
        """One value may also be several, with commas between them."""
        parts = (part for value in self.values(key) for part in _split(value.replace("\n", ",")))
        return list(filter(None, map(_unquoted, parts)))


class Entry(NamedTuple):
    key: str
    is_respelt: bool
    indent: int
    lines: list[str]  # The first is what follows the colon.


def read(text: str) -> Page:
    whole = text.strip()
    opening = OPENING.match(text)
    if not opening:
        return Page({}, whole, _misplaced(whole))
    rest, indent = text[opening.end() :], re.escape(opening["lead"].rpartition("\n")[2].strip("\ufeff"))
    closing = re.search(rf"^(?:{indent}| ?)(?:-{{3,}}|\.\.\.)[^\S\n]*$", rest, re.MULTILINE)
    front = rest[: closing.start()] if closing else rest.lstrip("\n").partition("\n\n")[0]
    entries = _entries(front)
    scoping = [entry.key for entry in entries if entry.key in SCOPE_KEYS]
    headings = COMMENT.sub("", opening["lead"]).replace("\ufeff", "").strip()
    if not scoping and (headings or not closing or _is_text(front, entries)):
        return Page({}, whole, _misplaced(whole))  # Those lines are horizontal rules.
    if not closing or (scoping and _runs_into_text(entries)):
        return Page({}, whole, "its front matter has no closing line. Put a line `---` after the last key.")
    if twice := [key for key in SCOPE_KEYS if scoping.count(key) > 1]:
        return Page({}, whole, f'its front matter has "{twice[0]}" twice. Put the values in one list.')
    body = f"{headings}\n\n{rest[closing.end() :].strip()}"
    written = {entry.key: "\n".join(entry.lines) + "\n" for entry in entries}
    is_fenced = not opening["lead"] and opening["line"] == "---" and "-" in closing[0]
    irregular = (
        entry.key
        for entry in entries
        if not is_fenced or entry.is_respelt or entry.indent != entries[0].indent
    )
    return Page(written, body.strip(), irregular=frozenset(irregular))


def _entries(front: str) -> list[Entry]:
    entries: list[Entry] = []
    for line in front.replace("\xa0", " ").removesuffix("\n").split("\n"):
        if found := KEY.match(line):
            key = SPELLINGS.get(re.sub("[-_]", "", found[2].lower()), found[2])
            entry = Entry(key, key != found[2], len(found[1]), [line[found.end() :]])
            if not entries or not _is_part_of(entries[-1], entry):
                entries.append(entry)
                continue
        if entries:
            entries[-1].lines.append(line)
    return entries


def _is_part_of(above: Entry, entry: Entry) -> bool:
    """Whether a line that looks like a key belongs to the value above it, or is only badly aligned."""
    if entry.indent <= above.indent:
        return False
    value = above.lines[0].strip()
    is_open_quote = value.startswith(("'", '"')) and "".join(above.lines).count(value[0]) == 1
    is_mapping = not value and above.key not in (*SCOPE_KEYS, "description")
    return entry.key not in SCOPE_KEYS or value.startswith(("|", ">")) or is_open_quote or is_mapping


def _is_text(front: str, entries: list[Entry]) -> bool:
    """A sentence such as "Important: never push" has the form of a key and its value."""
    if not entries:
        return bool(front.strip())
    is_sentence = bool(WORDS.search(front)) and not front.lstrip()[0].islower()
    return is_sentence and not any(entry.key in KEYS for entry in entries)


def _runs_into_text(entries: list[Entry]) -> bool:
    """With no closing line, a horizontal rule further down looks like one, and would swallow the text."""
    last = max(at for at, entry in enumerate(entries) if entry.key in SCOPE_KEYS)
    for key, _, indent, (first, *rest) in entries[last:]:
        lines = [line for line in rest if not line.lstrip().startswith("#")]
        margin = [line for line in lines if line[: indent + 1].strip()]
        is_list = not first.partition("#")[0].strip() and all(
            line[indent:].startswith("-") for line in lines if line.strip()
        )
        if not margin or is_list:
            continue
        has_gap = not all(map(str.strip, lines[: lines.index(margin[-1])]))
        is_sentence = any(map(WORDS.search, margin))
        if has_gap or (key in SCOPE_KEYS and is_sentence):
            return True
    return False


def _misplaced(text: str) -> str:
    """What to say of a text without front matter, if its author seems to have meant it to have some."""
    for at, paragraph in enumerate(CODE.sub("", text).split("\n\n")):
        found = SCOPE_LINE.search(paragraph)
        opens_with_globs = found and not at and not found.start() and found[1] not in ("error", "shell")
        if found and (opens_with_globs or DASHES.search(paragraph)):
            advice = f"Write `{found[1]}: ...` between two `---` lines at the top of the file."
            return f'"{found[1]}" is not in front matter. {advice}'
    return ""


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
    if all(re.match(r"-|\*\s", line) for line in lines):
        return [_unquoted(line[1:]) for line in lines]
    text = " ".join(lines)
    if text.startswith("[") and text.endswith("]"):
        return [_unquoted(part) for part in _split(text[1:-1])]
    is_several = "," in text and any(quote in text[1:-1] for quote in QUOTES)
    return [text if is_several else _unquoted(text)]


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
