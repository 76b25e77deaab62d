"""What hooks remember of where a session has been. Every call reads it, so it is one small file.

Hooks run side by side, so they only add to it. Each record is a kind, a key and a value, and the last counts.
"""

import os
import time
from collections.abc import Iterable

from nudges.model.event import Event
from nudges.projects.call import CallProjects
from nudges.projects.project import Project, short_hash, superproject
from nudges.system import folders, fs

KINDS = ("start", "folder", "project", "edit", "file", "rest")
KEPT_SECONDS = 30 * 86400
_MOVES = ("cd", "pushd", "popd", "chdir", "-location", "sl ")  # The last three are PowerShell's.


class Trail:
    def __init__(self, session: str, agent_dir: str, launched: Project) -> None:
        """`launched` is the project of the agent's own folder. Without a session, nothing is remembered."""
        while outer := superproject(launched.git_root):
            launched = launched._replace(git_root=outer)
        name = short_hash(f"{launched.repository or agent_dir} {session}")
        self._path = session and fs.join(folders.xdg("CACHE"), "sessions", name)
        self._added: list[str] = []
        self._values: dict[str, dict[str, str]] = {kind: {} for kind in KINDS}
        fields = self._read().split("\0")
        for kind, key, value in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
            self._values.get(kind, {})[key] = value
        if not fs.isdir(self._values["start"].get("", "")):
            self._set("start", "", agent_dir)
        self.start = self._values["start"].get("", agent_dir)  # The folder in which the session started.

    def start_of_line(self, event: Event) -> str:
        """Where a line starts, in an agent that afterwards reports the folder in which it ended."""
        if not any(word in event.text.lower() for word in _MOVES):
            return event.cwd
        if not event.after:
            self._set("folder", short_hash(event.subagent_id), event.cwd)
        return self._values["folder"].get(short_hash(event.subagent_id), event.cwd)

    def follow(self, event: Event, reach: CallProjects) -> list[Project]:
        """Note where the call works. Returns the projects that are new to the session."""
        if event.kind == "prompt" and not event.automatic:
            for root in self.edited:
                self._set("edit", root, "")
        if event.kind == "edit":
            for project in reach.named:
                self._set("edit", project.root, "yes")
        at_work = reach.touched if event.kind in ("shell", "edit") else [reach.here]
        others = [project for project in at_work if project.sources and project is not reach.home]
        entered = [project for project in others if project.root not in self._values["project"]]
        for project in others:
            self._set("project", project.root, "rules" if project.has_rules else "")
        return [reach.home, *entered] if event.kind == "session-start" else entered

    @property
    def projects(self) -> dict[str, bool]:
        """The roots of those in which the session has worked, in that order, and whether each has rules."""
        return {root: bool(value) for root, value in self._values["project"].items()}

    @property
    def edited(self) -> list[str]:
        """The roots of the projects in which an edit tool has been used in this turn."""
        return [root for root, value in self._values["edit"].items() if value]

    def note_rest(self, event: Event, rule: bytes, seconds: float) -> None:
        """For this agent, the rule of that checksum is paced away for so long."""
        self._set("rest", _rest_key(event) + rule.hex(), repr(time.time() + seconds))

    def resting(self, event: Event) -> set[bytes]:
        """The checksums of the rules that are paced away for now. Only between tool calls is that certain."""
        rests, start, now = self._values["rest"], _rest_key(event), time.time()
        if not event.tool:
            for key in rests:
                self._set("rest", key, "0")
        own = (key for key, until in rests.items() if key.startswith(start) and now < float(until))
        return {bytes.fromhex(key.removeprefix(start)) for key in own}

    def note_files(self, root: str, paths: Iterable[str]) -> None:
        for path in paths:
            self._set("file", path, root)

    def vanished(self, present: set[str]) -> list[str]:
        """The rule files that have gone, apart from those of a checkout that has been removed whole."""
        known = self._values["file"].items()
        gone = (path for path, root in known if root and path not in present and not fs.exists(path))
        return [path for path in gone if fs.isdir(self._values["file"][path])]

    def note_told(self, paths: Iterable[str]) -> None:
        """The user has heard that these have gone."""
        self.note_files("", paths)

    def save(self) -> None:
        if not (self._path and self._added):
            return
        data, self._added = "".join(f"{field}\0" for field in self._added), []
        try:
            if not fs.exists(self._path):
                folders.sweep(folders.private(fs.dirname(self._path)), time.time() - KEPT_SECONDS)
            with open(os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "wb", 0) as file:
                file.write(data.encode("utf-8", "surrogatepass"))
        except OSError:
            pass  # The session then has the rules of its own project and of where each call leads.

    def _set(self, kind: str, key: str, value: str) -> None:
        if self._values[kind].get(key) != value and "\0" not in key + value:
            self._values[kind][key] = value
            self._added += kind, key, value

    def _read(self) -> str:
        try:
            with open(self._path, "rb", 0) as file:
                is_own = folders.is_own(os.fstat(file.fileno()))
                return file.read().decode("utf-8", "surrogatepass") if is_own else ""
        except (OSError, UnicodeDecodeError):
            return ""


def _rest_key(event: Event) -> str:
    return f"{short_hash(f'{event.subagent_id} {event.turn}')} "
