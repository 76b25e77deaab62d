"""The support table of docs/reference/agents.md. `python -m tests.adapters.support` writes it there."""

import re
from pathlib import Path

from nudges.agents import registry
from nudges.model.event import Event

PAGE = Path(__file__).parents[2] / "docs/reference/agents.md"
CONTEXT = {"later": "on the result", "context": "yes"}
HOLD = {"if-harmless": "without side effects", "if-lasting": "while it runs", "block": "yes"}
# For each row: its moments, and what to say for the first of these words that they deliver.
ROWS = {
    "`hint` at session start": ("session-start", CONTEXT),
    "`hint` on a prompt": ("prompt", CONTEXT),
    "`hint` on a tool call": ("shell", CONTEXT),
    "`block` on a tool call": ("shell", HOLD),
    "`block` on a prompt": ("prompt", HOLD),
    "`ask`": ("shell", {"ask": "yes", "block": "blocks"}),
    "`rewrite`": ("shell", {"input": "yes", "block": "blocks"}),
    "Shell writes reported": ("after-tool", CONTEXT),
    "`wrap`": ("spawn subagent-start", {"input": "yes", "context": "as context"}),
    "`timeout` of a `wrap`": ("spawn", {"limit": "yes"}),
    "Holding `stop`": ("stop", HOLD),
    "Holding `subagent-stop`": ("subagent-stop", HOLD),
    "`optimize`": ("prompt", {"optimize": "yes"}),
    "`run` after an edit": ("after-tool", CONTEXT),
    "`tell`": ("stop", {"note": "yes", "toast": "in the terminal interface"}),
    "`output` and `failed`": ("after-tool", {"failures": "yes", "context": "no failed tool but the shell"}),
    "`mask`": (
        "after-tool",
        {
            "if-ended": "unless the command runs on",
            "failed-result": "yes",
            "result": "unless the call fails",
            "mcp-result": "MCP tools only",
        },
    ),
    "`says` at `stop`": ("stop", {"message": "yes"}),
    "`says` at `subagent-stop`": ("subagent-stop", {"message": "yes"}),
    **{
        f"`source: {source}`": ("session-start", {source: "yes"}) for source in ("resume", "clear", "compact")
    },
    "`pre-compact`": ("pre-compact", {"no-reply": "yes"}),
    "`session-end`": ("session-end", {"no-reply": "yes"}),
    "Faults are told by": ("session-start", {"note": "the agent", "context": "the model"}),
}


def cell(harness, moments, answers):
    words = {word for moment in moments.split() for word in harness.with_capabilities(Event(moment)).can}
    return next((answer for word, answer in answers.items() if word in words), "no")


def versions(agent):
    return " to ".join(dict.fromkeys(filter(None, [agent.oldest, agent.version]))) or "not run"


def page():
    agents = [registry.adapter(name) for name in registry.NAMES]
    rows = [
        ["", *(agent.title for agent in agents)],
        ["---"] * (len(agents) + 1),
        ["Versions that are known to work", *map(versions, agents)],
        *([title, *(cell(agent, *row) for agent in agents)] for title, row in ROWS.items()),
    ]
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    return re.sub(r"(?m)(^\|.*\n)+", lambda _: table, PAGE.read_text(), count=1)


if __name__ == "__main__":
    PAGE.write_text(page())
