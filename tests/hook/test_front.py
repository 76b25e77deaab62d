"""With the front, every hook gives the reply that it gives without it."""

import json
import random
import re
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nudges.front.reading import plainly_only_reads
from nudges.shell.effects import line_only_reads
from tests.hooked import Hooked
from tests.scratch import Scratch

RULES = """
packages: [packages/*]
instructions: all
rules:
  guard: {shell: deploy, block: No deploys.}
  swap: {shell: old, rewrite: deploy}
  tip: {read: "*.py", hint: A tip., max: 1}
  each-turn: {tool: Grep, hint: Use the index., every: turn}
  secret: {read: .env, block: A secret.}
  no-print: {edit: "*.py", adds: {regex: '\\bprint\\('}, block: No print.}
  lock: {edit: "*.lock", block: Locked.}
  tested: {on: [stop, subagent-stop], changed: "*.py", needs: "true", block: Untested.}
  loud: {shell: cat, output: broken, hint: It is broken.}
"""
NOTE = "---\nerrors: [frobnicator is cold]\n---\n# Warm the frobnicator\n\nRun it twice.\n"
ATTUNE = """
version: 1
rules:
  - name: %s
    message: Not that.
    "on": [{hook: PreToolUse, tool: Bash, command: [{kind: Regex, pattern: ls}]}]
"""
# Every kind of file that rules come from, each with contents that change what some later call gets.
RULE_FILES = {
    "nudges.yaml": [
        RULES,
        RULES.replace("deploy,", "ls,"),
        RULES.replace("*.py", "*.txt"),
        RULES + "  broken: [",
    ],
    "nudges.yml": ["rules: {second: {shell: ls, hint: Second.}}"],
    ".nudges.json": ['{"stop": ["Review."]}'],
    ".nudge.yaml": [ATTUNE % "attune"],
    ".nudge/deep/more.yaml": [ATTUNE % "folder"],
    ".nudges/notes/cold.md": [NOTE],
    ".claude/rules/python.md": ["---\npaths: ['**/*.txt']\n---\nMind the text.\n"],
    "packages/a/nudges.yaml": ["rules: {own: {read: '*', hint: In the package.}}"],
    "packages/new/nudges.yaml": ["rules: {own: {edit: '*', block: Not in the new package.}}"],
    "~/.config/nudges/nudges.yaml": [
        "rules: {mine: {shell: ls, hint: Mine.}}",
        "rules: {mine: {tool: Read, hint: Read.}}",
    ],
    "../tree/nudges.yaml": [RULES + "  theirs: {read: '*', hint: In the worktree.}"],
    "nested/nudges.yaml": ["rules: {inner: {read: '*', block: In the nested repository.}}"],
}
FILES = ["a.py", "a.py", "b.py", "c.txt", "uv.lock", ".env", "packages/a/d.py", "packages/new/e.txt"]
FAR_FILES = ["../tree/a.py", "nested/f.txt", "link.py"]
COMMANDS = [
    *("ls", "ls -la packages 2>/dev/null | sort", "cat a.py", "cat .env", "cat c.txt", "git status", "true"),
    *("make -v", "sh -c 'eval \"$0\"' 'echo 1 >> a.py'", "sh -c 'eval \"$0\"' 'echo 1 >> uv.lock'"),
    *("deploy", "old", "echo 'print(1)' >> b.py", "sed -n 1p c.txt", "echo frobnicator is cold; false"),
    *(
        "cd packages/a && ls",
        "cd $HOME/../project",
        "cat $HOME/../tree/a.py",
        "cat $HOME/../project/nested/f.txt",
    ),
]
CONTENTS = ["x = 1\n", "x = 2\n", "pri\n", "print(1)\n", "broken\n", "x\r\n", "# nudges: allow no-print\n"]
SWAPS = [("x", "y"), ("pri\n", "print(2)\n"), ("pri", "nt("), ("1", "2"), ("absent", "print(3)")]


