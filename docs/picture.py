"""Makes screens.svg: the real output of `doctor`, `undo`, `stats` and `log` in a scratch project."""

from __future__ import annotations

import json
import os
import pty
import re
import subprocess
import sys
import tempfile
import termios
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from rich.console import Console
from rich.text import Text

PICTURE = Path(__file__).with_name("screens.svg")
COMMANDS = ("nudges doctor", "nudges undo", "nudges stats", "nudges log -n 5")
RULES = """\
use: [code-index]
undo: on

rules:
  use-pnpm:
    shell: npm install
    rewrite: pnpm install
  protect-main:
    shell: git commit
    branch: main
    block: Switch to a feature branch first, in a command of its own.
  production:
    shell: terraform apply
    ask: This changes production.
"""
# The commands of each agent session.
SESSIONS = (
    ("rg parse_order", "rg Order src", "grep -rn total src", "npm install"),
    ("rg checkout", "codegraph explore checkout", "cd web && npm i zod"),
    ("git commit -m wip", "rg refund", "codegraph explore refund", "npm install dayjs"),
)

COLUMNS, CELL, LINE, MARGIN = 80, 8, 17, 16
FONT = "ui-monospace,SFMono-Regular,Menlo,Consolas,'DejaVu Sans Mono',monospace"
BACKGROUND, FOREGROUND = "#1c2027", "#d7dce4"
# By the terminal's colour number.
COLOURS = ("#7d8590", "#f47d78", "#7fcf8a", "#e3c26b", "#79b0f5", "#d0a0f0", "#6fcfd8", FOREGROUND)


class Project:
    def __init__(self, home: Path) -> None:
        self.root, programs = home / "shop", home / ".local/bin"
        for folder in (self.root, programs):
            folder.mkdir(parents=True)
        (programs / "nudges").symlink_to(Path(sys.executable).with_name("nudges"))
        self.env = {
            "HOME": str(home),
            "PATH": f"{programs}:{os.defpath}",
            "LANG": "C.UTF-8",
            "TERM": "xterm",
            "GIT_CONFIG_NOSYSTEM": "1",
        }

    def run(self, command: str, stdin: str = "") -> None:
        subprocess.run(
            command,
            shell=True,
            input=stdin,
            text=True,
            cwd=self.root,
            env=self.env,
            stdout=subprocess.DEVNULL,
            check=True,
        )

    def hook(self, session: int, event: str, **fields: object) -> None:
        """Through the entry that `init` wrote, as Claude Code would call it."""
        entries = json.loads((self.root / ".claude/settings.json").read_text())["hooks"][event]
        payload = {"hook_event_name": event, "session_id": str(session), "cwd": str(self.root), **fields}
        self.run(entries[0]["hooks"][0]["command"], json.dumps(payload))

    def call(self, session: int, command: str, really: str) -> None:
        """A whole call, in which the command does what `really` does."""
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": command}
        self.hook(session, "PreToolUse", **call)
        self.run(really)
        self.hook(session, "PostToolUse", **call, tool_response={"stdout": ""})

    def screen(self, command: str) -> str:
        ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (50, COLUMNS))
        with subprocess.Popen(
            command.split(), cwd=self.root, env=self.env, stdin=theirs, stdout=theirs, stderr=theirs
        ) as process:
            os.close(theirs)
            shown = b"".join(_output(ours)).decode().replace("\r\n", "\n")
        os.close(ours)
        if process.returncode:
            sys.exit(f"`{command}` ended with status {process.returncode}:\n{shown}")
        return f"\x1b[34m$\x1b[0m \x1b[1m{command}\x1b[0m\n{shown}"


def _output(terminal: int) -> Iterator[bytes]:
    try:
        while data := os.read(terminal, 4096):
            yield data
    except OSError:  # How Linux says that the other side is closed.
        return


def screens(home: Path) -> str:
    project = Project(home)
    (project.root / "nudges.yaml").write_text(RULES)
    project.run("git init --quiet --initial-branch main && nudges init --claude")
    for session, commands in enumerate(SESSIONS):
        project.hook(session, "SessionStart", source="startup")
        for command in commands:
            project.hook(session, "PreToolUse", tool_name="Bash", tool_input={"command": command})
    (project.root / "notes.md").write_text("A draft that is in no commit.\n")
    project.call(0, "make clean", really="rm notes.md")
    return "\n".join(map(project.screen, COMMANDS))


def svg(lines: Sequence[Text]) -> str:
    width, height = COLUMNS * CELL + 2 * MARGIN, len(lines) * LINE + 2 * MARGIN
    runs = (run for number, line in enumerate(lines) for run in _runs(line, MARGIN + 13 + number * LINE))
    return "\n".join(
        (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img">',
            f"<title>{', '.join(COMMANDS)}</title>",
            f'<rect width="{width}" height="{height}" rx="8" fill="{BACKGROUND}"/>',
            f'<g fill="{FOREGROUND}" font-family="{FONT}" font-size="13.3">',
            *runs,
            "</g></svg>\n",
        )
    )


def _runs(line: Text, y: int) -> Iterator[str]:
    """Each run of words is pinned to its cells, so that columns line up in whatever font the reader has."""
    column = 0
    for text, style, _ in line.render(Console()):
        look = ' font-weight="bold"' if style and style.bold else ""
        if style and style.color and style.color.number is not None:
            look += f' fill="{COLOURS[style.color.number % 8]}"'
        for run in re.finditer(r"\S+(?: \S+)*", text):
            place = f'x="{MARGIN + (column + run.start()) * CELL}" y="{y}" textLength="{len(run[0]) * CELL}"'
            yield f"<text {place}{look}>{escape(run[0], quote=False)}</text>"
        column += len(text)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        shown = Text.from_ansi(screens(Path(folder).resolve()).rstrip())
    lines = list(shown.split("\n"))
    for line in lines:
        if len(line) > COLUMNS or Path(folder).name in line.plain or sys.prefix in line.plain:
            sys.exit(f"This line is too wide for the picture, or shows a path of this machine:\n{line}")
    PICTURE.write_text(svg(lines), encoding="utf-8")
    print(f"Wrote {PICTURE.name}: {len(lines)} lines.")


if __name__ == "__main__":
    main()
