"""What a project's or a package's own files say. One that cannot be read says nothing."""

import configparser
import os
import re
import tomllib
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

import yaml

from nudges.agents import jsontext
from nudges.agents.payloads import tables
from nudges.system import fs
from nudges.workspace import files


def _ini(text: str) -> dict[str, Any]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)
    return {name: dict(section) for name, section in parser.items()}


PARSERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys((".json", ".jsonc"), lambda text: jsontext.parse(text).value),
    ".toml": tomllib.loads,
    ".lock": tomllib.loads,
    ".yaml": yaml.safe_load,
    ".cfg": _ini,
    ".ini": _ini,
}
BROKEN = (ValueError, jsontext.BadJson, yaml.YAMLError, configparser.Error, RecursionError)


class Folder:
    def __init__(self, path: str, outer: "Folder | None" = None) -> None:
        self.path = path
        # The packages that contain it and then the root, the nearest first.
        self.outer: list[Folder] = [outer, *outer.outer] if outer else []
        self._parsed: dict[str, Any] = {}

    @cached_property
    def _names(self) -> list[str]:
        try:
            return sorted(os.listdir(self.path))
        except OSError:
            return []

    def find(self, *wildcards: str) -> str:
        """The name of the first of these that is here."""
        return next((name for one in wildcards for name in self._names if fnmatchcase(name, one)), "")

    def text(self, name: str) -> str:
        return files.read(fs.join(self.path, name)) or ""

    def value(self, name: str, *keys: str) -> Any:
        """What stands under these keys in a file of settings, or None."""
        if name not in self._parsed:
            try:
                self._parsed[name] = PARSERS[fs.splitext(name)[1]](self.text(name))
            except BROKEN:
                self._parsed[name] = None
        found = self._parsed[name]
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        return found

    def setting(self, name: str, *keys: str) -> str:
        """The file's name, if it has something under these keys."""
        return "" if self.value(name, *keys) is None else name

    def names(self, name: str, *keys: str) -> set[str]:
        """The first word of each text and each key below these keys, as `ruff` is of `ruff>=0.9`."""
        return {re.split(r"[^\w@/.-]", text.strip().lower())[0] for text in _texts(self.value(name, *keys))}

    @cached_property
    def pre_commit_hooks(self) -> set[str]:
        repositories = tables(self.value(".pre-commit-config.yaml"), "repos")
        return {str(hook.get("id")) for one in repositories for hook in tables(one, "hooks")}


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _texts([*value, *value.values()])
    elif isinstance(value, list):
        for one in value:
            yield from _texts(one)
