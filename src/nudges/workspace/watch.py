"""What a shell command changed, from `git status` before and after it.

Git knows what a clean file held. For one that was already dirty, the snapshot keeps fingerprints: of its
content, and of each rule's matches in it. No content is copied.
"""

from __future__ import annotations

import marshal
import os
import time

from nudges import folders
from nudges.core.facts import Unavailable, Written
from nudges.core.fingerprint import digest, fingerprint
from nudges.core.patterns import match_places
from nudges.record import Record
from nudges.shell.commands import read
from nudges.shell.words import compile_words, matches
from nudges.shell.writes import targets
from nudges.workspace import files
from nudges.workspace.git import answer, blobs, git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from nudges.core.event import Event
    from nudges.core.facts import Mark
    from nudges.core.rule import Rule
    from nudges.shell.commands import Line
    from nudges.workspace.facts import Workspace

    # A dirty file's size and times, its digest, and its marks by the rule's version.
    Dirt = tuple[tuple[int, ...], str, dict[str, list[Mark] | None]]

# Git commands whose changes are not the agent's writing. The second kind leaves them uncommitted.
BRINGING_COMMITS = ("checkout", "switch", "pull", "merge", "rebase", "cherry-pick", "revert", "am", "bisect")
BRINGING_DIRT = ("stash", "restore", "reset")
MARKING_SECONDS = 2.0


class Entry(Record):
    """A file that `git status` lists. Its blobs are empty where there is no plain file."""

    committed: str = ""
    staged: str = ""
    edited: bool = True  # It differs from the index, and not by a conflict.


