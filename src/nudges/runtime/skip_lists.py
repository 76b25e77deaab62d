"""Writing the skip list, by which the front ends the calls that no rule can concern.

A list is for the calls that share a session, a subagent, a turn, a folder and an environment. Its one risk is
a rule that lapses in silence, so none is written in any doubt.
"""

import marshal
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import nudges
from nudges import system
from nudges.agents import registry
from nudges.agents.adapter import Adapter
from nudges.agents.payloads import Payload
from nudges.agents.tools import KIND_OF_ROLE, LANGUAGES
from nudges.engine.prefilter import CompiledRules
from nudges.front import paths, skipping
from nudges.front.literals import AFTER, SECRET_VALUE, SHELL_WRITE, SUBAGENT, WATCHED_EDIT, Literals
from nudges.model.event import GIT, Event
from nudges.projects.call import CallProjects
from nudges.projects.project import RULE_FOLDER, SIGNS, Project, ancestors, discover, personal_paths
from nudges.runtime import earlier_calls, outbox, skipped_edits
from nudges.state import approvals
from nudges.state.session import SessionState
from nudges.system import folders, fs
from nudges.workspace import nesting, tree
from nudges.workspace.calls import Baseline

LIFE = 300.0  # Seconds. It bounds the effect of whatever a list does not watch, and dates "last heard from".
# The front has nothing to say of other roles, such as a spawn or a question.
PLAIN_ROLES = (*LANGUAGES, "read", "search", "fetch", "write", "swap", "patch", "tool")


class SkipList(NamedTuple):
    written: float  # It is used only from this time
    expires: float  # until this one.
    stamps: Mapping[str, tuple[int, ...] | None]  # Of all that the rules were built from.
    exists: dict[str, bool]  # For the files whose coming or going would change the answer.
    cwd: str  # The real folder from which the calls' paths start.
    has_visited: bool  # Whether the session has worked in other projects than its own.
    roots: list[str]  # Of the projects whose rules are in the list.
    inside: list[str]  # The names that show another project in a folder below one of the roots,
    outside: list[str]  # and in any other folder.
    buckets: dict[str, bytes]  # Each is a packed list of the literals that could wake a rule.
    env_folders: list[str]  # Where the front finds the values that it looks for in a result, if it has to.
    edits: skipped_edits.Orders | None  # With None, every edit goes on.


class Situation(NamedTuple):
    """What the engine knew at the call from which a list is made."""

    event: Event  # With the folder in which the next call of the same payload would start.
    projects: CallProjects
    rule_sets: Mapping[Project, CompiledRules]
    state: SessionState
    baselines: list[Baseline]  # If a command begins, and one checkout is watched for it.


def renew(named: Adapter, event_name: str, payload: Payload, situation: Situation) -> None:
    """Write the list for calls like this one, unless there is a current one."""
    layouts = [layout_for_the_front(one) for one in (named, *map(registry.adapter, named.shared_with))]
    try:
        read = skipping.ToolPayload(payload, layouts, event_name)
        path = read.list_file(named.name)
    except (LookupError, TypeError, ValueError, AttributeError, OSError, StopIteration):
        return  # The front would not get this far either.
    if read.session != situation.event.session or nesting.is_nested():
        return
    with suppress(OSError):
        folders.write_whole(skipping.layout_file(named.name), marshal.dumps({"layouts": layouts}))
        folders.discard(read.baseline_file(path))
        skip = _current(path) or _write(path, situation)
        if skip and len(skip.roots) == 1 and situation.baselines:
            baseline: Any = tuple(situation.baselines[0]), skip.written
            folders.write_whole(read.baseline_file(path), marshal.dumps(baseline))


def layout_for_the_front(adapter: Adapter) -> dict[str, Any]:
    return adapter.layout._asdict() | {
        "tools": adapter.tools,
        "kinds": {role: KIND_OF_ROLE.get(role, role) for role in PLAIN_ROLES},
        "languages": LANGUAGES,
        "moves": earlier_calls.MOVES if adapter.shell_folder else (),
        "shell_folder": adapter.shell_folder,
        "mcp_name": (adapter.mcp_prefix, adapter.mcp_separator),
    }


def _current(path: str) -> SkipList | None:
    try:
        return SkipList(**skipping.current(path))
    except (OSError, ValueError, EOFError, TypeError, LookupError):
        return None


def _write(path: str, situation: Situation) -> SkipList | None:
    """With the store locked, so that no list comes after another hook has removed the outdated ones."""
    store = situation.state.store
    with store.locked():
        situation.state.read()
        skip = _made(situation) if store.is_lasting else None
        if skip:
            folders.write_whole(path, marshal.dumps(skip._asdict()))
    return skip