class Twin(Hooked):
    """One of two sessions in two copies of a project. It keeps every reply, without what names its copy."""

    def __init__(self, folder, *, has_front):
        scratch = Scratch(folder / "project", folder / "home")
        scratch.has_front, self.replies, self.ended_by_front = has_front, [], 0
        for name in (*FILES, "nested/f.txt"):
            scratch.write(name, "x = 0\n")
        scratch.write(".gitignore", "nested/\n")
        (scratch.root / "link.py").symlink_to("uv.lock")
        scratch.git("init", "--quiet", "nested")
        super().__init__(scratch, RULES)
        scratch.git("worktree", "add", "--quiet", "../tree")

    def send(self, name, **fields):
        with self.scratch.counting_the_front() as ended:
            heard = super().send(name, **fields)
        self.ended_by_front += len(ended)
        text = repr(heard).replace(str(self.scratch.root.parent), "")
        self.replies.append((name, re.sub(r"seen at [\d:]+", "", text)))
        return heard

    def swap(self, name, old, new, **fields):
        path = self.scratch.root / name
        call = {"tool_input": {"file_path": str(path), "old_string": old, "new_string": new}, **fields}
        if not self.send("PreToolUse-Edit", **call).refusal:
            path.write_bytes(path.read_bytes().replace(old.encode(), new.encode(), 1))
            self.send("PostToolUse-Edit", **call)

    def change_rules(self, name, content):
        path = self.scratch.root / name.replace("~", str(self.scratch.home))
        if content is None:
            path.unlink(missing_ok=True)
        else:
            self.scratch.write(path, content)


def play(twin, seed, steps):
    chance = random.Random(seed)
    pick, who = chance.choice, {}
    twin.start(), twin.prompt()
    for _ in range(steps):
        file = pick(FAR_FILES if chance.random() < 0.05 else FILES)
        kinds = {"read": 20, "grep": 8, "shell": 22, "write": 14, "swap": 14, "rules": 7, "stop": 6}
        kinds |= {"prompt": 2, "compact": 2, "subagent": 3, "tool": 2}
        match chance.choices(list(kinds), list(kinds.values()))[0]:
            case "read":
                twin.send("PreToolUse-Read", tool_input={"file_path": str(twin.scratch.root / file)}, **who)
            case "grep":
                where = pick([{}, {"path": file}, {"glob": ".env*"}])
                twin.send(
                    "PreToolUse-Grep", tool_input={"pattern": "x", "output_mode": "content", **where}, **who
                )
            case "shell":
                twin.shell(pick(COMMANDS), **who)
            case "write":
                twin.write(file, pick(CONTENTS), **who)
            case "swap":
                twin.swap(file, *pick(SWAPS), **who)
            case "rules":
                name = pick(list(RULE_FILES))
                twin.change_rules(name, pick([*RULE_FILES[name] * 3, None]))
                time.sleep(0.025)  # Only then may a skip list be written.
            case "stop":
                twin.stop(**who)
            case "prompt":
                twin.prompt()
            case "compact":
                twin.send("PostCompact-manual")
            case "subagent":
                who = pick([{}, {}, {"agent_id": "one"}, {"agent_id": "two"}])
            case "tool":
                twin.send("PreToolUse-Bash", tool_name="WebSearch", tool_input={"query": "x"}, **who)
    twin.stop()


@pytest.fixture
def twins(tmp_path):
    return Twin(tmp_path / "with", has_front=True), Twin(tmp_path / "none", has_front=False)


@pytest.mark.parametrize("seed", range(6))
def test_a_random_session_gets_the_same_replies(twins, seed):
    for twin in twins:
        play(twin, seed, steps=70)
    assert twins[0].replies == twins[1].replies
    assert twins[0].ended_by_front and not twins[1].ended_by_front


def warmed(twin):
    """From here on, the front ends the calls that no rule concerns."""
    time.sleep(0.025)
    twin.prompt(), twin.write("c.txt"), twin.intend("ls")
    ended = twin.ended_by_front
    twin.intend("ls")
    assert twin.ended_by_front == ended + twin.scratch.has_front


@pytest.mark.parametrize("name", RULE_FILES)
def test_a_rule_file_of_any_kind_counts_at_once_when_it_comes_changes_or_goes(twins, name):
    for twin in twins:
        for content in (*RULE_FILES[name], None):
            twin.intend("pwd"), time.sleep(0.025), twin.intend("pwd")
            twin.change_rules(name, content)
            if name.startswith(".claude"):  # New instruction files are looked for at a prompt.
                twin.prompt()
            (
                twin.intend("ls"),
                twin.read("c.txt"),
                twin.read(name.rpartition("/")[0].replace("~", ".") + "/f.txt"),
            )
            twin.shell("echo frobnicator is cold; false"), twin.write("packages/new/e.txt")
    assert twins[0].replies == twins[1].replies
    assert twins[0].ended_by_front


