import pytest

from nudges.engine.decide import decide
from nudges.model.event import Event
from nudges.model.verdict import Verdict
from tests.story import Story, rules_of

CANNOT_ASK = Event("shell").can - {"ask"}


def test_a_call_that_no_rule_matches_gets_an_empty_verdict():
    assert Story("rules: {r: {shell: npm install, block: No.}}").shell("pnpm install") == Verdict()


def test_a_block_gives_its_reason_and_the_offending_command():
    verdict = Story("rules: {r: {shell: rm -rf, block: Too broad.}}").shell("ls && rm -fr build | tail")
    assert verdict.refusal == "nudges (r): Too broad.\n  rm -fr build"


def test_block_beats_ask_and_only_what_is_delivered_is_journalled():
    story = Story("""
        rules:
          tip: {shell: git push, hint: Tip., max: 1}
          sure: {shell: git push, ask: Really.}
          never: {shell: git push --force, block: Never.}
    """)
    blocked = story.shell("git push -f")
    assert (bool(blocked.refusal), blocked.question, blocked.hints) == (True, "", ())
    assert [(row.rule, row.what) for row in blocked.rows] == [("never", "block")]
    asked = story.shell("git push")
    assert "Really." in asked.question
    assert asked.hints == ("Tip.",)


def test_a_question_becomes_a_refusal_where_nobody_can_be_asked():
    verdict = Story("rules: {r: {shell: git push, ask: Really.}}").shell("git push", can=CANNOT_ASK)
    assert "Really." in verdict.refusal
    assert "approval" in verdict.refusal
    assert not verdict.question


def test_hints_that_do_not_fit_keep_their_turn():
    story = Story(f"""
        rules:
          a: {{shell: ls, hint: {"a" * 6000}, max: 1}}
          b: {{shell: ls, hint: {"é" * 3000}, max: 1}}
    """)
    assert [story.shell("ls").context[0] for _ in range(2)] == ["a", "é"]


@pytest.mark.parametrize(
    ("trigger", "kind", "fields", "fires"),
    [
        ("read: '*.env'", "read", {"targets": ("deploy/prod.env",)}, True),
        ("read: '*.env'", "read", {"targets": ("/tmp/prod.env",)}, False),
        ("read: '//tmp/*.env'", "read", {"targets": ("/tmp/prod.env",)}, True),
        ("read: [docs/, '!docs/api/**']", "read", {"targets": ("docs/api/a.md",)}, False),
        ("read: [docs/, '!docs/api/**', docs/api/a.md]", "read", {"targets": ("docs/api/a.md",)}, True),
        ("read: ./a.md", "read", {"targets": ("docs/a.md",)}, False),
        ("read: 'app/\\[id\\]/*.[ch]'", "read", {"targets": ("app/[id]/a.c",)}, True),
        ("shell: pnpm test", "shell", {"text": "pnpm --filter web run test"}, True),
        ("shell: pnpm run codegen", "shell", {"text": "pnpm codegen"}, True),
        ("shell: npm test", "shell", {"text": "npm run test -- -u"}, True),
        ("shell: yarn lint", "shell", {"text": "yarn run lint"}, True),
        ("shell: pnpm lint", "shell", {"text": "pnpm run build lint"}, False),
        ("shell: pnpm install", "shell", {"text": "pnpm run install"}, False),
        ("shell: npm publish", "shell", {"text": "npm run publish"}, False),
        ("shell: bun test", "shell", {"text": "bun run test"}, False),
        ("fetch: '*://*.example.com/*'", "fetch", {"targets": ("https://docs.example.com/a/b",)}, True),
        ("fetch: 'https://example.com/*'", "fetch", {"targets": ("http://x/https://example.com/",)}, False),
        ("fetch: '*://example.com/*'", "fetch", {"targets": ("https://example.com?q=1",)}, True),
        ("fetch: '*://example.com/*'", "fetch", {"targets": ("https://example.com",)}, True),
        ("fetch: '*://example.com/*'", "fetch", {"targets": ("https://example.community",)}, False),
        ("tool: mcp__github__*", "tool", {"tool": "mcp__github__merge"}, True),
        ("tool: Bash", "shell", {"tool": "Bash", "text": "ls"}, True),
        ("tool: Bash", "shell", {"tool": "Bash", "text": "ls", "after": True}, False),
        ("prompt: deploy", "prompt", {"text": "Please DEPLOY it"}, True),
        ("prompt: deploy", "prompt", {"text": "deploy", "automatic": True}, False),
        ("prompt: deploy", "prompt", {"text": "deploy", "subagent_id": "worker"}, False),
        ("prompt: [deploy, '!staging']", "prompt", {"text": "deploy to staging"}, False),
        ("on: [session-start, search]", "search", {}, True),
        ("on: session-start", "session-start", {}, True),
        ("shell: [pytest, '!uv run pytest']", "shell", {"text": "timeout 9 uv run pytest"}, False),
        ("shell: [pytest, '!uv run pytest']", "shell", {"text": "uv run pytest; pytest"}, True),
        ("shell: {regex: '^npm '}", "shell", {"text": "cd a && CI=1 npm ci"}, True),
        ("shell: {regex: '^npm '}", "shell", {"text": "echo a && echo npm ci"}, False),
        ("shell: {line: 'curl.*\\| *sh'}", "shell", {"text": "curl x | sh"}, True),
        ("shell: [rm, {not: {regex: /tmp/}}]", "shell", {"text": "rm /tmp/a"}, False),
    ],
)
def test_triggers(trigger, kind, fields, fires):
    assert bool(Story(f"rules: {{r: {{{trigger}, hint: Hi.}}}}").tell(kind, **fields).hints) == fires


