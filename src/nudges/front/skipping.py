"""Deciding by a skip list. `runtime.skip_lists` writes the lists, and explains their fields."""

import marshal
import os
import sys
import time

from nudges import system
from nudges.front import changes, paths
from nudges.front.literals import AFTER, SHELL_WRITE, WATCHED_EDIT, WITH_RESULTS, Subjects, present
from nudges.front.reading import plainly_only_reads
from nudges.system import fs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOST_READ = 1 << 20  # A larger payload goes on unread.
BLANK = 2  # Bytes in a file that may have been emptied. `echo > FILE` leaves a line end.
PREFIX = "skip-"  # Of the lists in a session's folder.
PATCH_HEADERS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")


def has_nothing_to_do(agent: str, event: str, fields: object) -> bool:
    """`event` is the name on the command line, if there is one. Any exception means that the call goes on."""
    payload = ToolPayload(fields, _load(layout_file(agent))["layouts"], event)
    list_file = payload.list_file(agent)
    skip = current(list_file)
    call = payload.call(skip["cwd"])
    if not all(_is_known(folder, skip) for folder in payload.folders):
        return False
    is_after_a_move = call.kind == "shell" and call.is_after and payload.may_move
    if is_after_a_move and (payload.shell_folder == "unreported" or skip["has_visited"]):
        return False  # The engine has to record where it has ended, or it may have left another project.
    if call.result and any(phrase in call.result for phrase in payload.new_shell):
        return False
    if call.result and skip["env_folders"]:
        for value in paths.secret_values(skip["env_folders"]):
            if value in call.result:
                return False
    if call.kind == "tool" and call.is_after and WATCHED_EDIT in skip["buckets"]:
        changes.note_tool(session_folder(payload.session))
    if call.kind == "edit":
        return _passes_over_edit(call, payload, skip)
    if (woken := _woken(call, skip)) == [AFTER + SHELL_WRITE]:
        return changes.ends_unchanged(payload.baseline_file(list_file), skip["written"])
    if woken:
        return False
    if call.kind == "shell" and not call.is_after and payload.may_move:
        # If the line's end needs the engine, the engine has to learn now where the line starts.
        call.is_after = True
        return not _woken(call, skip)
    return True


class ToolPayload:
    """A call of a tool, read by its agent's `Layout`. Raises an exception for any other payload."""

    def __init__(self, fields: "Any", layouts: "list[dict[str, Any]]", event: str) -> None:
        """There are several layouts where agents share their entries."""
        self._fields = fields
        self._layout = layout = next(one for one in layouts if self._first(one["session"]))
        self.shell_folder: str = layout["shell_folder"]
        self.new_shell: tuple[str, ...] = layout["new_shell"]
        self.is_after: bool = layout["events"][self._first(layout["event"]) or event]
        self.session = _text(self._first(layout["session"]))
        self.tool = _text(self._first(layout["tool"]))
        self._arguments = self._first(layout["arguments"]) or {}
        prefix, separator = layout["mcp_name"]
        is_known = self.tool in layout["tools"] or (self.tool.startswith(prefix) and separator in self.tool)
        if self.tool.endswith(layout["special"]) or not (self.tool and is_known):
            raise ValueError("the engine has to see this call")
        self.role, *self._names = layout["tools"].get(self.tool, "tool").split()
        self.values = [self._arguments.get(name) for name in self._names]
        self.folders: list[str] = []  # The real ones that the call reaches, once `call` has been made.

    def list_file(self, agent: str) -> str:
        """Calls share a list if they agree in all that could make the engine see them differently."""
        environment = os.environ
        variables = [
            (name, environment[name])
            for name in sorted(environment)
            if name.startswith(("NUDGE", "XDG_")) or name.endswith(("_PROJECT_DIR", "HOME", "USERPROFILE"))
        ]
        fields = [self._first((path,)) for path in self._layout["context"]]
        is_command = self.role in self._layout["languages"]
        folder = self.values[1:] if is_command else []
        if self.shell_folder == "unreported":  # Commands start in another folder than the other tools' paths.
            folder = [is_command, *folder]
        context = agent, fields, folder, variables, os.getcwd(), __file__, sys.hexversion
        return fs.join(session_folder(self.session), PREFIX + paths.short_hash(repr(context)))

    def baseline_file(self, list_file: str) -> str:
        """For a command. It has what the checkout was like when this one began."""
        return f"{list_file}-{paths.short_hash(repr((self._first(self._layout['call']), self.values[:1])))}"

    @property
    def may_move(self) -> bool:
        return any(word in _text(self.values[0]).lower() for word in self._layout["moves"])

    def call(self, cwd: str) -> Subjects:
        kind = self._layout["kinds"][self.role]
        # A list has the bucket for subagents only if it is for one.
        call = Subjects(kind, self.tool, is_after=self.is_after, in_subagent=True)
        named: list[str] = []
        if self.is_after and kind in WITH_RESULTS:
            call.result = _all_text([self._first((path,)) for path in self._layout["results"]])
        if kind == "shell":
            call.text, call.language = _text(self.values[0]), self._layout["languages"][self.role]
            self.folders = paths.folders_of([*paths.paths_in(call.text, call.language, cwd)], cwd)
            call.folders = [*self.folders, *paths.spellings(".", cwd), *paths.spellings("~/", cwd)]
            call.output = call.result
            return call
        if kind == "search":
            given, glob, *_ = (*self.values, None, None)
            if glob:
                raise ValueError("only the engine knows which files a glob points at")
            named = [_text(one) for one in (given if isinstance(given, list) else [given]) if one]
            call.text = "\n".join(named)
        elif kind == "fetch":
            call.text = _text(self.values[0])
        elif self.role == "patch" and self.is_after:
            lines = [line.strip() for line in _text(self.values[0]).split("\n")]
            named = [line.partition(": ")[2].strip() for line in lines if line.startswith(PATCH_HEADERS)]
        elif self.role in ("read", "write", "swap"):
            named = [_text(self.values[0])]
        elif kind != "tool":
            raise ValueError("the engine has to see this call")
        call.paths = [spelling for path in named for spelling in paths.spellings(path, cwd)]
        self.folders = paths.folders_of(named, cwd)
        return call

    def _first(self, alternatives: tuple[str, ...]) -> "Any":
        """The first of these fields that has a value. A dot leads into an object."""
        for path in alternatives:
            value = self._fields
            for key in path.split("."):
                value = value.get(key) if isinstance(value, dict) else None
            if value:
                return value
        return None


