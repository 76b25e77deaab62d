"""`packages`: the folders whose own rule files apply too, and what becomes of their rules."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from nudges.front.paths import within
from nudges.model.area import Area
from nudges.model.event import GIT, STOPS
from nudges.model.rule import Rule, Trigger
from nudges.projects.project import RULE_FILES
from nudges.rules import patterns, values
from nudges.rules.cache import Inputs
from nudges.rules.document import Node
from nudges.rules.problems import ConfigError, Loaded, Problem
from nudges.system import fs

FILE_NAMES = tuple(name for name, reader in RULE_FILES.items() if reader == "native")
ONLY_AT_THE_ROOT = "only the project's own rule file can list packages. Move this key there."
MOST_FOLDERS = 2000  # Every call lists them again, to see whether there is a new package.


def declared(node: Node | None) -> Iterator[tuple[str, int] | ConfigError]:
    """Each glob, with its line."""
    return values.each(node, "packages", lambda item: (glob(values.text(item)), item.line))


def folders(
    globs: Sequence[tuple[str, int]], root: str, inputs: Inputs
) -> tuple[list[str], list[ConfigError]]:
    """Those that the globs match, from the root. As in any list of patterns, the last match decides."""
    found: dict[str, None] = {}
    errors = []
    for written, line in globs:
        if written.startswith("!"):
            found = {folder: None for folder in found if not matches(written[1:], folder)}
            continue
        try:
            matched = list(_expand("", written.split("/"), root, inputs))
        except ConfigError as error:
            errors.append(ConfigError(f'packages: "{written}" {error.message}', line))
            continue
        # `**` matches every folder, so there it takes a rule file to make a package.
        found |= {one: None for one in matched if "**" not in written or _has_rules(one, root, inputs)}
    # A package that is a link is the folder that it leads to.
    real = dict.fromkeys(fs.realpath(fs.join(root, folder)) for folder in found)
    return [fs.relpath(path, root) for path in real if _is_own(path, root)], errors


def matches(written: str, folder: str) -> bool:
    return _fits(written.split("/"), folder.split("/"))


def _fits(parts: Sequence[str], names: Sequence[str]) -> bool:
    if not parts:
        return not names
    if parts[0] == "**":
        return any(_fits(parts[1:], names[start:]) for start in range(len(names) + 1))
    return (
        bool(names)
        and (names[0] == parts[0] or fnmatchcase(names[0], parts[0]))
        and _fits(parts[1:], names[1:])
    )


def spread(part: Loaded, root: str, inputs: Inputs) -> Loaded:
    """With each rule that has `packages` replaced by a copy for every folder that they name."""
    rules: list[Rule] = []
    problems, remarks = list(part.problems), list(part.remarks)
    for rule in part.rules:
        found, errors = folders([(one, rule.line) for one in rule.packages], root, inputs)
        rules += [placed(rule, folder) for folder in found] if rule.packages else [rule]
        problems += (Problem(rule.file, error.line, error.message, rule.name) for error in errors)
        if rule.packages and not (found or errors):
            remarks.append(Problem(rule.file, rule.line, "its `packages` name no folder.", rule.name))
    return part._replace(rules=tuple(rules), problems=tuple(problems), remarks=tuple(remarks))


def refused(part: Loaded) -> Loaded:
    """For a file that is not the project's own: without the rules that have `packages`."""
    wrong = (Problem(one.file, one.line, ONLY_AT_THE_ROOT, one.name) for one in part.rules if one.packages)
    kept = tuple(rule for rule in part.rules if not rule.packages)
    return part._replace(rules=kept, problems=(*part.problems, *wrong))


def placed(rule: Rule, folder: str) -> Rule:
    """The rule as one of that package. Its checks are only for when the package has changed."""
    if rule.changed is None and rule.on(*STOPS, *GIT) == rule.triggers:
        rule = rule._replace(changed=Trigger("edit", (patterns.glob("*"),)))
    return rule.known_as(f"{folder}:{rule.name}")._replace(area=Area(package=folder))


def glob(source: str) -> str:
    body = source.removeprefix("!")
    path = posixpath.normpath(body)
    if path == "." or re.match(r"/|~|\.\.(/|$)", path):
        raise ConfigError(f'"{source}" is not below this folder. Give a path from here, as in packages/*.')
    if posixpath.basename(path) in FILE_NAMES:
        raise ConfigError(f'name the folder, as in "{posixpath.dirname(path)}", and not its rule file.')
    if re.search(r"[{}\\]|, ", path):
        raise ConfigError(
            f'"{source}" is taken as one name. Separate folders with /, and give several as a list.'
        )
    return source.removesuffix(body) + path


def _expand(folder: str, parts: Sequence[str], root: str, inputs: Inputs) -> Iterator[str]:
    if not parts:
        yield folder
        return
    if len(inputs.listings) > MOST_FOLDERS:
        raise ConfigError(
            f"has every call search over {MOST_FOLDERS:,} folders. Narrow it, as in packages/*/*."
        )
    part, names = parts[0], inputs.folders_in(fs.join(root, folder))
    # A wildcard passes over hidden folders, where agents keep their worktrees, and over installed packages.
    visible = [name for name in names if not name.startswith(".") and name != "node_modules"]
    if part == "**":
        yield from _expand(folder, parts[1:], root, inputs)
        for inner in (posixpath.join(folder, name) for name in visible):
            if not fs.islink(fs.join(root, inner)):
                yield from _expand(inner, parts, root, inputs)
        return
    for name in [part] if part in names else [name for name in visible if fnmatchcase(name, part)]:
        yield from _expand(posixpath.join(folder, name), parts[1:], root, inputs)


def _has_rules(folder: str, root: str, inputs: Inputs) -> bool:
    return any(inputs.read(fs.join(root, folder, name)) is not None for name in FILE_NAMES)


def _is_own(path: str, root: str) -> bool:
    """Not a link that leads out, and not another checkout, which is a project of its own."""
    return path != root and within(path, root) and not fs.exists(f"{path}/.git")
