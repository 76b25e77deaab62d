"""The rules that are in force for a call of a session, from all the projects that it reaches."""

from collections.abc import Mapping, Sequence

from nudges.agents.git import settings as git_settings
from nudges.engine import prefilter
from nudges.engine.prefilter import CompiledRules
from nudges.front.paths import spellings
from nudges.model.event import GIT, OPENINGS, STOPS, Event
from nudges.model.rule import Rule
from nudges.model.verdict import Verdict
from nudges.projects import areas
from nudges.projects.call import CallProjects
from nudges.projects.project import Project
from nudges.rules import cache
from nudges.runtime import faults
from nudges.state.session import SessionState

RuleSets = Mapping[Project, CompiledRules]


def compiled(project: Project, event: Event) -> CompiledRules:
    """From the cache, unless a rule file has changed."""
    cache.forget_deleted(project, event.cwd)
    if not (rules := cache.current(project, search=event.kind in OPENINGS)):
        from nudges.rules.load import compile_rules  # noqa: PLC0415 - The compiler is slow to import.

        rules = compile_rules(project)
    return rules._replace(agent=event.agent)


def follow(event: Event, state: SessionState, projects: CallProjects, rule_sets: RuleSets) -> list[str]:
    """Record where the session works. Returns what to tell the user of rules that no longer reach it."""
    for project, rules in rule_sets.items():
        state.add_rule_files(project.root, rules.files)
    vanished = state.vanished({path for rules in rule_sets.values() for path in rules.files})
    state.forget_rule_files(vanished)
    found = [faults.gone(projects.home.label(path)) for path in vanished]
    for project in state.follow(event, projects):
        for hook in GIT:
            if hook in rule_sets[project].buckets and git_settings.is_displaced(project, hook):
                found.append(git_settings.complaint(project, hook))
    return found


def rules_for(
    event: Event, state: SessionState, projects: CallProjects, rule_sets: RuleSets
) -> tuple[list[Rule], Sequence[tuple[str, str]]]:
    """The rules that the event may concern, each with its area, and the problems of their files."""
    chosen = {
        project: prefilter.candidates(
            event, rules.bucket, lambda path: spellings(path, event.cwd), projects.folders
        )
        for project, rules in rule_sets.items()
    }
    if len(rule_sets) == 1:
        rules = rule_sets[projects.home]
        return rules.rules(chosen[projects.home]), rules.problems
    edited = state.edited if event.kind in STOPS else ()
    return areas.in_force(projects, rule_sets, chosen, edited), areas.problems(projects, rule_sets)


def mute(event: Event, state: SessionState, verdict: Verdict, rules: CompiledRules) -> None:
    """A hint that is sure to be paced away for a while is left out of the skip list."""
    seconds = {row.rule: row.seconds for row in verdict.rows if row.what == "paced" and row.seconds}
    for name, checksum in rules.identities:
        if name in seconds and checksum not in state.muted(event):
            state.mute(event, checksum, seconds[name])
