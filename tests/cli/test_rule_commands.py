import json

import jsonschema
import pytest

import nudges
from nudges import cli
from nudges.rules import keys
from nudges.rules.formats import native
from tests.scratch import NUDGES

RULES = r"""
    rules:
      use-pnpm: {shell: npm install, rewrite: pnpm install}
      protect-main:
        shell: git commit
        branch: release
        block: Not here.
        examples:
          fires: [git commit -m a]
          quiet: [{shell: git commit, branch: topic}]
      no-print:
        edit: "*.py"
        adds: {regex: '\bprint\('}
        block: Use the logger.
        examples:
          fires: [{edit: a.py, content: print(1)}]
          quiet: [{edit: a.py, before: print(1), content: print(2)}]
"""


@pytest.fixture(autouse=True)
def rules(scratch):
    scratch.rules(RULES)


def test_try_shows_the_verdict_and_records_nothing(scratch):
    done = scratch.nudges("try", "--shell", "npm install zod", check=True)
    assert done.stdout.startswith("becomes  pnpm install zod\n")
    assert not (scratch.root / ".git/nudges").exists()
    assert not list(scratch.home.iterdir())


def test_try_exits_1_for_a_refusal_and_takes_paths_from_where_it_is_run(scratch):
    scratch.write("src/a.py", "print(1)\n")
    done = scratch.nudges(
        "try", "--edit", "a.py", "--content", "-", "--json", stdin="print(1)\nprint(2)\n", cwd="src"
    )
    assert done.returncode == 1
    assert json.loads(done.stdout)["fired"] == [{"rule": "no-print", "action": "block"}]
    assert "src/a.py:2:1" in done.stdout


def test_why_explains_each_quiet_rule(scratch):
    report = json.loads(scratch.nudges("try", "--shell", "git commit", "--why", "--json").stdout)
    assert report["quiet"]["protect-main"] == "branch is main, which does not match"
    assert list(report["quiet"]) == ["use-pnpm", "protect-main", "no-print"]


def test_why_says_whether_a_command_would_count_for_needs(scratch):
    scratch.rules("rules: {r: {on: stop, changed: a, needs: pytest, block: No.}}")
    said = [
        scratch.nudges("try", "--why", "--shell", line).stdout for line in ("ls", "pytest", "pytest | tail")
    ]
    assert [("`needs`" in one, "hides" in one) for one in said] == [
        (False, False),
        (True, False),
        (True, True),
    ]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["try"], "give one of --shell"),
        (["try", "--shell", "a", "--read", "b"], "give one of"),
        (["try", "--shell", "a", "--content", "b"], "go with --edit"),
        (["try", "--on", "stopp"], 'Did you mean "stop"?'),
        (["test", "--rule", "no-prnt"], 'Did you mean "no-print"?'),
        (["presets", "safegit"], 'Did you mean "safe-git"?'),
    ],
)
def test_wrong_usage_exits_2_and_says_what_to_do(scratch, arguments, says):
    done = scratch.nudges(*arguments)
    assert done.returncode == 2
    assert says in done.stderr


def test_validate_exits_2_with_file_and_line(scratch):
    assert scratch.nudges("validate", check=True).stdout == "3 rules from nudges.yaml; no problems.\n"
    scratch.rules(RULES.replace("rewrite", "rewite"))
    done = scratch.nudges("validate", "--json")
    assert done.returncode == 2
    (problem,) = json.loads(done.stdout)["problems"]
    assert (problem["file"], problem["line"], problem["rule"]) == ("nudges.yaml", 3, "use-pnpm")


def test_examples_pass_in_any_checkout_and_a_wrong_one_is_named(scratch):
    scratch.write("a.py", "print(1)")
    assert "4 examples passed, 0 failed" in scratch.nudges("test", check=True).stdout
    scratch.rules(RULES.replace("git commit -m a", "git comit"))
    done = scratch.nudges("test")
    assert done.returncode == 1
    assert 'nudges.yaml:9: rule "protect-main"' in done.stdout
    assert "should fire, but no pattern matches" in done.stdout


@pytest.mark.parametrize("preset", sorted(set(native.presets()) - {native.BUILT_IN}))
def test_every_preset_rule_has_examples_that_pass_and_is_a_plain_rule_file(scratch, preset):
    scratch.rules(scratch.nudges("presets", preset, check=True).stdout)
    report = json.loads(scratch.nudges("test", "--json", check=True).stdout)
    assert report["passed"] > 0
    assert report["without_examples"] == []


def test_docs_describes_every_key(scratch):
    reference = scratch.nudges("docs", check=True).stdout
    assert [
        word for word in (*keys.KEYS, *keys.MOMENTS, *native.presets()) if f"`{word}`" not in reference
    ] == []


