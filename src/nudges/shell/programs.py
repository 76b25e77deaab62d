"""What is known about everyday programs. This is all data: to teach nudges a tool, add its rows.

A scope is a program with the subcommands given so far, such as "git" or "git stash drop".
Spellings of one thing are joined by `/`, and the first is the one that scopes use.
"""

from __future__ import annotations

from nudges.record import Record

ALIASES = "python/python3 pip/pip3 pytest/py.test make/gmake sed/gsed timeout/gtimeout node/nodejs"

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
            *("terraform", "apt", "apt-get", "brew", "systemctl", "aws", "dotnet"),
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

_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash")
_GREP = (
    "-r/-R/--recursive -i/--ignore-case -n/--line-number -v/--invert-match -l/--files-with-matches "
    "-E/--extended-regexp -F/--fixed-strings -P/--perl-regexp -e/--regexp= -f/--file= -m/--max-count= "
    "-A/--after-context= -B/--before-context= -C/--context= --include= --exclude= --exclude-dir="
)
_COPY = "-f/--force -i/--interactive -t/--target-directory= -T/--no-target-directory -S/--suffix="
_NPX = "-y/--yes -p/--package= -c/--call= -w/--workspace= --registry= --prefix="
_PIP_INSTALL = (
    "-r/--requirement= -c/--constraint= -e/--editable= -U/--upgrade -t/--target= -i/--index-url= "
    "-f/--find-links= --extra-index-url= --prefix="
)
_UV = (
    "-q/--quiet -v/--verbose -n/--no-cache -p/--python= -w/--with= --directory= --project= --cache-dir= "
    "--config-file= --color= --with-editable= --with-requirements= --from= --extra= --no-extra= --group= "
    "--no-group= --only-group= --package= --env-file= --index= --default-index= -i/--index-url= "
    "--extra-index-url= -f/--find-links= --exclude-newer= --resolution= --prerelease= --link-mode= "
    "-P/--upgrade-package= --reinstall-package= --refresh-package= --python-preference="
)
_CONTAINER = (
    "-d/--detach -i/--interactive -t/--tty -e/--env= -v/--volume= -p/--publish= -w/--workdir= -u/--user= "
    "--name= --network/--net= --entrypoint= --env-file= --mount= --platform="
)
_COMPOSE = "-f/--file= -p/--project-name= --profile= --env-file= --project-directory= --progress="
_APT = "-y/--yes/--assume-yes -q/--quiet -o/--option= -t/--target-release="

