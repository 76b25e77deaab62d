"""Scoped instruction files: how they are read, and when they reach an agent that does not load them."""

import codecs
import json
import re

import pytest

from nudges.engine.matching.patterns import try_text
from nudges.rules import front_matter, instruction_globs
from tests.hooked import Hooked

CURSOR = ".cursor/rules/api.mdc"
API = "---\nglobs: api/**/*.py\n---\nReturn JSON.\n"


@pytest.fixture
def agent(scratch):
    """Claude Code, which does not load Cursor's rules."""
    scratch.write(CURSOR, API), scratch.write("api/users.py"), scratch.write("web/app.ts")
    return Hooked(scratch, "instructions: all")


def found(scratch):
    return json.loads(scratch.nudges("validate", "--json").stdout)


@pytest.mark.parametrize(
    "written",
    [
        "**/*.ts,src/*.{js,jsx}",
        "**/*.ts, src/*.{js,jsx}  # the web app",
        '"**/*.ts,src/*.{js,jsx}"',
        '"**/*.ts", "src/*.{js,jsx}"',
        "[**/*.ts, src/*.{js,jsx}]",
        "['**/*.ts', \"src/*.{js,jsx}\",]",
        "\n  - **/*.ts\n  # the rest\n  - src/*.{js,jsx}",
        "\n- '**/*.ts'\n- src/*.{js,jsx}",
        "|\n  **/*.ts\n  src/*.{js,jsx}",
        "\u201c**/*.ts\u201d, src/*.{js,jsx}",
    ],
)
def test_globs_are_read_as_people_write_them(written):
    page = front_matter.read(f"---\ndescription: Web: a: b\nglobs: {written}\nalwaysApply: false\n---\nText.")
    assert (page.patterns("globs"), page.body) == (["**/*.ts", "src/*.{js,jsx}"], "Text.")


@pytest.mark.parametrize(
    ("globs", "loaded_by"),
    [
        (["*.py"], "claude copilot"),
        (["**/*.{py,ts}"], "claude copilot"),
        (["src/**"], "claude"),
        (["src/**/*.py"], ""),
        (["pkg/"], "claude"),
        (["/pkg/**/*.py"], "claude"),
        (["**/*.PY"], "claude"),
        (["./pkg/**/*.py"], "copilot"),
        (["**/*.py", "!**/a.py"], "copilot"),
        (["pkg/*.py"], ""),
        (["pkg/src/[a-c].p?"], "claude copilot"),
        (["pkg/src/[z-a].py", "../pkg/**", "(pkg"], ""),
    ],
)
@pytest.mark.parametrize("sort", ["claude", "copilot"])
def test_a_glob_means_what_it_does_in_its_own_agent(sort, globs, loaded_by):
    patterns = instruction_globs.patterns(sort, globs)
    matching = [one for one in patterns if try_text(one, "pkg/src/a.py") is not None]
    assert bool(matching and not matching[-1].excludes) == (sort in loaded_by)


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + API.encode(),
        API.replace("\n", "\r\n").encode(),
        API.encode("utf-16"),
        API.replace("\n", "\r").encode(),
        f"\n{API}".replace("---", "--- ").encode(),
        f"\ufeff\ufeff{API}".encode(),
        API.replace("---", "---\t").encode(),
        API.replace("---", "---\xa0").replace(": ", ":\xa0").encode(),
        API.replace("---", "----").encode(),
        API.replace("globs", "  globs").encode(),
        API.replace("globs: ", "\tglobs:\n\t\t-\t").encode(),
        API.replace("globs", "description: The API\n  globs").encode(),
        API.replace("globs", "description:\n  globs").encode(),
        API.replace("globs", "  description: The API\nglobs").encode(),
        API.replace("globs", "description: |\n  globs: web/*\nother:\n  globs: web/*\nglobs").encode(),
        API.replace("globs: ", "description: One\n\nand two\n\n# Where\nglobs:\n\n- ").encode(),
        API.replace("globs", "Globs").encode(),
        API.replace("globs", "Always_Apply: false\nGLOBS ").encode(),
        "".join(f"  {line}\n" for line in API.splitlines()).encode(),
        f"<!-- Generated.\nDo not edit. -->\n\n<!-- v2 -->\n{API}".encode(),
    ],
    ids=range(20),
)
def test_a_file_is_read_however_it_was_saved(agent, saved):
    agent.scratch.write(CURSOR, saved)
    assert not agent.read("web/app.ts").context
    assert agent.read("api/users.py").context.endswith(f"{CURSOR}, for api/**/*.py:\n\nReturn JSON.")


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("---\nglobs: api/*\nReturn JSON.\n", "no closing line"),
        ("---\nglobs: api/*\nReturn JSON.\n---\nMore.", "no closing line"),
        ("---\nglobs: api/*\nalwaysApply: false\n\nNote: a\n\nReturn JSON.\n\n---\nMore.", "no closing line"),
        ("---\nglobs:\n  - api/*\n\n# Rules\n- Return JSON.\n\n---\nMore.", "no closing line"),
        ("---\nglobs: api/*\n--\nReturn JSON.", "no closing line"),
        (API.removeprefix("---\n"), "not in front matter"),
        (API.replace("---\n", ""), "not in front matter"),
        (API.replace("---", "\u2014"), "not in front matter"),
        (API.replace("globs:", "globs ="), "not in front matter"),
        (f"Here is the rule.\n\n{API}", "not in front matter"),
        (API.replace("globs", "globs: web/*\nglobs"), '"globs" twice'),
        (API.replace("globs", "paths"), 'Did you mean "globs"?'),
        (API.replace("globs", "glob"), 'Did you mean "globs"?'),
    ],
)
def test_front_matter_that_cannot_be_read_is_named_and_not_applied_everywhere(agent, saved, cause):
    agent.scratch.write(CURSOR, saved)
    reply = agent.start()
    assert f"{CURSOR}: " in reply.shown and cause in reply.shown
    assert found(agent.scratch)["instructions"] == {}


