"""A scratch project and home that every command sees at one fixed path.

Approvals, cycles and personal entries are tied to their paths, so what a release stored can be opened only
where it was made. A mount namespace provides that place without touching the real one.
"""

import json
import os
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.scratch import Scratch

PLACE = "/mnt"
JOURNAL = "project/.git/nudges/journal.sqlite"
RELEASES = sorted(Path(__file__).parent.glob("*.json"))
ENTER = f'mount --bind "$0" {PLACE} && cd {PLACE}/project && exec "$@"'


class Machine(Scratch):
    def __init__(self, folder, program):
        self.folder = folder
        Scratch(folder / "project", folder / "home")
        super().__init__(folder / "project", folder / "home", git=False)
        self.env |= {"HOME": f"{PLACE}/home", "PATH": f"{PLACE}/bin:{os.environ['PATH']}"}
        self.write(folder / "bin/claude", "#!/bin/sh\necho A better prompt.\n").chmod(0o755)
        (folder / "bin/nudges").symlink_to(program)
        if sys.platform != "linux" or self.run("true").returncode:
            (pytest.fail if os.environ.get("CI") else pytest.skip)("cannot mount a folder of our own")

    def run(self, *argv, **options):
        return super().run(
            "unshare", "--map-root-user", "--mount", "sh", "-c", ENTER, self.folder, *argv, **options
        )

    def nudges(self, *arguments, **options):
        return self.run(f"{PLACE}/bin/nudges", *arguments, **options)

    def payload(self, name, /, **changes):
        text = json.dumps(super().payload(name, **changes))
        return json.loads(text.replace(str(self.folder), PLACE))

    def claude(self, name, **changes):
        """Claude Code's reply, as text, to an event in the one turn of the one session that there is."""
        payload = self.payload(f"claude/{name}", **{"session_id": "s", "prompt_id": "turn", **changes})
        return json.dumps(self.hook(payload, "claude", env={"CLAUDE_CODE_SESSION_ATTENDED": "1"}))

    def bash(self, command):
        """The replies before and after a command, which is run unless it is refused."""
        given = {"tool_input": {"command": command}, "tool_use_id": "call"}
        before = self.claude("PreToolUse-Bash", **given)
        if '"deny"' in before:
            return before
        self.run("sh", "-c", command, check=True)
        return before + self.claude("PostToolUse-Bash", **given)

    def edit(self, path, content):
        return self.claude("PreToolUse-Write", tool_input={"file_path": path, "content": content})

    def restore(self, release):
        """Put back what the release stored, as if its last hook had run just now."""
        for name, text in stored(release).items():
            if name != JOURNAL:
                self.write(self.folder / name, text).chmod(0o755 if text.startswith("#!") else 0o600)
        (self.folder / JOURNAL).parent.mkdir()
        with closing(sqlite3.connect(self.folder / JOURNAL)) as db, db:
            db.executescript(stored(release)[JOURNAL])
            db.execute("UPDATE rows SET at = at + ? - (SELECT max(at) FROM rows)", [time.time()])


def stored(release):
    """Each file's text, by its path from the fixed place. The journal is given as SQL."""
    return {name: "".join(lines) for name, lines in json.loads(release.read_text()).items()}