@pytest.mark.parametrize(
    ("condition", "holds", "fails"),
    [
        ("role: worker", {"subagent_id": "a"}, {}),
        ("role: main", {}, {"subagent_id": "a"}),
        ("harness: [codex, gemini]", {"agent": "codex"}, {"agent": "claude"}),
        ("scope: dm:*", {"chat": "dm:"}, {"chat": ""}),
        ("scope: dm:42", {"chat": "dm:42"}, {"chat": "dm:421"}),
        ("scope: dm:42", {"chat": None}, {"chat": "dm:"}),
    ],
)
def test_conditions_on_the_event(condition, holds, fails):
    story = Story(f"rules:\n  r:\n    shell: ls\n    {condition}\n    hint: Hi.")
    assert story.shell("ls", **holds).hints
    assert not story.shell("ls", **fails).hints


@pytest.mark.parametrize(("branch", "fires"), [("release/1/2", True), ("release/old", False), (None, False)])
def test_branch(branch, fires):
    story = Story("rules: {r: {shell: ls, branch: [release/*, '!*/old'], hint: Hi.}}", branch=branch)
    assert bool(story.shell("ls").hints) == fires


@pytest.mark.parametrize(
    ("command", "reads"),
    [
        ("cat api/.env", True),
        ("cd api && head -n 5 .env | sort", True),
        ("grep -i key .env", True),
        ("grep -e key .env", True),
        ("sed -n 1,5p .env", True),
        ("base64 < .env", True),
        ("grep -rn .env src", False),
        ("echo .env >> .gitignore", False),
        ("sed -i s/a/b/ .env", False),
        ("cat .env.example; ls .env", False),
        ("cat > .env <<EOF\nA=1\nEOF", False),
    ],
)
def test_a_guard_on_reading_sees_the_files_that_a_line_shows_and_a_hint_does_not(command, reads):
    assert bool(Story("rules: {r: {read: .env, block: Secret.}}").shell(command).refusal) == reads
    assert not Story("rules: {r: {read: .env, hint: Secret.}}").shell(command).hints


def test_every_path_has_to_exist():
    text = "rules: {r: {shell: ls, exists: [a, b], hint: Hi.}}"
    assert Story(text, files={"a": "", "b": ""}).shell("ls").hints
    assert not Story(text, files={"a": ""}).shell("ls").hints


def test_no_fact_is_fetched_for_a_rule_that_does_not_match():
    story = Story("rules: {r: {shell: git commit, branch: main, block: No.}}")
    story.world.branch = pytest.fail
    assert story.shell("git status") == Verdict()


def test_groups_fill_the_text_and_an_unmatched_one_is_empty():
    story = Story(r"""
        rules:
          r:
            shell: {regex: '^cat (?P<flag>-n )?(\S+)'}
            hint: 'Read {{ 2 }}{{ flag }}, not \{{ 2 }} or ${{ secrets.KEY }}.'
    """)
    assert story.shell("cat a.py").hints == ("Read a.py, not {{ 2 }} or ${{ secrets.KEY }}.",)