def test_a_file_that_is_not_utf_8_is_named_and_still_comes(agent):
    agent.scratch.write(CURSOR, f"{API}Caf\xe9.".encode("cp1252"))
    assert f"{CURSOR}:5: this is not UTF-8" in agent.start().shown
    assert "Return JSON." in agent.read("api/users.py").context


@pytest.mark.parametrize("name", ["api/AGENTS.md", ".github/instructions/a.instructions.md"])
@pytest.mark.parametrize(
    "text",
    [
        "---\nImportant: never push.\n---\nMore.",
        "---\nNever push.\n\nMore.",
        "# Title\n---\nNote: never push.\n---\nMore.",
        "Start a rule so:\n\n```\n---\npaths: src/*\n---\n```",
        "Paths: use pathlib.",
    ],
)
def test_text_that_only_looks_like_front_matter_comes_whole(agent, name, text):
    agent.scratch.write(name, text)
    replies = agent.start(), agent.intend("cat api/users.py | head")
    assert any(f":\n\n{text}" in reply.context for reply in replies)
    assert not found(agent.scratch)["problems"]


def test_a_heading_before_the_front_matter_is_kept(agent):
    agent.scratch.write(CURSOR, f"# The API\n{API}")
    assert agent.read("api/users.py").context.endswith("api/**/*.py:\n\n# The API\n\nReturn JSON.")


@pytest.mark.parametrize(
    ("excluded", "is_given"),
    [
        ("cloud-agent", False),
        ('"coding-agent"', False),
        ("[code-review, cloud-agent]", False),
        ("code-review", True),
    ],
)
def test_a_file_that_is_only_for_reviews_is_left_out(agent, excluded, is_given):
    agent.scratch.write(
        ".github/instructions/a.instructions.md", f"---\nexcludeAgent: {excluded}\n---\nBe kind."
    )
    assert ("Be kind." in agent.start().context) == is_given


@pytest.mark.parametrize(("override", "names"), [("Mine.", ["web/AGENTS.override.md"]), ("", [])])
def test_an_override_replaces_the_agents_md_beside_it(agent, override, names):
    for name in ("web/AGENTS.md", "web/lib/AGENTS.md"):
        agent.scratch.write(name, "The team's.")
    agent.scratch.write("web/AGENTS.override.md", override)
    assert list(found(agent.scratch)["instructions"]) == [CURSOR, *names, "web/lib/AGENTS.md"]


def test_a_claude_md_in_dot_claude_is_for_the_folder_above(agent):
    for name in ("web/.claude/CLAUDE.md", ".claude/CLAUDE.md", "web/.claude/skills/a/AGENTS.md"):
        agent.scratch.write(name, "Use tabs.")
    assert found(agent.scratch)["instructions"] == {
        CURSOR: "to api/**/*.py",
        "web/.claude/CLAUDE.md": "to web/",
    }


