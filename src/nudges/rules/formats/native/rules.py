"""Reading one rule of `nudges.yaml`. A rule that could never fire is refused here."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from nudges.engine.wording import one_or_another
from nudges.model.event import DESK, OPENINGS
from nudges.model.fingerprint import fingerprint
from nudges.model.rule import CodePattern, Example, Pattern, Query, Rule, Trigger
from nudges.rules import code_patterns, keys, patterns, values, version
from nudges.rules.document import Node
from nudges.rules.problems import ConfigError, unknown
from nudges.workspace import syntax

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
    names: set[str] | None = None
    with reading("adds" if rule.adds else actions[0]):
        rule = _with_code_patterns(rule)
        names = _group_names(rule)
        if "rewrite" in actions and any(one.words for trigger in rule.triggers for one in trigger.patterns):
            names.add("options")
    for action in actions:
        with reading(action):
            rule = _with_action(rule, action, given[action], names)
    rule = _led_by(actions, rule)
    if rule.run:
        decisive = (*keys.TRIGGERS, *keys.CONDITIONS, "protocol")
        when = {key: _written(node) for key, node in given.items() if key in decisive}
        rule = rule._replace(occasion=fingerprint(json.dumps(when, sort_keys=True)))
    if "examples" in given:
        with reading("examples"):
            first_trigger = next(key for key in given if key in keys.TRIGGERS)
            rule = rule._replace(examples=tuple(_examples(rule, given["examples"], first_trigger)))
    errors += [ConfigError(message, given[key].line) for key, message in _conflicts(rule, given)]
    return errors or rule._replace(version=version.of(rule))


def _with_key(rule: Rule, name: str, node: Node) -> Rule:
    if name in ELSEWHERE:
        raise ConfigError(f'unknown key "{name}". {ELSEWHERE[name]}')
    if name not in keys.KEYS:
        raise ConfigError(unknown("key", name, keys.KEYS))
    if name in keys.ACTIONS:
        return rule  # Its texts are read once the groups that can fill them are known.
    value = keys.KEYS[name].read(node)
    if name in keys.TRIGGERS:
        return rule._replace(triggers=(*rule.triggers, *value))
    return rule._replace(**{keys.KEYS[name].field or name.replace("-", "_"): value})


def _with_action(rule: Rule, action: str, node: Node, names: set[str] | None) -> Rule:
    """Without `names`, the groups could not be worked out, and an error has been given for that."""
    if action != "run" and (values.is_off(node) or (node.plain and str(node.value).lower() == "true")):
        raise ConfigError(
            f"{action} takes the text to deliver. To turn a rule off, remove it or comment it out."
        )
    fields = keys.ACTIONS[action].read(node)
    sources = fields.pop("texts", ())
    if sources and names is not None:
        fields["texts"] = tuple(patterns.template(source.strip(), names) for source in sources)
    return rule._replace(**{"texts": rule.texts or (("",),), **fields})


def _led_by(actions: list[str], rule: Rule) -> Rule:
    if rule.run is None:
        return rule._replace(action=actions[0])
    rule = rule._replace(run=rule.run._replace(timeout=rule.timeout or rule.run.timeout))
    if rule.on(*DESK):  # The desk decides when to notify, and the program only takes the notifier's place.
        return rule._replace(action="notify")
    usual = "hint" if rule.on(*OPENINGS) == rule.triggers else "block"
    return rule._replace(action=next((one for one in actions if one != "run"), usual))


def _written(node: Node) -> object:
    if isinstance(node.value, dict):
        return {key: _written(inner) for key, inner in node.value.items()}
    return [_written(inner) for inner in node.value] if isinstance(node.value, list) else node.value


def _misshapen(actions: list[str], found: tuple[Trigger, ...]) -> str:
    if not found:
        return f"it has no trigger. Add one of: {', '.join(keys.TRIGGERS)}."
    if not actions:
        return f"it has no action. Add one of: {', '.join(keys.ACTIONS)}."
    is_pair = len(actions) == 2 and any(set(actions) & set(keys.ACTIONS[one].beside) for one in actions)
    if len(actions) > 1 and not is_pair:
        return f"it has more than one action ({', '.join(actions)}). Make a rule for each."
    return ""


def _conflicts(rule: Rule, given: Mapping[str, Node]) -> Iterator[tuple[str, str]]:
    """Each key that cannot work beside the others, and why."""
    for name in given:
        key = keys.KEYS[name]
        wrong = [trigger.on for trigger in rule.triggers if key.kinds and trigger.on not in key.kinds]
        if wrong:
            yield name, f"{name} cannot work with {wrong[0]}. It works with: {', '.join(key.kinds)}."
        if key.actions and not {rule.action, *given}.intersection(key.actions):
            yield name, f"{name} is only for {one_or_another(key.actions)} rules. Remove it."
        if key.conflict and (reason := key.conflict(rule)):
            yield name, reason


def _judged_files(rule: Rule) -> list[str]:
    """The globs of the files that `adds` reads, which give the language of a code pattern or a query."""
    triggers = [rule.changed] if rule.changed else rule.on("edit")
    return [one.source for trigger in triggers for one in trigger.including]


def _with_code_patterns(rule: Rule) -> Rule:
    if not (rule.adds and (globs := _judged_files(rule))):
        return rule
    finders = tuple(
        code_patterns.completed(one, globs) if isinstance(one, CodePattern) else one
        for one in rule.adds.finders
    )
    return rule._replace(adds=rule.adds._replace(finders=finders))


def _group_names(rule: Rule) -> set[str]:
    finders = rule.adds.finders if rule.adds else ()
    found = [pattern for trigger in rule.triggers for pattern in trigger.patterns]
    conditions = (rule.output, rule.says, *(trigger for _, trigger in rule.args))
    further = [pattern for trigger in conditions if trigger for pattern in trigger.patterns]
    names = patterns.group_names([*found, *further, *(one for one in finders if isinstance(one, Pattern))])
    if rule.on("edit", "read"):
        names.add("file")
    names.update(*(code_patterns.group_names(one) for one in finders if isinstance(one, CodePattern)))
    for query in (one for one in finders if isinstance(one, Query)):
        try:
            names |= syntax.validate(query, _judged_files(rule))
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
            options = tuple((key, keys.EXAMPLE_OPTIONS[key][0](one)) for key, one in given.items())
            yield Example(outcome == "fires", case.line, options)