# `=` marks an option that takes a value, and `?` one whose value must be attached (`-i.bak`).
OPTIONS = {
    "git": "-C= -c= -p/--paginate -P/--no-pager --git-dir= --work-tree= --namespace= --config-env=",
    "git add": "-A/--all -f/--force -u/--update -p/--patch -i/--interactive -n/--dry-run",
    "git branch": "-d/--delete -f/--force -m/--move -a/--all -r/--remotes -u/--set-upstream-to=",
    "git checkout": "-f/--force -p/--patch -m/--merge -q/--quiet -b= -B= --orphan=",
    "git cherry-pick": "-n/--no-commit -e/--edit -m/--mainline= -X/--strategy-option=",
    "git clean": "-f/--force -n/--dry-run -i/--interactive -q/--quiet -e/--exclude=",
    "git clone": "-b/--branch= -c/--config= -o/--origin= --depth=",
    "git commit": "-n/--no-verify -a/--all -s/--signoff -e/--edit -p/--patch -q/--quiet -m/--message= "
    "-F/--file= -C/--reuse-message= -c/--reedit-message= -t/--template= -S/--gpg-sign? "
    "-u/--untracked-files? --author= --date= --fixup= --squash= --trailer= --cleanup=",
    "git config": "-f/--file= -l/--list -e/--edit",
    "git diff": "--cached/--staged -S= -G= -U/--unified?",
    "git fetch": "-f/--force -p/--prune -t/--tags --depth=",
    "git grep": _GREP,
    "git log": "-p/--patch -n/--max-count= -S= -G= --grep= --author= --since/--after= --until/--before=",
    "git merge": "-m/--message= -F/--file= -s/--strategy= -X/--strategy-option=",
    "git mv": "-f/--force -n/--dry-run",
    "git pull": "-r/--rebase? -f/--force -s/--strategy= -X/--strategy-option=",
    "git push": "-f/--force -d/--delete -n/--dry-run -u/--set-upstream -q/--quiet -v/--verbose "
    "-o/--push-option= --repo= --receive-pack/--exec=",
    "git rebase": "-i/--interactive -x/--exec= -s/--strategy= -X/--strategy-option= --onto=",
    "git reset": "-p/--patch -q/--quiet",
    "git restore": "-S/--staged -W/--worktree -p/--patch -s/--source=",
    "git revert": "-n/--no-commit -e/--edit -m/--mainline=",
    "git rm": "-f/--force -n/--dry-run -q/--quiet --pathspec-from-file=",
    "git stash": "-u/--include-untracked -a/--all -k/--keep-index -p/--patch -m/--message=",
    "git switch": "-f/--force/--discard-changes -d/--detach -c/--create= -C/--force-create=",
    "git tag": "-a/--annotate -d/--delete -f/--force -l/--list -s/--sign -m/--message= -F/--file=",
    "git worktree": "-f/--force -b= -B=",
    "gh": "-R/--repo=",
    "gh api": "-X/--method= -f/--raw-field= -F/--field= -H/--header= -q/--jq= --input=",
    "gh issue": "-t/--title= -b/--body= -F/--body-file= -l/--label= -a/--assignee=",
    "gh pr": "-t/--title= -b/--body= -F/--body-file= -B/--base= -H/--head= -l/--label=",
    "gh pr create": "-d/--draft -f/--fill -a/--assignee= -r/--reviewer=",
    "gh pr merge": "-s/--squash -r/--rebase -m/--merge -d/--delete-branch",
    "gh release": "-t/--title= -n/--notes= -F/--notes-file= -y/--yes",
    "npm": "-g/--global -D/--save-dev -E/--save-exact -S/--save -f/--force -y/--yes -s/--silent "
    "-w/--workspace= -C/--prefix= --registry= --loglevel= --cache= --userconfig= --tag= --omit= --include=",
    "npm exec": _NPX,
    "npx": _NPX,
    "pnpm": "-g/--global -D/--save-dev -E/--save-exact -r/--recursive -w/--workspace-root -F/--filter= "
    "-C/--dir= --registry= --reporter= --loglevel= --package=",
    "yarn": "-D/--dev -E/--exact --cwd= --registry=",
    "yarn dlx": "-p/--package=",
    "bun": "-g/--global -d/-D/--dev -F/--filter= --cwd= -p/--package=",
    "bunx": "-p/--package=",
    "node": "-e/--eval= -p/--print= -c/--check -r/--require= --import= --loader= --env-file=",
    "python": "-m= -c= -W= -X= -V/--version -h/--help",
    "pip": "-q/--quiet -v/--verbose --python= --proxy= --cache-dir= --log= --timeout= --retries= --cert= "
    "--trusted-host=",
    "pip install": _PIP_INSTALL,
    "pip uninstall": "-y/--yes -r/--requirement=",
    "pipx": "--spec= --python=",
    "uv": _UV,
    "uv add": "-r/--requirements= --optional=",
    "uv pip install": _PIP_INSTALL,
    "uvx": _UV,
    "poetry": "-C/--directory= -P/--project= -G/--group= -E/--extras= -n/--no-interaction",
    "pdm": "-p/--project=",
    "hatch": "-e/--env= -p/--project=",
    "conda": "-y/--yes -n/--name= -p/--prefix= -c/--channel= --cwd=",
    "coverage run": "-m/--module= --source= --rcfile= --include= --omit= --data-file= --context=",
    "pytest": "-x/--exitfirst -q/--quiet -v/--verbose --lf/--last-failed --co/--collect-only -h/--help "
    "-k= -m= -p= -c= -r= -o/--override-ini= -n/--numprocesses= -W= --maxfail= --tb= --ignore= --deselect=",
    "ruff": "--config= --select= --ignore=",
    "cargo": "-q/--quiet -v/--verbose -r/--release -p/--package= -F/--features= -j/--jobs= -C= -Z= "
    "--manifest-path= --target= --config= --color= --bin= --profile=",
    "go": "-C= -o= -run= -tags= -ldflags= -count= -timeout= -bench= -coverprofile=",
    "make": "-B/--always-make -k/--keep-going -n/--dry-run/--just-print -s/--silent -j/--jobs? "
    "-C/--directory= -f/--file/--makefile=",
    "docker": "-H/--host= -c/--context= -l/--log-level= --config=",
    "docker build": "-t/--tag= -f/--file= --build-arg= --target= --platform=",
    "docker compose": _COMPOSE,
    "docker compose down": "-v/--volumes",
    "docker compose logs": "-f/--follow",
    "docker compose rm": "-f/--force -v/--volumes",
    "docker compose up": "-d/--detach",
    "docker-compose": _COMPOSE,
    "docker-compose down": "-v/--volumes",
    "docker-compose logs": "-f/--follow",
    "docker-compose up": "-d/--detach",
    "docker exec": _CONTAINER,
    "docker run": _CONTAINER,
    "docker logs": "-f/--follow",
    **dict.fromkeys(
        ("docker rm", "docker rmi", "docker system", "docker container", "docker image", "docker volume"),
        "-f/--force -a/--all --filter=",
    ),
    "kubectl": "-n/--namespace= -f/--filename= -l/--selector= -o/--output= -c/--container= -s/--server= "
    "-k/--kustomize= -A/--all-namespaces --context= --kubeconfig= --cluster= --user= --as=",
    "kubectl logs": "-f/--follow",
    "helm": "-n/--namespace= -f/--values= --kube-context= --kubeconfig= --set=",
    "terraform": "-var= -var-file= -target= -out=",
    "aws": "--profile= --region= --output= --endpoint-url= --query=",
    "apt": _APT,
    "apt-get": _APT,
    "systemctl": "-H/--host= -t/--type=",
    "curl": "-k/--insecure -L/--location -s/--silent -f/--fail -X/--request= -H/--header= -d/--data= "
    "-o/--output= -u/--user= -F/--form= -A/--user-agent= -w/--write-out= -m/--max-time=",
    **dict.fromkeys(("grep", "egrep", "fgrep"), _GREP),
    "rg": "-i/--ignore-case -n/--line-number -e/--regexp= -g/--glob= -t/--type= -r/--replace= -A= -B= -C=",
    "find": "-name= -iname= -path= -ipath= -regex= -type= -maxdepth= -mindepth= -mtime= -size= -perm=",
    "rm": "-r/-R/--recursive -f/--force -d/--dir -v/--verbose",
    "cp": _COPY + " -r/-R/--recursive -a/--archive",
    "mv": _COPY,
    "ln": _COPY + " -s/--symbolic",
    "mkdir": "-p/--parents -m/--mode=",
    "chmod": "-R/--recursive",
    "chown": "-R/--recursive",
    "wget": "-O/--output-document= -q/--quiet",
    "sort": "-o/--output= -k/--key= -t/--field-separator=",
    "tee": "-a/--append",
    "touch": "-d/--date= -r/--reference= -t=",
    "truncate": "-s/--size= -r/--reference=",
    "sed": "-i/--in-place? -n/--quiet/--silent -E/-r/--regexp-extended -e/--expression= -f/--file= -l=",
    "perl": "-i? -e/-E= -I= -M? -m? -F?",
    "sudo": "-u/--user= -g/--group= -D/--chdir= -p/--prompt= -C= -T= -R= -U= -E/--preserve-env -i/--login "
    "-s/--shell -l/--list -e/--edit -v/--validate -b/--background",
    "doas": "-u= -C=",
    "su": "-c/--command= -s/--shell= -g/--group=",
    "env": "-i/--ignore-environment -u/--unset= -C/--chdir= -S/--split-string= -P=",
    "timeout": "-s/--signal= -k/--kill-after=",
    "xargs": "-0/--null -r/--no-run-if-empty -n/--max-args= -P/--max-procs= -d/--delimiter= -a/--arg-file= "
    "-s/--max-chars= -I= -J= -L= -E= -i/--replace? -l? -e?",
    "nice": "-n/--adjustment=",
    "ionice": "-c/--class= -n/--classdata=",
    "stdbuf": "-i/--input= -o/--output= -e/--error=",
    "time": "-f/--format= -o/--output=",
    "exec": "-a=",
    "watch": "-n/--interval=",
    "flock": "-w/--wait/--timeout= -E/--conflict-exit-code= -c/--command=",
    "strace": "-e= -o= -p= -s=",
    "xvfb-run": "-n/--server-num= -s/--server-args=",
    "caffeinate": "-t= -w=",
    **dict.fromkeys(_SHELLS, "-o= -O= --rcfile= --init-file="),
}

