"""What every adapter has to do: each trigger fires in the real hook, from that agent's own payloads.

A trigger can pass `try` and `test`, and yet be silent in a hook: if its `listens` misses an event, or if an
adapter's layout misleads the front. So each call is made twice, and the second meets a skip list.
"""

import json
import time
from itertools import product

import pytest

from nudges.agents import registry
from nudges.model.event import OPENINGS
from nudges.rules import keys
from tests.scratch import PAYLOADS

# For each trigger that an agent can set off: the kind of event, and a value that matches its recording.
TRIGGERS = {
    "shell": ("shell", lambda event: {"line": "."}),
    "edit": ("edit", lambda event: event.edits[0].path.rpartition("/")[2]),
    "read": ("read", lambda event: event.targets[0].rpartition("/")[2]),
    "fetch": ("fetch", lambda event: event.targets[0]),
    "tool": ("shell", lambda event: event.tool),
    "prompt": ("prompt", lambda event: event.text.split()[0]),
}
MOMENTS = [moment for moment in keys.MOMENTS if moment in keys.AGENT_KINDS]
CASES = [*TRIGGERS, *(f"on: {moment}" for moment in MOMENTS)]
# Arguments for a tool of which there is no recording, by its role.
MADE_UP = {"read": "a.txt", "fetch": "https://example.com/a", "write": "a.txt", "spawn": "A task."}


def test_every_trigger_has_a_case():
    assert set(keys.TRIGGERS) == {*TRIGGERS, "on", "event"}


def recordings(scratch, name):
    """Each of the agent's payloads with the name of its event, and the event that it is."""
    adapter = registry.adapter(name)
    (folder,) = [one for one in (PAYLOADS / name, PAYLOADS / f"{name}-unrecorded") if one.exists()]
    for path in sorted(folder.glob("*.json"), key=lambda path: (len(path.stem), path.stem)):
        payload, event_name = scratch.payload(f"{folder.name}/{path.stem}"), path.stem.partition("-")[0]
        if event := adapter.parse(payload, event_name):
            yield payload, event_name, event


def with_tool(payload, layout, tool, arguments):
    for paths, value in ((layout.tool, tool), (layout.arguments, arguments)):
        for path in paths:
            *outer, last = path.split(".")
            holder = payload[outer[0]] if outer else payload
            if last in holder:
                holder[last] = value
    return payload


def calls_of_kind(scratch, name, kind):
    """For each of the agent's tools of that kind its recording, or else another recording made into one."""
    adapter = registry.adapter(name)
    before = [one for one in recordings(scratch, name) if not (one[2].after or one[2].automatic)]
    if kind in (*OPENINGS, "stop", "subagent-stop"):
        return [one for one in before if one[2].kind == kind and not one[2].origin][:1]
    found = {one[2].tool: one for one in reversed(before) if one[2].kind == kind}
    if not found and (
        tool := next((one for one, its in adapter.kinds_of_tools().items() if its == kind), "")
    ):
        payload, event_name, _ = next(one for one in before if one[2].kind == "shell")
        role, *names = adapter.tools[tool].split()
        arguments = dict.fromkeys(names, MADE_UP[role]) if role in MADE_UP else {}
        payload = with_tool(payload, adapter.layout, tool, arguments)
        found[tool] = payload, event_name, adapter.parse(payload, event_name)
    return list(found.values())


@pytest.mark.parametrize(("name", "case"), list(product(registry.NAMES, CASES)))
def test_each_trigger_fires_from_each_agents_payloads(scratch, name, case):
    key, _, moment = case.partition(": ")
    kind, value = TRIGGERS.get(key, (moment, lambda _: moment))
    calls = calls_of_kind(scratch, name, kind)
    if not calls:
        has_it = kind in registry.adapter(name).kinds_of_tools().values() or kind in (*OPENINGS, "stop")
        assert not has_it, "record a payload for this"
        pytest.skip("the agent has no such tool or event")
    for number, (payload, event_name, event) in enumerate(calls):
        scratch.rules(json.dumps({"rules": {f"r{number}": {key: value(event), "tell": "Fired."}}}))
        time.sleep(0.025)  # No skip list is written from a rule file that has only just changed.
        for _ in range(2):
            scratch.hook(payload, name, event_name)
        rows = json.loads(scratch.nudges("log", "--json").stdout)
        assert [row["action"] for row in rows if row["rule"] == f"r{number}"] == ["tell", "tell"], event.tool


@pytest.mark.parametrize("name", registry.NAMES)
@pytest.mark.parametrize("after", [False, True])
def test_the_front_ends_a_command_that_no_rule_concerns(scratch, name, after):
    scratch.has_front = True
    scratch.rules("use: [safe-git]")
    time.sleep(0.025)
    found = (one for one in recordings(scratch, name) if one[2].kind == "shell" and one[2].after == after)
    payload, event_name, _ = next(found)
    scratch.hook(payload, name, event_name)
    with scratch.counting_the_front() as ended:
        scratch.hook(payload, name, event_name)
    assert ended
