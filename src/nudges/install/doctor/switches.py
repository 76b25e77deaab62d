"""Settings by which an agent ignores entries that are otherwise in order."""

from collections.abc import Iterator, Sequence

from nudges.agents import entries
from nudges.agents.payloads import table
from nudges.agents.settings import AgentSettings
from nudges.install import advice
from nudges.install.doctor.findings import Finding, problem
from nudges.projects.project import Project


def findings(agent: AgentSettings, paths: Sequence[str], project: Project) -> Iterator[Finding]:
    """`paths` are the files that the agent reads here."""
    settings = {path: value for path in paths if isinstance(value := entries.load(path), dict)}
    for path in settings:
        for text in advice.rejections(agent, path, project):
            yield problem(text, "Mend the file.")
    for path, value in (agent.switch_settings() if agent.switch_settings else settings).items():
        for switch in agent.off_switches:
            *outer, last = switch.setting.split(".")
            inner = value
            for key in outer:
                inner = table(inner, key)
            if switch.is_off(inner.get(last)):
                yield problem(
                    f"{switch.setting} in {project.label(path)} keeps nudges from working.", switch.fix
                )
