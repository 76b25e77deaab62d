"""What a replay promises, whichever agent wrote the transcript."""

import json
import shutil

import pytest

from tests.replay.record import RECORDED
from tests.replay.transcripts import Claude, Codex

WIPE = "rules: {wipe: {shell: rm, block: No.}}"


def snapshot(scratch):
    return {path: path.stat().st_mtime_ns for path in scratch.root.parent.rglob("*")}


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_recorded_sessions_replay_as_they_fired_live(inside, report, agent):
    shutil.copy(RECORDED / "rules.yaml", inside.root / "nudges.yaml")
    found = report("replay", RECORDED / agent)
    figures = {name: {key: one[key] for key in ("fired", "paced")} for name, one in found["rules"].items()}
    assert figures == json.loads((RECORDED / agent / "live.json").read_text())
    assert not any(found["skipped_lines"].values())


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_naming_a_session_brings_its_subagents_once(inside, report, agent):
    shutil.copy(RECORDED / "rules.yaml", inside.root / "nudges.yaml")
    main = max((RECORDED / agent).rglob("*.jsonl"), key=lambda path: path.stat().st_size)
    found = report("replay", main, main)
    assert (found["sessions"], found["rules"]["workers"]["fired"]) == (1, 1)


def test_by_default_only_this_projects_sessions_are_replayed(inside, report):
    inside.rules(WIPE)
    inside.git("init", "--quiet", "vendor")
    places = {"root": "", "below": "/src", "own-repository": "/vendor", "namesake": "-two"}
    for name, place in places.items():
        claude, codex = Claude(inside, name), Codex(inside, name)
        claude.cwd = codex.cwd = f"{inside.root}{place}"
        claude.shell(f"rm claude-{name}").save()
        codex.begin().ran(f"rm codex-{name}").save()
    examples = report("replay", "--examples", "9")["rules"]["wipe"]["examples"]
    assert {one["text"] for one in examples} == {
        f"rm {agent}-{name}" for agent in ("claude", "codex") for name in ("root", "below")
    }


