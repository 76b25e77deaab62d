"""Reading one rule of `nudges.yaml`. A rule that could never fire is refused here."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise

from nudges import harnesses
from nudges.config import keys, patterns, triggers, values
from nudges.config.document import Node
from nudges.config.problems import ConfigError, unknown
from nudges.core.fingerprint import fingerprint
from nudges.core.rule import Example, Pattern, Query, Rule, Template, Trigger

# Keys from other tools' formats, which a guess at the spelling would not explain.
ELSEWHERE = {
    "action": "The action is a key of its own, as in `block: REASON` or `hint: TEXT`.",
    "message": "The text is the value of the action, as in `block: REASON`.",
    "deny": 'Did you mean "block"?',
    "warn": 'Did you mean "hint"?',
    "bash": 'Did you mean "shell"?',
    "command": 'Did you mean "shell"?',
    "write": 'Did you mean "edit"?',
    "description": "Describe a rule in a # comment.",
}
INSTEAD = {("adds", "pre-commit"): "Write it for edit, and have Git's hook run `nudges check --staged`."}
ROLE_AT = {"stop": "main", "prompt": "main", "subagent-stop": "worker"}


def _every(node: Node) -> float | str:
    return str(node.value) if node.value in ("turn", "session") else values.duration(node)


def _wants(node: Node) -> tuple[Trigger, ...]:
    given = values.mapping(node, keys.TRIGGERS)
    wanted = tuple(one for key, inner in given.items() for one in triggers.triggers(key, inner))
    if not wanted or any(one.on not in keys.WORKS_WITH["hint"] for one in wanted):
        raise ConfigError("wants takes something that the agent does, as in `wants: {shell: pytest}`.")
    return wanted


def is_selector(word: object) -> bool:
    return isinstance(word, str) and bool(re.fullmatch(r"dm:(\*|[^*\s]+)", word))


def _scope(node: Node) -> tuple[str, ...]:
    for selector in (selectors := values.texts(node)):
        if not is_selector(selector):
            raise ConfigError(f'unknown scope "{selector}". Write dm:* or dm:<id>.')
    return selectors


def _exists(node: Node) -> tuple[str, ...]:
    for path in (paths := values.texts(node)):
        if "*" in path or path.startswith("!"):
            raise ConfigError(f'exists takes a plain path from the project root, not "{path}".')
    return paths


READERS: dict[str, Callable[[Node], object]] = {
    "branch": lambda node: (triggers.trigger("branch", node),),
    "role": lambda node: values.choice(node, "role", ("main", "worker")),
    "by": lambda node: values.choice(node, "value", ("agent", "human")),
    "harness": lambda node: tuple(values.choice(one, "agent", harnesses.NAMES) for one in values.items(node)),
    "exists": _exists,
    "scope": _scope,
    "adds": triggers.adds,
    "made-by": lambda node: triggers.trigger("shell", node),
    "changed": lambda node: triggers.trigger("edit", node),
    "needs": lambda node: triggers.trigger("shell", node),
    "every": _every,
    "max": values.count,
    "wants": _wants,
    "timeout": values.duration,
    "after": values.duration,
}


def read_rule(base: Rule, given: Mapping[str, Node]) -> Rule | list[ConfigError]:
    """`base` says where the rule comes from. The result is the whole rule, or all that is wrong with it."""
    errors: list[ConfigError] = []

    @contextmanager
    def reading(key: str) -> Iterator[None]:
        try:
            yield
        except ConfigError as error:
            errors.append(ConfigError(error.message, error.line or given[key].line))

    rule = base
    for key, node in given.items():
        with reading(key):
            rule = _with_key(rule, key, node)
    actions = [key for key in given if key in keys.ACTIONS]
    if not errors and (shape := _misshapen(actions, rule.triggers)):
        errors.append(ConfigError(shape, base.line))
    if errors:
        return errors
    rule = rule.replace(action=actions[0])
    with reading("adds" if rule.adds else rule.action):
        names = _group_names(rule)
        with reading(rule.action):
            rule = rule.replace(texts=_texts(rule.action, given[rule.action], names))
    if "examples" in given:
        with reading("examples"):
            first_trigger = next(key for key in given if key in keys.TRIGGERS)
            rule = rule.replace(examples=tuple(_examples(rule, given["examples"], first_trigger)))
    errors += [ConfigError(message, given[key].line) for key, message in _conflicts(rule, given)]
    return errors or rule.replace(
        version=fingerprint(rule.name, repr((rule.triggers, rule.texts, rule.adds)))
    )


def _with_key(rule: Rule, key: str, node: Node) -> Rule:
    if key in keys.TRIGGERS:
        return rule.replace(triggers=(*rule.triggers, *triggers.triggers(key, node)))
    if key in READERS:
        return rule.replace(**{key.replace("-", "_"): READERS[key](node)})
    if key not in keys.KEYS:
        raise ConfigError(
            f'unknown key "{key}". {ELSEWHERE[key]}' if key in ELSEWHERE else unknown("key", key, keys.KEYS)
        )
    return rule


def _texts(action: str, node: Node, names: set[str]) -> tuple[Template, ...]:
    if values.is_off(node) or (node.plain and str(node.value).lower() == "true"):
        raise ConfigError(
            f"{action} takes the text to deliver. To turn a rule off, remove it or comment it out."
        )
    for first, second in pairwise(node.value if isinstance(node.value, list) else ()):
        if (
            first.line == second.line
            and first.plain
            and re.match(r"[A-Z].* .*\w\n[a-z]", f"{first.value}\n{second.value}")
        ):
            raise ConfigError(
                f'the comma after "{first.value}" starts a new message. Put the message in quotes.',
                first.line,
            )
    sources = values.texts(node) if action == "checklist" else (values.text(node),)
    return tuple(patterns.template(source.strip(), names) for source in sources)


def _misshapen(actions: list[str], found: tuple[Trigger, ...]) -> str:
    if not found:
        return f"it has no trigger. Add one of: {', '.join(keys.TRIGGERS)}."
    if not actions:
        return f"it has no action. Add one of: {', '.join(keys.ACTIONS)}."
    return f"it has more than one action ({', '.join(actions)}). Make a rule for each." * (len(actions) > 1)


def _conflicts(rule: Rule, given: Mapping[str, Node]) -> Iterator[tuple[str, str]]:
    """Each key that cannot work beside the others, and why."""
    kinds = dict.fromkeys(trigger.on for trigger in rule.triggers)
    for key in given:
        allowed = keys.WORKS_WITH.get(key) or keys.FOR_KINDS.get(key)
        if allowed and (wrong := [kind for kind in kinds if kind not in allowed]):
            advice = INSTEAD.get((key, wrong[0]), f"It works with: {', '.join(allowed)}.")
            yield key, f"{key} cannot work with {wrong[0]}. {advice}"
        if keys.FOR_ACTION.get(key, rule.action) != rule.action:
            yield key, f"{key} is only for {keys.FOR_ACTION[key]} rules. Remove it."
    if rule.made_by and "edit" not in kinds:
        yield "made-by", "made-by needs an edit trigger. Add one, or remove it."
    if rule.needs and not rule.changed:
        yield "needs", 'needs goes with changed. For any file, add `changed: "*"`.'
    for kind in kinds:
        if rule.role not in ("", ROLE_AT.get(kind, rule.role)):
            yield "role", f"at {kind} the role is always {ROLE_AT[kind]}. Remove the role."
    if rule.action == "notify" and not rule.personal:
        yield "notify", "only a person's own file can notify them. Move it to ~/.config/nudges/nudges.yaml."
    if "morning-triage" in kinds and (rule.after or 0) >= values.UNITS["d"]:
        yield "after", "for morning-triage, `after` is the time of day, so it has to be under 24h."
    for pattern in (pattern for trigger in rule.on("shell") for pattern in trigger.patterns):
        if rule.action == "rewrite" and pattern.words and ((pattern.source,),) == rule.texts:
            yield "rewrite", "it rewrites a command to itself. Give the new words."


def _group_names(rule: Rule) -> set[str]:
    finders = rule.adds.finders if rule.adds else ()
    found = [pattern for trigger in rule.triggers for pattern in trigger.patterns]
    names = patterns.group_names([*found, *(one for one in finders if isinstance(one, Pattern))])
    for query in (one for one in finders if isinstance(one, Query)):
        from nudges.workspace import syntax

        try:
            names |= syntax.validate(query, [pattern.source for pattern in found if not pattern.excludes])
        except ValueError as error:
            raise ConfigError(str(error)) from None
    names.update(name for trigger in rule.triggers for name in keys.GROUPS_AT.get(trigger.on, ()))
    return names | ({"checker", "status"} if rule.checkers else set())


def _examples(rule: Rule, node: Node, first_trigger: str) -> Iterator[Example]:
    for outcome, cases in values.mapping(node, ("fires", "quiet")).items():
        for case in values.items(cases):
            given = {first_trigger: case}
            if isinstance(case.value, dict):
                given = values.mapping(case, keys.EXAMPLE_OPTIONS)
            elif rule.adds and outcome == "fires":
                raise ConfigError(
                    "with adds, an example needs both parts: {edit: PATH, content: TEXT}.", case.line
                )
            if len(given.keys() & keys.TRIGGERS.keys()) != 1:
                raise ConfigError(f"an example has one of: {', '.join(keys.TRIGGERS)}.", case.line)
            if "on" in given:
                values.choice(given["on"], "moment", keys.MOMENTS)
            options = tuple((key, "" if one.value == "" else values.text(one)) for key, one in given.items())
            yield Example(outcome == "fires", case.line, options)
