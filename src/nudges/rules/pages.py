"""Reading the Markdown files that become rules: instruction files and learned notes."""

import codecs
import os
import re
from collections.abc import Iterator

from nudges.engine.matching.edits import is_binary
from nudges.front.paths import real, within
from nudges.rules import front_matter
from nudges.rules.cache import Inputs
from nudges.rules.front_matter import Page
from nudges.rules.problems import Problem
from nudges.system import fs
from nudges.workspace import files
from nudges.workspace.tree import OTHERS_FOLDERS

UNDECODED = re.compile("[\ud800-\udfff]")  # What `files.decode` makes of a byte that is not UTF-8.


class Pages:
    def __init__(self, root: str, inputs: Inputs) -> None:
        self.root = root
        self.inputs = inputs
        self.problems: list[Problem] = []
        self.in_utf16: set[str] = set()  # Of the files that have been read.

    def is_inside(self, name: str) -> bool:
        """A cloned repository must not get a file of the person's shown to the model."""
        path = real(fs.join(self.root, name))
        return within(path, self.root) and ".git" not in path.removeprefix(self.root).lower().split("/")

    def names_in(self, folder: str, ending: str) -> Iterator[str]:
        """The files at any depth, whether or not Git ignores them."""
        if not self.is_inside(folder):
            return
        top = fs.join(self.root, folder)
        self.inputs.watch(top)
        for parent, inner, names in os.walk(top):
            inner[:] = sorted(one for one in inner if one not in OTHERS_FOLDERS)
            self.inputs.watch(parent)
            below = fs.relpath(parent, self.root)
            yield from (f"{below}/{name}" for name in sorted(names) if name.endswith(ending))

    def parse(self, name: str, text: str) -> Page:
        page = front_matter.read(text)
        if page.flaw:
            self.problems.append(Problem(name, 0, page.flaw))
        return page

    def text(self, name: str) -> str:
        """`name` is from the root. A file that is gone or that leads out of the project has no text."""
        path = fs.join(self.root, name)
        if not self.is_inside(name):
            return ""
        content = self.inputs.read_while_unchanged(path)
        if content is None and not fs.islink(path):
            return ""
        if not isinstance(content, bytes):
            return self._unreadable(name, f"{content or 'it is a link to nothing'}. Mend that, or remove it")
        text = files.decode(content).replace("\r", "\n")
        if is_binary(text):
            return self._unreadable(name, "it is not text. Save it as UTF-8, or remove it")
        if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            self.in_utf16.add(name)
        if found := UNDECODED.search(text):
            message = "this is not UTF-8, so some of its characters are lost. Save the file as UTF-8."
            self.problems.append(Problem(name, text.count("\n", 0, found.start()) + 1, message))
        return UNDECODED.sub("\ufffd", text)

    def _unreadable(self, name: str, why: str) -> str:
        self.problems.append(Problem(name, 0, f"the file cannot be read: {why}."))
        return ""


def opening(text: str, room: int) -> str:
    """As much as fits into so many bytes, cut at the end of a paragraph, a line or a word."""
    start = text.encode()[:room].decode("utf-8", "ignore")
    if start == text:
        return text
    end = next((at for gap in ("\n\n", "\n", " ") if (at := start.rfind(gap)) > len(start) // 2), len(start))
    return f"{start[:end].rstrip()} …"
