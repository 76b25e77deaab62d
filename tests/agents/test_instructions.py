"""Who loads which instruction file, which changes from month to month.

Each file has a word of its own. With nudges on, the model has to get each word exactly once. Twice means
that the agent has begun to load that file by itself, and never means that it has stopped. Either way, mend
`loads` in its harness.
"""

import json

import pytest

from tests.agents.rig import edit, read, shell, spawn
from tests.agents.wired import Wired
from tests.scratch import BIN

SCOPED = {
    ".claude/rules/{0}.md": "---\npaths: {0}/*.py\n---\n",
    ".cursor/rules/{0}.mdc": "---\nglobs: {0}/*.py\n---\n",
    ".github/instructions/{0}.instructions.md": "---\napplyTo: {0}/*.py\n---\n",
    "{0}/AGENTS.md": "",
    "{0}/CLAUDE.md": "",
    "{0}/GEMINI.md": "",
    "{0}/CLAUDE.local.md": "",
    "{0}/.claude/CLAUDE.md": "",
}
# Agents cannot read some of these, and then load the file at the start.
IRREGULAR = {
    "indented": "---\n  KEY: {0}/*.py\n---\n",
    "uneven": "---\ndescription: x\n  KEY: {0}/*.py\n---\n",
    "comment": "<!-- Generated. -->\n---\nKEY: {0}/*.py\n---\n",
    "blank": "\n---\nKEY: {0}/*.py\n---\n",
    "case": "---\nTITLED: {0}/*.py\n---\n",
    "dots": "---\nKEY: {0}/*.py\n...\n",
    "long": "----\nKEY: {0}/*.py\n----\n",
    "windows": "\ufeff--- \r\nKEY: {0}/*.py\r\n--- \r\n",
}
EVERYWHERE = {
    ".claude/rules/always.md": "",
    ".claude/rules/all.md": '---\npaths: "**"\n---\n',
    ".claude/rules/any.md": '---\npaths: "**/*"\n---\n',
    ".cursor/rules/always.mdc": "---\nalwaysApply: true\n---\n",
    ".github/instructions/always.instructions.md": "",
    ".github/instructions/all.instructions.md": '---\napplyTo: "**"\n---\n',
    ".github/instructions/any.instructions.md": '---\napplyTo: "**/*"\n---\n',
}


class Canaries(Wired):
    def __init__(self, *given):
        super().__init__(*given)
        self.words = {}
        self.scratch.rules("instructions: all")

    def add(self, files, folder=""):
        for name, start in files.items():
            word = self.words[name.format(folder)] = f"CANARY{len(self.words)}X"
            self.scratch.write(name.format(folder), f"{start.format(folder)}{word}\n")
        self.scratch.write(f"./{folder}/a.py", "x = 1\n")

    def not_once(self, script, start="", thread="main", **options):
        """By file, how often the model got its word, where that is not once."""
        self.init()
        if start and self.agent.name in ("claude", "gemini"):
            self.scratch.nudges("install", self.agent.name, "--user", check=True)
        self.scratch.commit()
        run = self.agent.run(
            self.scratch.root / start, "go", script, home=self.scratch.home, path=[BIN], **options
        )
        last = json.dumps(run.bodies(thread)[-1])
        return {name: last.count(word) for name, word in self.words.items() if last.count(word) != 1}


@pytest.fixture
def canaries(agent, project, home):
    return Canaries(agent, project, home)


def test_each_file_reaches_the_model_once_however_its_path_is_reached(canaries):
    ways = {
        "viewed": read("viewed/a.py"),
        "edited": edit("edited/a.py", "x = 1", "x = 2"),
        "shown": shell("cat shown/a.py"),
        "piped": shell("cat piped/a.py | head"),
        "scripted": shell("python3 -c \"open('scr' + 'ipted/a.py', 'a').write('y')\""),
    }
    canaries.add(EVERYWHERE)
    for folder in ways:
        canaries.add(SCOPED, folder)
    canaries.add({"{0}/CLAUDE.md": ""}, "alone")
    canaries.add({"{0}/AGENTS.md": ""}, "imported")
    canaries.scratch.write("imported/CLAUDE.md", "@AGENTS.md\n")
    # Copilot loads that one by itself, and again as an import.
    twice = {"imported/AGENTS.md": 2} if canaries.agent.name == "copilot" else {}
    assert canaries.not_once([*ways.values(), read("alone/a.py"), read("imported/a.py")]) == twice


