"""`.nudge.yaml` files mean here what they mean to attunehq/nudge."""

import json

import pytest

from nudges.engine.decide import decide
from nudges.model.event import Edit, Event, Swap
from nudges.projects.project import Project
from nudges.rules.formats import attune
from nudges.rules.problems import ConfigError
from nudges.state import approvals
from nudges.workspace.facts import Workspace

BASH = {"hook": "PreToolUse", "tool": "Bash"}
WRITE = {"hook": "PreToolUse", "tool": "Write"}
EDIT = {"hook": "PreToolUse", "tool": "Edit"}
FILE = """\
version: 1
learn: {embeddings: {enabled: false}}
rules:
  - name: nextest
    action: substitute
    on:
      - hook: PreToolUse
        tool: Bash #not a flaw here
        command:
          - {kind: Regex, pattern: "^cargo test(?P<rest>.*)$", replace: "cargo nextest run{{ $rest }}"}
  - name: no-unwrap
    description: Panics need a reason.
    message: "No unwrap. {{ $suggestion }}"
    on:
      - hook: PreToolUse
        tool: Write
        file: "**/*.rs"
        content: &unwrap
          - kind: Regex
            pattern: '(\\w+)\\.unwrap\\(\\)'
            suggestion: "Use {{ $1 }}.expect()."
      - hook: PreToolUse
        tool: Edit
        file: "**/*.rs"
        new_content: *unwrap
"""


def regex(pattern, **more):
    return {"kind": "Regex", "pattern": pattern, **more}


def rule(*entries, name="r", **fields):
    return {"name": name, "message": "No.", "on": list(entries), **fields}


def substitute(*matchers, name="s"):
    return rule(BASH | {"command": list(matchers)}, name=name, action="substitute", message=None)


def read(*rules):
    return attune.read(json.dumps({"version": 1, "rules": rules}, indent=1), ".nudge.yaml", False)


@pytest.fixture
def judge(tmp_path):
    def judged(event, *rules, git_root=""):
        loaded = read(*rules)
        assert not loaded.problems
        verdict = decide(
            event,
            loaded.rules,
            facts=Workspace(
                Project(str(tmp_path), (), git_root), approved=approvals.of_all(loaded.rules).commands
            ),
        )
        assert not verdict.faults
        return verdict

    return judged


def shell(text):
    return Event("shell", text=text)


def write(name, content):
    return Event("edit", edits=(Edit(name, content),))


def test_substitutions_replace_every_match_chain_and_are_then_judged(judge):
    rules = substitute(regex(r"\bnpm\b", replace="yarn")), substitute(regex("yarn i", replace="yarn add"))
    assert judge(shell("npm i a; echo 'npm'"), *rules).text == "yarn add a; echo 'yarn'"
    blocker = rule(BASH | {"command": [regex("yarn add evil")]})
    assert judge(shell("npm i evil"), blocker, *rules).refusal


def test_a_substitution_needs_all_its_matchers_and_may_delete(judge):
    strip = substitute(regex("^git push"), regex(" --force", replace=""))
    assert judge(shell("git push --force"), strip).text == "git push"
    assert not judge(shell("rm --force"), strip).text


def test_a_group_that_did_not_match_is_empty(judge):
    optional = substitute(regex("^npm install(?: (?<args>.*))?$", replace="yarn add {{ $args }}"))
    assert judge(shell("npm install"), optional).text == "yarn add "


def test_a_command_is_the_raw_line(judge):
    assert judge(shell("echo 'rm -rf'"), rule(BASH | {"command": [regex("rm -rf")]})).refusal
    assert not judge(shell("cd x && rm -rf y"), rule(BASH | {"command": [regex("^rm -rf")]})).refusal


