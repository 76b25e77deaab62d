import json
import os
import pty
import subprocess

import pytest
from typer.testing import CliRunner

from nudges import cli
from nudges.workspace import files
from tests.scratch import NUDGES

RULES = """
rules:
  no-print:
    edit: ["*.py", "!vendor/"]
    adds: {regex: 'print\\((?P<what>\\w*)'}
    block: Log {{ what }} instead.
  lockfile: {edit: uv.lock, block: Use uv.}
  pnpm: {shell: npm install, rewrite: pnpm install}
"""
BAD = "print(x)\n"
LONG = "".join(f"line_{number} = {number}\n" for number in range(20))


@pytest.fixture
def project(inside):
    inside.rules(RULES)
    return inside


def run(*arguments):
    return CliRunner().invoke(cli.build("check"), ["check", *arguments], catch_exceptions=False)


def report(*arguments):
    return json.loads(run("--json", *arguments).stdout)


def places(*arguments):
    return [(found["file"], found["line"]) for found in report(*arguments)["findings"]]


def names(*arguments):
    return [name for name, _ in places(*arguments)]


def test_findings_read_like_a_compilers_and_fail_the_run(project):
    project.write("src/a.py", "import x\nif x: print(y)\n")
    project.write("vendor/b.py", BAD)
    project.write("uv.lock")
    done = project.nudges("check")
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout == (
        "src/a.py:2:7: error [no-print] Log y instead.\n"
        "  2 | if x: print(y)\n"
        "    |       ^^^^^^^\n\n"
        "Checked 1 file against 1 content rule: 1 error.\n"
    )
    assert project.nudges("check", cwd="vendor").stdout.startswith("../src/a.py:2:7")


def test_a_clean_tree_passes(project):
    project.write("a.py", "log(x)\n")
    done = run()
    assert (done.exit_code, done.stdout) == (0, "Checked 1 file against 1 content rule: nothing found.\n")


@pytest.mark.parametrize("in_git", [True, False])
def test_ignored_files_are_passed_over_in_and_outside_git(project, in_git):
    if not in_git:
        (project.root / ".git").rename(project.home / "git")
    project.write(".gitignore", "build/\r\n*.gen.py\r\n/top.py\r\n!build/back.py\r\nbad\\\n")
    project.write("pkg/.gitignore", "!kept.gen.py\nlocal.py\n")
    ignored = ["build/a.py", "build/back.py", "a.gen.py", "top.py", "pkg/local.py", "pkg/build/a.py"]
    kept = [".hidden/a.py", "local.py", "pkg/kept.gen.py", "pkg/top.py"]
    for name in ignored + kept:
        project.write(name, BAD)
    assert names() == kept
    assert names("top.py") == ["top.py"]


def test_files_are_read_as_people_save_them(project):
    text = "# \u00e9\n\nprint(x)\n"
    saved = {
        "bom.py": text.encode("utf-8-sig"),
        "crlf.py": text.replace("\n", "\r\n").encode(),
        "latin.py": text.encode("latin-1"),
        "wide.py": text.encode("utf-16"),
        **dict.fromkeys(["-dash.py", "a b.py", "new\nline.py", "\u00fc.py", "[id].py"], text.encode()),
    }
    for name, content in saved.items():
        project.write(name, content)
    assert places() == [(name, 3) for name in sorted(saved)]
    project.git("add", "--all")
    assert places("--staged") == places()
    assert names("[id].py") == ["[id].py"]


def test_binaries_links_pipes_and_deleted_files_are_not_read(project):
    project.write("gone.py", BAD)
    project.commit()
    (project.root / "gone.py").unlink()
    project.write("binary.py", b"\0" + BAD.encode() * 2000)
    (project.root / "link.py").symlink_to(project.write("../outside.py", BAD))
    (project.root / "loop").symlink_to(".")
    project.write("text.py", BAD)
    os.mkfifo(project.root / "pipe.py")
    assert (names(), report()["skipped_files"]) == (["text.py"], 2)
    assert names("pipe.py") == []
    project.git("add", "binary.py", "link.py", "text.py")
    assert names("--staged") == ["text.py"]


