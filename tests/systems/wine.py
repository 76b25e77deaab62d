"""Runs this folder's tests on Python for Windows, under Wine. It takes pytest's options."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
PYTHON = REPOSITORY / ".agents/windows"
UV = (sys.executable, "-m", "uv", "--quiet")
TYPER = "typer==0.16.0"  # Later ones need pydantic, which does not load under Wine 8.


def run(*argv, **options):
    subprocess.run([str(word) for word in argv], check=True, **options)


def install(scratch, env):
    if not (PYTHON / "python.exe").exists():
        from_conda = ("--platform", "win-64", "--channel", "conda-forge", "python=3.12")
        run("micromamba", "create", "--yes", "--quiet", "--prefix", PYTHON, *from_conda)
    pins = [
        line for line in (REPOSITORY / "requirements-dev.txt").read_text().splitlines() if "typer" not in line
    ]
    (scratch / "pins.txt").write_text("\n".join([*pins, TYPER]))
    packages = PYTHON / "Lib/site-packages"
    for_windows = ("--python-platform", "windows", "--python-version", "3.12", "--target", packages)
    # Not the extra for code patterns: ast-grep needs a system library that Wine 8 lacks.
    wanted = ("-r", REPOSITORY / "pyproject.toml", "pip", "pytest")
    run(*UV, "pip", "install", *for_windows, "-c", scratch / "pins.txt", *wanted)
    # pip for Windows makes the real nudges.exe.
    run(*UV, "build", "--wheel", "--out-dir", scratch, REPOSITORY)
    options = ("--quiet", "--no-index", "--no-deps", "--force-reinstall", "--no-warn-script-location")
    wine(env, "-m", "pip", "install", *options, *scratch.glob("*.whl"))


def wine(env, *arguments):
    """Through pipes, since Python under Wine cannot start on some other kinds of stream."""
    streams = {
        "input": "",
        "stdout": subprocess.PIPE,
        "stderr": subprocess.STDOUT,
        "text": True,
        "errors": "replace",
    }
    done = subprocess.run(["wine", PYTHON / "python.exe", *arguments], cwd=REPOSITORY, env=env, **streams)
    print(done.stdout)
    if done.returncode:
        raise SystemExit(done.returncode)


def main(options):
    with tempfile.TemporaryDirectory() as folder:
        env = {"PATH": os.environ["PATH"], "HOME": folder, "LANG": "C.UTF-8", "WINEDEBUG": "-all"}
        # Wine 8 crashes on the query by which Python learns of its platform. Without that, Python asks
        # otherwise.
        env["WINEDLLOVERRIDES"] = "wbemprox=d;winedbg.exe=d;explorer.exe=d"
        try:
            run(
                "wine",
                "winecfg",
                "-v",
                "win10",
                env=env,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            install(Path(folder), env)
            alone = ("--confcutdir=tests/systems", "-p", "no:cacheprovider")
            wine(env, "-m", "pytest", "-q", "tests/systems", *alone, *options)
        finally:
            subprocess.run(["wineserver", "--kill"], env=env)  # Only that of this home's own Windows.


if __name__ == "__main__":
    main(sys.argv[1:])
