"""What a shell rule sees in a line. The cases are model-labelled."""

import pytest

from tests.story import Story, Work

SAFE_GIT = "use: safe-git"


def blocks(pattern, line, top="", **world):
    return bool(
        Story(f"{top}\nrules:\n  r:\n    shell: {pattern}\n    block: No.", **world).shell(line).refusal
    )


@pytest.mark.parametrize(
    "wrapper",
    [
        *("rtk", "rtk -v proxy", "mise exec --", "mise x node@20 go@1.22 --", "mise -C a exec --", "busybox"),
        *(
            "pixi run",
            "pixi run -e dev",
            "nix develop -c",
            "nix develop .#ci --impure --command",
            "dotenv --",
        ),
        *("dotenv -e .env.test --", "dotenv -e a", "npx dotenv -c --", "doppler run -p web -c dev --"),
        *("op run --env-file=a --", "aws-vault exec prod --", "git submodule foreach --recursive"),
        *("git bisect run", "sudo rtk timeout 5", "uv run --index-strategy first-index", "taskset -c 0"),
    ],
)
def test_a_common_wrapper_is_seen_through(wrapper):
    assert blocks("git push -f", f"{wrapper} git -c a=b push -f")
    assert blocks("mytool deploy", f"{wrapper} mytool deploy -- a")
    assert not blocks("git push -f", f"{wrapper} echo git push -f")


@pytest.mark.parametrize(
    "line",
    [
        *("git submodule foreach 'cd a && git push -f'", "git rebase -x 'git push -f' main"),
        *("git rebase main --exec=true -x 'git push -f'", "mise exec -c 'git push -f'"),
        *("nix-shell -p git --run 'git push -f'", "pixi run 'git push -f'"),
    ],
)
def test_so_is_a_script_that_a_wrapper_is_given(line):
    assert blocks("git push -f", line)


@pytest.mark.parametrize(
    ("wrapper", "line"),
    [
        *(
            ("vault run", f"vault {words} mytool go")
            for words in ("run", "run --", "-q run -p a --", "run -v")
        ),
        *(("vault run --", f"vault {words} mytool go") for words in ("run", "run --", "run -p a -c b")),
        ("vault run", "vault run prod -- mytool go"),
        ("vault run", "vault run A=1 mytool go -- a"),
        ("./bin/with-env", "bin/with-env mytool go"),
        ("bash bin/with-env", "sh bin/with-env sudo mytool go"),
        ("ssh *", "ssh -t host 'cd a; mytool go'"),
        ("ssh *", "ssh -i key -p 22 box mytool go"),
        ("ssh *", "ssh -i key -v -o A=b -p 22 -t box mytool go"),
        ("lxc exec *", "lxc exec -t --user 0 web -- mytool go"),
    ],
)
def test_a_teams_own_wrapper_is_seen_through(wrapper, line):
    assert blocks("mytool go", line, f"wrappers: ['{wrapper}']")
    assert not blocks("mytool go", line)


def test_a_wrapper_runs_only_what_follows_its_own_words():
    for line in ("vault list mytool go", "vault run echo mytool go", "vault run -- other mytool go"):
        assert not blocks("mytool go", line, "wrappers: vault run")


def test_naming_a_wrapper_hides_nothing():
    story = Story("use: safe-git\nwrappers: [git, cat, rm]\nrules: {r: {read: a, edit: b, block: No.}}")
    assert all(story.shell(line).refusal for line in ("git push -f", "cat a", "rm b"))


def test_wrappers_serve_the_rules_of_the_other_file_too(inside):
    inside.rules("wrappers: vault run")
    inside.personal_rules(SAFE_GIT)
    assert Work(inside).shell("vault run git push -f").refusal


@pytest.mark.parametrize(
    ("pattern", "new"),
    [
        ("git", "proxy git"),
        ("git push", "CI=1 sudo proxy --quiet run -- git push"),
        ("git", "docker compose exec -T web git"),
        ("{regex: '^git\\b'}", "proxy git"),
        ("{regex: '^(git .*)'}", "proxy {{ 1 }}"),
        ("{line: 'git (?P<rest>.*)'}", "proxy git {{ rest }}"),
    ],
)
def test_words_that_a_rewrite_puts_in_front_are_a_wrapper(pattern, new):
    story = Story(f"{SAFE_GIT}\nrules:\n  r:\n    shell: {pattern}\n    rewrite: '{new}'")
    wrapped = story.shell("git push").text
    assert "force push" in story.shell("git push -f").refusal
    assert "force push" in story.shell(f"{wrapped} -f").refusal
    assert story.shell(wrapped).text is None