def test_files_that_git_ignores_or_that_replace_another_reach_the_model_once(canaries):
    canaries.scratch.write(".gitignore", "*.md\n.claude/\n.cursor/\n.github/instructions/\n")
    canaries.scratch.write("CLAUDE.md", "The root's.")
    for folder in ("viewed", "piped"):
        canaries.add(SCOPED, folder)
    canaries.add({"{0}/AGENTS.md": "", "{0}/AGENTS.override.md": "", "{0}/.claude/CLAUDE.md": ""}, "other")
    for name in ("cloud-agent", "coding-agent", "code-review"):
        front = f"---\napplyTo: other/*\nexcludeAgent: {name}\n---\n"
        canaries.add({f".github/instructions/{name}.instructions.md": front})
    absent = {f".github/instructions/{name}-agent.instructions.md": 0 for name in ("cloud", "coding")}
    if canaries.agent.name not in ("copilot", "opencode"):  # These load the replaced file by themselves.
        absent["other/AGENTS.md"] = 0
    script = [read("viewed/a.py"), shell("cat piped/a.py | head"), read("other/a.py")]
    assert canaries.not_once(script) == absent


@pytest.mark.parametrize("agent", ["claude", "copilot"], indirect=True)
def test_a_file_that_its_own_agent_misreads_reaches_the_model_once(canaries):
    forms = {".claude/rules/{0}-NAME.md": "paths", ".github/instructions/{0}-NAME.instructions.md": "applyTo"}
    for folder in ("viewed", "piped"):
        for form, key in forms.items():
            for name, start in IRREGULAR.items():
                front = start.replace("KEY", key).replace("TITLED", key.title())
                canaries.add({form.replace("NAME", name): front}, folder)
    assert canaries.not_once([read("viewed/a.py"), shell("cat piped/a.py | head")]) == {}


def test_a_file_in_utf_16_reaches_the_model_once(canaries):
    canaries.add(SCOPED, "src")
    for name in canaries.words:
        canaries.scratch.write(name, (canaries.scratch.root / name).read_text().encode("utf-16"))
    assert canaries.not_once([read("src/a.py")]) == {}


@pytest.mark.parametrize("way", ["viewed", "piped"])
def test_an_agent_that_starts_in_a_folder_gets_its_files_once(canaries, way):
    canaries.add({f"web/{name}": "" for name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md")}, "web/src")
    canaries.add({"web/CLAUDE.local.md": "", "web/.claude/CLAUDE.md": ""})
    canaries.add({"web/src/AGENTS.override.md": "", "web/src/.claude/CLAUDE.md": ""})
    canaries.add(EVERYWHERE)
    # Claude Code keeps a rule for `**/*` until it first sees a file being read.
    late = {".claude/rules/any.md": 0} if canaries.agent.name == "claude" and way == "piped" else {}
    folder = "." if canaries.agent.name == "openclaw" else None  # Its shell starts in its workspace.
    first = read("a.py") if way == "viewed" else shell("cat a.py | head", folder)
    assert canaries.not_once([first], start="web/src") == late


@pytest.mark.parametrize("agent", ["claude"], indirect=True)
def test_with_no_claude_md_claude_gets_a_nested_agents_md_once(canaries):
    for folder in ("viewed", "shown"):
        canaries.add({"{0}/AGENTS.md": ""}, folder)
    for folder, name in (("a", "CLAUDE.md"), ("b", "CLAUDE.local.md"), ("c", ".claude/CLAUDE.md")):
        canaries.add({"{0}/AGENTS.md": "", f"{folder}/{name}": ""}, folder)
    script = [read(f"{folder}/a.py") for folder in ("a", "b", "c", "viewed")]
    assert canaries.not_once([*script, shell("cat shown/a.py")]) == {}


@pytest.mark.parametrize("agent", ["claude", "codex"], indirect=True)
def test_a_subagent_gets_each_file_once_too(canaries):
    canaries.add(EVERYWHERE)
    canaries.add(SCOPED, "src")
    assert (
        canaries.not_once([read("src/a.py"), spawn("Look.")], thread="sub", subagent=[read("src/a.py")]) == {}
    )


def test_a_note_reaches_the_model_when_a_command_fails_with_its_error(agent, project, home):
    wired = Wired(agent, project, home)
    error = "ValueError: invalid literal for int() with base 10: 'abc'"
    wired.scratch.nudges(
        "learn", "add", "--title", "Bad ports", "--body", "Quote it.", "--error", error, check=True
    )
    wired.init()
    outcome = wired.play("go", [shell("python3 -c \"int('xyz')\""), shell("true")])
    assert outcome.main[-1].count("A note from earlier work: Bad ports") == 1
