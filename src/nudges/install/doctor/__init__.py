"""Whether the rules are live: a finding for each link from an agent to a rule."""

from nudges.agents import registry
from nudges.agents.every import AGENTS
from nudges.engine.wording import plural, some_of
from nudges.install import advice, git
from nudges.install.doctor import agent, degraded, git_hooks
from nudges.install.doctor.findings import Finding, fine, note, problem, scrubbed
from nudges.projects.project import Project
from nudges.rules.load import load
from nudges.rules.problems import Loaded
from nudges.rules.unused import ADVICE, unused
from nudges.rules.warnings import warnings
from nudges.state import approvals


def examine(project: Project, launch: str) -> dict[str, list[Finding]]:
    """By subject. `launch` is the folder in which an agent would be started."""
    loaded = load(project)
    report = {"Rules": _rules(project, loaded)}
    installed = []
    for row in AGENTS.values():
        adapter, checkup = registry.adapter(row.name), agent.Checkup(row, project, launch)
        report[adapter.title] = list(checkup.findings())
        if checkup.listed and report[adapter.title]:
            installed.append(row)
            report[adapter.title] += degraded.findings(loaded.rules, adapter)
            report[adapter.title] += checkup.too_slow(loaded.rules)
    report["Git"] = list(git_hooks.findings(project, loaded.rules))
    if not (installed or git.installed(project)):
        report["Rules"].append(problem("Nothing calls nudges here.", "Run `nudges init`."))
    if advice.shadow(project):
        text = "node_modules/.bin/nudges is another program, and comes first under npm, husky and direnv."
        report["Rules"].append(problem(text, "Run `npm uninstall @snevins/nudges`."))
    return {subject: [scrubbed(one) for one in found] for subject, found in report.items() if found}


def _rules(project: Project, loaded: Loaded) -> list[Finding]:
    if not project.sources:
        return [problem("There is no rule file.", "Run `nudges init`.")]
    files = some_of([project.label(path) for path in loaded.files], 5) or "learned notes"
    count = f"{plural(len(loaded.rules), 'rule')} from {files}."
    waiting = approvals.distinct(approvals.review(project, loaded.rules).waiting)
    return [
        fine(count) if loaded.rules else note(count, "Write one; `nudges docs` shows how."),
        *(problem(str(one), "Mend it, and check with `nudges validate`.") for one in loaded.problems),
        *(note(f"{one.file} is unused.", ADVICE) for one in unused(project, loaded)),
        *(note(str(one)) for one in (*loaded.remarks, *warnings(project, loaded.rules))),
        *(
            problem(f'Rule "{rule.name}" runs a program and is not approved.', "Run `nudges trust`.")
            for rule in waiting
        ),
    ]