def test_an_edit_that_the_front_ends_still_counts_at_the_stop_and_for_blame(twins):
    twin, _ = twins
    warmed(twin)
    call = {"tool_input": {"command": "make"}, "tool_use_id": "long", "session_id": "other"}
    twin.send("PreToolUse-Bash", **call)
    ended = twin.ended_by_front
    twin.write("a.py", "x = 1\n")
    assert twin.ended_by_front == ended + 2
    twin.send("PostToolUse-Bash", **call)
    assert not twin.stop(session_id="other").refusal
    assert "Changed: a.py" in twin.stop().refusal


@pytest.mark.parametrize(
    ("script", "is_quiet"),
    [
        ("", True),
        ("echo 1 >> c.txt", True),  # No rule watches it, but undo has to learn whose work that is.
        ("echo 1 >> uv.lock", False),
        ("echo 'print(1)' >> a.py", False),
        ("echo 'print(1)' >> b.py; git commit -qam Hidden", False),
        ("echo 'print(1)' > new.py", False),
    ],
)
def test_the_end_of_a_command_goes_on_only_if_a_file_may_have_changed(twins, script, is_quiet):
    for twin in twins:
        warmed(twin)
        twin.scratch.write("a.py", "x = 'differs from HEAD'\n")
        twin.program("build", script)
        ended = twin.ended_by_front
        assert bool(twin.shell("build").context) != is_quiet
        assert twin.ended_by_front == ended + (not script and twin.scratch.has_front)
        assert not list(twin.scratch.root.glob(".git/nudges/snapshots/calls/running-*"))
    assert twins[0].replies == twins[1].replies


def test_a_line_that_ends_by_leaving_a_repository_is_judged_by_that_repositorys_rules(tmp_path):
    outer = Scratch(tmp_path / "work", tmp_path / "home", git=False)
    for name, rules in (
        ("web", "use: [safe-git]"),
        ("api", "rules: {r: {edit: a.py, adds: print(, block: No.}}"),
    ):
        Scratch(outer.root / name, outer.home).rules(rules)
    outer.write("api/gen.sh", "echo 'print(1)' >> a.py")
    time.sleep(0.025)

    def call(event, command, folder):
        payload = outer.payload(f"claude/{event}-Bash", tool_input={"command": command}, tool_use_id=command)
        return outer.hook(payload | {"cwd": str(outer.root / folder)}, "claude")

    for command in ("ls web api", "ls", "ls"):
        call("PreToolUse", command, ""), call("PostToolUse", command, "")
    call("PreToolUse", "sh gen.sh && cd ..", "api")
    outer.run("sh", "gen.sh", cwd="api")
    assert "No." in str(call("PostToolUse", "sh gen.sh && cd ..", ""))


@pytest.mark.parametrize(
    ("every", "moment"),
    [("turn", "UserPromptSubmit"), ("session", "PostCompact-manual"), ("session", "SessionStart-compact")],
)
def test_a_muted_hint_comes_back_after_a_prompt_or_a_compaction(twins, every, moment):
    twin, _ = twins
    twin.change_rules("nudges.yaml", f"rules: {{r: {{shell: ls, hint: Again., every: {every}}}}}")
    time.sleep(0.025)
    # Without an id for the prompt, nothing in a call shows that a new turn has begun.
    heard = [twin.intend("ls", prompt_id=None).context for _ in range(6)]
    assert heard == ["Again.", "", "", "", "", ""] and twin.ended_by_front
    twin.send(moment, prompt_id=None)
    assert twin.intend("ls", prompt_id=None).context == "Again."


def test_a_muted_hint_still_asks_about_a_new_waiver(twins):
    for twin in twins:
        twin.change_rules("nudges.yaml", "rules: {r: {edit: '*.py', adds: print(, hint: No., every: turn}}")
        time.sleep(0.025)
        for number in range(5):
            twin.write(f"{number}.py", "print(1)\n")
        waiver = {"file_path": "new.py", "content": "print(1)  # nudges: allow r\n"}
        assert twin.send("PreToolUse-Write", tool_input=waiver).asks


