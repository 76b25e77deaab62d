"""The table of scenarios on the real programs. The proof is what the model received and what ran."""

import traceback

import pytest

from nudges.agents import registry
from tests.adapters.scenarios import PROMPTS, chosen, set_up
from tests.agents.wired import Wired

pytestmark = pytest.mark.oldest

# What a session needs of an agent that would otherwise exit too early.
LASTING = {
    ("opencode", "talk"): {"serve": True},
    ("opencode", "work"): {"serve": True},
    ("opencode", "programs"): {"serve": True},
    ("opencode", "last words"): {"serve": True},
    ("openclaw", "work"): {"gateway": True},
}


def play(wired, session, *entries):
    scenarios = chosen(registry.adapter(wired.agent.name), session)
    wired.init(*entries)
    script, subagent = set_up(wired.scratch, scenarios)
    options = LASTING.get((wired.agent.name, session), {})
    out = wired.play(PROMPTS[session], script, subagent=subagent, approve=session != "unapproved", **options)
    broken = []
    for scenario in scenarios:
        try:
            scenario.check(out)
        except (AssertionError, IndexError):
            broken.append(traceback.format_exc(limit=-1))
    print(*(told[-5000:] for told in (*out.main[-1:], *out.sub[-1:], out.shown or "")), sep="\n=====\n")
    assert not broken, "\n".join(broken)


SMOKE = ("work", "programs")  # The sessions that the quick run plays.


@pytest.mark.parametrize(
    "session", [pytest.param(one, marks=[pytest.mark.smoke] if one in SMOKE else []) for one in PROMPTS]
)
def test_every_scenario_holds(agent, project, home, session):
    play(Wired(agent, project, home), session)


@pytest.mark.parametrize("agent", ["copilot"], indirect=True)
@pytest.mark.parametrize(
    ("session", "entries"), [("talk", "claude"), ("work", "claude"), ("work", "claude copilot")]
)
def test_copilot_handles_each_event_once_with_claudes_entries(agent, project, home, session, entries):
    play(Wired(agent, project, home), session, *entries.split())