def test_the_reference_also_shows_the_other_tools_format(scratch):
    said = scratch.nudges("claude", "docs", check=True).stdout
    assert "title=.nudge.yaml" in said and "action: substitute" in said


def test_the_schema_refuses_a_misspelt_key(scratch):
    schema = json.loads(scratch.nudges("docs", "--schema", check=True).stdout)
    jsonschema.validate({"rules": {"a": {"shell": "ls", "hint": "Hi."}}}, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"rules": {"a": {"shell": "ls", "hnt": "Hi."}}}, schema)


def test_help_lists_every_command_and_version_prints_the_version(scratch):
    listing = scratch.nudges("--help", check=True).stdout
    assert all(f" {name} " in listing for heading, group in cli.COMMANDS.items() if heading for name in group)
    assert scratch.nudges("--version", check=True).stdout == f"nudges {nudges.__version__}\n"


@pytest.mark.parametrize(
    ("trigger", "options", "fires"),
    [
        ("tool: Bash", "--shell ls --harness claude", True),
        ("tool: Bash", "--shell ls --harness gemini", False),
        ("tool: apply_patch", "--edit a --harness codex", True),
        ("tool: web_fetch", "--fetch http://a --harness gemini", True),
        ("tool: Agent", "--on spawn --harness claude", True),
        ("on: search", "--tool Grep --harness claude", True),
        ("tool: '*'", "--on stop --harness claude", False),
    ],
)
def test_try_with_an_agent_knows_its_tools_as_the_hook_does(scratch, trigger, options, fires):
    scratch.rules(f"rules: {{r: {{{trigger}, block: No.}}}}")
    assert scratch.nudges("try", *options.split()).returncode == fires


@pytest.mark.parametrize(
    ("rule", "says"),
    [
        ("on: pre-commit, edit: .env.local, block: No.", "write `changed` in place of `edit`"),
        ("on: stop, edit: a, block: No.", "fires at every stop"),
        ("edit: a, adds: {run: [python3, -m, py_compile, '{file}']}, block: No.", "use the `run` action"),
        ("edit: a, adds: {run: [ruff, check, --stdin-filename, '{file}']}, block: No.", ""),
        ("on: pre-commit, shell: git commit, block: No.", ""),
    ],
)
def test_validate_warns_of_a_rule_that_misleads_and_still_exits_0(scratch, rule, says):
    scratch.personal_rules(f"rules: {{r: {{{rule}}}}}")
    warned = scratch.nudges("validate", check=True).stderr
    assert says in warned and bool(warned) == bool(says)


@pytest.mark.parametrize(
    ("rule", "options", "shows"),
    [
        ("on: stop, changed: '*.py', unchanged: b, block: No.", "--on stop --changed a.py", "Changed: a.py"),
        (
            "on: stop, changed: '*.py', unchanged: b, block: No.",
            "--on stop --changed a.py --changed b",
            "b has changed too",
        ),
        ("on: stop, says: done, tell: Look.", "--on stop --says Done", 'tell     rule "r": Look.'),
        ("tool: db, args: {q: a=*}, block: No.", "--tool db --args q=a=b", "No."),
        (
            "shell: make, failed: true, output: E1, hint: Hi.",
            "--shell make --failed --output E1",
            "hint     Hi.",
        ),
        ("shell: make, failed: true, hint: Hi.", "--shell make", "the call succeeded"),
        ("edit: a, new: false, block: No.", "--edit a --no-new", "No."),
        ("edit: a, new: false, block: No.", "--edit a", "no matching file is in the last commit"),
    ],
)
def test_try_can_suppose_what_each_condition_asks_about(scratch, rule, options, shows):
    scratch.rules(f"rules: {{r: {{{rule}}}}}")
    assert shows in scratch.nudges("try", "--why", *options.split()).stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_try_reads_piped_content_as_check_reads_the_file(scratch, encoding):
    scratch.rules("rules: {no-print: {edit: '*.py', adds: {regex: '^print'}, block: No.}}")
    saved = "print(1)\r\n".encode(encoding)
    piped = saved.decode("utf-8", "surrogateescape")
    assert scratch.nudges("try", "--edit", "a.py", "--content", "-", stdin=piped).stdout.startswith("block")
    scratch.write("a.py", saved)
    assert "a.py:1:1" in scratch.nudges("check").stdout


@pytest.mark.parametrize(
    ("command", "status"), [("undo", 2), ("validate", 2), ("learn list", 2), ("steps", 0)]
)
def test_a_command_that_needs_the_current_folder_says_if_that_has_been_removed(scratch, command, status):
    done = scratch.run("sh", "-c", f'mkdir gone && cd gone && rmdir ../gone && "$0" {command}', NUDGES)
    assert done.returncode == status and "Traceback" not in done.stderr
    assert ("the current folder has been removed" in done.stderr) == bool(status)