def test_operands_are_files_folders_or_globs_from_where_one_stands(project, monkeypatch):
    for name in ("a.py", "[x]/a.py", "[x]/deep/b.py", "[x]2/c.py"):
        project.write(name, BAD)
    assert names("[x]", "a.py", "./a.py") == ["[x]/a.py", "[x]/deep/b.py", "a.py"]
    assert names("**/a.py") == ["[x]/a.py", "a.py"]
    assert names(".") == names()
    monkeypatch.chdir("[x]")
    assert names("*.py") == ["[x]/a.py", "[x]/deep/b.py"]
    assert names("../a.py") == names(str(project.root / "a.py")) == ["a.py"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["a.py", "missing.py"], '"missing.py" matches no file'),
        ([""], '"" matches no file'),
        (["*.rs"], '"*.rs" matches no file'),
        (["../home"], "outside the project"),
        (["--since", "nope"], "no commit"),
        (["--since=--output=x"], "no commit"),
        (["--staged", "--since", "HEAD"], "not both"),
        (["--json", "--format", "github"], "not both"),
    ],
)
def test_wrong_usage_is_an_error(project, arguments, said):
    project.write("a.py")
    done = run(*arguments)
    assert (done.exit_code, said in done.stderr) == (2, True)


def test_what_needs_git_or_rules_says_so(project):
    (project.root / ".git").rename(project.home / "git")
    assert "--staged needs Git" in run("--staged").stderr
    (project.root / "nudges.yaml").unlink()
    assert (run().exit_code, "no rule file" in run().stderr) == (2, True)


def test_staged_judges_the_index_and_only_what_is_new(project):
    project.write("a.py", f"print(x)\n{LONG}")
    project.write("moved.py", f"{LONG}print(old)\n")
    project.commit()
    project.git("mv", "moved.py", "renamed.py")
    project.write("a.py", f"# shifted\nprint(x)\n{LONG}print(x)\n")
    project.git("add", "a.py")
    project.write("a.py", "mended, but not staged\n")
    project.write("untracked.py", BAD)
    index = (project.root / ".git/index").read_bytes()
    assert places("--staged") == [("a.py", 23)]
    assert places("--staged", "renamed.py") == []
    assert (project.root / ".git/index").read_bytes() == index


def test_since_judges_the_work_tree_from_where_the_branch_began(project):
    project.write("mended.py", BAD)
    project.write("moved.py", f"{LONG}print(old)\n")
    project.commit()
    project.git("branch", "topic")
    project.write("mended.py", "")
    project.commit()
    project.git("switch", "topic")
    project.write("committed.py", BAD)
    project.commit()
    (project.root / "moved.py").unlink()
    project.write("renamed.py", f"{LONG}print(old)\nprint(new)\n")
    project.write("untracked.py", "print(old)\n")
    assert places("--since", "main") == [("committed.py", 1), ("renamed.py", 22), ("untracked.py", 1)]


def test_a_project_below_the_git_root_names_files_for_each_reader(inside, monkeypatch):
    inside.write("app/nudges.yaml", RULES)
    inside.write("app/a.py", BAD)
    inside.write("other.py", BAD)
    inside.git("add", "--all")
    monkeypatch.chdir("app")
    assert names() == names("--staged") == ["a.py"]
    assert run("--format", "github").stdout.startswith("::error file=app/a.py,")


def test_users_text_stays_text_in_each_format(inside):
    inside.rules(r"""rules: {"a,b": {edit: "*.py", adds: {regex: 'x.'}, block: "100%\n::stop::{{ 0 }}"}}""")
    inside.write("a,b:\n.py", "x\x1b")
    assert run("--format", "github").stdout.split("\n")[0] == (
        "::error file=a%2Cb%3A%0A.py,title=nudges (a%2Cb),line=1,endLine=1,col=1,endColumn=3"
        "::100%25%0A::stop::x?"
    )
    assert run().stdout.startswith("'a,b:\\n.py':1:1: error [a,b] 100%\n  ::stop::x?\n")


@pytest.mark.parametrize("findings", [9, 10])
def test_github_gets_faults_first_and_a_word_on_what_it_will_not_show(inside, findings):
    inside.rules("rules: {r: {edit: a, adds: x, block: No.}, broken: {edit: a}}")
    inside.write("a", "x\n" * findings)
    said = run("--format", "github").stdout
    assert said.startswith("::error title=nudges::") and said.count("::error file=a,") == findings
    assert ("::notice title=nudges::GitHub shows 10" in said) == (findings == 10)