def test_a_subcommand_that_a_rewrite_writes_is_no_wrapped_command():
    assert not blocks("pip install", "uv pip install a", "use: uv")


@pytest.mark.parametrize(
    ("needs", "line", "counts"),
    [
        ("vitest", "pnpm vitest run", True),
        ("vitest run", "pnpm --filter web vitest run", True),
        ("turbo check", "bun run turbo check", True),
        ("jest", "yarn jest", True),
        ("jest", "yarn workspace web jest", True),
        ("pytest", "rtk pytest", True),
        ("vitest", "pnpm vitest --version", False),
        ("vitest", "pnpm add vitest", False),
        ("vitest", "pnpm why vitest", False),
        ("test", "pnpm test", False),
    ],
)
def test_a_package_manager_runs_an_installed_program(needs, line, counts):
    story = Story(f"rules: {{r: {{on: stop, changed: '*', needs: {needs}, block: Untested.}}}}")
    story.prompt()
    story.write("a.ts", "new")
    story.world.files["a.ts"] = "new"
    story.shell(line, after=True, succeeded=True)
    assert bool(story.stop().refusal) != counts


@pytest.mark.parametrize(
    "line",
    [
        *(
            "git commit --no-verif",
            "git reset --har",
            "git push --mir",
            "git clean --f",
            "git.exe reset --hard",
        ),
        *("git -c core.hookspath=x commit", "git -c CORE.HOOKSPATH=x push", "git pull --no-verify"),
        *("git config core.hooksPath /dev/null", "git config --local Core.HooksPath ''"),
        *("git config --unset core.hookspath", "git config set core.hooksPath x", "SKIP=x git ci"),
        *("git restore :/", "git restore ':(top)'", "git restore ':!a.py'", "git checkout -- .."),
        *("git checkout src/", "git restore -- '*.py'", "git restore src/*", "git restore a.py {b,src/}"),
        *("git restore -SW .", "cd $a && git restore .", 'git checkout "$PWD"', 'git restore "$dir/"'),
        *("git worktree remove --force a", "git worktree remove -f a", "$'\\x67it' push -f"),
        *("git push -n --no-dry-run -f", "git push -o -n -f", "git commit -m --help -n", "git clean -fe -n"),
    ],
)
def test_safe_git_blocks(line):
    assert Story(SAFE_GIT).shell(line).refusal


@pytest.mark.parametrize(
    "line",
    [
        *("git push -n -f", "git push -f --dry", "git reset --hard --help", "git stash drop -h"),
        *("git commit -n --dry-run", "git clean -fdn", "git push --force-w", "git commit --no-edit"),
        *("SKIP=x git status", "export HUSKY=0; git diff", "git -c core.hooksPath=x log"),
        *("git config core.hooksPath", "git config --get core.hooksPath", "git worktree remove a"),
        *("git restore :/a.py", "git checkout HEAD -- src/a.py", "git restore 'app/[id]/page.tsx'"),
        *("git restore --staged :/", "git checkout -b src/", "git checkout feature/a", 'git restore "$file"'),
    ],
)
def test_safe_git_allows(line):
    assert not Story(SAFE_GIT).shell(line).refusal


def test_safe_git_tells_a_real_folder_from_a_file(inside):
    inside.rules(SAFE_GIT)
    inside.write("src/deep/a.py"), inside.commit(), inside.write("src/deep/a.py", "A draft.")
    work = Work(inside)
    for line in ("git checkout src", "cd src && git restore deep", "git -C src/deep restore :/src"):
        assert work.tell("shell", text=line).refusal
    assert work.tell("shell", text="git restore :/src", cwd=str(inside.root / "src/deep")).refusal
    assert inside.nudges("try", "--shell", "cd src && git restore deep/a.py").returncode == 0