# `-name` is one option here, not a cluster of four.
WHOLE_WORD_OPTIONS = ("find", "go", "terraform", "java", "javac", "gcc", "clang", "ffmpeg", "openssl", "kill")

# Their global options count only before the subcommand: `git -c` has nothing to do with `git switch -c`.
EARLY_OPTIONS = ("git", "docker")

# `cargo +nightly` and `bash +x` are options.
PLUS_OPTIONS = ("cargo", *_SHELLS)

# Programs that print files, and whether their first operand is a pattern or script instead.
READERS = {
    **dict.fromkeys(("cat", "bat", "head", "tail", "less", "nl", "cut", "diff", "strings", "base64"), False),
    **dict.fromkeys(("grep", "egrep", "fgrep", "rg", "sed", "awk"), True),
}

# Scopes that change no file of the work tree, except by a redirection.
ONLOOKERS = (
    *("echo", "printf", "true", "cd", "pwd", "ls", "wc", "exit"),
    *("git status", "git diff", "git log", "git show", "git add", "git commit", "git push"),
)

# With one of these, a program tells of its work instead of doing it.
IDLE_OPTIONS = ("--help", "--version", "--collect-only", "--listTests", "--no-run")

# `pnpm lint` is short for `pnpm run lint`, unless it is one of these. npm has the short form for only a few.
_OWN = "run exec dlx x install i ci add remove update upgrade audit publish pack link init create version"
OWN_COMMANDS = {"pnpm": f"{_OWN} deploy setup", "yarn": _OWN, "bun": f"{_OWN} test build"}
SHORT_SCRIPTS = {"npm": "test start stop restart"}

