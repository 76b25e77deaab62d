"""Every rule that applies to a project, from all of its files and the person's."""

from __future__ import annotations

import importlib
import marshal
from collections.abc import Mapping

from nudges import cache
from nudges.config import document, wrappers
from nudges.config.formats import native
from nudges.config.problems import ConfigError, Loaded, Problem
from nudges.core import features
from nudges.core.rule import Rule
from nudges.project import Project, Source, personal_sources


def load(project: Project, *, remember: bool = False) -> Loaded:
    """What a hook would use, read afresh. With `remember`, the files that parse become the last good ones."""
    if remember and cache.current(project) is None:
        compile_rules(project)
    return _assemble(project, cache.read_sources(project), cache.last_good(project))[0]


def compile_rules(project: Project) -> cache.Rulebook:
    """The rules in the form that a hook uses, which is also saved for the next one."""
    contents = cache.read_sources(project)
    loaded, good = _assemble(project, contents, cache.last_good(project))
    book = cache.Rulebook(
        packed=tuple(map(cache.pack, loaded.rules)),
        buckets={name: marshal.dumps(entries) for name, entries in features.index(loaded.rules).items()},
        problems=tuple((str(problem), problem.rule) for problem in loaded.problems),
    )
    cache.save(project, contents, book, good)
    return book


def notifications() -> Loaded:
    """The `notify` rules. No project has a say in them."""
    project = Project("/", tuple(source for source in personal_sources() if source.reader == "native"))
    contents = cache.read_sources(project)
    parts = [_read(project, source, contents[source.path], None)[0] for source in project.sources]
    usable = [part for part in parts if part.presets] or [native.read("", native.BUILT_IN, personal=True)]
    # A built-in rule has no line. Each file brings a copy, and it stands only if no file has changed it.
    rules = (rule for part in usable for rule in part.rules if rule.action == "notify")
    kept = (rule for rule in rules if rule.line or all(_has_built_in(part, rule.name) for part in usable))
    problems = tuple(problem for part in parts for problem in part.problems)
    return Loaded(tuple({rule.name: rule for rule in kept}.values()), problems)


def _has_built_in(loaded: Loaded, name: str) -> bool:
    return any(rule.name == name and not rule.line for rule in loaded.rules)


def _assemble(
    project: Project, contents: Mapping[str, bytes | str], last_good: Mapping[str, bytes]
) -> tuple[Loaded, dict[str, bytes]]:
    """Also returns, by path, the contents that the rules came from."""
    parts: list[Loaded] = []
    used: dict[str, bytes] = {}
    declared: list[str] = []
    for source in project.sources:
        loaded, good = _read(project, source, contents[source.path], last_good.get(source.path))
        parts.append(loaded)
        if good is not None:
            used[source.path] = good
            # An empty file has no wrappers, although its last good content is kept.
            if source.reader == "native" and contents[source.path]:
                declared += native.wrappers_of(document.decode(good))
    rules = [rule for part in parts for rule in part.rules if _stands(rule, part, parts)]
    problems = tuple(problem for part in parts for problem in part.problems)
    return Loaded(wrappers.known_to(_reconciled(rules), declared), problems), used


def _read(
    project: Project, source: Source, content: bytes | str, last_good: bytes | None
) -> tuple[Loaded, bytes | None]:
    reader = importlib.import_module(f"nudges.config.formats.{source.reader}")
    file = project.label(source.path)
    try:
        if isinstance(content, str):
            raise ConfigError(f"the file cannot be read: {content}. Check its permissions.")
        # An editor empties a file before it writes it, and may then get only halfway.
        return reader.read(document.decode(content), file, source.personal), content or last_good
    except ConfigError as error:
        earlier, good = (Loaded(), None) if last_good is None else _read(project, source, last_good, None)
        message = error.message
        if earlier.rules:
            message += " Until then its last good rules stay in force."
        holds = getattr(reader, "HOLDS_WHEN_BROKEN", False)
        return earlier.replace(problems=(Problem(file, error.line or 1, message, holds=holds),)), good


def _stands(rule: Rule, part: Loaded, parts: list[Loaded]) -> bool:
    rivals = [other for other in parts if other is not part and rule.preset in other.presets]
    ousted = any(other.rank == "sole" or part.rank == "fallback" for other in rivals)
    return rule.action != "notify" and not ousted


def _reconciled(rules: list[Rule]) -> tuple[Rule, ...]:
    """A preset that both use fires once, as the person has it. Other namesakes are kept apart."""
    personal = {(rule.preset, rule.name) for rule in rules if rule.personal and rule.preset}
    kept = [rule for rule in rules if rule.personal or (rule.preset, rule.name) not in personal]
    taken = {rule.name for rule in kept if not rule.personal}
    return tuple(
        r.replace(name=f"{r.name} (personal)") if r.personal and r.name in taken else r for r in kept
    )
