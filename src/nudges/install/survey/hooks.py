"""The hooks that a project has for Claude Code, and which tools they already run."""

import re
from collections.abc import Sequence

from nudges.engine.wording import plural
from nudges.install.survey.folder import Folder
from nudges.install.survey.suggestion import Suggestion
from nudges.model.rule import Rule
from nudges.rules import script_texts
from nudges.rules.formats import claude_hooks
from nudges.rules.problems import ConfigError

KEY = "hooks: claude"
AFTER_WORK = ("PostToolUse", "Stop", "SubagentStop")  # Before a call, a hook names a tool only to guard it.
PACKAGE_SCRIPT = r"\b(?:npm|pnpm|yarn|bun)\s+(?:(?:run|-\S+)\s+)*([\w:-]+)"
# By the name of a suggestion, what shows that a hook does its job.
SIGNS = {
    "format-python": r"ruff\W+format|\bblack\b",
    "lint-python": r"ruff\W+check",
    "test-python": r"\bpytest\b",
    "format-web": r"\bprettier\b|\boxfmt\b|biome\W+(format|check)",
    "lint-web": r"\boxlint\b|biome\W+(lint|check)",
    "test-web": r"\b(npm|pnpm|yarn|bun)\W+(run\W+)?test\b|\b(vitest|jest)\b",
    "format-go": r"\b(gofmt|gofumpt|goimports)\b|\bgo\W+fmt",
    "test-go": r"\bgo\W+test\b",
    "format-rust": r"\brustfmt\b|cargo\W+(\+\w+\W+)?fmt",
    "test-rust": r"cargo\W+(test|nextest)",
    "test": r"\bmake\W+test\b",
}


def find(root: Folder) -> Sequence[Rule]:
    try:
        return claude_hooks.read(root.text(claude_hooks.FILE), claude_hooks.FILE).rules
    except ConfigError:
        return ()


def reason(hooks: Sequence[Rule]) -> str:
    return f"{claude_hooks.FILE} has {plural(len(hooks), 'hook')} that can run in your other agents too"


def text_of(hooks: Sequence[Rule], root: Folder) -> str:
    """All that they run after the agent's work."""
    programs = (one.run for one in hooks if one.run and one.handler and one.handler.event in AFTER_WORK)
    text = "\n".join(script_texts.of(program, root.path) for program in programs)
    scripts = (root.value("package.json", "scripts", name) for name in re.findall(PACKAGE_SCRIPT, text))
    return "\n".join([text, *(one for one in scripts if isinstance(one, str))])


def is_run_by(suggestion: Suggestion, text: str) -> bool:
    return suggestion.name in SIGNS and re.search(SIGNS[suggestion.name], text) is not None