def test_hints_and_questions_warn_without_failing(inside):
    inside.rules("rules: {h: {edit: a, adds: x, hint: Hm.}, q: {edit: a, adds: y, ask: Sure.}}")
    inside.write("a", "x y")
    assert [found["level"] for found in report()["findings"]] == ["warning", "warning"]
    assert run().exit_code == 0


def test_conditions_are_judged_or_the_rule_is_named_as_left_out(inside):
    conditions = {
        "on-main": "branch: main",
        "present": "exists: a",
        "on-topic": "branch: topic",
        "absent": "exists: b",
        "workers": "role: worker",
    }
    rules = (f"  {name}: {{edit: a, adds: x, block: No., {one}}}\n" for name, one in conditions.items())
    inside.rules(f"rules:\n{''.join(rules)}")
    inside.write("a", "x")
    result = report()
    assert [found["rule"] for found in result["findings"]] == ["on-main", "present"]
    assert [note.split('"')[1] for note in result["notes"]] == ["on-topic", "absent", "workers"]


def test_a_checker_runs_without_approval_and_speaks_once_for_a_file(inside):
    inside.rules("rules: {lint: {edit: a, adds: {run: [sh, -c, '! grep bad'], timeout: 1m}, block: Mend.}}")
    inside.write("a", "bad one\nfine\nbad two\n")
    assert run().stdout.startswith("a: error [lint] Mend.\n  bad one\n  bad two\n\n")


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        ("nudges.yaml", f"{RULES}  r: {{edit: '*.py', adds: x, blok: No.}}", 'Did you mean "block"?'),
        ("nudges.yaml", f"{RULES}  r: {{edit: '*.py', adds: {{run: [absent]}}, block: No.}}", "be started"),
        (
            ".nudge.yaml",
            "{version: 1, rules: [{name: r, message: No., on: [{hook: PreToolUse, tool: Write, "
            "content: [{kind: External, command: [absent]}]}]}]}",
            "be started",
        ),
    ],
    ids=["broken", "checker", "external"],
)
def test_a_rule_that_cannot_be_judged_is_never_a_pass(project, file, text, said):
    project.write(file, text)
    project.write("a.py", "old\n")
    project.commit()
    project.write("a.py", f"old\n{BAD}")
    done = run("--since", "HEAD")
    assert (done.exit_code, said in done.stderr) == (2, True)
    assert "1 error. The check is incomplete." in done.stdout


def test_a_file_too_large_to_read_is_never_a_pass(project, monkeypatch):
    monkeypatch.setattr(files, "LARGEST", 10_000)
    project.write("a.py", LONG * 100)
    project.write("b.py", BAD)
    project.git("add", "--all")
    for arguments in ([], ["--staged"]):
        assert (run(*arguments).exit_code, names(*arguments)) == (2, ["b.py"])


def test_a_flood_of_findings_in_one_file_is_cut_and_says_so(project):
    project.write("a.py", BAD * 1500)
    result = report()
    assert (len(result["findings"]), "only 1,000 findings" in result["notes"][0]) == (1000, True)


def test_many_files_are_shared_among_processes_and_reported_in_order(inside):
    inside.rules("rules: {r: {edit: '*.py', adds: {run: [sh, -c, 'echo $PPID; exit 1']}, block: No.}}")
    expected = [inside.write(f"{number:03}.py").name for number in range(60)]
    findings = json.loads(inside.nudges("check", "--json", env={"CI": "1"}).stdout)["findings"]
    assert [found["file"] for found in findings] == expected
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    assert len({found["detail"] for found in findings}) >= min(2, cores)


def test_progress_shows_on_a_terminal_and_leaves_the_output_whole(project):
    for number in range(80):
        project.write(f"{number}.py", BAD)
    screen, terminal = pty.openpty()
    environment = project.env | {"TERM": "xterm"}
    done = subprocess.run(
        [NUDGES, "check", "--json"], stdout=subprocess.PIPE, stderr=terminal, env=environment
    )
    assert b"Checking" in os.read(screen, 10_000)
    assert len(json.loads(done.stdout)["findings"]) == 80
    os.close(screen)
    os.close(terminal)