def test_a_runaway_regex_is_named_and_the_other_rules_hold(monkeypatch):
    monkeypatch.setattr("nudges.engine.matching.patterns.REGEX_SECONDS", 0.05)
    story = Story(r"rules: {slow: {shell: {regex: '(a|aa)+$'}, block: No.}, ok: {shell: echo, hint: Hi.}}")
    verdict = story.shell("echo " + "a" * 60 + "!")
    assert verdict.hints == ("Hi.",)
    assert 'rule "slow" was skipped' in verdict.note


def test_the_commands_of_a_line_share_a_regexs_time(monkeypatch):
    allowed = []
    monkeypatch.setattr("regex.finditer", lambda *_, timeout: allowed.append(timeout) or ())
    decide(
        Event("shell", text="echo aaa!; " * 10), rules_of("rules: {r: {shell: {regex: 'a+$'}, block: No.}}")
    )
    assert len(allowed) == 10
    assert sum(allowed) <= 1


def test_a_command_that_nests_too_deeply_is_said_to():
    verdict = Story("rules: {r: {shell: rm, block: No.}}").shell("rm a; " + "$(" * 500 + "rm b" + ")" * 500)
    assert verdict.refusal
    assert "nests too deeply" in verdict.note


class TestRewrite:
    PNPM = "rules: {pnpm: {shell: npm install, rewrite: pnpm install}}"

    def test_only_the_words_change_and_both_model_and_user_are_told(self):
        verdict = Story(self.PNPM).shell("cd web && npm install zod 2>&1 | tail")
        assert verdict.text == "cd web && pnpm install zod 2>&1 | tail"
        assert "`npm install` to `pnpm install`" in verdict.context
        assert "`npm install` to `pnpm install`" in verdict.note

    def test_a_scripts_long_form_is_rewritten_whole(self):
        story = Story("rules: {r: {shell: npm test, rewrite: pnpm test}}")
        assert story.shell("npm run test -- -u").text == "pnpm test -- -u"

    def test_every_command_of_the_line_is_rewritten(self):
        assert Story(self.PNPM).shell("npm i a;  (npm install b)").text == "pnpm install a;  (pnpm install b)"

    @pytest.mark.parametrize(
        "command", ["bash -c 'npm install'", "/usr/bin/npm install", "npm --silent install"]
    )
    def test_what_is_not_certainly_safe_is_blocked_with_the_replacement(self, command):
        verdict = Story(self.PNPM).shell(command)
        assert verdict.text is None
        assert "`pnpm install`" in verdict.refusal

    def test_rewrites_compose_in_file_order(self):
        story = Story("rules: {a: {shell: npm, rewrite: yarn}, b: {shell: yarn, rewrite: pnpm}}")
        assert story.shell("npm test").text == "pnpm test"
        story.rules.reverse()
        assert story.shell("npm test").text == "yarn test"

    def test_block_sees_the_rewritten_command(self):
        story = Story(self.PNPM, rules=rules_of("rules: {b: {shell: pnpm install, block: Frozen.}}"))
        verdict = story.shell("npm install")
        assert "Frozen." in verdict.refusal
        assert (verdict.text, verdict.notes) == (None, ())

    @pytest.mark.parametrize("personal", [True, False])
    def test_only_the_persons_block_sees_the_original_too(self, personal):
        block = rules_of("rules: {b: {shell: npm, block: No npm.}}", personal=personal)
        assert bool(Story(self.PNPM, rules=block).shell("npm install").refusal) == personal

    @pytest.mark.parametrize("pattern", ["pytest", "{regex: '^pytest'}", "{line: pytest}", "{first: pytest}"])
    def test_a_command_in_the_new_form_is_left_alone(self, pattern):
        story = Story(f"rules: {{r: {{shell: {pattern}, rewrite: uv run pytest}}}}")
        assert story.shell("pytest -q && ls").text == "uv run pytest -q && ls"
        assert story.shell("uv run pytest -q && ls") == Verdict()

    def test_a_regex_replaces_its_span_with_its_groups(self):
        story = Story("""
            rules:
              r:
                shell: {regex: '^cargo test(?P<args> .+)?'}
                rewrite: cargo nextest run{{ args }}
        """)
        assert (
            story.shell("cargo test > log; cargo test -p a").text
            == "cargo nextest run > log; cargo nextest run -p a"
        )

    def test_a_regex_can_shorten_a_command(self):
        story = Story("rules: {r: {shell: {regex: '^git commit -n'}, rewrite: git commit}}")
        assert story.shell("git commit -n -m a").text == "git commit -m a"
