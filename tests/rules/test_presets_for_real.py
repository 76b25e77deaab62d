"""A line and what a preset makes of it do the same, with the real programs and local packages only."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pip
import pytest

from tests.programs import require
from tests.story import Story

BIN = Path(sys.executable).parent
# Appends its package's name and its arguments to a log, and fails if asked to.
SCRIPT = """
const [, , ...words] = process.argv;
const ran = [require(process.cwd() + "/package.json").name, ...words];
require("fs").appendFileSync(process.env.RAN, JSON.stringify(ran) + "\\n");
process.exit(words.includes("fail") ? 1 : 0);
"""
PACKAGES = {".": "root", "web": "web", "packages/api": "@shop/server"}


def rewritten(preset, line, files=None):
    verdict = Story(f"use: {preset}", files=files).shell(line)
    assert verdict.text, verdict.refusal
    return verdict.text


def run(line, folder, **variables):
    home = folder.parent / f"{folder.name}-home"
    home.mkdir(exist_ok=True)
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "CI": "1", **variables}
    return subprocess.run(
        ["bash", "-c", line], cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def run_node(line, folder):
    require("node", "npm", "pnpm")
    offline = {"npm_config_offline": "true", "pnpm_config_offline": "true", "npm_config_audit": "false"}
    return run(line, folder, RAN=str(folder / "ran"), npm_config_update_notifier="false", **offline)


def workspace(folder):
    write(folder / "script.js", SCRIPT)
    scripts = {name: f"node {folder}/script.js {name}" for name in ("test", "lint")}
    for place, name in PACKAGES.items():
        members = {"workspaces": ["web", "packages/*"]} if place == "." else {}
        write(
            folder / place / "package.json", {"name": name, "version": "1.0.0", "scripts": scripts, **members}
        )
    write(folder / "pnpm-workspace.yaml", "packages: [web, packages/*]\n")
    write(folder / "ran", "")
    return folder


@pytest.mark.parametrize(
    "line",
    [
        *("npm test", "npm test -w web", "npm test --workspace=web", "npm test --workspaces", "npm t -ws"),
        *("npm test --prefix web", "npm --prefix web test", "npm -w @shop/server run lint"),
        *("npm test -w packages/api", "npm test -w ./web -w '@shop/server' -- -u", "npm test -w nowhere"),
        *("npm run lint -- --fix", "npm run lint --silent", "npm run -s lint a -- --silent -- 'b c'"),
        *("npm run test -- --filter web", "npm test -- --help", "npm run nothing --if-present"),
        *("npm test --if-present -w web", "npm run lint -w web -- fail", 'npm run lint "--workspace=web"'),
    ],
)
def test_the_same_scripts_run_with_the_same_arguments(line, tmp_path):
    def outcome(text, name):
        folder = workspace(tmp_path / name)
        done = run_node(text, folder)
        return done.returncode == 0, sorted((folder / "ran").read_text().splitlines())

    old = outcome(line, "old")
    assert old[1] or "nowhere" in line or "nothing" in line
    assert outcome(rewritten("pnpm", line), "new") == old


def project(folder):
    """It needs `a`, and `b` for development. `c` is there to be added. Installing runs a script."""
    for name in "abc":
        write(folder / name / "package.json", {"name": name, "version": "1.0.0"})
    needs = {"dependencies": {"a": "file:a"}, "devDependencies": {"b": "file:b"}}
    write(folder / "package.json", {"name": "app", "scripts": {"postinstall": "touch built"}, **needs})
    return folder


@pytest.mark.parametrize(
    "line",
    [
        *("npm install --no-audit --no-fund --silent", "npm i --omit=dev", "npm i --production"),
        *("npm i --ignore-scripts --prefer-offline --loglevel=error", "npm i --production --omit dev"),
        *("npm i; npm i --save ./c", "npm i; npm i -DE ./c", "npm i; npm i ./c --save-optional"),
        *("npm i; npm i --save-prod ./c", "npm i; npm i --offline --silent --ignore-scripts ./c"),
        *("npm i; npm uninstall -D a --silent", "npm i; npm rm b", "cd a; npm --prefix .. install"),
        *("npm i; rm -r node_modules; npm ci --omit=dev", "npm i; rm -r node_modules built; npm ci"),
    ],
)
def test_the_same_packages_are_installed_and_saved(line, tmp_path):
    def outcome(text, name):
        folder = project(tmp_path / name)
        done = run_node(f"set -e; {text}", folder)
        assert done.returncode == 0, (text, done.stdout, done.stderr)
        manifest = json.loads((folder / "package.json").read_text())
        saved = {key: sorted(names) for key, names in manifest.items() if "ependencies" in key and names}
        installed = [name for name in "abc" if (folder / "node_modules" / name).exists()]
        return saved, installed, (folder / "built").exists()

    assert outcome(rewritten("pnpm", line), "new") == outcome(line, "old")


@pytest.mark.parametrize(
    ("line", "places"),
    [
        ("npm i", []),
        ("npm i $C", ["."]),
        ("npm add -D $C", ["."]),
        ("mkdir docs; cd docs; npm i $C", ["."]),
        ("cd web; npm i --prefix .. $C", ["."]),
        ("cd web; npm i $C", ["web"]),
        ("npm i --prefix web $C", ["web"]),
        ("npm i -w packages/api -D $C", ["packages/api"]),
        ("npm i --workspace=@shop/server -w web $C", ["web", "packages/api"]),
        ("cd web; npm i -w @shop/server $C", ["packages/api"]),
        ("npm i $C; npm i -w web $C; npm rm c", ["web"]),
        ("npm i $C; npm i -w web $C; npm rm -w web c", ["."]),
        ("npm i $C; npm i -w web $C; cd web; npm rm c", ["."]),
    ],
)
def test_a_package_is_saved_in_the_same_members_of_a_workspace(line, places, tmp_path):
    write(tmp_path / "c/package.json", {"name": "c", "version": "1.0.0"})
    for name, text in (("old", line), ("new", rewritten("pnpm", line, {"pnpm-workspace.yaml": ""}))):
        folder = workspace(tmp_path / name)
        done = run_node(f"set -e; C={tmp_path}/c; {text}", folder)
        assert done.returncode == 0, (text, done.stdout, done.stderr)
        saved = [place for place in PACKAGES if '"c"' in (folder / place / "package.json").read_text()]
        assert saved == places, text


def wheel(folder, name, version, needs="", code="", script=""):
    info = f"{name}-{version}.dist-info"
    files = {
        f"{name}.py": code,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": script,
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in (*files, f"{info}/RECORD"))
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as archive:
        for path, content in files.items():
            archive.writestr(path, content)


# Stands in for pytest: it tells its arguments, and whether the tests could import from this folder.
RUNNER = """
import os, sys
def main():
    print(sys.argv[1:], os.getcwd() in sys.path, os.path.basename(sys.prefix))