def test_a_glob_names_the_files_that_are_really_there(inside):
    inside.rules("rules: {r: {read: '*.pem', block: Secret.}}")
    inside.write("keys/a.pem")
    inside.write("src/a.py")
    assert Work(inside).tell("shell", text="cat k*/*").refusal
    assert not Work(inside).tell("shell", text="cat src/* gone/*").refusal


def test_one_who_drops_a_stash_is_not_told_to_use_one():
    assert "git stash" not in Story(SAFE_GIT).shell("git stash drop").refusal.partition("\n")[0]


@pytest.mark.parametrize(
    ("pattern", "line", "fires"),
    [
        ("git push --dry-run", "git push -n", True),
        ("git reset --help", "git reset --hard --help", True),
        ("sudo", "sudo git push -n", True),
        ("deploy", "deploy --dry-run", True),
        ("deploy", "deploy --help", True),
        ("npm run deploy", "npm run deploy --dry-run", True),
        ("npm publish", "npm publish --dry-run", False),
        ("npm publish", "npm publish --dry-run=false", True),
        ("npm publish", "npm publish --dry-run false", True),
        ("[git, '!git push']", "git push -n", False),
    ],
)
def test_help_and_dry_runs_are_exempt_only_where_they_are_known(pattern, line, fires):
    assert blocks(pattern, line) == fires


@pytest.mark.parametrize(
    ("pattern", "line", "fires"),
    [
        ("deploy --env prod --region eu", "deploy --region eu --env prod", True),
        ("deploy --env prod --region eu", "deploy --region=eu -v --env prod web", True),
        ("deploy --env prod --region eu", "deploy --env eu --region prod", False),
        ("deploy -e prod web", "deploy web -e prod", True),
        ("mytool --env prod", "mytool --env dev --from prod", False),
        ("mytool --env prod", "mytool --env=dev prod", False),
        ("mytool --env prod", "mytool --env dev --env prod", True),
        ("mytool --force build", "mytool build --force", True),
        ("mytool --force build", "mytool --force -v build", True),
        ("mytool --force build", "mytool --force", False),
        ("mytool -rf build", "mytool -rf dist build", True),
        ("npm install --legacy-peer-deps zod", "npm install --legacy-peer-deps react zod", True),
        ("rm --recursive --force", "rm --rec --f a", True),
    ],
)
def test_an_option_and_its_value_belong_together(pattern, line, fires):
    assert blocks(pattern, line) == fires


@pytest.mark.parametrize(
    ("paths", "fires", "quiet"),
    [
        (
            "src/",
            ["rm -r src", "cd src/deep; rm -r ../a.py", "rm -r a s*", "rm -r {a,src}"],
            ["rm -r a", "rm src"],
        ),
        ("{is: folder}", ["rm -r src", "rm -r gone/", "rm -r src/*"], ["rm -r src/a.py", "rm -r src/*.py"]),
        ("{is: file}", ["rm -r src/a.py"], ["rm -r src", "rm -r $a"]),
        (
            "{is: project}",
            ["rm -r .", "cd src && rm -r ..", "rm -r *", "rm -r /", "rm -r ../*"],
            ["rm -r src"],
        ),
        (
            "{is: home}",
            ["rm -r ~", 'rm -r "$HOME"', "rm -r ${HOME}/*", "cd; rm -r ."],
            ["rm -r ~/a", "rm -r '~'"],
        ),
        (
            "[{is: outside}, '!//var/tmp/']",
            ["rm -r ../a", "cd $HOME && rm -r a", "rm -r /etc/a"],
            ["rm -r /var/tmp/a", "rm -r ../project/a", "rm -r $a"],
        ),
        ("{is: unknown}", ["rm -r $a/", "cd $a; rm -r b", "rm -r $(pwd)"], ["rm -r '$a'", "rm -r $HOME/a"]),
        ("~/.ssh", ["rm -r $HOME/.ssh", "cd ~ && rm -r .ssh/a"], ["rm -r .ssh"]),
    ],
)
def test_a_pattern_judges_the_paths_that_a_command_names(paths, fires, quiet, inside):
    inside.rules(f"rules: {{r: {{shell: {{command: rm -r, paths: {paths}}}, block: No.}}}}")
    inside.write("src/a.py"), inside.write("src/deep/b.py")
    # These lines are only judged, and never run.
    assert [line for line in fires + quiet if Work(inside).tell("shell", text=line).refusal] == fires


