"""Looking things up in a Codex transcript, which may be huge and is still being written."""

from collections.abc import Iterator
from typing import NamedTuple

from nudges.agents.payloads import Payload, parse_json, table, text
from nudges.agents.transcripts.tail import LONGEST_LINE, backwards
from nudges.system import fs


class Thread(NamedTuple):
    id: str = ""
    parent: str = ""
    depth: int = 0  # 0 is the main agent.
    is_headless: bool = False


def thread(path: str) -> Thread:
    if not fs.isfile(path):
        return Thread()
    try:
        with open(path, "rb") as file:
            meta = _payload(file.readline(LONGEST_LINE))
    except OSError:
        return Thread()
    subagent = table(table(meta, "source"), "subagent")
    if meta.get("thread_source") != "subagent" and "thread_spawn" not in subagent:
        return Thread(text(meta, "id"), is_headless=meta.get("source") == "exec")
    spawn = table(subagent, "thread_spawn")
    depth = spawn.get("depth")
    known = isinstance(depth, int) and depth > 0
    return Thread(
        text(meta, "id") or "subagent", text(spawn, "parent_thread_id"), spawn["depth"] if known else 1
    )


def is_planning(path: str, turn: str) -> bool:
    if not turn:
        return False
    for entry in _this_turn(path, turn, b'"task_started"'):
        if entry.get("type") == "task_started" and entry.get("turn_id") == turn:
            return entry.get("collaboration_mode_kind") == "plan"
    return False


def exit_code(path: str, call: str, turn: str) -> int | None:
    if not call:
        return None
    for entry in _this_turn(path, turn, call.encode("utf-8", "replace")):
        item = table(entry, "item")
        if entry.get("type") == "item_completed" and item.get("id") == call:
            code = item.get("exit_code")
            return code if isinstance(code, int) else None
    return None


def _this_turn(path: str, turn: str, needle: bytes) -> Iterator[Payload]:
    """The entries that contain the needle, newest first, back to the start of the turn."""
    try:
        for line in backwards(path):
            if needle in line or b'"task_started"' in line:
                entry = _payload(line)
                yield entry
                if entry.get("type") == "task_started" and entry.get("turn_id") == turn:
                    return
    except OSError:
        return


def _payload(line: bytes) -> Payload:
    try:
        return table(parse_json(line), "payload")
    except ValueError:
        return {}
