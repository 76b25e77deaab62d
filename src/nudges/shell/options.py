"""The options of everyday programs, by scope. A scope also has the options of those around it."""

from nudges.shell import git_options
from nudges.shell.programs import CONTAINERS, SHELLS

_GREP = (
    "-r/-R/--recursive -i/--ignore-case -n/--line-number -v/--invert-match -l/--files-with-matches "
    "-E/--extended-regexp -F/--fixed-strings -P/--perl-regexp -e/--regexp= -f/--file= -m/--max-count= "
    "-o/--only-matching -A/--after-context= -B/--before-context= -C/--context= "
    "--include= --exclude= --exclude-dir="
)
_COPY = "-f/--force -i/--interactive -t/--target-directory= -T/--no-target-directory -S/--suffix="
_NPX = "-y/--yes -p/--package= -c/--call= -w/--workspace= --registry= --prefix= --allow-scripts="
_PIP_INSTALL = (
    "-r/--requirement= -c/--constraint= --build-constraint= --requirements-from-script= -e/--editable= "
    "-t/--target= --platform= --python-version= --implementation= --abi= --root= --prefix= --src= "
    "-U/--upgrade --upgrade-strategy= -I/--ignore-installed -C/--config-settings= --progress-bar= "
    "--root-user-action= --report= --group= --all-releases= --only-final= --no-binary= --only-binary= "
    "-i/--index-url= --extra-index-url= --refresh-package= -f/--find-links= --uploaded-prior-to="
)
_UV = (
    "--extra= --no-extra= --group= --no-group= --only-group= --no-editable-package= --env-file= -w/--with= "
    "--with-editable= --with-requirements= --package= --python-platform= --index= --default-index= "
    "-i/--index-url= --extra-index-url= -f/--find-links= --index-strategy= --keyring-provider= -U/--upgrade "
    "-P/--upgrade-package= --upgrade-group= --resolution= --prerelease= --prerelease-package= "
    "--fork-strategy= --exclude-newer= --exclude-newer-package= --no-sources-package= --reinstall-package= "
    "--link-mode= -C/--config-setting/--config-settings= --config-settings-package= "
    "--no-build-isolation-package= --no-build-package= --no-binary-package= -n/--no-cache --cache-dir= "
    "--refresh-package= -p/--python= -q/--quiet -v/--verbose --color= --allow-insecure-host= --directory= "
    "--project= --config-file= -h/--help --python-preference= --from= -c/--constraints/--constraint= "
    "-b/--build-constraints= --overrides= --torch-backend= --output-format= --no-install-package= "
    "--optional= --script="
)
_CONTAINER = (
    "-d/--detach -i/--interactive -t/--tty -e/--env= -v/--volume= -p/--publish= -w/--workdir= -u/--user= "
    "--name= --network/--net= --entrypoint= --env-file= --mount= --platform= --detach-keys= --index= "
    "-l/--label= --pull= --cap-add= --cap-drop= --env-from-file="
)
_COMPOSE = "-f/--file= -p/--project-name= --profile= --env-file= --project-directory= --progress="
_APT = "-y/--yes/--assume-yes -q/--quiet -o/--option= -t/--target-release="