DIRECTORY_OPTIONS = {
    "git": "-C",
    "env": "-C",
    "sudo": "-D",
    "uv": "--directory",
    "poetry": "-C",
    "pnpm": "-C",
}


class Wrapper(Record):
    """A scope that runs its operands as a command."""

    own_operands: int = 0  # They come before the command, like the 5 of `timeout 5`.
    assigns: bool = False  # NAME=value may come before the command.
    any_program: bool = True  # False where it picks from its own packages, so a rewrite is not safe there.
    passes_status: bool = True
    idle: tuple[str, ...] = ()  # With one of these options, the operands are not a command.
    detached: str = ""  # With this option, it does not wait for the command.
    program_option: str = ""  # Its value is the program.
    script_option: str = ""  # Its value is a script.
    script_operands: slice | None = None  # These operands, joined, are a script.
    shell: bool = False  # Takes a script after -c or on standard input.


_RUNNER = Wrapper(any_program=False)

WRAPPERS = {
    **dict.fromkeys(
        ("doas", "nice", "ionice", "nohup", "stdbuf", "exec", "builtin", "strace", "xvfb-run", "caffeinate"),
        Wrapper(),
    ),
    **dict.fromkeys(
        (
            *("uv run", "uv tool run", "uvx", "pipx run", "poetry run", "pdm run", "hatch run", "pipenv run"),
            *("conda run", "pnpm exec", "pnpm dlx", "pnpx", "yarn dlx", "yarn exec", "bun x", "bunx"),
            *("bundle exec", "corepack", "busybox"),
        ),
        _RUNNER,
    ),
    **dict.fromkeys(("npx", "npm exec"), Wrapper(any_program=False, script_option="-c")),
    **dict.fromkeys(_SHELLS, Wrapper(any_program=False, shell=True, idle=("-n",))),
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
    "trap": Wrapper(script_operands=slice(1), passes_status=False, idle=("-l", "-p")),
    "python": Wrapper(any_program=False, program_option="-m", idle=("-c", "-V", "-h")),
    "coverage run": Wrapper(any_program=False, program_option="-m"),
    "node": Wrapper(any_program=False, idle=("-e", "-p", "-c", "--test")),
}

# Each of find's actions that runs a command, and whether it does so in another directory.
FIND_ACTIONS = {"-exec": False, "-ok": False, "-execdir": True, "-okdir": True}
