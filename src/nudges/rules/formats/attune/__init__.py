"""Reading the `.nudge.yaml` of attunehq/nudge. Each entry under a rule's `on` becomes one rule of ours."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from nudges.model.fingerprint import fingerprint
from nudges.model.rule import Adds, Pattern, Rule, Trigger
from nudges.rules import document, values
from nudges.rules.document import CURLY, Node
from nudges.rules.formats.attune import rust_glob
from nudges.rules.formats.attune.matchers import (
    Matcher,
    fields,
    groups,
    language,
    listed,
    read_matchers,
    tag,
    template,
)
from nudges.rules.problems import ConfigError, Loaded, Problem, at_line, unknown


class Entry(NamedTuple):
    """One kind of entry under `on`."""

    on: str
    key: str  # Of its matchers.
    subject: str
    optional: tuple[str, ...] = ()
    counts: str = ""


PROMPT = Entry("prompt", "prompt", "regex")
TOOLS = {
    "Write": Entry("edit", "content", "file", ("file", "target"), "written"),
    "Edit": Entry("edit", "new_content", "file", ("file", "target"), "replaced"),
    "Bash": Entry("shell", "command", "line", ("project_state",)),
    "WebFetch": Entry("fetch", "url", "regex"),
}
TARGETS = {"Content": (), "MarkdownCodeBlock": ("language",)}
FENCE_NAMES = groups(
    {
        "markdown_language": "fence_language",
        "markdown_info": "fence_info",
        "markdown_block_start_line": "fence_line",
        "markdown_block_index": "fence_number",
    }
)
SECTIONS = ("version", "rules", "learn")


def read(text: str, file: str, personal: bool) -> Loaded:
    top = _without_comment_doubts(document.parse(text))
    if top.value is None:
        return Loaded()
    sections = values.mapping(top)
    problems = [
        Problem(file, node.line, unknown("key", key, SECTIONS))
        for key, node in sections.items()
        if key not in SECTIONS
    ]
    if "version" not in sections:
        problems.append(Problem(file, top.line, '"version" is missing. Add `version: 1`.'))
    elif values.text(sections["version"]) != "1":
        raise ConfigError("only `version: 1` of this format can be read.", sections["version"].line)
    given = sections.get("rules", Node(None, 0))
    rules: list[Rule] = []
    for node in [] if given.value is None else listed(given, "rules"):
        base = Rule(_name(node), (), "", (), file=file, line=node.line, personal=personal)
        for result in _rules(base, node):
            if isinstance(result, ConfigError):
                problems.append(Problem(file, result.line or node.line, result.message, base.name))
            else:
                rules.append(result)
    return Loaded(tuple(rules), tuple(sorted(dict.fromkeys(problems), key=lambda problem: problem.line)))


def _without_comment_doubts(node: Node) -> Node:
    """`tool: Write #why` works in the tool that these files were written for, so it has to work here."""
    if isinstance(node.value, dict):
        return node._replace(value={key: _without_comment_doubts(one) for key, one in node.value.items()})
    if isinstance(node.value, list):
        return node._replace(value=[_without_comment_doubts(one) for one in node.value])
    return node._replace(flaw="") if node.plain and node.value and node.value[0] not in CURLY else node


def _name(node: Node) -> str:
    name = node.value["name"].value if isinstance(node.value, dict) and "name" in node.value else ""
    return name if isinstance(name, str) and name.isprintable() else ""


def _rules(base: Rule, node: Node) -> Iterator[Rule | ConfigError]:
    try:
        given = fields(node, ("name", "on"), ("description", "action", "message"))
        if values.text(given["name"]) != base.name:
            raise ConfigError(
                "the rule's name contains an unprintable character. Rename it.", given["name"].line
            )
        action = tag(node, "action", ("block", "substitute")) if "action" in given else "block"
        if action == "block" and "message" not in given:
            raise ConfigError('"message" is missing. Add the text that the agent is to see.')
        message = values.text(given["message"]).strip() if "message" in given else ""
        entries = listed(given["on"], "on")
        if not entries:
            raise ConfigError("on is empty, so the rule never fires. Add an entry.", given["on"].line)
    except ConfigError as error:
        yield error
        return
    for entry in entries:
        try:
            rule = _rule(base, entry, action, message)
            source = repr((rule.triggers, rule.texts, rule.adds, rule.branch))
            yield rule._replace(version=fingerprint(rule.name, source))
        except ConfigError as error:
            yield ConfigError(error.message, error.line or entry.line)


def _rule(base: Rule, node: Node, action: str, message: str) -> Rule:
    for_tool = tag(node, "hook", ("PreToolUse", "UserPromptSubmit")) == "PreToolUse"
    entry = TOOLS[tag(node, "tool", TOOLS)] if for_tool else PROMPT
    given = fields(node, ("hook", "tool") if for_tool else ("hook",), (entry.key, *entry.optional))
    found = read_matchers(given[entry.key], entry.key, entry.subject) if entry.key in given else []
    if not found:
        raise ConfigError(
            f"an entry with no matcher under {entry.key} never fires. Add one, such as the Regex '^'."
        )
    if action == "substitute" and entry.on != "shell" and (for_tool or not message):
        raise ConfigError("substitute works on Bash only, so this entry does nothing. Remove it.")

    if entry.on == "edit":
        fence = _fence(given["target"]) if "target" in given else ""
        adds = Adds(tuple(one.finder for one in found), all_of=True, fence=fence, counts=entry.counts)
        texts = (template(message, found, FENCE_NAMES if fence else {}),)
        return base._replace(triggers=(_files(given.get("file")),), action="block", texts=texts, adds=adds)

    trigger = _all_of(entry.on, found, replacing=action == "substitute")
    branch = tuple(_branch(given["project_state"])) if "project_state" in given else ()
    others = tuple(one.finder for one in found if not isinstance(one.finder, Pattern))
    further = Adds(others, all_of=True, counts="subject") if others else None
    rule = base._replace(triggers=(trigger,), branch=branch, adds=further)
    if action == "block" or not for_tool:
        return rule._replace(action="block" if for_tool else "hint", texts=(template(message, found),))
    if others:
        raise ConfigError("here substitute takes Regex matchers only. Remove the others.")
    replacements = [one.replacement for one in (*trigger.patterns, *trigger.also) if one.replacement]
    if not replacements:
        raise ConfigError("no matcher has a `replace`, so nothing is substituted. Add one.")
    return rule._replace(action="rewrite", texts=(replacements[0],))


def _all_of(on: str, found: Sequence[Matcher], *, replacing: bool = False) -> Trigger:
    regexes = [one.finder for one in found if isinstance(one.finder, Pattern)]
    kept = tuple(one if replacing else one._replace(replacement=None) for one in regexes)
    return Trigger(on, kept[:1], kept[1:])


def _branch(node: Node) -> Iterator[Trigger]:
    for state in listed(node, "project_state"):
        tag(state, "kind", ("Git",))
        given = fields(state, ("kind",), ("branch",))
        yield _all_of(
            "branch", read_matchers(given["branch"], "branch", "regex") if "branch" in given else []
        )


def _fence(node: Node) -> str:
    given: Mapping[str, Node] = fields(node, ("kind", *TARGETS[tag(node, "kind", TARGETS)]))
    return language(given["language"]) if "language" in given else ""


def _files(node: Node | None) -> Trigger:
    if node is None:
        return Trigger("edit", (rust_glob.glob("**/*"),))
    globs = []
    for item in values.items(node):
        source = values.text(item)
        excludes = source.startswith("!") and item is not node  # Outside a list, ! is part of the name.
        with at_line(item.line):
            body = values.text(item._replace(value=source[1:])) if excludes else source
            globs.append(rust_glob.glob(body)._replace(excludes=excludes))
    if all(one.excludes for one in globs):
        raise ConfigError('every glob here excludes, so nothing matches. Put "**/*" first.', node.line)
    return Trigger("edit", tuple(globs))
