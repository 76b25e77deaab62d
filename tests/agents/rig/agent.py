"""The one interface to every agent."""

import json
import os
import shutil
import tempfile
import weakref
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path

from . import pins
from .isolation import SYSTEM_PATH, RigError, isolate
from .steps import say

PREPARED = ".rig-prepared"


@dataclass
class Launch:
    argv: list
    service: dict | None = None  # Started first: its `argv`, and the text it prints when `ready`.
    tools: object = None  # Translates the neutral steps, where the agent's usual tools do not apply.
    env: dict = field(default_factory=dict)


class Agent(ABC):
    name: str
    transcripts: str  # A glob under HOME.
    # Has `shell`, `write`, `edit`, `read`, `spawn` and `mcp`, and `search` if the agent can.
    # Each gives one call or a list of successive ones.
    tools: object
    prints_notes = True  # Whether a headless run prints what hooks say to the user.

    @abstractmethod
    def environment(self):
        """The variables that point the agent at the scripted model and keep it offline."""

    @abstractmethod
    def configure(self, home, project, trusted):
        """Write the agent's offline settings."""

    @abstractmethod
    def launch(self, home, prompt, *, args, approve, resume):
        """Return a `Launch`. Further keywords are this agent's own options to `run`."""

    @abstractmethod
    def thread_of(self, headers, body):
        """Say main, sub or side. Housekeeping such as a title is side: it must not use up a script."""

    @abstractmethod
    def add_mcp_server(self, home, name, argv):
        """Have a prepared `home` start that server."""

    def offered(self, run):
        """The names of the tools that the model could have called, deferred ones included."""
        return {tool["function"]["name"] for tool in run.bodies()[0]["tools"]}

    def shown(self, run):
        """What the user was shown, or None if a headless run leaves out what hooks say."""
        return run.stdout + run.stderr + run.service_log if self.prints_notes else None

    def subagent_answer(self, step):
        return step

    def __repr__(self):
        return self.name

    def prepare(self, home, project, *, trusted=True):
        """Set up `home`. Runs leave a prepared home's settings alone, so a test can change them."""
        home = Path(home).resolve()
        home.mkdir(parents=True, exist_ok=True)
        self.configure(home, Path(project).resolve(), trusted)
        # Some agents run commands in a login shell, where Debian's /etc/profile resets PATH.
        (home / ".profile").write_text('export PATH="$RIG_PATH"\n')
        (home / PREPARED).touch()
        return home

    def run(
        self,
        project,
        prompt,
        script=(),
        *,
        home=None,
        subagent=(),
        side=(),
        path=(),
        env=None,
        pages=None,
        args=(),
        approve=True,
        resume=False,
        timeout=240,
        linger=None,
        **options,
    ):
        """Give the agent one prompt, headless, in `project`.

        home: by default a new one, which lasts as long as the returned `Run`.
        subagent, side: the scripts for subagents, and for requests that offer no tools.
        path: folders to put first on PATH. The agent's own program is always on it.
        env, args: more variables and command-line arguments for the agent.
        pages: {path: text}, served at `URL`.
        approve: false leaves tool calls to the agent's own permission rules.
        resume: continue the latest session in `home`.
        linger: a file that something is to make after the agent has exited. The run waits for it.
        """
        if not pins.is_installed(self.name):
            raise RigError(f"{self.name} is not installed. Run `python -m tests.agents.install {self.name}`.")
        project, scratch = Path(project).resolve(), home is None
        home = Path(home or tempfile.mkdtemp(prefix="rig-")).resolve()
        if not (home / PREPARED).exists():
            self.prepare(home, project)
        launch = self.launch(home, prompt, args=list(args), approve=approve, resume=resume, **options)
        scripts = {
            thread: list(self._turns([*turns, say("done")], thread, launch.tools or self.tools, project))
            for thread, turns in {"main": script, "sub": subagent, "side": side}.items()
        }
        job = self._job(launch.argv, project, home, path, {**launch.env, **(env or {})}, timeout)
        job |= {"service": launch.service, "scripts": scripts, "pages": pages or {}, "linger": linger}
        run = isolate(job)
        run.home, run.transcripts = home, sorted(home.glob(self.transcripts))
        if scratch:
            weakref.finalize(run, shutil.rmtree, home, ignore_errors=True)
        return run

    def command(self, argv, project, *, home, script=(), path=(), env=None, timeout=240):
        """Run any command as isolated as this agent is, with the same HOME, PATH, variables and model."""
        project = Path(project).resolve()
        job = self._job(argv, project, Path(home).resolve(), path, env, timeout)
        job["scripts"]["main"] = list(self._turns([*script, say("done")], "main", self.tools, project))
        return isolate(job)

    def _job(self, argv, project, home, path, env, timeout):
        (home / "tmp").mkdir(parents=True, exist_ok=True)
        folders = [*map(os.path.abspath, path), pins.program(self.name).parent, pins.node(self.name).parent]
        search_path = ":".join(map(str, [*folders, SYSTEM_PATH]))
        basics = {
            "PATH": search_path,
            "RIG_PATH": search_path,
            "HOME": home,
            "TMPDIR": home / "tmp",
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
        }
        return {
            "agent": self.name,
            "argv": argv,
            "cwd": project,
            "env": {**basics, **self.environment(), **(env or {})},
            "timeout": timeout,
            "service": None,
            "linger": None,
            "scripts": {thread: [[say("done")]] for thread in ("main", "sub", "side")},
            "pages": {},
        }

    def _turns(self, script, thread, tools, project):
        for turn in script:
            sequences = [_translate(step, tools, project) for step in _as_list(turn)]
            if thread == "sub" and all("text" in step for step in _as_list(turn)):
                sequences = [[self.subagent_answer(step)] for step in _as_list(turn)]
            for position in range(max(map(len, sequences))):
                yield [sequence[position] for sequence in sequences if position < len(sequence)]


def _translate(step, tools, project):
    if "neutral" not in step:
        return [step]
    arguments = {key: value for key, value in step.items() if key != "neutral"}
    for key in arguments.keys() & {"path", "folder"}:
        arguments[key] = str(project / arguments[key])
    return _as_list(getattr(tools, step["neutral"])(**arguments))


def _as_list(steps):
    return steps if isinstance(steps, list) else [steps]


def add_to_json(path, **values):
    write_json(path, (json.loads(path.read_text()) if path.exists() else {}) | values)


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=2) + "\n")
