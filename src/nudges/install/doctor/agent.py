"""The check-up of one agent, as if it were started in a given folder."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from nudges.agents import active_entries, entries, jsontext
from nudges.agents.settings import SCOPES, AgentSettings, Entry, flags
from nudges.install import advice, agent_plans, bridges, changes, settings
from nudges.install.doctor import probe, switches, versions
from nudges.install.doctor.findings import Finding, fine, last_heard, note, problem
from nudges.model.rule import Rule
from nudges.projects.project import Project
from nudges.rules.keys import AGENT_KINDS
from nudges.runtime.respond import TIME_TO_REPLY
from nudges.system import fs


class Checkup:
    def __init__(self, agent: AgentSettings, project: Project, launch: str) -> None:
        self.agent, self.project, self.launch = agent, project, launch
        by_scope = (active_entries.files(agent, scope, launch, project) for scope in SCOPES)
        self.paths = list(dict.fromkeys(path for paths in by_scope for path in paths))
        self.listed = [entry for path in self.paths for entry in entries.read(agent, path)]
        # Entries of a later scope stand back once an earlier one takes every call.
        first = next((s for s in SCOPES if active_entries.handles(agent, s, launch, project)), SCOPES[-1])
        self.active = [entry for entry in self.listed if SCOPES.index(entry.scope) <= SCOPES.index(first)]

    def findings(self) -> Iterator[Finding]:
        if self.agent.entries_of:
            yield from self._shared()
            return
        faults = [*self._unreadable(), *self._unread()]
        yield from faults
        if not self.listed:
            if not faults and self.agent in agent_plans.detect(self.project):
                yield note("Found, but not wired.", f"Run `nudges install {self.agent.name}`.")
            return
        yield fine(f"Wired in {self._files(self.active)}.")
        yield from versions.findings(self.agent.adapter)
        faults = [*switches.findings(self.agent, self.paths, self.project), *self._unresolved()]
        yield from (*faults, *self._unapproved(), *self._different(), *self._twice())
        if self.project.git_root and advice.is_missed_in_subfolders(self.agent, self.project):
            yield note(
                "Started in a subfolder, it runs none of our hooks.", advice.for_subfolders(self.agent)
            )
        before_tool = self.agent.tool_event
        tried = [entry for entry in self.active if entry.verb == "hook" and entry.event == before_tool]
        if tried and not faults:
            yield probe.through_agent(self.agent, tried[0], self.project, self.launch)
        yield last_heard(self.project, self.agent.name)

    def too_slow(self, rules: Sequence[Rule]) -> Iterator[Finding]:
        """Programs that may need longer than the entries allow."""
        at_prompt = [
            entry for entry in self.active if entry.command and entry.event == self.agent.prompt_event
        ]
        others = [entry for entry in self.active if entry not in at_prompt]
        for rule in rules:
            kinds = {trigger.on for trigger in rule.triggers}.intersection(AGENT_KINDS) - {"session-end"}
            if not (rule.run and kinds and rule.is_for(self.agent.name)) or rule.background:
                continue
            limit = min(
                entries.timeout(self.agent, (at_prompt or others) if kind == "prompt" else others)
                for kind in kinds
            )
            if (seconds := rule.run.timeout) > limit - TIME_TO_REPLY:
                text = f'Rule "{rule.name}" may run for {seconds:g} s, '
                text += f"but the agent gives up on a hook after {limit:g} s."
                yield problem(text, f"Run `{self._install()}`, or raise the entries' timeouts.")

    def _shared(self) -> Iterator[Finding]:
        """The entries are checked with the agent that owns them. Most who have that do not use this one."""
        heard = last_heard(self.project, self.agent.name)
        has_signs = any(fs.exists(fs.join(self.project.root, sign)) for sign in self.agent.signs)
        if self.listed and (heard.level == "ok" or has_signs):
            yield fine(f"It runs the entries in {self._files(self.active)}.")
            yield heard

    def _unreadable(self) -> Iterator[Finding]:
        if self.agent.shape == "script":
            return
        for path in self.paths:
            try:
                text = changes.text(path)
                if "nudges" in text:
                    jsontext.parse(text, comments=self.agent.comments)
            except jsontext.BadJson as error:
                yield problem(f"{self.project.label(path)}:{error.line}: {error}.", "Mend the file.")
            except OSError as error:
                yield note(f"{self.project.label(path)}: {error.strerror}.", "Check its permissions.")

    def _unread(self) -> Iterator[Finding]:
        """Entries at the project's root that the agent does not look at from here."""
        agent, label = self.agent, self.project.label
        own = (agent.path(scope, self.project.root) for scope in agent.reads)
        for path in dict.fromkeys(path for path in own if path not in self.paths):
            if not entries.read(agent, path) or (agent.is_mirrored and self.listed):
                continue
            if self.project.main_checkout != self.project.git_root and "main" in agent.reads.values():
                text = f"In a linked worktree it reads {label(self.paths[0])}, not this one's {label(path)}."
                fix = f"Run `nudges install {agent.name}` in the main checkout."
            else:
                text = f"Started in {label(self.launch)}, it does not read {label(path)}."
                fix = advice.for_subfolders(agent)
            yield note(text) if self.listed else problem(text, fix)

    def _unresolved(self) -> Iterator[Finding]:
        for named, scope in dict.fromkeys((entry.program, entry.scope) for entry in self.active):
            if finding := probe.unresolved(named, self.project, self._install(scope)):
                yield finding

    def _unapproved(self) -> Iterator[Finding]:
        approved = active_entries.approved(self.agent, self.active, self.launch, self.project)
        if waiting := [entry for entry in self.active if entry not in approved]:
            some = f" for {_events(waiting)}" if approved else ""
            # A team has entries for agents that not every member has.
            level = problem if agent_plans.is_present(self.agent) else note
            yield level(f"{self._files(waiting)} is untrusted{some}, and is skipped.", self.agent.approval)
        elif self.agent.approval and any(entry.scope != "user" for entry in approved):
            yield fine("Trusted.")

    def _different(self) -> Iterator[Finding]:
        """Entries that are not as `install` would write them."""
        agent, fix = self.agent, f"Run `{self._install()}`."
        absent = entries.missing(agent, self.active)
        if absent and all(entry.verb != "hook" or entry.event == agent.start_event for entry in self.active):
            yield note(f"Only these moments are wired: {_events(self.active)}.", fix)
        elif different := [entry for entry in self.active if self._differs(entry)]:
            text = (
                f"The entries in {self._files(different)} are not those that this version of nudges writes."
            )
            if absent:
                text += f" No entry passes on every {', '.join(absent)}."
            # A plugin is a copy of our code, and has to match it.
            level = problem if absent or not different[0].command else note
            yield level(text, f"Run `{self._install(different[0].scope)}`.")

    def _differs(self, entry: Entry) -> bool:
        if entry.command:
            return settings.would_change(self.agent, entry.scope, entry.path)
        return not bridges.is_current(self.agent, entry)

    def _twice(self) -> Iterator[Finding]:
        running = active_entries.approved(self.agent, self.active, self.launch, self.project)
        if self.agent.is_mirrored:  # Of an entry and its mirror, only one answers.
            first = {(entry.event, entry.scope): entry.path for entry in reversed(running)}
            running = [entry for entry in running if entry.path == first[entry.event, entry.scope]]
        counts = Counter((entry.event, entry.verb) for entry in running)
        twice = [
            entry
            for entry in running
            if counts[entry.event, entry.verb] > 1 or (entry.verb != "hook" and counts[entry.event, "hook"])
        ]
        if twice:
            text = f"Several entries handle {_events(twice) or 'each call'}, so nudges come twice."
            yield problem(text, f"Run `{self._install(twice[0].scope)}`, or delete all but one.")
        for path in (path for path in self.paths if advice.has_rival(self.agent, path)):
            text = f"{self.project.label(path)} also runs `nudge`, which reads the same rule files."
            yield problem(text, "Delete its entries, or its rules come twice.")

    def _files(self, listed: Iterable[Entry]) -> str:
        return " and ".join(dict.fromkeys(self.project.label(entry.path) for entry in listed))

    def _install(self, scope: str = "") -> str:
        """The command that writes the entries of that scope, or else those that handle calls."""
        return " ".join(["nudges install", self.agent.name, *flags(scope or self.active[0].scope)])


def _events(listed: Iterable[Entry]) -> str:
    return ", ".join(dict.fromkeys(entry.event for entry in listed))
