"""The installed command on whichever system runs this: Linux, macOS, Windows, or Wine, which has no Git."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib import metadata
from pathlib import Path

import pytest

from nudges.install import upgrade
from nudges.state.store import Store

WINDOWS = os.name == "nt"
SCRIPTS = Path(sys.prefix, "Scripts" if WINDOWS else "bin")
PYTHON = Path(sys.executable).as_posix()
only_windows = pytest.mark.skipif(not WINDOWS, reason="only for Windows")
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="there is no Git")
RULES = """
    use: [safe-git, safe-shell, secrets]
    packages: [packages/*]
    instructions: all
    rules:
      no-print: {edit: src/**/*.py, adds: print(, block: Use the logger.}
      frozen: {edit: data/frozen.txt, block: Frozen.}
      tip: {shell: make, hint: Use -j., max: 1}
"""


class Project:
    def __init__(self, folder):
        self.root, self.home = folder / "My shöp", folder / "home"
        kept = {
            name: os.environ[name]
            for name in ("SYSTEMROOT", "PATHEXT", "COMSPEC", "TEMP")
            if name in os.environ
        }
        homes = dict.fromkeys(("HOME", "USERPROFILE"), str(self.home))
        self.env = kept | homes | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
        self.home.mkdir()
        self.write("nudges.yaml", textwrap.dedent(RULES).replace("\n", "\r\n"))

    def write(self, name, text=""):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text.encode())

    def run(self, *argv, stdin="", status=0, cwd=""):
        program = shutil.which(argv[0], path=self.env["PATH"])
        with tempfile.TemporaryFile() as output:  # Wine may start a desktop, which would keep a pipe open.
            streams = {"input": stdin.encode(), "stdout": output, "stderr": output}
            where = {"cwd": self.root / cwd, "env": self.env}
            done = subprocess.run([program, *argv[1:]], timeout=120, **where, **streams)
            output.seek(0)
            said = output.read().decode().replace("\r", "")
        assert done.returncode == status and "Traceback" not in said, said
        return said

    def nudges(self, *arguments, **options):
        return self.run("nudges", *arguments, **options)

    def hook(self, tool, event="PreToolUse", session="s", **given):
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(self.root), "tool_use_id": "1"}
        said = self.nudges(
            "hook", "claude", stdin=json.dumps(payload | {"tool_name": tool, "tool_input": given})
        )
        assert not (log := self.home / ".local/state/nudges/faults.log").exists(), log.read_text()
        return said

    def formatting(self, script, rule):
        """The reply after an edit, for which that script is run."""
        (
            self.write("tool.py", script),
            self.write("nudges.yaml", json.dumps({"rules": {"r": {"edit": "*.txt", **rule}}})),
        )
        self.nudges("trust", "--yes"), self.write("a & b.txt", "x")
        return self.hook("Write", "PostToolUse", file_path=str(self.root / "a & b.txt"), content="x")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path.resolve())


def test_init_wires_the_agents_and_the_doctor_reaches_them(project):
    assert "nudges 0." in project.nudges("--version") and "timer" in project.nudges("--help")
    said = project.nudges("init", "--claude", "--codex", "--cursor", "--opencode")
    assert "created  .cursor/hooks.json" in said and "not on PATH" not in said
    assert project.nudges("doctor").count("A test event was answered.") == 4
    assert "removed  .cursor/hooks.json" in project.nudges("uninstall")


def test_the_commands_for_rules_work(project):
    project.write("src/a/b.py", "x = 1\r\nprint(x)\r\n"), project.write("src/AGENTS.md", "Be brief.")
    assert "src/AGENTS.md applies to src/" in project.nudges("validate")
    assert " 0 failed" in project.nudges("test")
    assert "Frozen." in project.nudges("try", "--edit", os.path.join("data", "frozen.txt"), status=1)
    for operands in ((), ("src",), (str(project.root / "src/a/b.py"),)):
        assert "src/a/b.py:2:1: error [no-print]" in project.nudges("check", *operands, status=1)


@pytest.mark.skipif(not shutil.which("ast-grep", path=SCRIPTS), reason="there is no ast-grep")
def test_a_code_pattern_is_matched(project):
    project.write("nudges.yaml", "rules: {r: {edit: '*.py', adds: {pattern: print($$$)}, block: No.}}")
    project.write("a.py", "# print(é)\r\nprint(x)\r\n")
    said = project.nudges("check", status=1)
    assert "a.py:2:1: error [r]" in said and "a.py:1" not in said


def test_hooks_keep_a_journal_that_the_reports_read(project):
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: project.hook("Bash", command="make"), range(4)))
    assert sorted(map(bool, replies)) == [False, False, False, True]
    assert "tip" in project.nudges("log") and "tip" in project.nudges("stats")
    project.nudges("allow", "frozen")
    assert "deny" not in project.hook("Write", file_path="data/frozen.txt", content="")


def test_a_text_that_waits_for_a_later_hook_is_handed_out_once(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with closing(Store()) as first, closing(Store()) as second:
        first.put("project", "model", "A hint.")
        assert (second.take("project", "model"), first.take("project", "model")) == ([("A hint.", "")], [])


def test_from_a_subfolder_the_doctor_finds_the_entries_at_the_root(project):
    project.write(".git/HEAD", "ref: refs/heads/main\n"), project.write("src/a.py")
    project.nudges("install", "opencode")
    assert "Wired in .opencode/plugins/nudges.js" in project.nudges("doctor", cwd="src")


def test_a_replay_finds_the_projects_sessions_and_their_files(project):
    given = {"file_path": str(project.root / "data/frozen.txt"), "content": ""}
    message = {"content": [{"type": "tool_use", "id": "1", "name": "Write", "input": given}]}
    entry = {"type": "assistant", "sessionId": "s", "cwd": str(project.root), "message": message}
    folder = project.home / ".claude/projects" / re.sub("[^a-zA-Z0-9]", "-", str(project.root))
    project.write(folder / "s.jsonl", json.dumps(entry))
    assert json.loads(project.nudges("replay", "--json", "--rule", "frozen"))["rules"][0]["fired"] == 1


def test_the_command_to_upgrade_names_the_folder_that_it_came_from(tmp_path):
    (tmp_path / "direct_url.json").write_text(json.dumps({"url": tmp_path.as_uri(), "dir_info": {}}))
    (command,) = upgrade.commands(metadata.PathDistribution(tmp_path), "py", tmp_path)
    assert shlex.split(command)[-1] == tmp_path.as_posix()


def test_rules_apply_in_a_package_and_in_the_home_folder(project):
    project.write("packages/web/nudges.yaml", "rules: {own: {edit: /a.ts, shell: deploy, block: Its own.}}")
    assert "Its own." in project.hook("Write", file_path=str(project.root / "packages/web/a.ts"), content="")
    assert "Its own." in project.hook("PowerShell", command=r"cd packages\web; deploy")
    assert "has secrets" in project.hook("Read", file_path=str(project.home / ".npmrc"))
    assert not project.hook("Write", file_path=str(project.root.parent / "data/frozen.txt"), content="")


@only_windows
def test_every_spelling_of_a_path_names_the_same_file(project):
    whole = str(project.root / "data" / "frozen.txt")
    slashed, drive = whole.replace("\\", "/"), whole[0].lower()
    for path in (
        whole,
        slashed,
        whole.upper(),
        f"/{drive}{slashed[2:]}",
        f"/{drive}{slashed[1:]}",
        r".\DATA\Frozen.TXT",
    ):
        assert "Frozen." in project.hook("Write", file_path=path, content=""), path
    for line in (f"echo x > '{whole}'", f"cd /{drive}{slashed[2:]!r}/.. && rm frozen.txt"):
        assert "Frozen." in project.hook("Bash", command=line), line
    assert "Frozen." in project.hook("PowerShell", command=f"Set-Content '{whole}' x")
    assert "deny" in project.hook("PowerShell", command=r"Remove-Item C:\Windows -Recurse")
    assert "deny" not in project.hook("PowerShell", command=r"rm -r build, C:\Users\a\AppData\Local\Temp\x")


def test_a_glob_ignores_case_where_the_file_system_does(project):
    assert ("has secrets" in project.hook("Read", file_path=".ENV")) == (
        project.root / "NUDGES.YAML"
    ).exists()


@pytest.mark.parametrize("run", [[PYTHON, "tool.py", "{file}"], f"'{PYTHON}' tool.py {{files}}"])
def test_a_program_gets_its_files_and_the_event(project, run):
    script = "import json, sys\nopen(sys.argv[1], 'w').write('y')\n"
    script += "sys.exit(json.load(sys.stdin)['kind'] + ' failed')"
    reply = project.formatting(script, {"run": run})
    assert "edit failed" in reply and (project.root / "a & b.txt").read_text() == "y"


def test_a_program_that_takes_too_long_is_ended_with_its_children(project):
    child = "import time\\nwhile True: open('beat', 'a').write('.'); time.sleep(0.1)"
    script = f'import subprocess, sys\nsubprocess.run([sys.executable, "-c", "{child}"])'
    assert "was ended" in project.formatting(script, {"run": [PYTHON, "tool.py"], "timeout": "5s"})
    time.sleep(0.3)
    beats = (project.root / "beat").read_text()
    time.sleep(0.5)
    assert (project.root / "beat").read_text() == beats


def test_a_program_ends_when_its_hook_is_killed(project):
    script = (
        "import os, time\nwhile not os.path.exists('over'):\n  open('beat', 'a').write('x'); time.sleep(0.05)"
    )
    project.formatting("", {"run": [PYTHON, "tool.py"]})
    project.write("tool.py", script)
    call = {"tool_name": "Write", "tool_input": {"file_path": "a.txt", "content": ""}}
    payload = {"hook_event_name": "PostToolUse", "session_id": "s", "cwd": str(project.root), **call}
    # Not through a launcher, which would be killed in its place.
    python = sys._base_executable if WINDOWS else sys.executable
    env = project.env | {"PYTHONPATH": os.pathsep.join(sys.path)}
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        [python, "-m", "nudges", "hook", "claude"], env=env, cwd=project.root, **streams
    ) as hook:
        hook.stdin.write(json.dumps(payload).encode())
        hook.stdin.close()
        while hook.poll() is None and not (project.root / "beat").exists():
            time.sleep(0.05)
        hook.kill()
    time.sleep(0.5)
    beats = (project.root / "beat").read_text()
    time.sleep(0.5)
    project.write("over", "")
    assert (project.root / "beat").read_text() == beats


@only_windows
def test_a_files_name_is_never_code_for_a_batch_file(project):
    project.write("tool.cmd", "@echo ran %1")
    assert "would take an argument for code" in project.formatting("", {"run": ["./tool", "{file}"]})


@only_windows
@pytest.mark.parametrize("name", ["codex", "cursor"])
def test_a_committed_entry_runs_in_cmd(project, name):
    project.nudges("install", name)
    first = json.loads((project.root / f".{name}/hooks.json").read_text())["hooks"]
    line = (
        first["PreToolUse"][0]["hooks"][0]["commandWindows"]
        if name == "codex"
        else first["preToolUse"][0]["command"]
    )
    event, tool = ("PreToolUse", "Bash") if name == "codex" else ("preToolUse", "Shell")
    payload = {"hook_event_name": event, "tool_name": tool, "tool_input": {"command": "gc .env"}}
    assert "has secrets" in project.run("cmd", "/c", line, stdin=json.dumps(payload))


@only_windows
def test_the_doctor_knows_an_entry_that_cannot_run_here(project):
    old = {"type": "command", "command": "nudges hook codex 2>/dev/null || true"}
    project.write(".codex/hooks.json", json.dumps({"hooks": {"Stop": [{"hooks": [old]}]}}))
    assert "nudges install codex" in project.nudges("doctor", status=1)


def test_the_steps_work_and_what_is_left_out_says_so(project):
    project.nudges("steps", "add", "shop", "Write the tests")
    assert "Write the tests" in project.nudges("steps") and "Write the tests" in project.nudges(
        "triage", "--json"
    )
    for command in (("timer", "25m"), ("notifications", "on")) if WINDOWS else ():
        assert "not available on Windows" in project.nudges(*command, status=2)


@needs_git
def test_with_git_a_commands_writes_are_seen_and_a_commit_is_held(project):
    project.write(
        "nudges.yaml", "rules: {a: {edit: a, adds: x, block: No x.}, b: {on: pre-commit, block: Held.}}"
    )
    project.run("git", "init"), project.nudges("install", "git"), project.hook("Bash", command="./script")
    project.write("a", "x")
    assert "No x." in project.hook("Bash", "PostToolUse", command="./script")
    commit = (
        "git",
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.com",
        "commit",
        "--allow-empty",
        "-mx",
    )
    assert "Held." in project.run(*commit, status=1)
