"""Model-written patterns, each with lines that it matches and lines that it does not."""

CASES = {
    "git push --force": (
        [
            *("git push -uf origin a", "git -C ../x --no-pager push -f", "git --git-dir x push -f"),
            *("'git' \"push\" '-f'", "\\git pu\\\nsh -f", "git push 2>&1 -f", "exec git push -f"),
            *("bash -lc 'cd a && git push -f'", "sh -c \"zsh -c 'git push -f'\"", "eval 'git push' -f"),
            *("bash -euo pipefail -c 'git push -f'", "bash <<< 'git push -f'", "echo 'git push -f' | sh"),
            *("printf 'cd a\\ngit push -f\\n' | bash", "cat <<'E' | sudo bash -s a\ngit push -f\nE"),
            *("bash - <<-E\n\tcat <<F\n\tF\n\tgit push -f\n\tE", "cat <<E\n$(git push -f)\nE"),
            *(
                "find . -name .git -execdir git push -f \\;",
                "find . -exec a {} + -exec sh -c 'git push -f' ';'",
            ),
            *("nohup nice -n 5 env -u A B=1 git push -f &", "command git push -f", "time -p git push -f"),
            *("timeout -s KILL 5 git push -f", "su me -c 'git push -f'", "flock l -c 'git push -f'"),
            *("watch -n 1 'git push -f'", "trap 'git push -f' EXIT", "case a in a) git push -f;; esac"),
            *(
                "echo `git push -f`",
                "a <(git push -f)",
                "[[ -n $(git push -f) ]]",
                "echo ${a:-$(git push -f)}",
            ),
            *("((git push -f); a)", "echo $((git push -f) )", "x=$(cat <<E\na\nE); git push -f"),
            *("[[ a =~ ^(#|b) ]] && git push -f", "git push -f 'unclosed", "fi; git push -f"),
        ],
        [
            *("git push -o -f", "git push -- -f", "git pull -f", "git -C push fetch -f", "git stash push -f"),
            *("legit push -f", "git-push -f", "'git push' -f", "echo git push -f", "man git push -f"),
            *(
                "command -v git push -f",
                "sudo -l git push -f",
                "bash -n -c 'git push -f'",
                "which git push -f",
            ),
            *("bash -c 'echo $0' 'git push -f'", "bash x.sh <<E\ngit push -f\nE", "echo 'git push -f' | cat"),
            *("python <<E\ngit push -f\nE", "cat <<'E'\n$(git push -f)\nE", "echo '$(git push -f)'"),
            *('echo "\\$(git push -f)"', "a=(git push -f)", "for a in git push -f; do b; done"),
            *(
                "echo 'git push -f' | sh < f",
                "echo 'git push -f'; sh",
                "alias p='git push -f'",
                "git push >-f",
            ),
        ],
    ),
    "git commit --no-verify": (
        ["git commit -qnm a", "git commit -m a -n", "git commit -F f -n"],
        ["git commit -mn", "git commit -am -n", "git commit -uno", "git commit --message -n"],
    ),
    "HUSKY=0 git commit": (
        [
            *("HUSKY=0 git commit", "A=1 HUSKY='0' timeout 5 git commit", "env HUSKY=0 git commit"),
            *("export HUSKY=0; git commit", "HUSKY=0; export HUSKY; (git commit)", "sudo HUSKY=0 git commit"),
            *("HUSKY=0 sh -c 'git commit'", "declare -x HUSKY=0 && git commit"),
        ],
        [
            *("HUSKY=1 git commit", "HUSKY=0 git add . && git commit", "HUSKY=0; git commit"),
            *("git commit; export HUSKY=0", "(export HUSKY=0); git commit", "git commit -m HUSKY=0"),
            *("export HUSKY=0; unset HUSKY; git commit", "export HUSKY=0; HUSKY=1 git commit"),
            *("export HUSKY=0; HUSKY=1; git commit", "HUSKY=0 env -i git commit"),
            "HUSKY=0 env -u HUSKY git commit",
        ],
    ),
    "HUSKY=0": (
        ["HUSKY=0 a", "env HUSKY=0 a", "export HUSKY=0; a", "export HUSKY=0"],
        ["echo HUSKY=0", "NOT_HUSKY=0 a", "HUSKY=01 a"],
    ),
    "SKIP=* git commit": (["SKIP=ruff,mypy git commit"], ["git commit"]),
    "git checkout .": (
        ["git checkout .", "git checkout -- .", "git checkout HEAD ./"],
        ["git checkout .github", "git checkout main", "git -C . checkout main"],
    ),
    "git checkout --": (
        ["git checkout -- a", "git checkout HEAD -- a"],
        ["git checkout --track a", "git checkout -"],
    ),
    "git -c core.hooksPath=* commit": (
        ["git -c core.hooksPath=/dev/null commit", "git -c a=b -c 'core.hooksPath=' commit -m a"],
        ["git -c a=b commit", "git commit -c core.hooksPath=a", "git -c core.hooksPath=a log"],
    ),
    "git push +*": (["git push origin +main", "git push origin '+a:b'"], ["git push origin a+b"]),
    "git * --no-verify": (["git push --no-verify", "git commit -n"], ["git push -n"]),
    "git push --force*": (["git push --force-with-lease=a"], ["git push --follow-tags"]),
    "git stash drop": (["git stash drop -q"], ["git stash push -m drop", "git stash show drop"]),
    "git clean -f": (["git clean -xdf", "git clean --force"], ["git clean -nd", "git clean -e -f"]),
    "git switch -c": (["git switch --create a"], ["git -c a=b switch a"]),
    "git push origin main": (
        ["git push -u origin a main"],
        ["git push main origin", "git push origin maine"],
    ),
    "rm -rf": (
        ["rm -fr a", "rm -R -f a", "rm --recursive --force a", "rm a -rfv", "ls | xargs -0 -n 1 rm -rf"],
        ["rm -r a", "rm -f a", "rm -- -rf", "git rm -rf a", "docker rm -rf a", "rm -r a; rm -f b"],
    ),
    "rm node_modules": (["rm -r a ./node_modules/"], ["rm node_modules/a"]),
    "pytest": (
        [
            *("uv run --with a -p 3.12 pytest", "uv run -m pytest", "python3.12 -X dev -um pytest"),
            *("python -mpytest", "poetry run py.test", "uvx pytest@8", "coverage run -m pytest"),
            *("conda run -n a pytest", "uv run -- pytest", "xvfb-run -a .venv/bin/pytest"),
        ],
        [
            *("uv add pytest", "uv run --with pytest a", "python a.py -m pytest", "python -c pytest"),
            *("pip install pytest", "sudo -u pytest a", "cat pytest", "pytest-watch"),
        ],
    ),
    "uv run pytest": (
        ["uv run --frozen pytest -q", "timeout 5 uv run python -m pytest"],
        ["pytest", "uv run ruff pytest", "poetry run pytest", "uv run a && pytest"],
    ),
    "python -m pytest": (["python3 -B -m pytest a"], ["pytest", "python -m pip pytest", "python pytest"]),
    "python -c": (["python3 -uc a"], ["python a.py -c b"]),
    "python3.9": (["/bin/python3.9 a"], ["python3.12", "python3", "python"]),
    "manage.py migrate": (["python manage.py migrate", "./manage.py migrate a"], ["cat manage.py migrate"]),
    "scripts/deploy.sh": (
        ["./scripts/deploy.sh", "bash -x a/scripts/deploy.sh"],
        ["deploy.sh", "myscripts/deploy.sh"],
    ),
    "pip install": (
        ["pip3 install a", "pip3.11 --cache-dir c install a"],
        ["pip show install", "uv pip install"],
    ),
    "npm install -g": (["npm i --global a", "npm -g add a", "npm --prefix p i -g"], ["npm i a", "npm ls -g"]),
    "npm run test*": (["npm run test:unit", "npm -w a run-script test"], ["npm run lint"]),
    "jest": (
        [
            "npx -y jest@29",
            "pnpm -F a exec jest",
            "yarn dlx jest",
            "bunx jest",
            "npm x -- jest",
            "npx -c 'jest a'",
        ],
        ["npx -p jest a", "pnpm add jest"],
    ),
    "cargo test": (
        ["cargo +nightly t", "cargo --color never test"],
        ["cargo build -p test", "cargo run test"],
    ),
    "go test -race": (["go -C a test ./... -race"], ["go test -care", "go test -run -race"]),
    "docker compose down -v": (
        ["docker --context a compose -f b.yml down --volumes"],
        ["docker compose down", "docker compose -p down up -v"],
    ),
    "kubectl delete -n prod": (
        ["kubectl -n prod delete pod a", "kubectl delete pod a --namespace=prod", "kubectl delete -nprod a"],
        ["kubectl delete -n dev prod", "kubectl get -n prod delete"],
    ),
    "gh pr merge": (["gh -R a/b pr merge 1", "gh pr -R a/b merge"], ["gh pr view merge", "gh issue merge"]),
    "make deploy": (["make -j4 -C a build deploy"], ["make -C deploy", "make -f deploy a"]),
    "terraform apply -auto-approve": (
        ["terraform -chdir=a apply -auto-approve"],
        ["terraform apply -var a=b"],
    ),
    "find -delete": (["find . -name a -delete"], ["find . -name -delete", "find . -depth -ls -text"]),
    "kill -9": (["kill -9 1"], ["kill -19 1", "kill 9"]),
    "sudo": (["sudo a", "time sudo -i"], ["echo sudo", "visudo"]),
    "codegraph explore": (["codegraph explore a", "npx codegraph --db a explore"], ["codegraph index"]),
    "tool --env prod": (
        ["tool --env prod", "tool --env=prod"],
        ["tool --env dev", "tool --other=prod --env a"],
    ),
    "tool --env=prod": (["tool --env prod", "tool --env=prod"], ["tool --env dev prod"]),
}

# Lines that do run `git push --force` or `npm install`, unseen.
MISSES = {
    "$GIT push -f": "variables are not expanded",
    "git push $(echo -f)": "nor is the output of a command known",
    'eval "$(echo git push -f)"': "the same",
    "echo -f | xargs git push": "xargs' input is not followed",
    "git push --{force,tags}": "braces are not expanded",
    "git -c alias.p='push -f' p": "Git's aliases are configuration",
    "echo 'git push -f' > s; sh s": "files are not read",
    "ssh host git push -f": "it runs on another machine",
    "docker run node npm install": "it runs in a new container",
    "my-proxy git push -f": "only wrappers in the tables, or in `wrappers`, are opened",
}
