"""What is known about everyday programs. This is all data: to teach nudges a tool, add its rows.

A scope is a program with the subcommands given so far, such as "git" or "git stash drop".
Spellings of one thing are joined by `/`, and the first is the one that scopes use.
The programs' options are in `options`.
"""

from typing import NamedTuple

ALIASES = "python/python3 pip/pip3 pytest/py.test make/gmake sed/gsed timeout/gtimeout node/nodejs"

# A rule on the second also means the first. One on the first does not mean the second, since it may well be
# there to ask for the second.
SYNONYMS = {"docker-compose": "docker compose", "podman-compose": "podman compose"}

# `python3.12` is a `python`, but a rule that names it means that version only.
VERSIONED = ("python", "pip")

# Scopes whose next operand is a subcommand, with the subcommands that have several spellings.
SUBCOMMANDS = {
    **dict.fromkeys(
        (
            *("git stash", "git submodule", "git worktree", "git reflog", "git bisect", "git lfs"),
            *("uv", "uv pip", "uv tool", "uv python", "pip", "pipx", "poetry", "pdm", "hatch", "pipenv"),
            *("conda", "coverage", "pre-commit", "ruff", "go", "go mod", "bundle", "direnv", "rustup"),
            *("docker compose", "docker system", "docker-compose", "kubectl rollout", "kubectl config"),
            *("gh", "gh repo", "gh release", "gh run", "gh workflow", "gh auth", "gh secret"),
            *("terraform", "tofu", "apt", "apt-get", "brew", "systemctl", "aws", "dotnet"),
            *("podman", "podman compose", "pulumi", "heroku"),
        ),
        "",
    ),
    "git": "add/stage",
    "git remote": "remove/rm",
    "npm": "install/i/in/add ci/clean-install uninstall/remove/rm/r/un/unlink run/run-script test/t/tst "
    "exec/x update/up/upgrade ls/list init/create view/info/show link/ln",
    "pnpm": "install/i remove/rm/uninstall/un run/run-script test/t/tst update/up/upgrade list/ls link/ln",
    "yarn": "",
    "bun": "install/i add/a remove/rm",
    "cargo": "build/b check/c test/t run/r doc/d remove/rm",
    "docker": "",
    "docker container": "rm/remove ls/list/ps",
    "docker image": "rm/remove ls/list",
    "docker volume": "rm/remove ls/list",
    "docker network": "rm/remove ls/list",
    "kubectl": "",
    "helm": "uninstall/delete/del/un list/ls",
    "gh pr": "create/new list/ls",
    "gh issue": "create/new list/ls",
}

SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash")

POWERSHELLS = ("pwsh", "powershell")

# Each with the options that give it a program, so that it does not take one from standard input.
INTERPRETERS = {
    "python": ("-c", "-m"),
    "node": ("-e", "-p"),
    "perl": ("-e",),
    "ruby": ("-e",),
    "php": ("-r",),
    "uv run": (),
}

# `--auto-approve` is `-auto-approve` here.
ONE_OR_TWO_DASHES = ("go", "terraform", "tofu", "terragrunt")

# `-name` is one option here, not a cluster of four.
WHOLE_WORD_OPTIONS = (
    *ONE_OR_TWO_DASHES,
    "find",
    "java",
    "javac",
    "gcc",
    "clang",
    "ffmpeg",
    "openssl",
    "kill",
)

# Their global options count only before the subcommand: `git -c` has nothing to do with `git switch -c`.
EARLY_OPTIONS = ("git", "docker")

# `cargo +nightly` and `bash +x` are options.
PLUS_OPTIONS = ("cargo", *SHELLS)

# Programs that print files, and whether their first operand is a pattern or script instead.
READERS = {
    **dict.fromkeys(("cat", "bat", "head", "tail", "less", "nl", "cut", "diff", "strings", "base64"), False),
    **dict.fromkeys(("tac", "more", "sort", "paste", "rev", "fold", "column", "comm", "zcat"), False),
    **dict.fromkeys(("od", "xxd", "hexdump", "git diff", "git blame"), False),
    **dict.fromkeys(("grep", "egrep", "fgrep", "rg", "git grep", "sed", "awk", "jq", "yq"), True),
}