def test_write_and_edit_entries_each_see_their_own_tool(judge, tmp_path):
    (tmp_path / "a.rs").write_text("old TODO\nkeep\n")
    on_write, on_edit = (
        rule(WRITE | {"content": [regex("TODO")]}),
        rule(EDIT | {"new_content": [regex("TODO")]}),
    )

    def edit(old, new):
        return Event("edit", edits=(Edit("a.rs", parts=(Swap(old, new),)),))

    assert judge(write("a.rs", "old TODO\n"), on_write).refusal
    assert not judge(write("a.rs", "TODO"), on_edit).refusal
    assert judge(edit("old TODO", "older TODO"), on_edit).refusal
    assert not judge(edit("keep", "kept"), on_edit).refusal
    assert not judge(edit("keep", "TODO"), on_write).refusal


def test_the_last_matching_glob_wins(judge):
    files = ["**/*.ts", "!**/*.gen.ts", "src/kept.gen.ts"]
    guard = rule(WRITE | {"file": files, "content": [regex("x")]})
    names = ["a.ts", "src/a.gen.ts", "src/kept.gen.ts", "a.js"]
    assert [name for name in names if judge(write(name, "x"), guard).refusal] == ["a.ts", "src/kept.gen.ts"]


def test_outside_a_list_an_exclamation_mark_is_part_of_the_name(judge):
    assert judge(write("!a.ts", "x"), rule(WRITE | {"file": "!a.ts", "content": [regex("x")]})).refusal


def test_each_suggestion_is_filled_from_its_own_matcher(judge):
    both = [regex(r"a(\d)", suggestion="A{{ $1 }}."), regex(r"b(\d)", suggestion="B{{ $1 }}.")]
    guard = rule(WRITE | {"content": both}, message="{{ $suggestion }} {{ $0 }} {{ $other }} ${{ x }}")
    assert "A1. B2. a1 {{ $other }} ${{ x }}\n" in judge(write("f", "b2 a1"), guard).refusal
    assert not judge(write("f", "a1"), guard).refusal


def test_an_outside_checker_can_judge_a_command_or_a_prompt(judge):
    checker = {"kind": "External", "command": ["grep", "-qv", "secret"]}
    guard = rule(BASH | {"command": [regex("^echo"), checker]}, message="{{ $command }} objects.")
    assert "grep -qv secret objects." in judge(shell("echo secret"), guard).refusal
    assert not judge(shell("echo hello"), guard).refusal
    assert not judge(shell("cat secret"), guard).refusal
    reminder = rule({"hook": "UserPromptSubmit", "prompt": [checker]})
    assert [judge(Event("prompt", text=text), reminder).hints for text in ("a secret", "hi")] == [
        ("No.",),
        (),
    ]


def test_all_matchers_must_match_one_fence(judge):
    target = {"kind": "MarkdownCodeBlock", "language": "typescript"}
    entry = WRITE | {"target": target, "content": [regex("one"), regex("two")]}
    guard = rule(
        entry,
        message="In {{ $markdown_info }}, {{ $markdown_block_index }} at {{ $markdown_block_start_line }}.",
    )
    apart = "one two\n```ts\none\n```\n```ts\ntwo\n```\n```js\none two\n```\n"
    assert not judge(write("a.md", apart), guard).refusal
    refusal = judge(write("a.md", f"{apart}```tsx title\none two\n```\n"), guard).refusal
    assert "In tsx title, 3 at 11.\na.md:12:1" in refusal


def test_a_query_parses_as_its_language_and_its_regexes_are_rusts(judge):
    query = r'((identifier) @name (#match? @name "^[a-z&&[^x]]+\\z"))'
    matcher = {"kind": "SyntaxTree", "language": "c-sharp", "query": query, "suggestion": "Not {{ $name }}."}
    guard = rule(WRITE | {"content": [matcher]}, message="{{ $suggestion }}")
    assert "Not abc." in judge(write("a.py", "class ax { int abc; }"), guard).refusal