def test_it_counts_for_the_rules_that_were_in_force_when_it_was_made(twins):
    twin, _ = twins
    warmed(twin)
    twin.write("a.py", "x = 1\n")
    twin.change_rules("nudges.yaml", "")
    twin.intend("ls")
    twin.change_rules("nudges.yaml", RULES)
    assert "Changed: a.py" in twin.stop().refusal


def test_hooks_that_run_at_once_get_the_same_replies_and_lose_no_edit(twins):
    names = [f"new{number}.py" for number in range(5)]
    for twin in twins:
        warmed(twin)
        with ThreadPoolExecutor(8) as pool:
            calls = [pool.submit(twin.write, name) for name in names]
            calls += [pool.submit(twin.read, "a.py") for _ in range(6)]
            calls += [pool.submit(twin.intend, command) for command in ("ls", "deploy", "make", "cat .env")]
        assert sum(call.result().context == "A tip." for call in calls) == 1
        assert [bool(call.result().refusal) for call in calls[-4:]] == [False, True, False, True]
        assert sorted(twin.stop().refusal.partition("Changed: ")[2].replace(" and", ",").split(", ")) == names


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: b"N"])
@pytest.mark.parametrize("files", ["skip-lists/*/skip-*", "layouts/*", "sessions-*"])
def test_with_damaged_state_the_call_goes_on(twins, files, damage):
    twin, _ = twins
    warmed(twin)
    for path in (damaged := list(twin.scratch.home.glob(f".cache/nudges/{files}"))):
        path.write_bytes(damage(path.read_bytes()))
    assert damaged and twin.intend("deploy").refusal


def test_a_list_is_not_used_once_it_has_expired_or_for_another_environment(twins):
    twin, _ = twins
    warmed(twin)
    other = twin.scratch.write("../other/nudges.yaml", "rules: {r: {shell: ls, block: Other rules.}}").parent
    twin.scratch.env["NUDGE_PROJECT_DIR"] = str(other)
    assert twin.intend("ls").refusal
    del twin.scratch.env["NUDGE_PROJECT_DIR"]
    twin.change_rules("nudges.yaml", "rules: {r: {shell: ls, hint: Again., every: 1s}}")
    time.sleep(0.025)
    assert twin.intend("ls").context
    for _ in range(4):
        twin.intend("ls")
    time.sleep(1)
    assert twin.intend("ls").context


def test_a_deleted_cache_loses_no_rule(twins):
    twin, _ = twins
    warmed(twin)
    shutil.rmtree(twin.scratch.home / ".cache")
    assert twin.intend("deploy").refusal


WORDS = [
    *("ls", "cat", "git", "diff", "stash", "sed", "-n", "-i", "1p", "w", "find", "-exec", "-delete"),
    *("sort", "-o", "rg", "--pre", "rm", "xargs", "a", "*", "A=1", "PATH=."),
    *("|", "&&", ";", "&", ">", ">>", "2>&1", "2>/dev/null", ">/dev/null", ">/dev/nullx"),
    *("$(", ")", "#", "{", "'a b'", "'$a'", '"a\\|b"', '"$a"', '"', "'", "\\", "\n"),
]


@settings(max_examples=2000)
@given(
    st.sampled_from(["ls", "git", "sed -n", "find", "sort", "rg"]),
    st.lists(st.tuples(st.sampled_from([" ", " ", ""]), st.sampled_from(WORDS)), max_size=5),
)
def test_a_line_that_only_reads_for_the_front_does_for_the_parser_too(start, rest):
    line = start + "".join(map("".join, rest))
    assert line_only_reads(line) or not plainly_only_reads(line), json.dumps(line)


@pytest.mark.parametrize(
    "line",
    [
        "git diff | head -50",
        'grep -rn "a\\|b" src 2>/dev/null',
        "sed -n '1,20p' a.py",
        "cd src && find . -name '*.py'",
    ],
)
def test_everyday_lines_only_read_for_the_front(line):
    assert plainly_only_reads(line)
