"""Reading each of a project's rule files, or its last good content while it does not parse."""

import importlib
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from nudges.front.paths import real, within
from nudges.projects.project import Project, Source
from nudges.rules import document
from nudges.rules.cache import Inputs
from nudges.rules.formats import native
from nudges.rules.problems import ConfigError, Loaded, Problem
from nudges.system import fs

T = TypeVar("T")

STILL_IN_FORCE = " Until then its last good rules stay in force."
NO_RULE_FILE = "this leads to a file outside the project that is no rule file. Point it at one, or remove it."


class RuleFiles:
    def __init__(self, project: Project, last_good: Mapping[str, bytes]) -> None:
        self.inputs = Inputs(project)
        self.good: dict[str, bytes] = {}  # By path, the contents that the rules came from.
        self.paths: dict[str, None] = {}  # Of all that were found.
        self._last_good = last_good
        # A worktree may have borrowed its rule files, and the packages are then beside those.
        own = [source.path for source in project.sources if source.reader == "native" and not source.personal]
        self.root = fs.dirname(own[0]) if own else project.root
        self._project = project
        is_worktrees = project.main_checkout != project.git_root and within(self.root, project.git_root)
        below = self.root.removeprefix(project.git_root)
        self._main_root = project.main_checkout + below if is_worktrees else self.root

    def find(self, path: str) -> str:
        """The path if there is a file. A worktree lacks what is not committed, and borrows that."""
        paths = [path]
        if self._main_root != self.root:
            paths.append(fs.normpath(fs.join(self._main_root, fs.relpath(path, self.root))))
        return next((one for one in paths if "\0" not in one and self.inputs.read(one) is not None), "")

    def read(self, source: Source) -> Loaded:
        reader = importlib.import_module(f"nudges.rules.formats.{source.reader}")
        file = self._project.label(source.path)

        def parse(text: str) -> Loaded:
            if reader is native:
                return native.read(text, file, source.personal, partial(self._shared, source, source.path))
            loaded: Loaded = reader.read(text, file, source.personal)
            return loaded

        loaded, error = self._parsed(source.path, parse)
        loaded = loaded or Loaded()
        if error:
            message = error.message + STILL_IN_FORCE if loaded.rules or loaded.packages else error.message
            holds = getattr(reader, "HOLDS_WHEN_BROKEN", False)
            return loaded._replace(problems=(Problem(file, error.line or 1, message, holds=holds),))
        is_empty = not (loaded.rules or loaded.packages or any(problem.rule for problem in loaded.problems))
        if is_empty and loaded.problems and not source.personal and self._leads_out(source.path):
            self.good.pop(source.path, None)
            return Loaded(problems=(Problem(file, 1, NO_RULE_FILE),))
        return loaded

    def _shared(self, source: Source, user: str, written: str) -> native.Shared:
        """The file that the one at the path `user` names so."""
        path = self.find(fs.normpath(fs.join(fs.dirname(user), fs.expanduser(written))))
        if not path:
            raise ConfigError(f"{written} does not exist. Correct the path, or install whatever brings it.")
        file = self._project.label(real(path))
        sections, error = self._parsed(path, native.sections_of)
        if sections and self._leads_out(path) and not sections.keys() & native.SECTIONS:
            self.good.pop(path, None)
            raise ConfigError(NO_RULE_FILE)
        problems: tuple[Problem, ...] = ()
        if error:
            message = error.message + STILL_IN_FORCE if sections else error.message
            problems = (Problem(file, error.line or 1, message),)
        # A worktree has its own copy of a file in the project, and its rules are still the same ones.
        root = "" if source.personal else self._root_of(path)
        name = f"./{fs.relpath(real(path), root)}" if root else real(path)
        return native.Shared(name, file, sections or {}, partial(self._shared, source, real(path)), problems)

    def _parsed(self, path: str, parse: Callable[[str], T]) -> tuple[T | None, ConfigError | None]:
        content, last_good = self.inputs.read(path), self._last_good.get(path)
        self.paths[path] = None
        if last_good is not None:
            self.good[path] = last_good
        try:
            if isinstance(content, str):
                raise ConfigError(f"the file cannot be read: {content}. Check its permissions.")
            result = parse(document.decode(content or b""))
        except ConfigError as error:
            try:
                return (None if last_good is None else parse(document.decode(last_good))), error
            except ConfigError:  # An earlier version of nudges took it.
                return None, error
        if content:  # An editor empties a file before it writes it, and may then get only halfway.
            self.good[path] = content
        return result, None

    def _leads_out(self, path: str) -> bool:
        """What is in such a file may be private, so neither the cache nor a message gets any of it."""
        return fs.isabs(path) and not self._root_of(path)

    def _root_of(self, path: str) -> str:
        return next((root for root in (self.root, self._main_root) if within(real(path), root)), "")