def _made(situation: Situation) -> SkipList | None:
    event, state, home = situation.event, situation.state, situation.projects.home
    # Before the projects are found again, so that a file which comes in between is noticed either way.
    exists = {path: paths.exists(path) for path in _decisive_files(situation)}
    further = (nudges.__file__, *approvals.files(home), *_rule_folders(exists))
    stamps = {path: system.settled_stamp(path) for path in further}
    in_files = tuple(source for source in home.sources if source.text is None)
    if discover(state.start, state.start) != home._replace(sources=in_files):
        return None
    projects = CallProjects(home, Event("tool", cwd=event.cwd, tool=event.tool), state.visited)
    if not all(_is_settled(one, situation) and not _is_busy(one, exists) for one in projects.all):
        return None
    rule_sets = {project: situation.rule_sets[project] for project in projects.all}
    stamps |= {path: stamp for rules in rule_sets.values() for path, stamp in rules.stamps.items()}
    if None in stamps.values() or outbox.has_any_for(event, home, state.store):
        return None
    muted, now = state.muted(event), time.time()
    return SkipList(
        written=now,
        expires=min([now + LIFE, *muted.values()]),
        stamps=stamps,
        exists=exists,
        cwd=event.cwd,
        has_visited=bool(state.visited),
        roots=[project.root for project in rule_sets],
        inside=[".git"] if all(project.has_rules for project in rule_sets) else list(SIGNS),
        outside=list(SIGNS),
        buckets=_buckets(rule_sets, projects.journal_project, muted, event),
        env_folders=_env_folders(rule_sets, event),
        edits=_edits(event, rule_sets, state),
    )


def _is_busy(project: Project, exists: Mapping[str, bool]) -> bool:
    """Whether a rule's program is at work on its files, or was when its hook was killed."""
    return exists[project.program_file] or exists[project.aside_dir]


def _is_settled(project: Project, situation: Situation) -> bool:
    """Whether a call that reaches it has nothing to tell of it, and nothing to record."""
    rules = situation.rule_sets.get(project)
    is_known = project is situation.projects.home or project.root in situation.state.visited
    return rules is not None and not rules.problems and (is_known or not project.sources)


def _decisive_files(situation: Situation) -> set[str]:
    event, state = situation.event, situation.state
    starts = {state.start, event.launch, event.cwd, *(project.root for project in situation.rule_sets)}
    searched = {folder for start in starts for folder in ancestors(start)}
    for project in situation.rule_sets:  # A worktree borrows the rule files that it lacks.
        inside = [
            folder for folder in searched if project.git_root and paths.within(folder, project.git_root)
        ]
        searched.update(project.main_checkout + folder.removeprefix(project.git_root) for folder in inside)
    return {
        *(fs.join(folder, name) for folder in searched for name in SIGNS),
        *(folder for project in situation.rule_sets for folder in project.note_folders),
        *(path for project in situation.rule_sets for path in (project.program_file, project.aside_dir)),
        *personal_paths(),
        *state.rule_files,
    }


def _rule_folders(decisive: Mapping[str, bool]) -> list[str]:
    """Those in which any new file may be a rule file."""
    tops = (path for path, exists in decisive.items() if exists and fs.basename(path) == RULE_FOLDER)
    return [folder for top in tops for folder, _, _ in os.walk(top)]


def _buckets(
    rule_sets: Mapping[Project, CompiledRules],
    journal_project: Project,
    muted: Mapping[bytes, float],
    event: Event,
) -> dict[str, bytes]:
    found: dict[str, list[Literals]] = {}
    for project, rules in rule_sets.items():
        # Another project's rule has a pace of its own, even if it is written alike.
        is_paced_here = project.identity == journal_project.identity
        for name in rules.buckets:
            for entry in rules.bucket(name):
                if not (entry.fires and is_paced_here and rules.identities[entry.position][1] in muted):
                    found.setdefault(name, []).append(entry.literals)
        for hook in rules.buckets.keys() & GIT:  # The hook may have to stand in for Git's.
            found.setdefault("shell", []).append((("git",), (hook.removeprefix("pre-"),)))
        if rules.undo:  # Any write may lose someone's work, or make a file the agent's own.
            for name in (SHELL_WRITE, AFTER + SHELL_WRITE, WATCHED_EDIT):
                found.setdefault(name, []).insert(0, ())
    if not event.subagent_id:
        found.pop(SUBAGENT, None)
    return {name: marshal.dumps(list(dict.fromkeys(literals))) for name, literals in found.items()}


def _env_folders(rule_sets: Mapping[Project, CompiledRules], event: Event) -> list[str]:
    if not any(SECRET_VALUE in rules.buckets for rules in rule_sets.values()):
        return []
    return tree.env_folders([project.root for project in rule_sets], event.cwd)


def _edits(
    event: Event, rule_sets: Mapping[Project, CompiledRules], state: SessionState
) -> skipped_edits.Orders | None:
    """The engine sees a turn's first edit, and all of them where several projects may have a say."""
    (project, rules), *others = rule_sets.items()
    if others or project.root not in state.edited:
        return None
    watching = rules.rules(sorted({entry.position for entry in rules.bucket(WATCHED_EDIT)}))
    if approvals.review(project, watching).waiting:
        return None
    return skipped_edits.orders(event, project, watching, has_undo=bool(rules.undo))
