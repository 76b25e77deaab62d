"""A scratch project with a scratch home, used the way a person or an agent would use it."""

import json
import os
import pty
import subprocess
import sys
import textwrap
from contextlib import contextmanager
from pathlib import Path

from tests import forked

PAYLOADS = Path(__file__).parent / "payloads"
RECORDED_PROJECT = "/home/dev/project"
BIN = Path(sys.executable).parent
NUDGES = str(BIN / "nudges")
# The tools that pip installed for the tests are in BIN, which is on PATH only in an activated environment.
SEARCH_PATH = f"{BIN}{os.pathsep}{os.environ['PATH']}"


def environment(home):
    """Built from nothing, so that no test depends on who or what runs it."""
    return {
        "HOME": str(home),
        "PATH": SEARCH_PATH,
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
        **{f"GIT_{who}_NAME": "Test" for who in ("AUTHOR", "COMMITTER")},
        **{f"GIT_{who}_EMAIL": "test@example.com" for who in ("AUTHOR", "COMMITTER")},
    }


def _started(argv, stdin, cwd, env, timeout):
    return subprocess.run(argv, input=stdin, cwd=cwd, env=env, capture_output=True, timeout=timeout)


def _text(data):
    return data.decode("utf-8", "surrogateescape").replace("\r\n", "\n").replace("\r", "\n")


class Scratch:
    has_front = True  # If not, every skip list is removed before a hook.

    def __init__(self, root, home, *, git=True):
        self.root, self.home = Path(root), Path(home)
        self.env = environment(home)
        self.root.mkdir(parents=True, exist_ok=True)
        self.home.mkdir(parents=True, exist_ok=True)
        if git:
            self.git("init", "--quiet", "--initial-branch", "main")

    def write(self, name, content=""):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def rules(self, text):
        return self.write("nudges.yaml", textwrap.dedent(text))

    def personal_rules(self, text):
        return self.write(self.home / ".config/nudges/nudges.yaml", textwrap.dedent(text))

    def run(self, *argv, stdin="", cwd="", env=None, check=False, start=_started):
        env = {name: str(value) for name, value in (self.env | (env or {})).items()}
        given = stdin.encode("utf-8", "surrogateescape")
        done = start([str(word) for word in argv], given, self.root / cwd, env, 120)
        done.stdout, done.stderr = _text(done.stdout), _text(done.stderr)
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def nudges(self, *arguments, **options):
        is_forked = forked.can_run(self.env | (options.get("env") or {}))
        return self.run(NUDGES, *arguments, start=forked.run if is_forked else _started, **options)

    def typing(self, answer, *arguments, env=None):
        """As a person runs it, whose terminal is its standard input. Further questions get just Enter."""
        ours, theirs = pty.openpty()
        os.write(ours, answer.encode() + b"\n" * 100)
        where = {"cwd": self.root, "env": self.env | (env or {})}
        done = subprocess.run([NUDGES, *arguments], stdin=theirs, capture_output=True, text=True, **where)
        os.close(ours)
        os.close(theirs)
        return done

    def on_a_full_disk(self, *arguments, blocks=1, stdin=""):
        """No file can grow past that many blocks of 512 bytes."""
        # Python would leave its own bytecode cut short, and break every later test.
        env = {"PYTHONDONTWRITEBYTECODE": "1"}
        return self.run(
            "sh", "-c", f'ulimit -f {blocks}; exec "$@"', "sh", NUDGES, *arguments, env=env, stdin=stdin
        )

    def git(self, *arguments, check=True, **options):
        return self.run("git", *arguments, check=check, **options)

    def commit(self):
        """Commit everything, past any hook."""
        self.git("add", "--all")
        self.git("commit", "--quiet", "--no-verify", "--allow-empty", "--message", "Change")

    def payload(self, name, /, **changes):
        """A recorded payload, such as `claude/Stop`, moved to this project."""
        text = (PAYLOADS / f"{name}.json").read_text()
        return json.loads(text.replace(RECORDED_PROJECT, json.dumps(str(self.root))[1:-1])) | changes

    def hook(self, payload, *arguments, **options):
        """The reply of `nudges hook ARGUMENTS`, which has to exit 0 and not to crash."""
        if not self.has_front:
            for path in self.home.glob(".cache/nudges/skip-lists/*/skip-*"):
                path.unlink(missing_ok=True)
        done = self.nudges("hook", *arguments, stdin=json.dumps(payload), check=True, **options)
        log = self.home / ".local/state/nudges/faults.log"
        assert not log.exists(), log.read_text()
        # Copilot CLI's note for the user is on a line before the reply, and gets the key "message" here.
        lines = [json.loads(line) for line in done.stdout.splitlines()]
        return {key: value for line in lines for key, value in line.items() if value != "progress"}

    @contextmanager
    def counting_the_front(self):
        """Gives a list, which gets an item if the front ends the hook in this block.

        Behind the front, every hook writes to the store when it was last seen.
        """

        def stored():
            return [path.read_bytes() for path in self.home.glob(".cache/nudges/*.sqlite")]

        before, ended = stored(), []
        yield ended
        if stored() == before:
            ended.append(True)
