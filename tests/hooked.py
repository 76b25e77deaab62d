"""A session of Claude Code's recorded payloads, through the real hook, in which every call really happens."""

import itertools
import json
from pathlib import Path

from tests.adapters.wires import nested


class Hooked:
    """Each method returns what the agent takes from the reply: for a call that goes on, the one after it."""

    def __init__(self, scratch, rules):
        self.scratch, self._calls, self.turn = scratch, itertools.count(), "1"
        self.folder = scratch.root  # Where the agent stands. As in Claude Code, a `cd` moves it for good.
        scratch.env["PATH"] = f"{scratch.home}/bin:{scratch.env['PATH']}"
        scratch.rules(rules)
        assert not json.loads(scratch.nudges("validate", "--json").stdout)["problems"]
        scratch.nudges("trust", "--yes", check=True)
        scratch.commit()

    def program(self, name, script=""):
        """A program on PATH that notes each run's folder and arguments, then does as the script says."""
        note = 'printf "%s\\0" "${0##*/}" "$PWD" "$@" >> ~/runs; echo >> ~/runs'
        self.scratch.write(self.scratch.home / "bin" / name, f"#!/bin/sh\n{note}\n{script}\n").chmod(0o755)

    def runs(self, *, folders=False):
        """Those since the last time that this was asked."""
        log = self.scratch.home / "runs"
        runs = [run.split("\0") for run in log.read_text().split("\0\n")[:-1]] if log.exists() else []
        log.unlink(missing_ok=True)
        return runs if folders else [[name, *arguments] for name, _, *arguments in runs]

    def send(self, name, **fields):
        payload = self.scratch.payload(
            f"claude/{name}", **{"session_id": "s", "prompt_id": self.turn, "cwd": str(self.folder), **fields}
        )
        return nested(self.scratch.hook(payload, "claude"))

    def start(self):
        return self.send("SessionStart-startup")

    def prompt(self, text="Go"):
        self.turn += "1"
        return self.send("UserPromptSubmit", prompt=text)

    def stop(self, **fields):
        return self.send("SubagentStop" if "agent_id" in fields else "Stop", **fields)

    def write(self, path, content="x\n", **fields):
        call = {"tool_input": {"file_path": str(self.scratch.root / path), "content": content}, **fields}
        if (before := self.send("PreToolUse-Write", **call)).refusal:
            return before
        self.scratch.write(path, content)
        return self.send("PostToolUse-Write", **call)

    def read(self, path):
        return self.send("PreToolUse-Read", tool_input={"file_path": str(self.scratch.root / path)})

    def intend(self, command, **fields):
        """The reply before a command, which is then not run."""
        return self.send("PreToolUse-Bash", tool_input={"command": command}, **fields)

    def shell(self, command, **fields):
        call = {"tool_input": {"command": command}, "tool_use_id": str(next(self._calls)), **fields}
        if (before := self.send("PreToolUse-Bash", **call)).refusal:
            return before
        command, ended = (before.arguments or {}).get("command", command), self.scratch.home / "ended"
        done = self.scratch.run("bash", "-c", f"trap 'pwd >{ended}' EXIT\n{command}", cwd=self.folder)
        self.folder = Path(ended.read_text().removesuffix("\n"))
        said = done.stdout + done.stderr
        if done.returncode:
            return self.send("PostToolUseFailure-Bash", **call, error=f"Exit code {done.returncode}\n{said}")
        return self.send("PostToolUse-Bash", **call, tool_response={"stdout": said})

    def commit(self, *arguments, **options):
        """What Git printed if the commit was refused; otherwise nothing."""
        if not (self.scratch.root / ".git/hooks/pre-commit").exists():
            self.scratch.nudges("install", "git", check=True)
        self.scratch.git("add", "--all" if not arguments else "--", *arguments)
        done = self.scratch.git("commit", "--quiet", "--allow-empty", "-mx", check=False, **options)
        return done.stderr if done.returncode else ""

    def with_remote(self):
        self.scratch.git("init", "--quiet", "--bare", "../remote")
        self.scratch.git("remote", "add", "origin", "../remote")
