"""Every rule that applies to a project, from all of its files and the person's."""

from __future__ import annotations

import importlib
from collections.abc import Mapping

from nudges import cache
from nudges.config import document
from nudges.config.formats import native
from nudges.config.problems import ConfigError, Loaded, Problem
from nudges.core.rule import Rule
from nudges.project import Project, Source, personal_sources


def load(project: Project, *, remember: bool = False) -> Loaded:
    """What a hook would use, read afresh. With `remember`, the files that parse become the last good ones."""
    if remember:
        cache.rulebook(project)
    return assemble(project, cache.read_sources(project), cache.last_good(project))[0]


def notifications() -> Loaded:
    """The `notify` rules. No project has a say in them."""
    project = Project("/", tuple(source for source in personal_sources() if source.reader == "native"))
    loaded = Loaded()
    for path, content in cache.read_sources(project).items():
        loaded = _read(project, Source(path, "native", personal=True), content, None)[0]
    rules = loaded.rules if loaded.presets else native.read("", native.BUILT_IN, personal=True).rules
    return loaded.replace(rules=tuple(rule for rule in rules if rule.action == "notify"))


def assemble(
    project: Project, contents: Mapping[str, bytes | str], last_good: Mapping[str, bytes]
) -> tuple[Loaded, dict[str, bytes]]:
    """Also returns, by path, the contents that the rules came from."""
    parts: list[Loaded] = []
    used: dict[str, bytes] = {}
    for source in project.sources:
        loaded, good = _read(project, source, contents[source.path], last_good.get(source.path))
        parts.append(loaded)
        if good is not None:
            used[source.path] = good
    rules = [rule for part in parts for rule in part.rules if _stands(rule, part, parts)]
    return Loaded(_reconciled(rules), tuple(problem for part in parts for problem in part.problems)), used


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
        message = error.message + " Until then its last good rules stay in force." * bool(earlier.rules)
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