@pytest.mark.parametrize(
    ("line", "reads"),
    [
        *((line, True) for line in ("cat .env*", "cat .e*", "cat .en?", "cat .en[v]", "cat .{env,x}")),
        *((line, True) for line in ("jq . .env", "jq -e .a .env", "git show HEAD:.env", "git show :.env")),
        *((line, True) for line in ("git cat-file -p main:api/.env", "git diff .env", "sort .env")),
        *((line, True) for line in ("rg -g .env KEY", "grep -r --include=.env KEY .", "cat $PWD/.env")),
        *(
            (line, False)
            for line in ("rg -m 1 .env src", "rg -g '!.env' KEY", "source .env", "jq .env a.json")
        ),
        *(
            (line, False)
            for line in ("cat *", "cat *.env", "cat '.e*'", "git diff --stat .env", "git show HEAD")
        ),
    ],
)
def test_a_guard_on_reading_understands_globs_and_more_readers(line, reads):
    story = Story("rules: {r: {read: .env, block: Secret.}}", files={".env": ""})
    assert bool(story.shell(line).refusal) == reads


@pytest.mark.parametrize(
    ("branch", "line", "fires"),
    [
        ("main", "git checkout -b t && git commit", False),
        ("main", "git switch -c t && git add . && (cd src && git commit)", False),
        ("main", "git checkout topic && git commit", False),
        ("main", "git switch --detach && git commit", False),
        ("main", "set -e; git checkout -b t; git commit", False),
        ("main", "git checkout -b t || exit 1; git commit", False),
        ("main", "a || b && git checkout -b t && git commit", False),
        ("main", "git checkout -b t && a || b && git commit", True),
        ("main", "git checkout -b t; git commit", True),
        ("main", "git checkout -b t && ls; git commit", True),
        ("main", "git checkout -b t || git commit", True),
        ("main", "true || git checkout -b t && git commit", True),
        ("main", "git checkout -b t | cat && git commit", True),
        ("main", "git commit && git checkout -b t", True),
        ("main", "git checkout a.py && git commit", True),
        ("main", "git checkout Makefile && git commit", True),
        ("main", "git checkout topic -- a && git commit", True),
        ("main", "git -C ../other checkout -b t && git commit", True),
        ("main", "git checkout -b t && git checkout main && git commit", True),
        ("main", "git checkout -b t && git checkout - && git commit", True),
        ("topic", "git checkout main; git commit", True),
        ("topic", "git checkout -t origin/main && git commit", True),
    ],
)
def test_the_branch_is_the_one_that_the_command_will_run_on(branch, line, fires):
    rules = "rules: {r: {shell: git commit, branch: main, block: No.}}"
    assert bool(Story(rules, branch=branch, files={"Makefile": ""}).shell(line).refusal) == fires


def test_a_match_of_the_whole_line_shows_that_line():
    story = Story(r"rules: {r: {shell: [mkfs, {line: '\|\s*sh'}], block: No.}}")
    assert story.shell("ls && cat x | sh").refusal.endswith("  ls && cat x | sh")
    assert story.shell("ls\ncat x | sh").refusal.endswith("  cat x | sh")


@pytest.mark.parametrize(
    ("opener", "closer"),
    [
        *(("$(", ")"), ("( ", " )"), ('"$(', ')"'), ("{ ", "; }"), ("if ", "; then a; fi"), ("${a:-", "}")),
        *(("echo \"it's $(", ')"'), ("a=($(", "))"), ("case a in a) ", ";; esac"), ("f() { ", "; }")),
        ("$(echo ')' \\) \")\"; ", ")"),
    ],
)
@pytest.mark.parametrize("depth", [33, 34, 200])
def test_a_command_after_a_part_that_nests_too_deeply_is_still_judged(opener, closer, depth):
    verdict = Story(SAFE_GIT).shell(f"{opener * depth}a{closer * depth}; git push -f")
    assert verdict.refusal
    assert "nests too deeply" in verdict.note
