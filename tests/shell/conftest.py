import os
import subprocess

import pytest

from tests.programs import require


class Bash:
    """Real bash in an empty folder, with fake programs that record how they were called."""

    def __init__(self, root):
        self.bin, self.log, self.cwd = root / "bin", root / "log", root / "cwd"
        self.bin.mkdir()
        self.cwd.mkdir()

    def fake(self, *names, status=0):
        for name in names:
            path = self.bin / name
            record = f'IFS=,; echo "{name}:$*" >> "$FAKE_LOG"'
            path.write_text(f"#!/bin/sh\n{record}\nexit {status}\n")
            path.chmod(0o755)

    def run(self, text):
        """The exit status, and the calls as `name:first,second`."""
        self.log.write_text("")
        env = {"PATH": f"{self.bin}:{os.environ['PATH']}", "FAKE_LOG": str(self.log), "HOME": str(self.cwd)}
        result = subprocess.run(["bash", "-c", text], cwd=self.cwd, env=env, input=b"", capture_output=True)
        return result.returncode, self.log.read_text().splitlines()


@pytest.fixture
def bash(tmp_path):
    require("bash")
    return Bash(tmp_path)