@pytest.mark.parametrize("ignored", ["*.md\n*.mdc", ".*/\n**/AGENTS.md", "**/.c*/*\n.github/*\n/web/*.md"])
def test_generated_files_count_although_git_ignores_them_but_a_dependencys_do_not(agent, ignored):
    own = ["web/AGENTS.md", "web/.claude/CLAUDE.md", "web/.cursor/rules/a/b.mdc", ".claude/rules/a/b.md"]
    own.append(".github/instructions/a.instructions.md")
    agent.scratch.write(".gitignore", f"{ignored}\nvendor/\n/deps/*\n")
    agent.prompt()
    for name in own:
        for folder in ("", "vendor/", "deps/a/", "node_modules/a/"):
            agent.scratch.write(folder + name, f"---\nalwaysApply: true\n---\nFrom {folder}{name}.")
    assert set(found(agent.scratch)["instructions"]) == {CURSOR, *own}
    agent.prompt()
    assert "From web/AGENTS.md." in agent.intend("cat web/app.ts | head").context


@pytest.mark.parametrize("line", ["cat api/users.py | head", "cd api && sed -i s/a/b/ users.py"])
def test_it_comes_with_a_command_that_shows_the_path(agent, line):
    assert "Return JSON." in agent.intend(line).context


def test_it_comes_after_a_command_that_hides_the_path(agent):
    agent.program("generate", "echo x > api/users.py")
    assert "Return JSON." in agent.shell("generate").context


def test_a_users_own_read_hint_still_ignores_the_shell(agent):
    agent.scratch.rules("{instructions: all, rules: {own: {read: api/, hint: Mine.}}}")
    assert "Mine." not in agent.intend("cat api/users.py").context


def test_it_comes_once_for_each_agent_and_again_after_compaction(agent):
    def read(**who):
        path = str(agent.scratch.root / "api/users.py")
        return bool(agent.send("PreToolUse-Read", tool_input={"file_path": path}, **who).context)

    assert [read(), read(), read(agent_id="a"), read(agent_id="a")] == [True, False, True, False]
    agent.prompt()
    assert not read() and read(session_id="another")
    agent.send("SessionStart-startup", source="compact")
    assert read()


def test_what_the_agent_loads_by_itself_is_not_given_then_or_later(agent):
    for folder in ("api", "web"):
        agent.scratch.write(f"{folder}/CLAUDE.md", f"About {folder}.")
    agent.prompt()
    assert "About api." not in agent.read("api/users.py").context
    assert not agent.intend("cat api/users.py | head").context
    assert "About web." in agent.intend("cat web/app.ts | head").context


def test_one_text_in_two_formats_comes_once(agent):
    agent.scratch.write(".github/instructions/api.instructions.md", API.replace("globs", "applyTo"))
    agent.prompt()
    assert agent.read("api/users.py").context.count("Return JSON.") == 1


@pytest.mark.parametrize("front", ["alwaysApply: true\nglobs: api/*", "globs: **/*"])
def test_a_file_for_everywhere_comes_at_the_start(agent, front):
    agent.scratch.write(CURSOR, f"---\n{front}\n---\nBe brief.")
    assert "Be brief." in agent.start().context
    assert not agent.prompt().context and not agent.read("api/users.py").context


def test_a_cursor_rule_with_only_a_description_gives_that(agent):
    agent.scratch.write(CURSOR, "---\ndescription: Releases\nglobs:\n---\nTag it.")
    context = agent.start().context
    assert CURSOR in context and "Releases" in context and "Tag it." not in context


def test_a_long_file_gives_its_path_and_its_opening(agent):
    agent.scratch.write(CURSOR, API + "Älter. " * 2000 + "The end.")
    context = agent.read("api/users.py").context
    assert "read that file" in context and "Return JSON." in context and len(context.encode()) < 2000