def test_the_agents_own_variables_say_where_transcripts_are(inside, report, nudges, monkeypatch):
    inside.rules(WIPE)
    Claude(inside).shell("rm a").save()
    Codex(inside).begin().ran("rm b").save()
    for folder, variable in ((".claude", "CLAUDE_CONFIG_DIR"), (".codex", "CODEX_HOME")):
        (inside.home / folder).rename(inside.home / variable)
    assert "No session of this project is in ~/.claude/projects or ~/.codex" in nudges("replay").stdout
    for variable in ("CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        monkeypatch.setenv(variable, str(inside.home / variable))
    assert report("replay")["rules"]["wipe"]["fired"] == 2


def test_cooldowns_run_on_the_transcripts_clock(inside, report):
    inside.rules("rules: {index: {shell: grep, hint: Look., every: 5m}}")
    Claude(inside).shell("grep a").wait(299).shell("grep b").wait(86400).shell("grep c").save()
    index = report("replay")["rules"]["index"]
    assert ([one["text"] for one in index["examples"]], index["paced"]) == (["grep a", "grep c"], 1)
    assert report("replay", "--since", "2026-03-02")["rules"]["index"]["fired"] == 1


def test_a_large_max_is_still_reached(inside, report):
    inside.rules("rules: {index: {shell: grep, hint: Look., max: 100}}")
    session = Claude(inside)
    for _ in range(120):
        session.shell("grep a")
    session.save()
    assert report("replay")["rules"]["index"]["fired"] == 100


def test_a_replay_changes_nothing_and_runs_no_checker(inside, report, nudges):
    inside.rules("""
        rules:
          lint: {edit: "*.py", adds: {run: [touch, ran]}, block: No.}
          review: {on: pre-commit, checklist: [Read it.]}
          gemini: {edit: "*.py", harness: gemini, block: No.}
          python: {edit: "*.py", hint: Python., every: session}
    """)
    Claude(inside).write("a.py", "x\n").save()
    before = snapshot(inside)
    rules, shown = report("replay")["rules"], nudges("replay").stdout

    assert snapshot(inside) == before
    assert [name for name, one in rules.items() if one["judged"]] == ["python"]
    assert "A replay runs no outside checker: lint." in shown
    assert "Would not have fired" not in shown


def test_todays_files_and_branch_have_no_say(inside, report):
    inside.rules("""
        rules:
          loud: {edit: "*.py", adds: "print(", block: No.}
          main: {shell: git commit, branch: main, block: No.}
          pnpm: {shell: npm install, exists: pnpm-lock.yaml, rewrite: pnpm install}
    """)
    inside.write("new.py", "print(1)\n")
    inside.write("pnpm-lock.yaml")
    session = Claude(inside)
    session.branch = "feature"
    session.write("new.py", "print(1)\n").write("old.py", "print(2)\nx\n", before="print(2)\n")
    session.shell("git commit").shell("npm install").save()
    Codex(inside).begin(git=None).ran("git commit").save()
    rules = report("replay")["rules"]

    assert [one["text"] for one in rules["loud"]["examples"]] == ["new.py:1:1  print(1)"]
    assert [(rules[name]["fired"], *rules[name]["skipped"].values()) for name in ("main", "pnpm")] == [
        (0, 1)
    ] * 2


def test_syntax_rules_see_the_whole_file_as_it_was(inside, report):
    inside.rules("rules: {calls: {edit: '*.py', adds: {query: '(call) @call'}, block: No.}}")
    session = Claude(inside)
    for name, before in (("code.py", "old\n"), ("text.py", '"""\nold\n"""\n')):
        path = f"{inside.root}/{name}"
        call = session.use("Edit", file_path=path, old_string="old", new_string="run()")
        session.result(call, filePath=path, originalFile=before)
    session.save()
    assert [one["text"] for one in report("replay")["rules"]["calls"]["examples"]] == ["code.py:1:1  run()"]


def test_a_subagents_test_run_counts_for_the_main_agents_stop(inside, report):
    inside.rules("rules: {tested: {on: stop, changed: '*.py', needs: pytest, block: Test.}}")
    main, worker = Claude(inside), Claude(inside)
    worker.agent = "worker"
    main.prompt("One.").write("a.py", "1").wait(10).say()
    worker.wait(5).shell("pytest").save()
    main.prompt("Two.").write("b.py", "1").shell("pytest", "Exit code 1", failed=True).say().save()
    assert [one["text"] for one in report("replay")["rules"]["tested"]["examples"]] == ["Changed: b.py"]


def test_a_call_ends_as_todays_rules_would_have_rewritten_it(inside, report):
    inside.rules("""
        rules:
          uv: {shell: pytest, rewrite: uv run pytest}
          tested: {on: stop, changed: '*.py', needs: uv run pytest, block: Test.}
    """)
    Claude(inside).prompt("Go.").write("a.py", "1").shell("pytest").say().save()
    assert {name: one["fired"] for name, one in report("replay")["rules"].items()} == {"uv": 1, "tested": 0}


def test_an_example_leads_to_its_line_and_stays_text(inside, report):
    inside.rules(WIPE)
    path = Claude(inside).prompt("Go.").shell("rm '[red]\x1b[2J\udc80'").save()
    (example,) = report("replay")["rules"]["wipe"]["examples"]
    shown = inside.nudges("replay", check=True).stdout
    assert (example["transcript"], example["line"]) == (str(path), 2)
    assert "[red]\\x1b[2J" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.jsonl", "absent.jsonl: No such file"),
        ("nudges.yaml", "no Claude Code or Codex conversation"),
        ("--rule wipes", 'Did you mean "wipe"?'),
    ],
)
def test_wrong_input_says_what_to_do(inside, nudges, arguments, message):
    inside.rules(WIPE)
    done = nudges("replay", *arguments.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_replay_starts_no_program_and_says_what_would_have_run(inside, report):
    inside.personal_rules("""
        rules:
          format: {edit: '*.py', run: 'touch ran {file}'}
          check: {on: stop, changed: '*.py', run: touch ran}
          broken: {shell: make, failed: true, hint: Look.}
          guess: {on: stop, says: maybe, block: No.}
    """)
    Claude(inside).prompt("Go").write("a.py", "x").shell("make", "Exit code 2", failed=True).say().save()
    patch = {f"{inside.root}/b.py": {"type": "add", "content": "x"}}
    Codex(inside).begin().prompt("Go").item("FileChange", changes=patch, status="completed").say().save()
    rules = report("replay")["rules"]
    assert sorted(one["text"] for one in rules["format"]["examples"]) == ["touch ran a.py", "touch ran b.py"]
    assert (rules["check"]["runs"], rules["broken"]["fired"], rules["guess"]["judged"]) == (2, 1, False)
    assert not (inside.root / "ran").exists()


def test_a_message_from_another_agent_is_replayed_as_no_prompt_of_a_person(inside, report):
    inside.rules("rules: {r: {on: prompt, hint: Hi.}}")
    Claude(inside).prompt("Go").prompt('<teammate-message from="a">Done.</teammate-message>').save()
    assert report("replay")["rules"]["r"]["fired"] == 1


def test_a_packages_rules_are_replayed_in_its_folder(inside, report):
    inside.rules("packages: web")
    inside.write(
        "web/nudges.yaml", "rules: {wipe: {shell: rm, block: No.}, keys: {read: /a.key, block: No.}}"
    )
    Claude(inside).shell("rm a; cat a.key").shell("cd web && rm b").shell("cat web/a.key").save()
    rules = report("replay")["rules"]
    assert [one["text"] for name in ("web:wipe", "web:keys") for one in rules[name]["examples"]] == [
        "rm b",
        "web/a.key",
    ]


def test_every_preset_is_judged_with_new_from_the_transcript_and_losses_unknown(inside, report):
    inside.rules("use: [safe-git, safe-shell, safe-data, secrets, honest-tests]")
    inside.write("big/draft.md"), inside.write(".env", "KEY=1")
    skipped, session = "@unittest.skip('x')\n", Claude(inside)
    session.write("a.py", skipped).write("old.py", skipped, before="").write(
        "a.py", skipped * 2, before=skipped
    )
    session.shell("git commit -am x").write("a.py", skipped * 3, before=skipped * 2)
    session.shell("git reset --hard").shell("rm -rf big .env").shell("rm -rf ~").shell("dropdb a").save()
    rules = report("replay")["rules"]
    assert {name: rule["fired"] for name, rule in rules.items() if rule["fired"]} == {
        "no-skipped-tests": 2,
        "no-discarding-work": 1,
        "no-wide-deletion": 1,
        "ask-before-dropping-data": 1,
    }
    assert not any(rule["skipped"] for rule in rules.values())
