"""The rules of all the projects that a call reaches, each with the area in which it applies."""

from collections.abc import Iterator, Mapping, Sequence

from nudges.engine import features
from nudges.engine.prefilter import CompiledRules
from nudges.front.paths import within
from nudges.model.area import Area
from nudges.model.rule import Rule
from nudges.projects.call import CallProjects
from nudges.projects.project import Project
from nudges.system import fs

Identity = tuple[str, bytes]  # A rule's name and checksum.
Identified = Sequence[tuple[Identity, Rule]]


def in_force(
    call: CallProjects,
    rule_sets: Mapping[Project, CompiledRules],
    chosen: Mapping[Project, Sequence[int]],
    edited: Sequence[str] = (),
) -> list[Rule]:
    """`chosen` are the positions of the rules that the prefilter has let through.

    At a stop, `edited` are the roots of the projects in which the turn has edited files.
    """
    known = {project: _identified(compiled, chosen[project]) for project, compiled in rule_sets.items()}
    if any(features.action_of(rule).inserts for rules in known.values() for _, rule in rules):
        # A rewrite may wake the rules of another project, which that one's prefilter cannot know.
        known = {
            project: _identified(compiled, range(len(compiled.packed)))
            for project, compiled in rule_sets.items()
        }
    return list(_Layout(call, rule_sets, edited).placed(known))


def problems(call: CallProjects, rule_sets: Mapping[Project, CompiledRules]) -> list[tuple[str, str]]:
    """Those of all the rule files. A worktree's copy of a file has no problem of its own to tell of."""
    told = list(rule_sets[call.home].problems)
    for project, compiled in rule_sets.items():
        told += (
            (f"in {project.root}, {text}", rule)
            for text, rule in compiled.problems
            if (text, rule) not in told
        )
    return told


def _identified(compiled: CompiledRules, positions: Sequence[int]) -> Identified:
    identities = compiled.identities
    return list(zip((identities[position] for position in positions), compiled.rules(positions), strict=True))


class _Layout:
    """Where the projects lie, and so which of them has a say over which files."""

    def __init__(
        self, call: CallProjects, rule_sets: Mapping[Project, CompiledRules], edited: Sequence[str]
    ) -> None:
        self._call = call
        self._edited = edited
        self._rules = {project: set(compiled.identities) for project, compiled in rule_sets.items()}
        self._names = {project: {name for name, _ in rules} for project, rules in self._rules.items()}
        self._identities = {project: project.identity for project in call.all}
        # The person's own rules judge each file once, from the nearest of these.
        self._starts = [one for one in call.all if one is call.home or not call.is_nested(one)]

    def placed(self, known: Mapping[Project, Identified]) -> Iterator[Rule]:
        call = self._call
        for project in call.all:
            for identity, rule in known[project]:
                if not rule.personal:
                    named = self._with_unique_name(rule, identity, project)
                    yield self._with_area(project, named, self._area(project, rule))
                elif project in self._starts:
                    area = self._area_beside(project, self._starts, takes_the_rest=project is call.home)
                    yield self._with_area(project, rule, area)
            for own in call.own:
                if own is not project and self._are_twins(own, project):
                    yield from self._lent(known[own], own, project)

    def _lent(self, rules: Identified, own: Project, worktree: Project) -> Iterator[Rule]:
        """The session's own rules go with it into a worktree, whose rule file may be an older one."""
        for identity, rule in rules:
            if self._is_lent(rule, identity, worktree):
                area = self._area(worktree, rule)._replace(takes_the_rest=False)
                yield self._with_area(worktree, self._with_unique_name(rule, identity, own), area)

    def _is_lent(self, rule: Rule, identity: Identity, worktree: Project) -> bool:
        """The worktree's own version of a rule takes its place, except that no guard may get weaker."""
        if rule.personal or identity in self._rules[worktree]:
            return False
        return _is_guard(rule) or rule.name not in self._names[worktree]

    def _area(self, project: Project, rule: Rule) -> Area:
        call = self._call
        others = [other for other in call.all if self._are_twins(other, project)]
        if project not in call.own:  # The agent only visits it, so it has no say in what lies in another.
            has_submodules = project in call.superprojects
            others += (one for one in call.all if not (has_submodules and within(one.root, project.root)))
        if features.action_of(rule).inserts:  # Two projects' rewrites would each undo the other's.
            others += (other for other in call.all if other.has_rules and other not in call.own)
        # What lies under no root is for the session's own projects, and for another where the agent stands.
        is_another = not any(self._are_twins(own, project) for own in call.own)
        takes_the_rest = project in call.own or (project is call.here and is_another)
        return self._area_beside(project, others, takes_the_rest=takes_the_rest)

    def _with_area(self, project: Project, rule: Rule, area: Area) -> Rule:
        is_edited = bool(rule.run) and project.root in self._edited
        return rule._replace(area=area._replace(package=rule.area.package, is_edited=is_edited))

    def _area_beside(self, project: Project, others: Sequence[Project], *, takes_the_rest: bool) -> Area:
        return Area(
            root="" if project is self._call.home else project.root,
            root_label="" if project is self._call.here else _label(project, self._call.here),
            other_roots=tuple(dict.fromkeys(other.root for other in others if other is not project)),
            takes_the_rest=takes_the_rest,
        )

    def _with_unique_name(self, rule: Rule, identity: Identity, project: Project) -> Rule:
        """The journal knows a rule by its name, so no two in one area may have the same."""
        journal_project = self._call.journal_project
        has_namesake = (
            _is_guard(rule)
            and identity not in self._rules[journal_project]
            and rule.name in self._names[journal_project]
        )
        if self._are_twins(project, journal_project) and not has_namesake:
            return rule
        return rule.known_as(f"{_label(project, journal_project)}:{rule.name}")

    def _are_twins(self, one: Project, other: Project) -> bool:
        """Whether they are one project, in the same checkout or in two worktrees of it."""
        return self._identities[one] == self._identities[other]


def _label(project: Project, seen_from: Project) -> str:
    return fs.relpath(project.root, seen_from.root) if within(project.root, seen_from.root) else project.root


def _is_guard(rule: Rule) -> bool:
    return features.action_of(rule).guards and not rule.run