SEARCHES = ("grep", "egrep", "fgrep", "rg", "git grep")
SILENT_SEARCH = ("-q", "--quiet", "-c", "--count", "-l", "--files-with-matches")  # It then prints no line.

# Programs that print nothing of their standard input, each with how its arguments then begin.
SINKS = {
    **dict.fromkeys(("wc", "md5sum", "sha1sum", "sha256sum", "shasum", "cksum", "source", "."), ("",)),
    **dict.fromkeys(("pbcopy", "xclip", "wl-copy", "clip", "Measure-Object", "Out-Null", "ssh-add"), ("",)),
    **dict.fromkeys(("fly", "flyctl"), ("secrets import ",)),
    "gh": ("secret set ",),
    "gpg": ("--import ", "--batch --import "),
    "glab": ("variable set ",),
    "docker": ("secret create ",),
    "gcloud": ("secrets create ", "secrets versions add "),
    "vercel": ("env add ",),
    "wrangler": ("secret put ", "secret bulk "),
}
# With one of these options, any program is such a sink.
SINK_OPTIONS = ("--password-stdin", "--with-token", "--with-api-key")

# Scopes that change no file of the work tree, except by a redirection.
ONLOOKERS = (
    *("echo", "printf", "true", "cd", "pwd", "ls", "wc", "exit"),
    *("git status", "git diff", "git log", "git show", "git add", "git commit", "git push"),
)

BRANCH_SWITCHERS = ("git checkout", "git switch")

# With one of these, a program tells of its work instead of doing it.
IDLE_OPTIONS = ("--help", "--version", "--collect-only", "--listTests", "--no-run")

# `pnpm lint` is short for `pnpm run lint`, unless it is one of these. npm has the short form for only a few.
_OWN = "run exec dlx x install i ci add remove update upgrade audit publish pack link init create version"
_MORE = "list why outdated view info config cache patch unlink help login logout"
OWN_COMMANDS = {
    "pnpm": f"{_OWN} {_MORE} deploy setup store env prune fetch dedupe import rebuild root bin",
    "yarn": f"{_OWN} {_MORE} workspace workspaces set plugin npm global dedupe rebuild bin",
    "bun": f"{_OWN} test build pm why outdated info patch unlink",
}
SHORT_SCRIPTS = {"npm": "test start stop restart"}

# Where the project has no script of the name that follows, these run its installed program of that name.
RUN_PROGRAMS = ("pnpm", "yarn", "yarn run", "bun", "bun run")

DIRECTORY_OPTIONS = {
    "git": "-C",
    "env": "-C",
    "sudo": "-D",
    "uv": "--directory",
    "poetry": "-C",
    "pnpm": "-C",
    "npm": "-C",
    "yarn": "--cwd",
    "bun": "--cwd",
    "make": "-C",
    "go": "-C",
}


class Wrapper(NamedTuple):
    """A scope that runs its operands as a command."""

    own_operands: int = 0  # They come before the command, like the 5 of `timeout 5`.
    assigns: bool = False  # NAME=value may come before the command.
    any_program: bool = True  # False where it picks from its own packages, so a rewrite is not safe there.
    sets_path: bool = False  # It runs any program, but looks in the project's environment first.
    passes_status: bool = True
    idle: tuple[str, ...] = ()  # With one of these options, the operands are not a command.
    detached: str = ""  # With this option, it does not wait for the command.
    program_option: str = ""  # Its value is the program.
    script_option: str = ""  # Its value is a script.
    script_operands: slice | None = None  # These operands, joined, are a script.
    shell: bool = False  # Takes a script after -c or on standard input.


RUNNER = Wrapper(any_program=False)
_ENVIRONMENT = Wrapper(any_program=False, sets_path=True)

