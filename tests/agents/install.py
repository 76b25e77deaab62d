"""Install the pinned agents from npm: `python -m tests.agents.install [NAME...]`."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from .rig import AGENTS, RigError, pins

OPENCLAW_NODE = "24.16.0"


def provide_node(name):
    if found := pins.node(name):
        return found
    if name != "openclaw":
        raise RigError("needs Node 20 or later on PATH.")
    if not shutil.which("micromamba"):
        raise RigError("needs Node >=24.16 <25. Put that Node on PATH, or micromamba to fetch it.")
    prefix = pins.ROOT / "node"
    channel = ["--override-channels", "-c", "conda-forge"]
    fetch(["micromamba", "create", "-y", "-q", "-p", prefix, *channel, f"nodejs={OPENCLAW_NODE}"])
    return prefix / "bin" / "node"


def fetch(argv, **options):
    done = subprocess.run(argv, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
    if done.returncode:
        raise RigError(f"{argv[0]} failed:\n{done.stdout}")


def install(name):
    path = f"{provide_node(name).parent}{os.pathsep}{os.environ['PATH']}"
    npm = shutil.which("npm", path=path)
    if not npm:
        raise RigError("needs npm on PATH.")
    folder = pins.folder(name)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "package.json").write_text('{"private": true}\n')
    flags = ["--no-package-lock", "--no-audit", "--no-fund", "--prefer-offline", "--ignore-scripts"]
    fetch([npm, "install", *flags, pins.release(name)], cwd=folder, env={**os.environ, "PATH": path})
    # Some install scripts start the agent, so they get the same isolation as a run. Only the agent's
    # own are run: those of its dependencies download headers to compile optional extras.
    isolated(name, [npm, "rebuild", "--offline", "--no-package-lock", pins.package(name)])
    printed = isolated(name, [name, "--version"])
    if pins.version(name) not in printed:
        raise RigError(f"expected version {pins.version(name)}, but the program says: {printed}")
    pins.stamp(name).write_text(pins.release(name))


def isolated(name, argv):
    with tempfile.TemporaryDirectory(prefix="rig-") as home:
        run = AGENTS[name].command(argv, pins.folder(name), home=Path(home), timeout=600)
    if run.exit_code != 0:
        raise RigError(f"`{' '.join(argv)}` failed:\n{run.stdout}{run.stderr}")
    return run.stdout


def main():
    choices = ", ".join(AGENTS)
    parser = argparse.ArgumentParser(prog="python -m tests.agents.install", description="Install agents.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{choices} (default: all)")
    names = parser.parse_args().names or list(AGENTS)
    if unknown := [name for name in names if name not in AGENTS]:
        parser.error(f"unknown agent {unknown[0]!r}; choose from {choices}")
    for name in names:
        if pins.is_installed(name):
            print(f"{name} {pins.version(name)}: already installed")
            continue
        print(f"{name} {pins.version(name)}: installing", flush=True)
        try:
            install(name)
        except RigError as error:
            sys.exit(f"{name}: {error}")


if __name__ == "__main__":
    main()