# `=` marks an option that takes a value, and `?` one whose value must be attached (`-i.bak`).
OPTIONS = {
    "git": "-C= -c= -p/--paginate -P/--no-pager --git-dir= --work-tree= --namespace= --config-env= "
    "--super-prefix= --attr-source=",
    **git_options.COMMANDS,
    "git diff": "--cached/--staged -S= -G= -U/--unified?",
    "git grep": _GREP,
    "git log": "-p/--patch -n/--max-count= -S= -G= --grep= --author= --since/--after= --until/--before=",
    "gh": "-R/--repo=",
    "gh api": "-X/--method= -f/--raw-field= -F/--field= -H/--header= -q/--jq= --input=",
    "gh auth status": "-t/--show-token",
    "gh issue": "-t/--title= -b/--body= -F/--body-file= -l/--label= -a/--assignee=",
    "gh pr": "-t/--title= -b/--body= -F/--body-file= -B/--base= -H/--head= -l/--label=",
    "gh pr create": "-d/--draft -f/--fill -a/--assignee= -r/--reviewer=",
    "gh pr merge": "-s/--squash -r/--rebase -m/--merge -d/--delete-branch",
    "gh release": "-t/--title= -n/--notes= -F/--notes-file= -y/--yes",
    "npm": "-g/--global -D/--save-dev -P/--save-prod -O/--save-optional -E/--save-exact -S/--save "
    "-f/--force -y/--yes -s/--silent -q/--quiet -h/--help --workspaces/--ws/-ws -w/--workspace= "
    "-C/--prefix= --registry= --loglevel= --cache= --userconfig= --tag= --omit= --include= --only= "
    "--location= --install-strategy= --allow-directory= --allow-file= --allow-git= --allow-remote= "
    "--allow-scripts= --before= --min-release-age= --min-release-age-exclude= --cpu= --os= --libc= "
    "--script-shell= --access= --otp=",
    "npm exec": _NPX,
    "npx": _NPX,
    "pnpm": "-g/--global -D/--save-dev -O/--save-optional -E/--save-exact -y/--yes --env-file= -C/--dir= "
    "--store-dir= --state-dir= --npmrc-auth-file= --workspace-packages= --registry= --https-proxy= "
    "--http-proxy= --no-proxy= --color? --reporter= --loglevel= -r/--recursive -F/--filter= --filter-prod= "
    "-w/--workspace-root --test-pattern= --changed-files-ignore-pattern= --workspace-concurrency= -h/--help "
    "--package= --cpu= --os= --libc= --lockfile-dir= --allow-build= --node-linker= --network-concurrency= "
    "--fetch-timeout= --fetch-warn-timeout-ms= --fetch-min-speed-ki-bps= --user-agent= --pnpr-server= "
    "--merge-git-branch-lockfiles-branch-pattern= --save-prefix= --save-catalog-name=",
    "pnpm install": "-P/--prod -D/--dev/--save-dev",
    "pnpm add": "-P/--save-prod",
    "pnpm remove": "-P/--save-prod",
    **dict.fromkeys(("pnpm exec", "pnpm dlx"), "-c/--shell-mode"),
    "pnpm publish": "--tag= --access= --otp= --publish-wait-timeout= --new-version= --release-notes= "
    "--publication-name= --publish-branch=",
    "yarn": "-D/--dev -E/--exact --cwd= --registry=",
    "yarn dlx": "-p/--package=",
    "bun": "-g/--global -d/-D/--dev -F/--filter= --cwd= -p/--package=",
    "bunx": "-p/--package=",
    "node": "-e/--eval= -p/--print= -c/--check -r/--require= --import= --loader= --env-file=",
    "python": "-m= -c= -W= -X= -V/--version -h/--help",
    "pip": "-h/--help --python= -v/--verbose -q/--quiet --log= --keyring-provider= --proxy= --retries= "
    "--timeout= --exists-action= --trusted-host= --cert= --client-cert= --cache-dir= --use-feature= "
    "--use-deprecated= --resume-retries=",
    "pip install": _PIP_INSTALL,
    "pip uninstall": "-y/--yes -r/--requirement= --root-user-action=",
    "pipx": "--spec= --python=",
    "uv": _UV,
    "uv run": "-m/--module -s/--script",
    "uv add": "-r/--requirements= -m/--marker= --bounds= --rev= --tag= --branch=",
    "uv pip": "-r/--requirements/--requirement= -e/--editable= -t/--target= --excludes= --cert= --prefix= "
    "--no-binary= --only-binary= --python-version=",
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
    "podman compose": _COMPOSE,
    "podman compose down": "-v/--volumes",
    **dict.fromkeys((scope for scope in CONTAINERS if scope.startswith(("docker", "podman"))), _CONTAINER),
    "docker run": _CONTAINER,
    "heroku": "-a/--app= -r/--remote= -e/--env= -s/--size= --type=",
    "docker logs": "-f/--follow",
    **dict.fromkeys(
        ("docker rm", "docker rmi", "docker system", "docker container", "docker image", "docker volume"),
        "-f/--force -a/--all --filter=",
    ),
    "kubectl": "-n/--namespace= -f/--filename= -l/--selector= -o/--output= -c/--container= -s/--server= "
    "-k/--kustomize= -A/--all-namespaces --context= --kubeconfig= --cluster= --user= --as=",
    "kubectl logs": "-f/--follow",
    "helm": "-n/--namespace= -f/--values= --kube-context= --kubeconfig= --set=",
    **dict.fromkeys(("terraform", "tofu"), "-var= -var-file= -target= -out="),
    "pulumi": "-C/--cwd= -s/--stack= --color=",
    "aws": "--profile= --region= --output= --endpoint-url= --query=",
    "apt": _APT,
    "apt-get": _APT,
    "systemctl": "-H/--host= -t/--type=",
    "curl": "-k/--insecure -L/--location -s/--silent -f/--fail -X/--request= -H/--header= -d/--data= "
    "-o/--output= -u/--user= -F/--form= -A/--user-agent= -w/--write-out= -m/--max-time=",
    **dict.fromkeys(("grep", "egrep", "fgrep"), _GREP),
    "rg": "-A/--after-context= -B/--before-context= -b/--byte-offset -s/--case-sensitive --color= --colors= "
    "-C/--context= --context-separator= -c/--count --dfa-size-limit= -E/--encoding= --engine= "
    "--field-context-separator= --field-match-separator= -f/--file= -l/--files-with-matches "
    "-F/--fixed-strings -L/--follow -g/--glob= -h/--help --iglob= -i/--ignore-case --ignore-file= "
    "-v/--invert-match -n/--line-number -x/--line-regexp -M/--max-columns= -m/--max-count= "
    "-d/--max-depth/--maxdepth= --max-filesize= -U/--multiline -I/--no-filename -N/--no-line-number "
    "-0/--null -o/--only-matching --path-separator= -P/--pcre2 --pre= --pre-glob= -p/--pretty -q/--quiet "
    "--regex-size-limit= -e/--regexp= -r/--replace= -z/--search-zip -S/--smart-case --sort= --sortr= "
    "-a/--text -j/--threads= -t/--type= --type-add= --type-clear= -T/--type-not= -u/--unrestricted "
    "-V/--version -H/--with-filename -w/--word-regexp --hostname-bin= --hyperlink-format= --generate=",
    "jq": "-f/--from-file --arg= --argjson= --indent= -L=",
    "yq": "-i/--inplace/--in-place -o/--output-format= -p/--input-format=",
    "awk": "-f/--file= -F= -v=",
    "cut": "-d/--delimiter= -f/--fields= -c/--characters= -b/--bytes=",
    "psql": "-c/--command= -f/--file= -d/--dbname= -h/--host= -p/--port= -U/--username= -v/--set=",
    **dict.fromkeys(
        ("mysql", "mariadb"), "-e/--execute= -D/--database= -h/--host= -u/--user= -p/--password?"
    ),
    "php": "-r= -d= -c= -S= -t=",
    "ruby": "-e= -r= -I= -C=",
    **dict.fromkeys(("head", "tail"), "-n/--lines= -c/--bytes="),
    "find": "-name= -iname= -path= -ipath= -regex= -type= -maxdepth= -mindepth= -mtime= -size= -perm=",
    "rm": "-r/-R/--recursive -f/--force -d/--dir -v/--verbose -i -I --interactive? --one-file-system "
    "--no-preserve-root --preserve-root? --help --version",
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
    "sed": "-i/-I/--in-place? -n/--quiet/--silent -E/-r/--regexp-extended -e/--expression= -f/--file= -l",
    "perl": "-i? -e/-E= -I= -M? -m? -F?",
    "sudo": "-u/--user= -g/--group= -D/--chdir= -p/--prompt= -C= -T= -R= -U= -E/--preserve-env -i/--login "
    "-s/--shell -l/--list -e/--edit -v/--validate -b/--background",
    "doas": "-u= -C=",
    "su": "-c/--command= -s/--shell= -g/--group=",
    "env": "-i/--ignore-environment -u/--unset= -C/--chdir= -S/--split-string= -P=",
    "timeout": "-s/--signal= -k/--kill-after=",
    "xargs": "-0/--null -r/--no-run-if-empty -n/--max-args= -P/--max-procs= -d/--delimiter= -a/--arg-file= "
    "-s/--max-chars= -I= -J= -R= -S= -o/--open-tty -L= -E= -i/--replace? -l? -e?",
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
    **dict.fromkeys(SHELLS, "-o= -O= --rcfile= --init-file="),
}

