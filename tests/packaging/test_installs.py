"""The package as users get it: outside the checkout, in a path with a space. These tests download."""

import itertools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from nudges import __version__
from tests.scratch import Scratch

REPOSITORY = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv"]


def run(*argv, **options):
    done = subprocess.run([str(word) for word in argv], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """A Git URL for the files of this checkout, and a wheel built from its source distribution."""
    folder = tmp_path_factory.mktemp("sources")
    copy = Scratch(folder / "repository", folder / "home")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=REPOSITORY)
    for name in filter(None, listed.split("\0")):
        if os.path.lexists(REPOSITORY / name):
            (copy.root / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPOSITORY / name, copy.root / name, follow_symlinks=False)
    copy.commit()
    run(*UV, "build", "--out-dir", folder, copy.root)
    # The pip that comes with Python 3.11 takes a URL after a name only if it has a host.
    url = copy.root.as_uri().replace("file://", "git+file://localhost")
    return {"wheel": next(folder.glob("*.whl")), "git": url}


def python(version):
    candidates = [
        shutil.which(f"python{version}"),
        *Path.home().glob(f".pyenv/versions/{version}.*/bin/python"),
    ]
    for candidate in filter(None, candidates):
        if subprocess.run([candidate, "-c", "import ensurepip"], capture_output=True).returncode == 0:
            return candidate
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Python {version} is not installed")


WAYS = [
    pytest.param(*way, marks=[pytest.mark.smoke] if way == ("uv", "wheel", "3.11") else [])
    for way in itertools.product(("pip", "uv"), ("wheel", "git"), ("3.11", "3.15"))
]


@pytest.mark.parametrize(("installer", "source", "version"), WAYS)
def test_an_installed_nudges_works(sources, tmp_path, installer, source, version):
    place = tmp_path / "my tools"
    wanted = f"{sources[source]}[patterns]" if source == "wheel" else f"nudges[patterns] @ {sources[source]}"
    if installer == "pip":
        run(python(version), "-m", "venv", place)
        run(place / "bin/python", "-m", "pip", "install", "--no-compile", wanted)
    else:
        env = os.environ | {"UV_TOOL_DIR": str(place / "tools"), "UV_TOOL_BIN_DIR": str(place / "bin")}
        run(*UV, "tool", "install", "--python", python(version), wanted, env=env)
    scratch = Scratch(tmp_path / "my project", tmp_path / "my home")
    scratch.env["PATH"] = f"{place / 'bin'}:/usr/bin:/bin"

    def nudges(*arguments):
        return scratch.run("nudges", *arguments, check=True).stdout

    scratch.rules("""
        use: [code-index, delegate, pnpm, safe-git, uv]
        rules:
          no-goroutines:
            edit: "*.go"
            adds: {query: (go_statement) @go}
            block: No.
            examples: {fires: [{edit: a.go, content: "func a() { go f() }"}]}
          no-print:
            edit: "*.py"
            adds: {pattern: print($$$)}
            block: No.
            examples: {fires: [{edit: a.py, content: print(1)}]}
    """)
    nudges("init", "--claude", "--opencode", "--openclaw")
    assert " 0 failed" in nudges("test")
    assert __version__ in nudges("whats-new")
    assert "[patterns]" in nudges("update")
    assert nudges("docs", "rules") == (REPOSITORY / "docs/reference/rules.md").read_text()
    assert "tool.execute.before" in (scratch.root / ".opencode/plugins/nudges.js").read_text()
    assert list(scratch.home.glob(".openclaw/**/openclaw.plugin.json"))

    payload = json.dumps(scratch.payload("claude/PreToolUse-Bash", tool_input={"command": "npm i zod"}))
    for settings, flags in (("settings.json", []), ("settings.local.json", ["--local"])):
        nudges("init", "--claude", *flags)
        path = scratch.root / ".claude" / settings
        entry = json.loads(path.read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
        assert "pnpm install zod" in scratch.run("sh", "-c", entry, stdin=payload, check=True).stdout
        path.unlink()
