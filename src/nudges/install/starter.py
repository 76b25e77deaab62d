"""The first rule files, and the schema that editors check them against."""

import itertools
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from nudges import system
from nudges.install import changes
from nudges.install.changes import Change, Plan
from nudges.install.survey import hooks, packages, tools
from nudges.install.survey.folder import Folder
from nudges.install.survey.tools import Suggestion
from nudges.model.rule import Rule
from nudges.projects.project import Project
from nudges.rules.load import load
from nudges.rules.packages import FILE_NAMES
from nudges.rules.schema import schema
from nudges.system import fs

SCHEMA_FILE = ".nudges.schema.json"
ABOUT = "# `nudges docs` explains rules, `nudges presets` lists presets, `nudges test` runs the examples."
TURN_ON = "# These run programs. To turn one on, remove the # before its lines, and run `nudges trust`."
EXAMPLE = Suggestion(
    "use-pnpm",
    "an example",
    ("shell: npm install", "rewrite: pnpm install", "examples: {fires: [npm i zod], quiet: [pnpm install]}"),
)


class Starter(NamedTuple):
    """One rule file to be written."""

    path: str
    suggestions: Sequence[Suggestion]
    packages: Mapping[str, str] = {}  # By glob, the reason for it.
    hooks: Sequence[Rule] = ()  # Those of Claude Code.

    @property
    def presets(self) -> list[Suggestion]:
        return [one for one in self.suggestions if not one.keys]

    @property
    def programs(self) -> list[Suggestion]:
        return [one for one in self.suggestions if one.keys]


def wanted(project: Project, *, personal: bool, force: bool) -> list[Starter]:
    """The root's comes first. A package gets one only for what the root's does not cover."""
    if not force and (any(source.personal for source in project.sources) if personal else project.has_rules):
        return []
    path = _path(project, personal)
    if personal:
        return [Starter(path, tools.for_everyone())]
    root = Folder(project.root)
    globs, names = packages.find(project, root)
    at_the_root = [*tools.for_everyone(), *tools.of(root)]
    found = hooks.find(root)
    already_run = hooks.text_of(found, root)

    def needed(suggestions: Sequence[Suggestion]) -> list[Suggestion]:
        return [one for one in suggestions if not hooks.is_run_by(one, already_run)]

    starters = [Starter(path, needed(at_the_root), globs, found)]
    for folder in (Folder(fs.join(project.root, name), root) for name in names):
        own = [one for one in needed(tools.of(folder)) if not tools.is_covered(one, at_the_root)]
        if own and not folder.find(*FILE_NAMES):
            starters.append(Starter(fs.join(folder.path, FILE_NAMES[0]), own))
    return starters


def unused_hooks(project: Project) -> tuple[str, ...]:
    """What to tell a project that keeps its rule file, if that does not take Claude Code's hooks."""
    found = hooks.find(Folder(project.root))
    if not found or load(project).hooks:
        return ()
    return (f"{hooks.reason(found)}. For that, add `{hooks.KEY}` to your rule file.",)


def plan(
    project: Project, starters: Sequence[Starter], *, personal: bool, force: bool, with_programs: bool
) -> Plan:
    path = _path(project, personal)
    old = changes.read(path) if fs.isfile(path) else None
    described = Change(fs.join(fs.dirname(path), SCHEMA_FILE), lambda _: json.dumps(schema()) + "\n")
    if not starters:
        return Plan(
            (described,) if SCHEMA_FILE in (old or "") else (), () if personal else unused_hooks(project)
        )
    texts = {one.path: "\n".join(_lines(one, described.path, with_programs)) + "\n" for one in starters}
    written = Plan((described, *(_writing(where, text, force) for where, text in texts.items())))
    if old in (None, texts[path]):
        return written
    names = (f"{path}.bak{number or ''}" for number in itertools.count())
    backup = next(name for name in names if not fs.lexists(name))
    note = f"Your earlier rules are in {project.label(backup)}."
    return Plan((Change(backup, lambda _: old, mode=os.stat(path).st_mode & 0o777),), (note,)) + written


def _path(project: Project, personal: bool) -> str:
    return fs.join(system.xdg("CONFIG") if personal else project.root, FILE_NAMES[0])


def _writing(path: str, text: str, force: bool) -> Change:
    return Change(path, lambda now: text if force or now is None else now)


def _lines(starter: Starter, schema_path: str, with_programs: bool) -> Iterator[str]:
    yield f"# yaml-language-server: $schema={fs.relpath(schema_path, fs.dirname(starter.path))}"
    yield ABOUT
    if starter.presets:
        yield "use:"
        yield from (f"  - {one.name} # {one.why}" for one in starter.presets)
    if starter.packages:
        yield "\npackages:"
        yield from (
            f"  - {json.dumps(glob, ensure_ascii=False)} # {why}" for glob, why in starter.packages.items()
        )
    yield ""
    if (starter.programs or starter.hooks) and not with_programs:
        yield TURN_ON
    if starter.hooks:
        yield f"{'' if with_programs else '# '}{hooks.KEY} # {hooks.reason(starter.hooks)}\n"
    yield "rules:"
    start = "  " if starter.programs and with_programs else "  # "
    for number, rule in enumerate(starter.programs or [EXAMPLE]):
        if number:
            yield ""
        yield f"{start}{rule.name}: # {rule.why}"
        yield from (f"{start}  {key}" for key in rule.keys)
