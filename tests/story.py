"""Stories in neutral events: told to the pure core on a clock of our own, or in a real project."""

import itertools
import posixpath
import subprocess
import textwrap

from nudges import engine
from nudges.config import native
from nudges.config.load import load
from nudges.core.decide import decide
from nudges.core.event import Edit, Event, Swap
from nudges.core.facts import Facts
from nudges.core.memory import Memory
from nudges.project import discover


def rules_of(text, *, personal=False):
    loaded = native.read(textwrap.dedent(text), "nudges.yaml", personal)
    assert not loaded.problems, [str(problem) for problem in loaded.problems]
    return [rule for rule in loaded.rules if rule.action != "notify"]


class World(Facts):
    def __init__(self, files=None, branch=None, answer=None):
        self.files, self.checkout, self.answer, self.requests = files or {}, branch, answer, []

    def read(self, path):
        return self.files.get(posixpath.normpath(path))

    def exists(self, name):
        return name in self.files

    def branch(self, folder=""):
        return self.checkout

    def optimize(self, request):
        self.requests.append(request)
        return self.answer or super().optimize(request)


class Story:
    def __init__(self, text="", *, rules=(), **world):
        self.rules = [*rules_of(text), *rules]
        self.world, self.memory, self.now = World(**world), Memory(), 1000.0

    def tell(self, kind, **fields):
        verdict = decide(
            Event(kind, **{"session": "s", "at": self.now, **fields}), self.rules, self.memory, self.world
        )
        self.memory.add(verdict.rows)
        return verdict

    def shell(self, command, **fields):
        return self.tell("shell", text=command, tool="Bash", **fields)

    def prompt(self, text="Go", **fields):
        self.now += 1
        return self.tell("prompt", text=text, **fields)

    def write(self, path, content, **fields):
        return self.tell("edit", edits=(Edit(path, content),), **fields)

    def edit(self, path, old, new, **fields):
        return self.tell("edit", edits=(Edit(path, parts=(Swap(old, new),)),), **fields)

    def stop(self, **fields):
        return self.tell("stop", **fields)


class Work(Story):
    """An agent at work in a scratch project: what is not refused really happens."""

    def __init__(self, scratch):
        self.scratch, self.now, self._calls = scratch, 0, itertools.count()

    def tell(self, kind, **fields):
        event = Event(kind, **{"session": "s", "harness": "claude", "cwd": str(self.scratch.root), **fields})
        project = discover(event.cwd)
        loaded = load(project)
        assert not loaded.problems, [str(problem) for problem in loaded.problems]
        return engine.respond(event, loaded.rules, project)

    def shell(self, command, **fields):
        """The refusal's verdict, or else the one after the command has run."""
        fields["call"] = str(next(self._calls))
        before = super().shell(command, **fields)
        if before.refusal:
            return before
        command = before.text or command
        done = subprocess.run(
            ["bash", "-c", command], cwd=fields.get("cwd", self.scratch.root), capture_output=True
        )
        after = super().shell(command, after=True, succeeded=done.returncode == 0, **fields)
        return after.replace(faults=before.faults + after.faults)

    def write(self, path, content, **fields):
        verdict = super().write(path, content, **fields)
        if not verdict.refusal:
            self.scratch.write(path, content)
        return verdict
