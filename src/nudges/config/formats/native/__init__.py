"""Reading `nudges.yaml`: its presets, its overrides of their rules, and rules of its own."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from importlib import resources

from nudges.config import document, keys, values, wrappers
from nudges.config.document import Node
from nudges.config.formats.native.rules import read_rule
from nudges.config.problems import ConfigError, Loaded, Problem, unknown
from nudges.config.shapes import FLAG
from nudges.core.rule import Rule

# The person's notifications are built in: their own file can override them without `use`.
BUILT_IN = "desk"
SECTIONS = ("use", "wrappers", "rules")


def presets() -> dict[str, str]:
    """Each preset's YAML, by name."""
    files = sorted((resources.files("nudges.config") / "presets").iterdir(), key=lambda file: file.name)
    return {file.name[:-5]: file.read_text("utf-8") for file in files if file.name.endswith(".yaml")}


def read(text: str, file: str, personal: bool) -> Loaded:
    top = document.parse(text)
    sections = {} if top.value is None else values.mapping(top)
    rules: list[Rule] = []
    problems = [
        Problem(file, node.line, _misplaced(key, node))
        for key, node in sections.items()
        if key not in (*SECTIONS, "$schema")
    ]
    declared = list(wrappers.declared(sections.get("wrappers")))
    problems += (Problem(file, one.line, one.message) for one in declared if isinstance(one, ConfigError))
    inherited: dict[str, tuple[str, dict[str, Node]]] = {}
    use = sections.get("use")
    for preset in _used(use, personal):
        if isinstance(preset, ConfigError):
            problems.append(Problem(file, preset.line, preset.message))
        else:
            inherited |= {name: (preset, given) for name, given in preset_rules(preset).items()}
    own = _section(sections.get("rules"))
    for name in inherited | own:
        preset, given = inherited.get(name, ("", {}))
        base = Rule(name, (), "", (), file=file, preset=preset, personal=personal)
        result = _resolve(base, given, own[name], inherited) if name in own else []
        if isinstance(result, list):
            problems += [Problem(file, error.line, error.message, name) for error in result]
            # A broken override leaves the preset's rule as it was.
            result = (
                read_rule(base.replace(line=use.line if use and preset != BUILT_IN else 0), given)
                if preset
                else None
            )
        if isinstance(result, Rule):
            rules.append(result)
    used = tuple(dict.fromkeys(preset for preset, _ in inherited.values()))
    known = wrappers.known_to(rules, (one for one in declared if isinstance(one, str)))
    return Loaded(known, tuple(sorted(problems, key=lambda problem: problem.line)), used)


def wrappers_of(text: str) -> list[str]:
    """Those of a file that is known to parse. They serve other files' rules too, and it may have none."""
    top = document.parse(text) if "wrappers" in text else None
    node = values.mapping(top).get("wrappers") if top and top.value else None
    return [one for one in wrappers.declared(node) if isinstance(one, str)]


def _resolve(
    base: Rule, inherited: Mapping[str, Node], node: Node, known: Mapping[str, object]
) -> Rule | list[ConfigError] | None:
    """None is a rule that is turned off."""
    try:
        if not base.name.isprintable():
            raise ConfigError("its name contains an unprintable character. Rename it.", node.line)
        own = {} if values.is_off(node) else values.mapping(node)
        if not inherited and not own.keys() & keys.TRIGGERS.keys() and own.keys() <= keys.OPTIONS.keys():
            advice = unknown("preset rule", base.name, known) if known else "Add it to `use`."
            raise ConfigError(
                f"it has no trigger, and no preset in use has a rule to override: {advice}", node.line
            )
    except ConfigError as error:
        return [error]
    if values.is_off(node):
        return None
    return read_rule(base.replace(line=node.line), _merged(inherited, own, node.line) if inherited else own)


def _merged(inherited: Mapping[str, Node], own: Mapping[str, Node], line: int) -> dict[str, Node]:
    outdated: set[str] = set()
    if own.keys() & keys.ACTIONS.keys() - inherited.keys():
        outdated |= {*keys.ACTIONS, *(name for name, key in keys.KEYS.items() if key.actions)}
    if "rewrite" in own:
        outdated.add("options")  # They were for the preset's own new command.
    if own.keys() & (keys.TRIGGERS | keys.CONDITIONS).keys():
        outdated.add("examples")
    kept = {key: node.replace(line=line) for key, node in inherited.items() if key not in outdated}
    return {key: node for key, node in {**kept, **own}.items() if not _turns_off(key, node)}


def _turns_off(key: str, node: Node) -> bool:
    """For a key that is true or false, `false` is a value and only `off` removes it."""
    if key not in keys.KEYS or not values.is_off(node):
        return False
    return keys.KEYS[key].shape != FLAG or str(node.value).lower() == "off"


def _used(node: Node | None, personal: bool) -> Iterator[str | ConfigError]:
    if personal:
        yield BUILT_IN
    if node is None or node.value in (None, []):
        return
    for item in node.value if isinstance(node.value, list) else [node]:
        try:
            yield values.choice(item, "preset", [name for name in presets() if name != BUILT_IN])
        except ConfigError as error:
            yield error


def preset_rules(preset: str) -> dict[str, dict[str, Node]]:
    rules = _section(values.mapping(document.parse(presets()[preset]))["rules"])
    return {name: values.mapping(node) for name, node in rules.items()}


def _section(node: Node | None) -> dict[str, Node]:
    if node is None or node.value is None:
        return {}
    if isinstance(node.value, list):
        raise ConfigError(
            "rules is a mapping from each rule's name to its keys. Remove the dashes.", node.line
        )
    return values.mapping(node)


def _misplaced(key: str, node: Node) -> str:
    if isinstance(node.value, dict) and node.value.keys() & keys.KEYS.keys():
        return f'"{key}" looks like a rule. Indent it under `rules:`.'
    return unknown("key", key, SECTIONS)