WRAPPERS = {
    **dict.fromkeys(
        ("doas", "nice", "ionice", "nohup", "stdbuf", "exec", "builtin", "strace", "xvfb-run", "caffeinate"),
        Wrapper(),
    ),
    **dict.fromkeys(
        ("uv run", "poetry run", "pdm run", "hatch run", "pipenv run", "conda run"),
        _ENVIRONMENT,
    ),
    **dict.fromkeys(("uv tool run", "uvx", "pipx run", "pnpm exec", "pnpm dlx", "pnpx", "yarn dlx"), RUNNER),
    **dict.fromkeys(("yarn exec", "bun x", "bunx", "bundle exec", "corepack", "busybox"), RUNNER),
    **dict.fromkeys(("npx", "npm exec"), Wrapper(any_program=False, script_option="-c")),
    **dict.fromkeys(SHELLS, Wrapper(any_program=False, shell=True, idle=("-n",))),
    **dict.fromkeys(("noglob", "nocorrect"), Wrapper()),
    "sudo": Wrapper(assigns=True, idle=("-l", "-e", "-v"), detached="-b"),
    "su": Wrapper(own_operands=2, script_option="-c"),
    "env": Wrapper(assigns=True, script_option="-S"),
    "cross-env": Wrapper(assigns=True),
    "time": Wrapper(assigns=True),
    "timeout": Wrapper(own_operands=1),
    "flock": Wrapper(own_operands=1, script_option="-c"),
    "direnv exec": Wrapper(own_operands=1),
    "command": Wrapper(idle=("-v", "-V")),
    "xargs": Wrapper(passes_status=False),
    "setsid": Wrapper(passes_status=False),
    "eval": Wrapper(script_operands=slice(None)),
    "watch": Wrapper(script_operands=slice(None), passes_status=False),
    "git submodule foreach": Wrapper(script_operands=slice(None), passes_status=False),
    "git rebase": Wrapper(own_operands=99, script_option="-x", passes_status=False),
    "trap": Wrapper(script_operands=slice(1), passes_status=False, idle=("-l", "-p")),
    "python": Wrapper(any_program=False, program_option="-m", idle=("-c", "-V", "-h")),
    "coverage run": Wrapper(any_program=False, program_option="-m"),
    "node": Wrapper(any_program=False, idle=("-e", "-p", "-c", "--test")),
    "php": Wrapper(any_program=False, idle=("-r", "-l", "-S", "--")),
    "ruby": Wrapper(any_program=False, idle=("-e", "-c")),
}

# Scopes that run a command in a container or on a server, each with the number of operands before that.
CONTAINERS = {
    **dict.fromkeys(("docker exec", "docker container exec", "docker compose exec", "docker compose run"), 1),
    **dict.fromkeys(("podman exec", "podman compose exec", "podman compose run", "kubectl exec"), 1),
    "heroku run": 0,
}

# Wrappers that are known only by the words that they begin with, as a team's own are. See `prefixes`.
PREFIXES = {
    "rtk": ("", "proxy", "err", "test", "summary"),
    "mise": ("exec", "exec --", "exec -c", "x", "x --", "x -c"),
    "nix": ("develop -c", "develop --command", "shell -c", "shell --command"),
    "nix-shell": ("--run", "--command"),
    "dotenv": ("", "run"),
    "git": ("bisect run",),
    "yarn": ("workspace *", "workspace * run", "workspace * exec"),
    "rustup": ("run *",),
    "aws-vault": ("exec *",),
    **dict.fromkeys(("pixi", "rye", "mamba", "micromamba", "devbox", "volta"), ("run",)),
    **dict.fromkeys(("doppler", "op", "infisical", "dotenvx", "railway"), ("run",)),
    **dict.fromkeys(("asdf", "pyenv", "rbenv", "fnm"), ("exec",)),
    **dict.fromkeys(("env-cmd", "chronic", "unbuffer", "spring"), ("",)),
    **dict.fromkeys(("taskset", "chrt"), ("*",)),
}
PREFIX_KINDS = {"yarn": RUNNER, **dict.fromkeys(("pixi", "rye", "mamba", "micromamba"), _ENVIRONMENT)}

# Each of find's actions that runs a command, and whether it does so in another directory.
FIND_ACTIONS = {"-exec": False, "-ok": False, "-execdir": True, "-okdir": True}
