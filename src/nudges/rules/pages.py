"""Reading the Markdown files that become rules: instruction files and learned notes."""

from nudges.engine.matching.edits import is_binary
from nudges.front.paths import real, within
from nudges.rules import front_matter
from nudges.rules.cache import Inputs
from nudges.rules.front_matter import Page
from nudges.rules.problems import Problem
from nudges.system import fs
from nudges.workspace import files


class Pages:
    def __init__(self, root: str, inputs: Inputs) -> None:
        self.root = root
        self.inputs = inputs
        self.problems: list[Problem] = []

    def is_inside(self, name: str) -> bool:
        """A cloned repository must not get a file of the person's shown to the model."""
        path = real(fs.join(self.root, name))
        return within(path, self.root) and ".git" not in path.removeprefix(self.root).lower().split("/")

    def read(self, name: str) -> Page | None:
        """`name` is from the root. A file that is gone or that leads out of the project is passed over."""
        path = fs.join(self.root, name)
        if not self.is_inside(name):
            return None
        content = self.inputs.read_while_unchanged(path)
        if content is None and not fs.islink(path):
            return None
        if not isinstance(content, bytes):
            return self._unreadable(name, f"{content or 'it is a link to nothing'}. Mend that, or remove it")
        text = files.decode(content).replace("\r", "\n").encode("utf-8", "replace").decode()
        if is_binary(text):
            return self._unreadable(name, "it is not text. Save it as UTF-8, or remove it")
        return front_matter.read(text)

    def _unreadable(self, name: str, why: str) -> Page | None:
        self.problems.append(Problem(name, 0, f"the file cannot be read: {why}."))
        return None


def opening(text: str, room: int) -> str:
    """As much as fits into so many bytes, cut at the end of a paragraph, a line or a word."""
    start = text.encode()[:room].decode("utf-8", "ignore")
    if start == text:
        return text
    end = next((at for gap in ("\n\n", "\n", " ") if (at := start.rfind(gap)) > len(start) // 2), len(start))
    return f"{start[:end].rstrip()} …"
