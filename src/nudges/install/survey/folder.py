"""What a project's or a package's own files say. One that cannot be read says nothing."""

import json
import os
import tomllib
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

import yaml

from nudges.system import fs
from nudges.workspace import files

PARSERS: dict[str, Callable[[str], Any]] = {
    ".json": json.loads,
    ".toml": tomllib.loads,
    ".yaml": yaml.safe_load,
}


class Folder:
    def __init__(self, path: str, root: "Folder | None" = None) -> None:
        self.path = path
        self.root = root or self

    @cached_property
    def _names(self) -> list[str]:
        try:
            return sorted(os.listdir(self.path))
        except OSError:
            return []

    def find(self, *wildcards: str) -> str:
        """The first of these that is here."""
        return next((one for one in wildcards if any(fnmatchcase(name, one) for name in self._names)), "")

    def text(self, name: str) -> str:
        return files.read(fs.join(self.path, name)) or ""

    def value(self, name: str, *keys: str) -> Any:
        """What stands under these keys in a JSON, TOML or YAML file, or None."""
        try:
            found: Any = PARSERS[fs.splitext(name)[1]](self.text(name))
        except (ValueError, yaml.YAMLError, RecursionError):
            return None
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        return found

    def setting(self, name: str, *keys: str) -> str:
        """The file's name, if it has something under these keys."""
        return "" if self.value(name, *keys) is None else name
