"""What hooks remember of one session: where it has worked, what its payloads leave out, and muted hints."""

import time
from collections.abc import Iterable

from nudges.model.event import Event
from nudges.model.fingerprint import fingerprint
from nudges.projects.call import CallProjects
from nudges.projects.project import Project, superproject
from nudges.state.store import Store
from nudges.system import fs

UPSERT = (
    "INSERT INTO sessions VALUES (?, ?, ?, ?, ?) "
    "ON CONFLICT (session, kind, key) DO UPDATE SET value = excluded.value, at = excluded.at"
)


class SessionState:
    """Each thing that it knows is a kind, a key and a value."""

    def __init__(self, store: Store, session: str, agent_dir: str, launched: Project) -> None:
        """`launched` is the project of the agent's own folder. Without a session, nothing is remembered."""
        while outer := superproject(launched.git_root):
            launched = launched._replace(git_root=outer)
        self.store = store
        self._id = session and fingerprint(launched.repository or agent_dir, session)
        self._values: dict[str, dict[str, str]] = {}
        self.has_changed = False  # In a way that outdates the session's skip lists.
        self.read()
        if not fs.isdir(self._of("start").get("", "")):
            self.keep("start", "", agent_dir)
        self.start = self._of("start")[""]  # The folder in which the session started.

    def read(self) -> None:
        """Take in what other hooks have added since."""
        sql = "SELECT kind, key, value FROM sessions WHERE session = ? ORDER BY rowid"
        for kind, key, value in self.store.query(sql, self._id):
            self._of(kind)[key] = value

    def recall(self, kind: str, key: str = "") -> str:
        return self._of(kind).get(key, "")

    def keep(self, kind: str, key: str, value: str, *, outdates_lists: bool = True) -> None:
        if self._of(kind).get(key) != value:
            self._write(kind, key, value)
            self.has_changed |= outdates_lists

    def follow(self, event: Event, projects: CallProjects) -> list[Project]:
        """Record where the call works. Returns the projects that are new to the session."""
        if not event.tool:  # Only between tool calls is it certain that a hint stays muted.
            for key in self._of("muted"):
                self.keep("muted", key, "0")
        if event.kind == "prompt" and not event.automatic:
            for root in self.edited:
                self.keep("edit", root, "")
        if event.kind == "edit":
            for project in projects.named:
                self.keep("edit", project.root, "yes")
        at_work = projects.touched if event.kind in ("shell", "edit") else [projects.here]
        others = [project for project in at_work if project.sources and project is not projects.home]
        entered = [project for project in others if project.root not in self.visited]
        for project in others:
            self.keep("project", project.root, "rules" if project.has_rules else "")
        return [projects.home, *entered] if event.kind == "session-start" else entered

    @property
    def visited(self) -> dict[str, bool]:
        """The roots of the other projects where it has worked, in that order, and whether each has rules."""
        return {root: bool(value) for root, value in self._of("project").items()}

    @property
    def edited(self) -> list[str]:
        """The roots of the projects in which an edit tool has been used in this turn."""
        return [root for root, value in self._of("edit").items() if value]

    def mute(self, event: Event, rule: bytes, seconds: float) -> None:
        """For this subagent and turn, the rule of that checksum has nothing to say for so long."""
        self.keep("muted", _muted_for(event) + rule.hex(), repr(time.time() + seconds))

    def muted(self, event: Event) -> dict[bytes, float]:
        """By the checksums of the rules that are muted now, the time until which they are."""
        start, now = _muted_for(event), time.time()
        return {
            bytes.fromhex(key.removeprefix(start)): float(until)
            for key, until in self._of("muted").items()
            if key.startswith(start) and now < float(until)
        }

    @property
    def rule_files(self) -> list[str]:
        """Those that it has had, and of which the user has not been told that they are gone."""
        return [path for path, root in self._of("file").items() if root]

    def add_rule_files(self, root: str, paths: Iterable[str]) -> None:
        for path in paths:
            self.keep("file", path, root)

    def forget_rule_files(self, paths: Iterable[str]) -> None:
        self.add_rule_files("", paths)

    def vanished(self, present: set[str]) -> list[str]:
        """The rule files that have gone, apart from those of a checkout that has been removed whole."""
        gone = (path for path in self.rule_files if path not in present and not fs.exists(path))
        return [path for path in gone if fs.isdir(self._of("file")[path])]

    def _of(self, kind: str) -> dict[str, str]:
        return self._values.setdefault(kind, {})

    def _write(self, kind: str, key: str, value: str) -> None:
        self._of(kind)[key] = value
        if self._id:
            self.store.change(UPSERT, self._id, kind, key, value, time.time())


def add_subagent(store: Store, subagent_id: str, session: str) -> None:
    store.change(UPSERT, fingerprint(subagent_id), "subagent of", "", session, time.time())


def of_subagent(store: Store, subagent_id: str) -> str:
    """The agent's own id for the session that it belongs to. It is empty if this is no subagent's id."""
    sql = "SELECT value FROM sessions WHERE session = ? AND kind = 'subagent of'"
    return next((session for (session,) in store.query(sql, fingerprint(subagent_id))), "")


def starts_of_visitors(store: Store, root: str) -> list[str]:
    """The folders in which those sessions started that have since worked in this project."""
    visitors = "SELECT session FROM sessions WHERE kind = 'project' AND key = ?"
    sql = f"SELECT DISTINCT value FROM sessions WHERE kind = 'start' AND session IN ({visitors})"
    return [start for (start,) in store.query(sql, root) if fs.isdir(start)]


def _muted_for(event: Event) -> str:
    return fingerprint(event.subagent_id, event.turn)