def test_folders_that_git_ignores_and_links_that_leave_the_project_are_skipped(agent):
    scratch = agent.scratch
    scratch.write(".gitignore", "vendor/"), scratch.write("vendor/AGENTS.md", "Theirs.")
    (scratch.root / "web/AGENTS.md").symlink_to(scratch.write(scratch.home / "diary.md", "Private."))
    (scratch.root / "api/AGENTS.md").symlink_to("../.git/config")
    (scratch.root / ".claude").symlink_to(scratch.write(scratch.home / "x/rules/a.md", "Mine.").parents[1])
    assert found(scratch)["instructions"] == {CURSOR: "to api/**/*.py"}


def test_only_the_formats_that_are_named_count(agent):
    agent.scratch.write("web/AGENTS.md", "Use tabs."), agent.scratch.write("AGENTS.md", "The root's.")
    for named, names in (("agents-md", ["web/AGENTS.md"]), ("[cursor, claude]", [CURSOR]), ("off", [])):
        agent.scratch.rules(f"instructions: {named}")
        assert list(found(agent.scratch)["instructions"]) == names
    agent.scratch.rules("instructions: curser")
    assert 'Did you mean "cursor"?' in found(agent.scratch)["problems"][0]["message"]


def test_a_file_that_cannot_be_read_is_named_once_and_the_others_hold(agent):
    agent.scratch.write(".cursor/rules/broken.mdc", b"\x89PNG\0\0\1")
    assert ".cursor/rules/broken.mdc: the file cannot be read" in agent.prompt().shown
    reply = agent.read("api/users.py")
    assert "Return JSON." in reply.context and not reply.shown


def test_a_changed_file_counts_from_the_next_call_and_a_new_one_from_the_next_prompt(agent):
    agent.prompt()
    agent.scratch.write(CURSOR, API.replace("JSON", "YAML"))
    assert "Return YAML." in agent.read("api/users.py").context
    agent.scratch.write("web/AGENTS.md", "Use tabs."), agent.prompt()
    assert "Use tabs." in agent.intend("cat web/app.ts | head").context


def test_validate_names_the_globs_that_match_no_file(agent):
    agent.scratch.write(CURSOR, API.replace("*.py", "*.py, server/*.go"))
    assert found(agent.scratch)["notes"] == [f'{CURSOR}: "server/*.go" matches no file.']


def test_the_other_commands_know_it_as_a_rule(agent):
    agent.read("api/users.py")
    assert CURSOR in agent.scratch.nudges("try", "--read", "web/app.ts", "--why").stdout
    for report in ("log", "stats"):
        assert CURSOR in agent.scratch.nudges(report, "--json").stdout


def test_the_files_that_do_not_fit_are_named_and_come_the_next_time(agent):
    for number in range(4):
        agent.scratch.write(
            f".cursor/rules/{number}.mdc", f"---\nalwaysApply: true\n---\n{f'{number}! ' * 1200}"
        )
    context = agent.start().context
    assert "1!" in context and context.endswith("Read them now: .cursor/rules/2.mdc, .cursor/rules/3.mdc")
    assert len(context.encode()) < 9000 and "3!" in agent.prompt().context


@pytest.mark.parametrize(("part", "is_given"), [({}, False), ({"limit": 1}, True)])
def test_only_reading_the_whole_of_a_file_spares_its_delivery(agent, part, is_given):
    path = str(agent.scratch.write("web/GEMINI.md", "Use tabs."))
    agent.prompt()
    assert bool(agent.send("PreToolUse-Read", tool_input={"file_path": path, **part}).context) == is_given


def test_imports_linked_folders_and_horizontal_rules_lose_nothing(agent):
    agent.scratch.write(
        "common/a.mdc", API.replace("api/**/*.py", "web/*").replace("Return JSON.", "@../x.md")
    )
    (agent.scratch.root / ".cursor/rules/common").symlink_to("../../common")
    agent.scratch.write("web/GEMINI.md", "---\nNever push.\n---\nMore.")
    agent.prompt()
    context = agent.read("web/app.ts").context
    assert "Never push." in context and "@../x.md\n\nAlso read each file" in context


@pytest.mark.parametrize(
    ("glob", "matching"),
    [("*.ts", ["a.ts"]), ("**/*.ts", ["a.ts", "web/a.ts"]), ("web/", ["web/a.ts"]), ("/web/*", ["web/a.ts"])],
)
def test_a_cursor_glob_starts_from_the_root(glob, matching):
    (pattern,) = instruction_globs.patterns("cursor", [glob])
    assert [path for path in ("a.ts", "web/a.ts") if re.search(pattern.expression, path)] == matching
