"""What stands between entries that are written and entries that work."""

import re
import shlex
from collections.abc import Iterator

from nudges.agents import active_entries, entries, program
from nudges.agents.settings import SCOPES, AgentSettings
from nudges.front.paths import within
from nudges.install import direnv, exclude
from nudges.install.changes import Plan
from nudges.projects.project import Project
from nudges.system import fs
from nudges.workspace.facts import Workspace

# attunehq/nudge, whose rule files we read too.
RIVAL = re.compile(r"""(^|[/\s])nudge['"]?\s+(claude|codex|cursor)\s+hook\b""")


def remaining(agent: AgentSettings, scope: str, project: Project) -> Iterator[str]:
    """What the person still has to do for an agent whose entries have just been written."""
    title, path = agent.title, agent.path(scope, project.root)
    listed = entries.read(agent, path)
    if path not in (read := active_entries.files(agent, scope, project.root, project)):
        yield f"{title} reads {project.label(read[0])} here, not this copy. Run the same command there."
    elif active_entries.approved(agent, listed, project.root, project) != listed:
        yield f"{title} runs no hook until you approve. {agent.approval}"
    yield from rejections(agent, path, project)
    if scope != "user" and project.git_root and is_missed_in_subfolders(agent, project):
        yield f"{title} runs no hook if it is started in a subfolder. {for_subfolders(agent)}"
    if has_rival(agent, path):
        yield f"{project.label(path)} also runs `nudge`, so its rules would come twice. Remove those entries."


def rejections(agent: AgentSettings, path: str, project: Project) -> list[str]:
    return [f"{agent.title} rejects all of {project.label(path)} for {flaw}." for flaw in agent.flaws(path)]


def is_missed_in_subfolders(agent: AgentSettings, project: Project) -> bool:
    subfolder = fs.join(project.root, "any")
    return not any(active_entries.found(agent, scope, subfolder, project) for scope in SCOPES)


def for_subfolders(agent: AgentSettings) -> str:
    return f"To mend that, run `nudges install {agent.name}{'' if agent.is_mirrored else ' --user'}`."


def about_ignored(plan: Plan, project: Project) -> Iterator[str]:
    paths = dict.fromkeys(one.path for one in plan.changes if one.is_for_review)
    shared = (path for path in paths if within(path, project.root) and fs.exists(path))
    hidden = exclude.hidden(project)
    ignored = [
        project.label(one) for one in shared if one not in hidden and Workspace(project).is_ignored(one)
    ]
    if ignored:
        yield (
            "Git ignores files that nudges needs, so each teammate has to run `nudges init`. To commit them "
            f"instead, which replaces any copy of a teammate's own: git add --force {shlex.join(ignored)}"
        )


def about_path(project: Project) -> Iterator[str]:
    """Entries that are shared call nudges by its bare name."""
    found, folder = program.find(), project.label(fs.dirname(program.own()))
    if not found:
        yield f"nudges is not on PATH, so agents will not find it. Add {folder} to PATH, or use --local."
    elif not program.is_ours(found):
        yield f"The nudges on PATH, {project.label(found)}, is another program. Put {folder} before it."
    elif within(found, project.root) and not direnv.applies(project):
        yield f"Agents find nudges only while {folder} is on PATH. Use `nudges install direnv`, or --local."
    if shadow(project):
        yield (
            "node_modules/.bin/nudges shadows this one under npm scripts, husky and direnv. "
            "Remove it: npm uninstall @snevins/nudges"
        )


def shadow(project: Project) -> bool:
    roots = (project.root, project.git_root or project.root)
    paths = (fs.join(root, "node_modules/.bin/nudges") for root in roots)
    return any(fs.exists(path) and not program.is_ours(path) for path in paths)


def has_rival(agent: AgentSettings, path: str) -> bool:
    commands = entries.handlers(agent, entries.load(path)) if agent.events else ()
    return any(RIVAL.search(one.command) for one in commands)
