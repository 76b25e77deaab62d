"""What a run leaves to assert on."""

from dataclasses import dataclass, field
from pathlib import Path

CONVERSATION_KEYS = ("messages", "input", "contents")
MODEL_ROLES = ("assistant", "model")
TEXT_KEYS = (
    *("content", "output", "text", "encrypted_content"),
    *("parts", "functionResponse", "response", "error"),  # Gemini
)


@dataclass
class Run:
    exit_code: int | None  # None: stopped at the timeout.
    seconds: float
    stdout: str
    stderr: str
    service_log: str = field(repr=False)  # Output of OpenCode's server or OpenClaw's gateway.
    requests: list = field(repr=False)  # Dicts of thread, path, headers, body, time.
    home: Path | None = None
    transcripts: list = field(default_factory=list)  # Every one in `home`, subagents' included.

    def bodies(self, thread="main"):
        """Threads: main, sub, side (titles, summaries) and other (not a model request)."""
        return [request["body"] for request in self.requests if request["thread"] == thread]

    def seen(self, index=-1, thread="main"):
        """All text in one request's conversation, less what the model itself wrote."""
        bodies = self.bodies(thread)
        assert bodies, f"no {thread} request reached the model: {self}"
        items = next(bodies[index][key] for key in CONVERSATION_KEYS if key in bodies[index])
        return "\n".join(texts([item for item in items if item.get("role") not in MODEL_ROLES]))


def texts(node):
    if isinstance(node, str):
        yield node
    elif isinstance(node, list):
        for child in node:
            yield from texts(child)
    elif isinstance(node, dict):
        for key in TEXT_KEYS:
            yield from texts(node.get(key))
