"""Stories in neutral events: told to the pure core on a clock of our own, or in a real project.

Every event is decided twice, with all the rules and with those that the prefilter chooses. The two verdicts
have to agree, so each story also tests the prefilter.
"""

import itertools
import os
import posixpath
import subprocess
import textwrap
from unittest import mock

from nudges.engine import prefilter
from nudges.engine.decide import decide
from nudges.engine.facts import Facts
from nudges.engine.features import index
from nudges.engine.memory import Memory
from nudges.front.paths import spellings
from nudges.model.event import Edit, Event, Swap
from nudges.projects.project import discover
from nudges.rules.formats import native
from nudges.rules.load import load
from nudges.runtime.respond import respond


def candidates(event, rules, names):
    """The rules that a hook would go on with. `names` gives every name of a path."""
    table = index(rules)
    return [
        rules[position] for position in prefilter.candidates(event, lambda name: table.get(name, []), names)
    ]


def decide_both_ways(event, rules, memory, world):
    chosen = candidates(event, rules, lambda path: [place.path for place in world.places(path)])
    verdict, requests = decide(event, rules, memory, world), list(world.requests)
    assert decide(event, chosen, memory, world) == verdict, "the prefilter changed a verdict"
    world.requests = requests
    return verdict


def rules_of(text, *, personal=False):
    loaded = native.read(textwrap.dedent(text), "nudges.yaml", personal)
    assert not loaded.problems, [str(problem) for problem in loaded.problems]
    return [rule for rule in loaded.rules if rule.action != "notify"]


class World(Facts):
    def __init__(self, files=None, branch=None, answer=None):
        self.files, self.checkout, self.answer, self.requests = files or {}, branch, answer, []

    def read(self, path):
        return self.files.get(posixpath.normpath(path))

    def names_in(self, folder):
        start = f"{posixpath.normpath(folder)}/".removeprefix("./")
        return [name.removeprefix(start).partition("/")[0] for name in self.files if name.startswith(start)]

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
        event = Event(kind, **{"session": "s", "at": self.now, **fields})
        verdict = decide_both_ways(event, self.rules, self.memory, self.world)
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


def _timeless(verdict):
    """A row's time differs between two calls, and so does the id of a turn, which is made from one."""
    return verdict._replace(rows=tuple((row.rule, row.what, row.size) for row in verdict.rows))


class Work(Story):
    """An agent at work in a scratch project: what is not refused really happens."""

    has_twin = True

    def __init__(self, scratch):
        self.scratch, self.now, self._calls = scratch, 0, itertools.count()

    def tell(self, kind, **fields):
        event = Event(kind, **{"session": "s", "agent": "claude", "cwd": str(self.scratch.root), **fields})
        project = discover(event.cwd)
        loaded = load(project)
        assert not loaded.problems, [str(problem) for problem in loaded.problems]
        chosen = candidates(event, loaded.rules, lambda path: spellings(path, event.cwd))
        if not self.has_twin:
            return respond(event, chosen, project)
        # The twin that gets all the rules keeps a journal and snapshots of its own.
        twin = str(self.scratch.home / "twin" / self.scratch.root.name)
        with mock.patch.dict(os.environ, NUDGE_STATE_DIR=twin, XDG_CACHE_HOME=twin):
            unfiltered = respond(event, loaded.rules, project)
        verdict = respond(event, chosen, project)
        assert _timeless(verdict) == _timeless(unfiltered), "the prefilter changed a verdict"
        return verdict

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
        return after._replace(faults=before.faults + after.faults)

    def write(self, path, content, **fields):
        verdict = super().write(path, content, **fields)
        if not verdict.refusal:
            self.scratch.write(path, content)
        return verdict