if __name__ == "__main__":
    main()
"""
BUILD_SYSTEM = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = """
import os, shutil
def build_editable(folder, config_settings=None, metadata_directory=None):
    return os.path.basename(shutil.copy("../wheels/three-1.0-py3-none-any.whl", folder))
"""


def run_python(line, folder):
    """In an active environment that has `one` 1.0, with the real pip and uv, and wheels in a folder."""
    wheels, tools, venv = folder / "wheels", folder / "tools", folder / ".venv"
    wheels.mkdir(parents=True)
    for version in ("1.0", "2.0", "3.0rc1"):
        wheel(wheels, "one", version)
    wheel(wheels, "two", "1.0", needs="Requires-Dist: three\n")
    wheel(wheels, "three", "1.0")
    wheel(wheels, "pytest", "1.0", code=RUNNER, script="[console_scripts]\npytest = pytest:main\n")
    write(folder / "needs.txt", "two\n")
    digest = hashlib.sha256((wheels / "three-1.0-py3-none-any.whl").read_bytes()).hexdigest()
    write(folder / "hashed.txt", f"three==1.0 --hash=sha256:{digest}\n")
    write(folder / "three/pyproject.toml", BUILD_SYSTEM)
    write(folder / "three/backend.py", BACKEND)
    write(folder / "index/three/index.html", '<a href="../../wheels/three-1.0-py3-none-any.whl">three</a>')
    write(folder / "limits.txt", "one<2\n")
    write(tools / "bin/pip", '#!/bin/sh\nexec python -m pip "$@"\n')
    (tools / "bin/pip").chmod(0o755)
    (tools / "bin/uv").symlink_to(BIN / "uv")
    (tools / "pip").symlink_to(Path(pip.__file__).parent)
    setup = f"uv venv -q -p {sys.executable}; uv pip install -q --no-index -f wheels one==1.0 pytest"
    path = os.pathsep.join([str(venv / "bin"), str(tools / "bin"), os.path.dirname(shutil.which("bash"))])
    variables = {"PYTHONPATH": str(tools), "VIRTUAL_ENV": str(venv), "UV_OFFLINE": "1"}
    variables["PIP_DISABLE_PIP_VERSION_CHECK"] = "1"
    done = run(f"set -e; {setup}; {line}", folder, PATH=path, **variables)
    assert done.returncode == 0, (line, done.stdout, done.stderr)
    places = (*venv.glob("lib/*/site-packages/*.dist-info"), *folder.glob("vendor/*.dist-info"))
    return sorted(f"{place.parent.name}/{place.name}" for place in places), done.stdout


@pytest.mark.parametrize(
    "line",
    [
        "python3 -m pip install --no-index -f wheels two",
        "pip install --no-index --find-links=wheels -qU one --disable-pip-version-check --no-input",
        "pip -q install --no-index -f wheels --requirement needs.txt --no-deps --no-cache-dir",
        "pip install --no-index -f wheels --upgrade --pre one --only-binary :all: --no-build-isolation",
        "pip install --no-index -f wheels --constraint limits.txt --force-reinstall one -v",
        "pip install --no-index -f wheels -t vendor two --break-system-packages --no-warn-script-location",
        "pip install --no-index -f wheels --dry-run two",
        "pip install --no-index -e ./three --no-binary two",
        "pip install --index-url file://$PWD/index --require-hashes -r hashed.txt",
        "pip uninstall -y one",
        "python -m pip uninstall --yes -q --requirement limits.txt",
    ],
)
def test_the_same_wheels_are_installed(line, tmp_path):
    assert run_python(rewritten("uv", line), tmp_path / "new")[0] == run_python(line, tmp_path / "old")[0]


@pytest.mark.parametrize("root", ["", '[project]\nname = "root"\nversion = "1"\n'])
@pytest.mark.parametrize("start", ["", "cd api; "])
def test_the_same_happens_in_a_uv_workspace(root, start, tmp_path):
    def outcome(text, name):
        folder = tmp_path / name
        write(folder / "pyproject.toml", f'{root}[tool.uv.workspace]\nmembers = ["api"]\n')
        write(folder / "api/pyproject.toml", '[project]\nname = "api"\nversion = "1"\n')
        return run_python(text, folder)

    install = "pip install -q --no-index -f $VIRTUAL_ENV/../wheels two"
    line = f"{start}{install}; pip uninstall -qy one; pytest -q"
    assert outcome(rewritten("uv", line), "new") == outcome(line, "old")


@pytest.mark.parametrize("line", ["pytest -q -k 'a b'", "python -m pytest -q", "python3 -B -m pytest a"])
def test_pytest_gets_the_same_arguments_and_the_same_import_path(line, tmp_path):
    old = run_python(line, tmp_path / "old")[1]
    assert ("True" in old) == ("python" in line)
    assert run_python(rewritten("uv", line), tmp_path / "new")[1] == old
