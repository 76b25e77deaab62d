"""Every rule that applies to a project, from all of its files and the person's."""

import itertools
import marshal

from nudges.engine import features
from nudges.engine.prefilter import CompiledRules
from nudges.model.rule import Rule
from nudges.projects.project import NOTES, Project, Source, personal_sources
from nudges.rules import cache, instructions, is_rule_file, notes, packages, wrappers
from nudges.rules.files import RuleFiles
from nudges.rules.formats import claude_hooks, native
from nudges.rules.pages import Pages
from nudges.rules.problems import Loaded, Problem, undo_of
from nudges.system import fs
from nudges.workspace import ast_grep

FOR_THE_PROJECT = (
    "instructions, notes and hooks are for the whole project. Move them to the root's rule file."
)


def load(project: Project, *, remember: bool = False) -> Loaded:
    """What a hook would use, read afresh. With `remember`, the files that parse become the last good ones."""
    files = RuleFiles(project, cache.last_good(project))
    loaded, sources = _assemble(project, files)
    if remember and cache.current(project, search=True) is None:
        cache.save(project, files.inputs, _compiled(loaded, sources), files.good)
    return loaded


def compile_rules(project: Project, *, remember: bool = True) -> CompiledRules:
    """The rules in the form that a hook uses. With `remember`, it is also saved for the next one."""
    files = RuleFiles(project, cache.last_good(project))
    compiled = _compiled(*_assemble(project, files))
    if remember:
        cache.save(project, files.inputs, compiled, files.good)
    return compiled._replace(stamps=files.inputs.seen)


def notifications() -> Loaded:
    """The `notify` rules. No project has a say in them."""
    project = Project("/", tuple(source for source in personal_sources() if source.reader == "native"))
    parts = list(map(RuleFiles(project, {}).read, project.sources))
    usable = [part for part in parts if part.presets] or [native.read("", native.BUILT_IN, personal=True)]
    # A built-in rule has no line. Each file brings a copy, and it stands only if no file has changed it.
    rules = (rule for part in usable for rule in part.rules if rule.action == "notify")
    kept = (rule for rule in rules if rule.line or all(_has_built_in(part, rule.name) for part in usable))
    problems = tuple(problem for part in parts for problem in part.problems)
    return Loaded(tuple({rule.name: rule for rule in kept}.values()), problems)


def _has_built_in(loaded: Loaded, name: str) -> bool:
    return any(rule.name == name and not rule.line for rule in loaded.rules)


def _compiled(loaded: Loaded, sources: list[Source]) -> CompiledRules:
    return CompiledRules(
        packed=tuple(map(cache.pack, loaded.rules)),
        buckets={
            name: marshal.dumps(list(map(tuple, entries)))
            for name, entries in features.index(loaded.rules).items()
        },
        problems=tuple((str(problem), problem.rule) for problem in loaded.problems),
        files=tuple(source.path for source in sources if source.text is None),
        identities=tuple(map(cache.identity, loaded.rules)),
        undo=True if loaded.undo is None and any(map(features.watches_tree, loaded.rules)) else loaded.undo,
    )


def _assemble(project: Project, files: RuleFiles) -> tuple[Loaded, list[Source]]:
    """Also returns the project's sources with those of its packages."""
    own = {source: _read(source, files) for source in project.sources if source.reader != NOTES}
    folders, of_folders = _package_folders(project, own, files)
    in_packages = _of_packages(project, folders, files)
    parts = {source: _without_ousted(part, list(own.values())) for source, part in own.items()} | in_packages
    hooks, remarks = _of_hooks(project, own, files)
    parts |= hooks
    from_pages = _from_pages(list(own.values()), Pages(project.root, files.inputs))

    problems = [problem for part in own.values() for problem in part.problems] + of_folders
    problems += (
        problem for part in (*in_packages.values(), *hooks.values(), from_pages) for problem in part.problems
    )
    if problems:  # Installing ast-grep may mend one.
        for path in ast_grep.locations():
            files.inputs.watch(path)

    paths = [path for path in files.paths if fs.isabs(path)]
    reconciled = _reconciled({**parts, Source(NOTES, NOTES): from_pages})
    rules = [is_rule_file.filled_in(rule, paths, files.root) for rule in reconciled]
    declared = (wrapper for part in parts.values() for wrapper in part.wrappers)
    loaded = Loaded(
        wrappers.known_to(rules, declared),
        tuple(problems),
        files=tuple(files.paths),
        package_folders=tuple(folders),
        hooks=tuple(name for part in own.values() for name in part.hooks),
        remarks=(*(remark for part in own.values() for remark in part.remarks), *remarks),
        undo=undo_of(part.undo for part in parts.values()),
    )
    return loaded, list(parts)