def layout_file(agent: str) -> str:
    return fs.join(system.xdg("CACHE"), "layouts", agent)


def session_folder(session: str) -> str:
    return fs.join(system.xdg("CACHE"), "skip-lists", paths.short_hash(session))


def current(path: str) -> "dict[str, Any]":
    """The list at this path. Raises an exception unless all that it was built from is still the same."""
    skip = _load(path)
    if not skip["written"] <= time.time() < skip["expires"]:
        raise ValueError("the list has expired")
    for file, stamp in skip["stamps"].items():
        if system.stamp(file) != stamp:
            raise ValueError("a file has changed")
    for file, exists in skip["exists"].items():
        if paths.exists(file) != exists:
            raise ValueError("a file has come or gone")
    return skip


def _load(path: str) -> "dict[str, Any]":
    with open(path, "rb", 0) as file:
        if not system.is_own(os.fstat(file.fileno())):
            raise PermissionError(path)
        loaded: dict[str, Any] = marshal.loads(file.read())
    return loaded


def _woken(call: Subjects, skip: "dict[str, Any]") -> list[str]:
    """The buckets that have a rule which the call may concern."""
    woken = []
    for bucket in call.buckets():
        if bucket not in skip["buckets"]:
            continue
        if bucket.endswith(SHELL_WRITE) and call.language == "bash" and plainly_only_reads(call.text):
            continue
        subject = call.subject(bucket)
        if subject is None or any(present(one, subject) for one in marshal.loads(skip["buckets"][bucket])):
            woken.append(bucket)
    return woken


def _passes_over_edit(call: Subjects, payload: ToolPayload, skip: "dict[str, Any]") -> bool:
    if skip["edits"] is None or not all(paths.within(path, skip["roots"][0]) for path in call.paths):
        return False
    if call.is_after:
        # The engine has to see whether a file that has been removed or emptied was someone's work.
        return not _woken(call, skip) and all(system.stamp(path)[:1] > (BLANK,) for path in call.paths)
    (path,) = call.paths  # A link would make two.
    texts = [_text(value) for value in payload.values[1 : 2 if payload.role == "write" else 3]]
    before, after = changes.before_and_after(path, payload.role, texts, payload.values[3:] == [True])
    if before and not after.strip():
        return False
    call.content = after
    woken = _woken(call, skip)
    if woken == [WATCHED_EDIT]:
        changes.record(path, before, after, skip["edits"], session_folder(payload.session))
        return True
    return not woken


def _is_known(folder: str, skip: "dict[str, Any]") -> bool:
    """Whether no other project than those of the list can have a say in this real folder."""
    is_inside = any(paths.within(folder, root) for root in skip["roots"])
    while folder not in skip["roots"]:
        if any(paths.exists(fs.join(folder, name)) for name in skip["inside" if is_inside else "outside"]):
            return False
        if fs.dirname(folder) == folder:
            break
        folder = fs.dirname(folder)
    return True


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError("the engine has to tell that the input cannot be read")
    return value


def _all_text(value: object) -> str:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return "\n".join(map(_all_text, value))
    return value if isinstance(value, str) else ""
