"""The table of scenarios on recorded payloads, with a stand-in that does as each reply says."""

import functools

import pytest

from nudges.agents import registry
from tests.adapters.scenarios import PROMPTS, TABLE, Outcome, chosen, set_up
from tests.adapters.wires import WIRES
from tests.scratch import Scratch

UNKNOWN = {"a field of the future": [1, {"é": None}]}


class StandIn:
    def __init__(self, wire, subagent, approve):
        self.wire, self.scratch, self.subagent, self.approve = wire, wire.scratch, subagent, approve
        self.told = {"main": "", "sub": ""}
        self.requests = {"main": [], "sub": []}
        self.shown = ""

    def send(self, moment, thread="main", **details):
        heard = self.wire.send(moment, **details)
        self.shown += heard.shown
        if moment == "prompt" and heard.refusal:
            self.shown += heard.refusal
        else:
            self.told[thread] += f"{heard.context}\n{heard.refusal}\n"
        return heard

    def converse(self, prompt, script, thread="main"):
        prefix, steps, again = "worker-" * (thread == "sub"), iter(script), False
        self.send(f"{prefix}start", thread)
        if self.send(f"{prefix}prompt", thread, text=prompt).refusal:
            return
        self.told[thread] += prompt
        for _ in range(50):
            self.requests[thread].append(self.told[thread])
            if "neutral" in (step := next(steps, {})):
                self.call(step)
                continue
            if not (
                reason := self.send(
                    f"{prefix}stop", thread, again=again, output=step.get("text", "done")
                ).refusal
            ):
                return
            again = True
            if self.wire.reprompts:
                self.send(f"{prefix}prompt", thread, text=reason)
        pytest.fail("the agent was never allowed to stop")

    def call(self, step):
        tool, given = self.wire.tool({key: value for key, value in step.items() if key != "folder"})
        given |= UNKNOWN
        heard = self.send("before", tool=tool, arguments=given)
        if heard.refusal or not (heard.approves or (self.approve and not heard.asks)):
            return
        used = heard.arguments or given
        assert used.items() >= {k: v for k, v in given.items() if v not in step.values()}.items()
        changed = {key: used[name] for key in step for name in given if given[name] == step[key]}
        code, output = self.carry_out(**step | changed)
        self.send("after", tool=tool, arguments=used, code=code, output=output)

    def carry_out(self, neutral, command="", folder="", task="", path="", content="", old="", new=""):
        if neutral == "shell":
            done = self.scratch.run("sh", "-c", command, cwd=folder)
            return done.returncode, done.stdout.strip()
        if neutral == "spawn":
            self.converse(task, self.subagent, "sub")
        elif neutral != "read":
            self.scratch.write(path, content or (self.scratch.root / path).read_text().replace(old, new))
        return 0, ""


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    @functools.cache
    def play(name, session):
        harness, folder = registry.adapter(name), tmp_path_factory.mktemp(name)
        scratch = Scratch(folder / "project", folder / "home")
        script, subagent = set_up(scratch, chosen(harness, session))
        agent = StandIn(WIRES[name](scratch), subagent, approve=session != "unapproved")
        agent.converse(PROMPTS[session], script)
        return Outcome(harness, scratch.root, agent.requests["main"], agent.requests["sub"], agent.shown)

    return play


CASES = [
    pytest.param(name, scenario, id=f"{name}-{scenario.name}")
    for name in WIRES
    for scenario in TABLE
    if scenario.fits(registry.adapter(name))
]


@pytest.mark.parametrize(("name", "scenario"), CASES)
def test_scenario(outcome, name, scenario):
    scenario.check(outcome(name, scenario.session))
