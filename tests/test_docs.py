"""The docs' examples load, pass their own `examples`, and fit the schema."""

import json
import re
import tomllib
from pathlib import Path

import jsonschema
import pytest
from markdown_it import MarkdownIt

from nudges.cli import docs
from nudges.rules import document
from nudges.rules.formats import native
from nudges.rules.schema import schema
from tests import tutorial
from tests.hooked import Hooked
from tests.scratch import BIN

REPOSITORY = Path(__file__).parent.parent
DOCS = sorted(REPOSITORY.glob("docs/**/*.md"))
PAGES = [REPOSITORY / "README.md", *DOCS, *REPOSITORY.glob("src/**/SKILL.md")]
RULE_FILES = ("nudges.yaml", ".nudges.json", ".nudge.yaml")


def name_of(page):
    return page.relative_to(REPOSITORY).as_posix()


def fences(*languages):
    """Each fence's page, content and the file that its title names."""
    for page in PAGES:
        for token in MarkdownIt().parse(page.read_text()):
            language, _, title = token.info.partition(" title=")
            if token.type == "fence" and language in languages:
                default = "nudges.yaml" if language == "yaml" else ""
                yield pytest.param(token.content, title or default, id=f"{name_of(page)}:{token.map[0] + 1}")


def as_an_editor_reads(node):
    if isinstance(node.value, dict):
        return {key: as_an_editor_reads(inner) for key, inner in node.value.items()}
    if isinstance(node.value, list):
        return [as_an_editor_reads(inner) for inner in node.value]
    return int(node.value) if node.plain and str(node.value).isdigit() else node.value


@pytest.mark.parametrize(
    ("text", "file"), [one for one in fences("yaml", "json") if one.values[1].endswith(RULE_FILES)]
)
def test_a_rule_file_in_the_docs_works(scratch, text, file):
    scratch.write(file.replace("~", str(scratch.home)), text)
    files = [file]
    if file.startswith("packages/"):
        scratch.rules('packages: ["packages/*"]')
        files.insert(0, "nudges.yaml")
    report = json.loads(scratch.nudges("validate", "--json", check=True).stdout)
    assert report["files"] == files
    scratch.nudges("test", check=True)
    if file.endswith("nudges.yaml"):
        jsonschema.validate(as_an_editor_reads(document.parse(text)), schema())


@pytest.mark.parametrize("name", native.presets())
def test_a_preset_fits_the_schema(name):
    jsonschema.validate(as_an_editor_reads(document.parse(native.presets()[name])), schema())


@pytest.mark.parametrize(("text", "_file"), [one for one in fences("python") if "assert " in one.values[0]])
def test_python_in_the_docs_runs(scratch, text, _file):
    scratch.rules("use: [pnpm, code-index]")
    scratch.run(BIN / "python", "-c", text, check=True)


def test_the_readme_shows_what_the_agent_really_sees(scratch):
    rules, seen = re.findall(r"```(?:yaml|text)\n(.*?)```", PAGES[0].read_text(), re.DOTALL)[:2]
    scratch.rules(rules)
    scratch.nudges("trust", "--yes", check=True)
    scratch.write("src/app.py", "def total(prices):\n    return sum(prices)\n")
    change = {"file_path": "src/app.py", "old_string": "return", "new_string": "print(prices)\n    return"}
    reply = scratch.hook(scratch.payload("claude/PreToolUse-Edit", tool_input=change), "claude")
    assert reply["hookSpecificOutput"]["permissionDecisionReason"] == seen.rstrip("\n")


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text()):
        headings = re.findall(r"(?m)^#+ (.*)", (page.parent / (target or page.name)).read_text())
        assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings], target


def test_the_tutorial_works(tmp_path):
    sessions = []

    def agent(scratch, prompt):
        if "draft.md" in prompt:
            sessions[0].prompt(prompt)
            assert "draft.md" in sessions[0].shell(tutorial.DELETION).shown
            return
        sessions.append(session := Hooked(scratch, (scratch.root / "nudges.yaml").read_text()))
        session.prompt(prompt)
        assert [bool(session.write("hello.py", text).refusal) for text in tutorial.ATTEMPTS] == [True, False]

    tutorial.follow(tmp_path / "work", tmp_path / "home", agent)


def test_the_index_lists_every_page():
    index = REPOSITORY / "docs/README.md"
    names = [page.relative_to(index.parent).as_posix() for page in DOCS if page != index]
    assert [name for name in names if f"({name})" not in index.read_text()] == []


def test_a_wheel_has_every_page_that_the_docs_command_prints():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())
    copies = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    assert list(copies.values()) == [f"nudges/reference/{name}.md" for name in docs.PAGES]
    assert [source for source in copies if not (REPOSITORY / source).is_file()] == []


def test_the_architecture_names_every_part():
    text = (REPOSITORY / "docs/architecture.md").read_text()
    parts = [
        path
        for path in (REPOSITORY / "src/nudges").glob("[!_]*")
        if (path / "__init__.py").exists() or path.suffix == ".py"
    ]
    assert [part.name for part in parts if f"`{part.name}{'/' * part.is_dir()}`" not in text] == []


def test_the_demo_shows_the_readmes_rules_at_work(scratch):
    rules = (REPOSITORY / "examples/shop/nudges.yaml").read_text()
    assert f"```yaml\n{rules}```" in PAGES[0].read_text()
    output = scratch.run(BIN / "python", REPOSITORY / "examples/demo.py", check=True).stdout
    labels = re.findall(r"^  (blocked|told|note|saved|passes)", output, re.MULTILINE)
    assert labels == [
        "blocked",
        "note",
        "told",
        "saved",
        "blocked",
        "saved",
        "passes",
        "told",
        "note",
        "saved",
    ]
    assert "lost during the last call: notes.md" in output and "saved    My ideas" in output
    assert "saved    return sum(prices[1:])" in output and "assert 20 == 30" in output