def test_a_query_needs_no_capture(judge):
    guard = rule(WRITE | {"content": [{"kind": "SyntaxTree", "language": "rust", "query": "(unsafe_block)"}]})
    assert "a.rs:1:10" in judge(write("a.rs", "fn f() { unsafe { g() } }"), guard).refusal


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (["grep", "-q", "fine"], None),
        (["grep", "-q", "absent"], "grep -q absent: exit status 1"),
        (["no-such-program"], "could not be started"),
        (["sleep", "30"], "still running"),
    ],
)
def test_an_external_matcher_objects_however_it_fails(judge, command, said):
    matcher = {"kind": "External", "command": command, "timeout_ms": 50 if "sleep" in command else 0}
    guard = rule(WRITE | {"content": [matcher]}, message="{{ $command }}: {{ $external_status }}")
    refusal = judge(write("a", "fine"), guard).refusal
    assert said in refusal if said else not refusal


def test_project_state_is_false_outside_git(judge, scratch):
    def on(*branch):
        return rule(BASH | {"command": [regex("push")], "project_state": [{"kind": "Git", "branch": branch}]})

    push, root = shell("git push"), str(scratch.root)
    assert judge(push, on(regex("^ma"), regex("in$")), git_root=root).refusal
    assert judge(push, on(), git_root=root).refusal
    assert not judge(push, on(regex("^ma"), regex("ster$")), git_root=root).refusal
    assert not judge(push, on()).refusal


def test_a_prompt_rule_adds_context_and_a_url_rule_blocks(judge):
    prompt = {"hook": "UserPromptSubmit", "prompt": [regex(r"(?i)deploy (\w+)")]}
    fetch = {"hook": "PreToolUse", "tool": "WebFetch", "url": [regex(r"docs\.example/(\w+)")]}
    both = rule(prompt, fetch, message="About {{ $1 }}.")
    verdict = judge(Event("prompt", text="Deploy api"), both)
    assert (verdict.context, bool(verdict.refusal)) == ("About api.", False)
    assert "About serde." in judge(Event("fetch", targets=("https://docs.example/serde",)), both).refusal


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ("version: 1\n", "\n", 2, "Add `version: 1`"),
        ("learn:", "lern:", 2, 'Did you mean "learn"?'),
        ("action: substitute", "action: deny", 5, "Choose from: block, substitute"),
        ("action: substitute", "action: block", 4, '"message" is missing'),
        ("tool: Bash", "tool: bash", 8, 'Did you mean "Bash"?'),
        ("tool: Bash", "tool: WebFetch", 9, 'unknown key "command"'),
        ("kind: Regex, ", "", 10, '"kind" is missing'),
        ("kind: Regex, ", "kind: External, ", 10, 'unknown key "pattern"'),
        ("(?P<rest>.*)", "(?P<rest>.*)(?!x)", 10, "no lookahead"),
        ("(?P<rest>.*)", "(?P<rest>.*)*", 10, "can be empty"),
        ("run{{ $rest }}", "run{{ $rst }}", 10, 'Did you mean "rest"?'),
        (', replace: "cargo nextest run{{ $rest }}"', "", 7, "no matcher has a `replace`"),
        ("description:", "descripton:", 12, 'Did you mean "description"?'),
        ('Write\n        file: "**/*.rs"', 'Write\n        file: "**.rs"', 17, "stand alone"),
        ('Write\n        file: "**/*.rs"', 'Write\n        file: ["!a"]', 17, "every glob here excludes"),
        ("unwrap\\(\\)'", "unwrap\\r\\n'", 20, "lines end in \\n"),
        ("new_content: *unwrap", "new_content: []", 22, "never fires"),
        ("new_content: *unwrap", "new_content: TODO", 25, "takes a list"),
        ("new_content: *unwrap", "new_content: [{kind: External, command: []}]", 25, "command is empty"),
        ("*unwrap", "[{kind: SyntaxTree, language: rust, query: '(nope) @n'}]", 25, "node type: nope"),
        ("*unwrap", "[{kind: SyntaxTree, language: pyton, query: x}]", 25, 'Did you mean "python"?'),
    ],
)
def test_a_mistake_is_named_with_its_line_and_the_other_rules_hold(old, new, line, said):
    loaded = attune.read(FILE.replace(old, new), ".nudge.yaml", False)
    (problem,) = loaded.problems
    assert said in problem.message
    assert problem.line == line
    assert {"nextest", "no-unwrap"} - {problem.rule} <= {one.name for one in loaded.rules}


