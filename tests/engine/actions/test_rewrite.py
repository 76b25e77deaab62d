"""Rewrites that keep a command's meaning. tests/rules/test_presets_for_real.py runs the presets' lines."""

import pytest

from tests.story import Story

OWN = """
    rules:
      r:
        shell: old build
        rewrite: new make
        options: [-v, -j *, {--out *: --target=*, -q: "", --mode fast: -O3}]
"""


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("old build a -v -j 4 b > log", "new make a -v -j 4 b > log"),
        ("old build --out 'a b' -q c", "new make --target='a b' c"),
        ('old build --out="$HOME/a" --mode=fast', 'new make --target="$HOME/a" -O3'),
        ("old build '--out=a; b'", "new make --target='a; b'"),
        ("old build --o'ut=a; b'", "new make --target='a; b'"),
        ("old build -vq 2>&1 a; old build -q", "new make -v 2>&1 a; new make"),
        ("old -v --out a build b", "new make -v --target=a b"),
    ],
)
def test_listed_options_are_kept_or_translated(before, after):
    assert Story(OWN).shell(before).text == after


@pytest.mark.parametrize("option", ["--other", "-vx", "-v=no", "--mode", "--mode=slow", "--"])
def test_any_other_option_blocks_and_is_named(option):
    verdict = Story(OWN).shell(f"old build --out a {option}")
    assert verdict.text is None
    assert "`new make --target=a`" in verdict.refusal
    assert f"`{option}`" in verdict.refusal


@pytest.mark.parametrize(
    ("preset", "before", "after"),
    [
        ("pnpm", "npm i -D zod", "pnpm install -D zod"),
        ("pnpm", "npm run lint -- --fix", "pnpm run lint --fix"),
        ("pnpm", "npm run build --silent 2>&1 | tail", "pnpm run --silent build 2>&1 | tail"),
        ("pnpm", "npm test --prefix web -- -u", "pnpm --dir web test -u"),
        ("pnpm", "npm test", "pnpm test"),
        ("pnpm", "npm ci --omit=dev", "pnpm install --frozen-lockfile --prod"),
        ("pnpm", "doppler run -p a -- npm test", "doppler run -p a -- pnpm test"),
        ("uv", "timeout 9 python -m pytest -q", "timeout 9 uv run python -m pytest -q"),
        ("uv", "python3 -m pip install x", "uv pip install x"),
        ("uv", "pip install --dry-run x", "uv pip install --dry-run x"),
    ],
)
def test_a_preset_rewrites_once(preset, before, after):
    story = Story(f"use: {preset}")
    assert story.shell(before).text == after
    assert story.shell(after).text is None
    assert not story.shell(after).refusal


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("npm install --legacy-peer-deps", "`--legacy-peer-deps`"),
        ("npm install -D", "`-D`"),
        ("npm install --save-dev=false a", "`--save-dev=false`"),
        ("npm i ./lib -w web", "with the path from there"),
        ("npm --prefix web add ../lib", "with the path from there"),
        ("npm ci --omit=peer", "`--omit=peer`"),
        ("npm run lint --fix", "`--fix`"),
        ("npm test -w $(pick)", "--filter"),
        ("bash -c 'npm test --prefix web'", "`pnpm --dir web test`"),
        ("pip install --user x > log", "Use `uv pip install x` here. That leaves out `--user`"),
        ("pip install --timeout 5 x", "`--timeout 5`"),
        ("python3.9 -m pip install x", "`uv pip install`"),
        (".venv/bin/python -m pytest", "`uv run pytest`"),
        ("poetry run python -m pytest", "`uv run pytest`"),
    ],
)
def test_a_preset_blocks_what_it_cannot_carry_over(line, advice):
    verdict = Story("use: [pnpm, uv]").shell(line)
    assert verdict.text is None
    assert advice in verdict.refusal


def test_a_presets_options_do_not_outlive_its_new_command():
    story = Story("use: pnpm\nrules: {pnpm-test: {rewrite: yarn test}}")
    assert story.shell("npm test --silent").text == "yarn test --silent"


def test_a_presets_options_can_be_turned_off():
    story = Story("use: pnpm\nrules: {pnpm-test: {options: off}}")
    assert story.shell("npm test --x").text == "pnpm test --x"


def test_a_translated_option_wakes_a_guard():
    story = Story("use: pnpm\nrules: {r: {shell: pnpm --recursive, block: One at a time.}}")
    assert "One at a time." in story.shell("npm test --workspaces").refusal


@pytest.mark.parametrize("command", ["uv run pytest", "python -m pytest", ".venv/bin/pytest", "uvx pytest@8"])
def test_a_rewrite_that_keeps_the_program_keeps_how_it_is_run(command):
    story = Story("rules: {r: {shell: pytest, rewrite: pytest -x}}")
    assert story.shell(f"{command} a").text == f"{command} -x a"
    assert story.shell(f"{command} -x a").text is None


def test_an_option_is_rewritten_behind_a_teams_wrapper():
    story = Story("wrappers: proxy\nrules: {r: {shell: git push -f, rewrite: git push --force-with-lease}}")
    assert story.shell("proxy git push -f").text == "proxy git push --force-with-lease"


def test_the_new_form_may_be_what_a_rule_excludes():
    story = Story("rules: {r: {shell: [uv run, '!uv run --frozen'], rewrite: uv run --frozen}}")
    assert story.shell("uv run pytest").text == "uv run --frozen pytest"


def test_all_lines_of_the_new_text_are_shown():
    story = Story('rules: {r: {shell: make, rewrite: "make\\nmake upload"}}')
    verdict = story.shell("make")
    assert "make\nmake upload" in verdict.note
    assert "make\nmake upload" in verdict.context
    assert "make\nmake upload" in story.shell("a || make").refusal


@pytest.mark.parametrize(
    ("before", "after"),
    [("echo $(echo a) b", "true"), ("echo $(echo a) b; ls; echo c", "true; ls; true")],
)
def test_of_two_rewrites_that_overlap_only_the_outer_is_made(before, after):
    story = Story("rules: {r: {shell: {regex: 'echo .*'}, rewrite: 'true'}}")
    assert story.shell(before).text == after
