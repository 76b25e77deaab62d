"""Where a rule applies: in the project at hand, in one of its packages, or in another checkout.

One call may reach several checkouts, and a rule is then judged once for each. Their areas divide the paths
and the commands between them, so that the rule fires once.
"""

from typing import NamedTuple


class Place(NamedTuple):
    name: str  # From the rule's folder, or the whole path of a file outside it.
    path: str
    is_judged: bool = True  # If not, it is another area's to judge, and matches no pattern.
    prefix: str = ""  # What a reader needs in front of `name` to find the file.
    ignores_case: bool = False  # Its file system does, and so do globs.

    @property
    def label(self) -> str:
        return self.prefix + self.name

    def as_folder(self) -> "Place":
        return self._replace(name=f"{self.name}/", path=f"{self.path}/")


class Area(NamedTuple):
    package: str = ""  # Its folder, from the root.
    root: str = ""  # A whole path. Empty is the root of the project that the facts are about.
    root_label: str = ""  # The root, as seen from the project in which the agent stands.
    other_roots: tuple[str, ...] = ()  # What lies in one of these is left to that one.
    takes_the_rest: bool = True  # It also judges what lies under no root at all.
    is_edited: bool = False  # The turn that is ending has edited files here, wherever the agent stands now.

    @property
    def folder(self) -> str:
        """Where the rule's globs start, and where its program runs."""
        return _joined(self.root, self.package)

    @property
    def label(self) -> str:
        """That folder for a reader. It is empty where it goes without saying."""
        return _joined(self.root_label, self.package)

    def contains(self, path: str) -> bool:
        """Whether the path is under this root, and under no other that is nearer to it."""
        return self._nearest_root(path) == self.root

    def covers(self, path: str) -> bool:
        """Whether what happens at this path is for this root's rules to judge, in whatever package."""
        return self.contains(path) or (self.takes_the_rest and self.is_outside(path))

    def is_outside(self, path: str) -> bool:
        return self._nearest_root(path) is None

    def has(self, path: str) -> bool:
        """Whether the path is in the rule's own folder."""
        return self.contains(path) and below(path, self.folder) is not None

    def place(self, path: str) -> Place:
        if not self.has(path):
            return Place(path, path, self.takes_the_rest and self.is_outside(path))
        return Place(below(path, self.folder) or ".", path, prefix=self.label and f"{self.label}/")

    def _nearest_root(self, path: str) -> str | None:
        holding = [root for root in (self.root, *self.other_roots) if below(path, root) is not None]
        return max(holding, key=len, default=None)


WHOLE_PROJECT = Area()


def is_absolute(path: str) -> bool:
    return path.startswith("/") or path[1:3] == ":/"


def below(path: str, folder: str) -> str | None:
    """The rest of a path that is in the folder. Without real files, "" and "." are the project's root."""
    if folder in ("", "."):
        return None if is_absolute(path) or path.partition("/")[0] in ("", "..", "~") else path
    start = folder.rstrip("/") + "/"
    return path[len(start) :] if f"{path}/".startswith(start) else None


def _joined(folder: str, name: str) -> str:
    return f"{folder.rstrip('/')}/{name}" if folder and name else folder or name
