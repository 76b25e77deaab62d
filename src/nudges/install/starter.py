"""The first rule file."""

import itertools
import os
import posixpath
import re
from collections.abc import Collection, Iterator, Sequence

from nudges import system
from nudges.install import changes, exclude, schema_file
from nudges.install.changes import Change, Plan
from nudges.install.survey import findings, hooks, packages, sharing
from nudges.install.survey.findings import Findings
from nudges.install.survey.folder import Folder
from nudges.install.survey.suggestion import Suggestion, listed
from nudges.projects.project import Project
from nudges.rules import requires
from nudges.rules.formats import native
from nudges.rules.load import load
from nudges.rules.packages import FILE_NAMES
from nudges.system import fs

ABOUT = "# Rules for coding agents. `nudges docs` explains them, and `nudges presets` lists the presets."
TURN_ON = "# To turn this on, remove the # before its lines, and run `nudges trust`."
AS_IT_IS = "# prettier-ignore"  # Or the project's own format check would fail for the quotes and the lists.
EXAMPLE = (
    "use-pnpm: # an example",
    "  shell: npm install",
    "  rewrite: pnpm install",
    "  examples: {fires: [npm i zod], quiet: [pnpm install]}",
)
WIDTH = 104


def wanted(project: Project, *, personal: bool, force: bool) -> Findings | None:
    """None if there is a rule file already, and it stays."""
    if not force and (any(source.personal for source in project.sources) if personal else project.has_rules):
        return None
    return Findings() if personal else findings.of(project)


def path_of(project: Project, *, personal: bool) -> str:
    return fs.join(system.xdg("CONFIG") if personal else project.root, FILE_NAMES[0])


def kept(project: Project, scope: str) -> Plan:
    """For a rule file that is there already."""
    personal = scope == "user"
    folder = fs.dirname(path_of(project, personal=personal))
    plan = schema_file.install(project, folder) if schema_file.is_used(folder) else Plan()
    if scope == "project":  # `init --local` may have written it.
        plan += exclude.plan(project, path_of(project, personal=False), hide=False)
    if personal or not (found := hooks.find(Folder(project.root))) or load(project).hooks:
        return plan
    return plan + Plan(notes=(f"{hooks.reason(found)}. For that, add `{hooks.KEY}` to your rule file.",))


def plan(project: Project, scope: str, text: str, *, force: bool) -> Plan:
    path = path_of(project, personal=scope == "user")
    old = changes.read(path) if fs.isfile(path) else None
    written = Plan((Change(path, lambda now: text if force or now is None else now),))
    written += schema_file.install(project, fs.dirname(path))
    if scope != "user" and not exclude.is_tracked(project, path):
        written += exclude.plan(project, path, hide=scope == "local")
    if old in (None, text):
        return written
    names = (f"{path}.bak{number or ''}" for number in itertools.count())
    backup = next(name for name in names if not fs.lexists(name))
    note = f"Your earlier rules are in {project.label(backup)}."
    return Plan((Change(backup, lambda _: old, mode=os.stat(path).st_mode & 0o777),), (note,)) + written


def text(found: Findings, project: Project, chosen: Collection[Suggestion], *, with_hooks: bool) -> str:
    """The programs that are not `chosen` are written as comments."""
    sections = [[f'requires: "{requires.for_this_version()}"']]
    sections.append(["use:", *(f"  - {one.name} # {one.why}" for one in found.presets)])
    if found.packages:
        sections.append(
            _wrapped(f"packages: {listed(packages.globs_for(project, found.packages, is_exact=False))}")
        )
    if found.hooks:
        key = f"{hooks.KEY} # {hooks.reason(found.hooks)}"
        sections.append([key] if with_hooks else [TURN_ON, f"# {key}"])
    blocks = [*_limited_presets(found.presets, project), *_programs(found.programs, chosen, project)]
    blocks = blocks or [[f"# {line}" for line in EXAMPLE]]
    sections.append(["rules:", "\n\n".join("\n".join(f"  {line}" for line in block) for block in blocks)])
    if found.formats_yaml:
        sections = [lines if lines[0] == TURN_ON else [AS_IT_IS, *lines] for lines in sections]
    header = [f"# yaml-language-server: $schema={schema_file.NAME}", ABOUT]
    return "\n\n".join("\n".join(lines) for lines in (header, *sections)) + "\n"


def _limited_presets(presets: Sequence[Suggestion], project: Project) -> Iterator[list[str]]:
    """The overrides that keep each preset to the packages which it suits."""
    for preset in (one for one in presets if one.packages):
        limit = [f"  {line}" for line in _wrapped(_packages(preset.packages, project))]
        yield [line for name in native.preset_rules(preset.name) for line in (f"{name}:", *limit)]


def _programs(
    programs: Sequence[Suggestion], chosen: Collection[Suggestion], project: Project
) -> Iterator[list[str]]:
    """Tests that were asked about apart share a rule if they have had the same answer."""
    names: set[str] = set()
    for is_on in (True, False):
        for one in sharing.merged(one._replace(script="") for one in programs if (one in chosen) == is_on):
            names.add(name := next(name for name in _names(one) if name not in names))
            keys = [_packages(sorted(one.packages), project), *one.keys] if one.packages else one.keys
            lines = [f"{name}: # {one.why}", *(f"  {line}" for key in keys for line in _wrapped(key))]
            yield lines if is_on else [TURN_ON, *(f"# {line}" for line in lines)]


def _names(one: Suggestion) -> Iterator[str]:
    place = re.sub(r"\W+", "-", posixpath.basename(one.packages[0])) if len(one.packages) == 1 else "packages"
    name = f"{one.name}-in-{place.strip('-')}" if one.packages else one.name
    yield name
    yield from (f"{name}-{number}" for number in itertools.count(2))


def _packages(folders: Sequence[str], project: Project) -> str:
    return f"packages: {listed(packages.globs_for(project, folders))}"


def _wrapped(key: str) -> list[str]:
    """A long list goes on in further lines."""
    if not key.endswith('"]'):
        return [key]
    first, *items = key.replace('", "', '",\0"').split("\0")
    lines = [first]
    for item in items:
        if len(lines[-1]) + len(item) < WIDTH:
            lines[-1] += f" {item}"
        else:
            lines.append(f"  {item}")
    return lines