def test_another_version_of_the_format_is_not_guessed_at():
    with pytest.raises(ConfigError, match="version: 1"):
        attune.read(FILE.replace("version: 1", "version: 2"), ".nudge.yaml", False)


def test_a_rules_version_follows_its_meaning():
    def versions(text):
        return [one.version for one in attune.read(text, ".nudge.yaml", False).rules]

    assert len(set(versions(FILE))) == 3
    assert versions(f"# A comment.\n{FILE}") == versions(FILE) != versions(FILE.replace("expect", "ok"))


def test_claudes_hook_substitutes_and_blocks(scratch):
    scratch.write(".nudge.yaml", FILE)

    def reply(name, **given):
        payload = scratch.payload(f"claude/PreToolUse-{name}", tool_input=given)
        done = scratch.nudges("claude", "hook", stdin=json.dumps(payload), check=True)
        return json.loads(done.stdout)["hookSpecificOutput"]

    rewritten = reply("Bash", command="cargo test -p x", description="Test")
    assert rewritten["updatedInput"] == {"command": "cargo nextest run -p x", "description": "Test"}
    assert rewritten.get("permissionDecision") != "allow"
    blocked = reply("Write", file_path=str(scratch.root / "src/a.rs"), content="\nname.unwrap();")
    assert blocked["permissionDecision"] == "deny"
    assert "No unwrap. Use name.expect().\nsrc/a.rs:2:1" in blocked["permissionDecisionReason"]


@pytest.mark.parametrize(
    "where", [".nudge.yml", ".nudge/rust/style.yaml", "../home/.config/nudge/rules.yaml"]
)
def test_codexs_hook_judges_a_patch_by_a_file_in_any_of_the_places(scratch, where):
    scratch.write(where, FILE)
    scratch.write("a.rs", "old\n")
    patch = "*** Begin Patch\n*** Update File: a.rs\n@@\n-old\n+it.unwrap()\n*** End Patch\n"
    payload = scratch.payload("codex/PreToolUse-apply_patch", tool_input={"command": patch})
    done = scratch.nudges("codex", "hook", stdin=json.dumps(payload), check=True)
    assert "Use it.expect()." in json.loads(done.stdout)["hookSpecificOutput"]["permissionDecisionReason"]


def test_one_rule_can_be_tried_on_one_case(scratch):
    scratch.write(".nudge.yaml", FILE)

    def result(*arguments):
        return scratch.nudges("test", "--rule", *arguments, check=True).stdout

    assert "Use x.expect()" in result(
        "no-unwrap", "--tool", "Edit", "--file", "a.rs", "--content", "x.unwrap()"
    )
    assert "no match" in result("no-unwrap", "--file", "a.py", "--content", "x.unwrap()")
    assert "cargo nextest run -q" in result("nextest", "--tool", "Bash", "--content", "cargo test -q")


def test_check_reports_a_place_once_and_does_not_count_substitutions(scratch):
    scratch.write(".nudge.yaml", FILE)
    scratch.write("a.rs", "a.unwrap();\nb.unwrap();\n")
    result = json.loads(scratch.nudges("check", "--json").stdout)
    assert [(one["line"], one["message"]) for one in result["findings"]] == [
        (1, "No unwrap. Use a.expect()."),
        (2, "No unwrap. Use b.expect()."),
    ]
    assert result["rules"] == 1