# Their tables name every option that takes a value, so the word after any other option is an operand.
COMPLETE = ("git", "uv", "uvx", "pip", "npm", "npx", "pnpm", "rg", "rm")

# They take any unambiguous prefix of a long option, as do the scopes inside them.
ABBREVIATING = (*git_options.COMMANDS, "rm")

_HELP = "--help -h"
_DRY_RUN = f"{_HELP} --dry-run"

# With one of these options, the scope only prints its help or says what it would do.
REHEARSALS = {
    **dict.fromkeys((*git_options.COMMANDS, "git stash drop", "git stash clear", "git stash pop"), _HELP),
    **dict.fromkeys(("git worktree add", "git worktree remove", "npm run", "npm test"), _HELP),
    **dict.fromkeys(("git add", "git clean", "git commit", "git fetch", "git mv", "git pull"), _DRY_RUN),
    **dict.fromkeys(("git push", "git rm", "git worktree prune", "cargo publish", "pip install"), _DRY_RUN),
    **dict.fromkeys(("npm install", "npm ci", "npm update", "npm publish"), _DRY_RUN),
    **dict.fromkeys(("uv sync", "uv lock", "uv pip install", "uv pip uninstall", "pnpm publish"), _DRY_RUN),
    **dict.fromkeys(("pnpm install", "pnpm add", "pnpm remove", "pip uninstall", "npm uninstall"), _HELP),
}