def _read(source: Source, files: RuleFiles) -> Loaded:
    part = files.read(source)
    return packages.refused(part) if source.personal else packages.spread(part, files.root, files.inputs)


def _package_folders(
    project: Project, parts: dict[Source, Loaded], files: RuleFiles
) -> tuple[list[str], list[Problem]]:
    folders: dict[str, None] = {}
    problems: list[Problem] = []
    for source, part in parts.items():
        file = project.label(source.path)
        if source.personal:
            problems += _not_at_the_root(part, file)
        else:
            found, errors = packages.folders(part.packages, files.root, files.inputs)
            folders |= dict.fromkeys(found)
            problems += (Problem(file, error.line, error.message) for error in errors)
    return list(folders), problems


def _of_packages(project: Project, folders: list[str], files: RuleFiles) -> dict[Source, Loaded]:
    parts = {}
    for folder, name in itertools.product(folders, packages.FILE_NAMES):
        if not (path := files.find(fs.join(files.root, folder, name))):
            continue
        source, file = Source(path, "native"), project.label(path)
        part = packages.refused(files.read(source))
        problems = [one._replace(rule=f"{folder}:{one.rule}") if one.rule else one for one in part.problems]
        problems += _not_at_the_root(part, file)
        if part.instructions or part.notes or part.hooks:
            problems.append(Problem(file, 1, FOR_THE_PROJECT))
        rules = tuple(packages.placed(rule, folder) for rule in part.rules)
        parts[source] = part._replace(rules=rules, problems=tuple(problems))
    return parts


def _of_hooks(
    project: Project, own: dict[Source, Loaded], files: RuleFiles
) -> tuple[dict[Source, Loaded], tuple[Problem, ...]]:
    """The rules that Claude Code's hooks become, and the remarks on those."""
    if not (asking := [source for source, part in own.items() if part.hooks]):
        return {}, ()
    if not (path := files.find(fs.join(files.root, claude_hooks.FILE))):
        absent = f"`hooks: claude` finds no {claude_hooks.FILE}."
        return {}, tuple(Problem(project.label(one.path), 0, absent) for one in asking if not one.personal)
    source = Source(path, "claude_hooks")
    part = claude_hooks.in_agents(
        files.read(source), lambda name: files.inputs.read(fs.join(files.root, name))
    )
    return {source: part}, part.remarks


def _from_pages(parts: list[Loaded], pages: Pages) -> Loaded:
    formats = {one for part in parts for one in part.instructions}
    folders = [folder for part in parts for folder in part.notes]
    rules = instructions.rules(formats, pages)
    if notes.OFF not in folders:
        rules += notes.rules(folders, pages)
    return Loaded(tuple(rules), tuple(pages.problems))


def _not_at_the_root(part: Loaded, file: str) -> list[Problem]:
    return [Problem(file, line, packages.ONLY_AT_THE_ROOT) for _, line in part.packages[:1]]


def _without_ousted(part: Loaded, parts: list[Loaded]) -> Loaded:
    """Also without the notifications, which are for the desk."""
    return part._replace(rules=tuple(rule for rule in part.rules if _stands(rule, part, parts)))


def _stands(rule: Rule, part: Loaded, parts: list[Loaded]) -> bool:
    rivals = [other for other in parts if other is not part and rule.preset in other.presets]
    ousted = any(other.rank == "sole" or part.rank == "fallback" for other in rivals)
    return rule.action != "notify" and not ousted


def _reconciled(by_source: dict[Source, Loaded]) -> list[Rule]:
    """A preset that the project and the person use fires once, as the person has it.

    Other namesakes are kept apart, since the journal knows a rule by its name.
    """
    rules = (rule for part in by_source.values() for rule in part.rules)
    personal = {(rule.preset, rule.name) for rule in rules if rule.personal and rule.preset}
    owners: dict[str, Source] = {}  # By a rule's name, the first file that has it.
    kept = []
    for source in sorted(by_source, key=lambda source: (source.reader == NOTES, source.personal)):
        for rule in by_source[source].rules:
            if not rule.personal and (rule.preset, rule.name) in personal:
                continue
            owner = owners.setdefault(rule.name, source)
            if owner == source:
                kept.append(rule)
            elif rule.personal and not owner.personal:
                kept.append(rule._replace(name=f"{rule.name} (personal)"))
            else:
                kept.append(rule.known_as(f"{rule.name} ({fs.basename(source.path)})"))
    return kept