class Watch:
    def __init__(self, event: Event, rules: Sequence[Rule], workspace: Workspace) -> None:
        self._event = event
        self._rules = rules
        self._workspace = workspace
        self._root = workspace.project.git_root
        self._folder = os.path.join(workspace.project.state_dir, "watch")
        call = fingerprint(event.session, event.agent, event.call or event.text)
        self._snapshot = os.path.join(self._folder, call)
        self._latest = os.path.join(self._folder, "latest")

    def begin(self) -> None:
        head, entries = self._status()
        known = (_load(self._latest) or ("", {}))[1]
        deadline = time.monotonic() + MARKING_SECONDS
        dirt = {name: self._dirt(name, known.get(name), deadline) for name in entries if self._matters(name)}
        try:
            folders.write_whole(self._snapshot, marshal.dumps((head, dirt)))
        except OSError as error:
            raise Unavailable(f"its snapshot cannot be saved ({error.strerror})") from None

    def end(self) -> list[Written]:
        before = _load(self._snapshot)
        if before is None:
            return []
        try:
            os.replace(self._snapshot, self._latest)
        except OSError:
            pass
        old_head, dirt = before
        head, entries = self._status()
        # What each clean file held before: as at the old HEAD, which a commit may since have moved.
        held = {name: entry.committed for name, entry in entries.items()}
        if head != old_head:
            held |= self._moved(old_head, head)
        names = [name for name in held if name not in dirt and self._matters(name)]
        names += [name for name in dirt if dirt[name][0] != _stamp(self._path(name))]
        line = read(self._event.text) if names else None
        if line and (brought := self._brought(line, head != old_head)):
            # Only what was written on top of Git's work is the agent's, and it is judged against that.
            shown = {place.path for target in targets(line) for place in self._workspace.places(target.path)}
            edited = {name for name, entry in entries.items() if entry.edited and brought == "commits"}
            names = [name for name in names if name in edited or self._path(name) in shown]
            held |= {name: entries[name].staged for name in edited}
        contents = blobs(self._root, [held[name] for name in names if name not in dirt and held[name]])
        found = []
        for name in sorted(names):
            if name in dirt:
                file = Written(self._path(name), dirt[name][1], marks=dirt[name][2])
            else:
                text = files.decode(contents[held[name]]) if held[name] in contents else None
                file = Written(self._path(name), digest(text), text or "")
            if file.digest != digest(self._workspace.read(file.path)):
                found.append(file)
        return found

    def _status(self) -> tuple[str, dict[str, Entry]]:
        options = ("--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules", "-uall", "-z")
        head = ""
        entries: dict[str, Entry] = {}
        for line in os.fsdecode(git(self._root, "status", "--porcelain=v2", *options)).split("\0"):
            if line.startswith("# branch.oid ") and "(" not in line:
                head = line.split()[2]
            elif line.startswith("? "):
                entries.setdefault(line[2:], Entry())
            elif line.startswith("1 "):
                _, states, _, mode, staged_mode, _, blob, staged, name = line.split(" ", 8)
                entries[name] = Entry(_plain(mode, blob), _plain(staged_mode, staged), states[1] != ".")
            elif line.startswith("u "):
                _, _, _, _, mode, _, _, _, blob, _, name = line.split(" ", 10)
                entries[name] = Entry(_plain(mode, blob), edited=False)
        return head, entries

    def _moved(self, old_head: str, head: str) -> dict[str, str]:
        nothing = "" if old_head and head else answer(self._root, "hash-object", "-t", "tree", os.devnull)
        raw = git(self._root, "diff-tree", "-r", "-z", "--no-renames", old_head or nothing, head or nothing)
        fields = os.fsdecode(raw).split("\0")
        changes = zip(fields[::2], fields[1::2], strict=False)
        return {name: _plain(about[1:], about.split()[2]) for about, name in changes}

    def _brought(self, line: Line, head_moved: bool) -> str:
        """What Git put into the work tree during the call: "commits", "dirt", or nothing."""

        def runs(*subcommands: str) -> bool:
            patterns = [compile_words(f"git {subcommand}") for subcommand in subcommands]
            return any(matches(words, command) for words in patterns for command in line.commands)

        if runs(*BRINGING_DIRT):
            return "dirt"
        if runs(*BRINGING_COMMITS):
            return "commits"
        if not head_moved or runs("commit"):
            return ""
        # A script has run Git for the agent, and only the reflog shows what for.
        return "" if answer(self._root, "reflog", "-1", "--format=%gs").startswith("commit") else "commits"

    def _dirt(self, name: str, known: Dirt | None, deadline: float) -> Dirt:
        path = self._path(name)
        stamp = _stamp(path)
        _, content, marks = known if known and known[0] == stamp else (stamp, digest(files.read(path)), {})
        for rule in self._concerned(name):
            if rule.adds and rule.version not in marks and time.monotonic() < deadline:
                from nudges.core.content import Text, find
                from nudges.core.content import marks as marks_of

                text = Text(self._workspace.places(path)[0].name, files.read(path) or "")
                try:
                    marks[rule.version] = marks_of(text.text, find(rule.adds, text, self._workspace))
                except Unavailable:
                    marks[rule.version] = None  # So that the next call does not wait for it again.
        return stamp, content, marks

    def _matters(self, name: str) -> bool:
        return any(True for _ in self._concerned(name))

    def _concerned(self, name: str) -> Iterator[Rule]:
        places = (self._workspace.place(self._path(name)),)
        for rule in self._rules:
            triggers = (rule.changed,) if rule.changed else rule.on("edit")
            if any(match_places(trigger, places) for trigger in triggers):
                yield rule

    def _path(self, name: str) -> str:
        return os.path.join(self._root, name)


def _plain(mode: str, blob: str) -> str:
    """Not a link, a submodule or a file that is absent."""
    return blob if mode.startswith("100") else ""


def _stamp(path: str) -> tuple[int, ...]:
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def _load(path: str) -> tuple[str, dict[str, Dirt]] | None:
    try:
        with open(path, "rb") as file:
            head, dirt = marshal.load(file)
    except (OSError, ValueError, EOFError, TypeError):
        return None
    return head, dirt
