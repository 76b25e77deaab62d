"""Reading `nudges.yaml`: what it uses, its overrides of those rules, and rules of its own."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import resources
from typing import NamedTuple

from nudges.model.rule import Rule
from nudges.rules import document, instructions, keys, notes, packages, requires, values, wrappers
from nudges.rules.document import Node
from nudges.rules.formats import claude_hooks
from nudges.rules.formats.native.rules import read_rule
from nudges.rules.problems import ConfigError, Loaded, Problem, undo_of, unknown
from nudges.rules.shapes import FLAG

# The person's notifications are built in: their own file can override them without `use`.
BUILT_IN = "desk"
# Whatever rule masks a result, these rules of that preset keep the model from taking the mask for the value.
MASKING, MASK_GUARDS = "secrets", ("no-writing-masks", "no-running-masks")
SECTIONS = ("requires", "use", "packages", "wrappers", "instructions", "notes", "hooks", "undo", "rules")
# The keys whose lists add up over a file and all that it uses, each with its reader.
LISTS = {
    "wrappers": wrappers.declared,
    "instructions": instructions.declared,
    "notes": notes.declared,
    "hooks": claude_hooks.declared,
}
PATH_STARTS = ("./", "../", "~/")


class Shared(NamedTuple):
    """A file that `use` names by its path."""

    name: str  # The same for every path that leads to it, as a preset's name is.
    file: str  # As it is shown.
    sections: Mapping[str, Node]
    open: "Callable[[str], Shared]"  # For the paths that it names in turn.
    problems: tuple[Problem, ...] = ()


class Draft(NamedTuple):
    """A rule's keys, before they are read for the last time, and where they stand."""

    given: Mapping[str, Node]
    file: str
    line: int
    preset: str = ""  # The preset or the shared file that first gave the rule.
    is_overridden: bool = False


def presets() -> dict[str, str]:
    """Each preset's YAML, by name."""
    files = sorted((resources.files("nudges.rules") / "presets").iterdir(), key=lambda file: file.name)
    return {file.name[:-5]: file.read_text("utf-8") for file in files if file.name.endswith(".yaml")}


def preset_rules(preset: str) -> dict[str, dict[str, Node]]:
    return _keys_by_rule(sections_of(presets()[preset]))


def _keys_by_rule(sections: dict[str, Node]) -> dict[str, dict[str, Node]]:
    return {name: values.mapping(node) for name, node in _rules_in(sections).items()}


def sections_of(text: str) -> dict[str, Node]:
    top = document.parse(text)
    sections = {} if top.value is None else values.mapping(top)
    _rules_in(sections)  # If that fails, so does the whole file.
    return sections


def read(text: str, file: str, personal: bool, open_shared: Callable[[str], Shared] | None = None) -> Loaded:
    """`open_shared` raises `ConfigError` for a path that leads to no usable file."""
    sections, reader = sections_of(text), _Reader(personal)
    rules = reader.rules(Shared("", file, sections, open_shared or _no_files), ())
    if MASKING not in reader.presets and any(rule.masks for rule, _ in rules.values()):
        rules = reader.mask_guards(file) | rules
    globs = list(packages.declared(sections.get("packages")))
    reader.complain(file, [one for one in globs if isinstance(one, ConfigError)])
    return Loaded(
        wrappers.known_to([rule for rule, _ in rules.values()], reader.lists["wrappers"]),
        tuple(sorted(dict.fromkeys(reader.problems), key=lambda one: (one.file != file, one.file, one.line))),
        tuple(reader.presets),
        wrappers=tuple(reader.lists["wrappers"]),
        instructions=tuple(reader.lists["instructions"]),
        notes=tuple(reader.lists["notes"]),
        hooks=tuple(reader.lists["hooks"]),
        undo=undo_of(reader.undo),
        packages=tuple(one for one in globs if not isinstance(one, ConfigError)),
    )


class _Reader:
    """It gathers what one file and all that it uses have besides their rules."""

    def __init__(self, personal: bool) -> None:
        self._personal = personal
        self._shared: dict[str, dict[str, tuple[Rule, Draft]]] = {}
        self.problems: list[Problem] = []
        self.lists: dict[str, list[str]] = {key: [] for key in LISTS}
        self.presets: dict[str, None] = {}
        self.undo: list[bool] = []

    def complain(self, file: str, errors: Sequence[ConfigError], rule: str = "") -> None:
        self.problems += (Problem(file, error.line, error.message, rule) for error in errors)

    def rules(self, source: Shared, users: tuple[Shared, ...]) -> dict[str, tuple[Rule, Draft]]:
        """`users` are the files that have led to this one, the outermost first."""
        self.problems += source.problems
        self.complain(source.file, list(_misplaced(source.sections, is_shared=bool(users))))
        self.complain(source.file, list(requires.unmet(source.sections.get("requires"))))
        for key, read_list in LISTS.items():
            declared = list(read_list(source.sections.get(key)))
            self.lists[key] += (one for one in declared if isinstance(one, str))
            self.complain(source.file, [one for one in declared if isinstance(one, ConfigError)])
        self._read_undo(source.sections, source.file)
        inherited = self._inherited(source, users)
        rules = dict(inherited)
        for name, node in _rules_in(source.sections).items():
            try:
                draft = _overridden(name, node, source, {key: one for key, (_, one) in inherited.items()})
            except ConfigError as error:
                self.complain(source.file, [error], name)
                continue
            if draft is None:
                del rules[name]
            elif rule := self._rule(name, draft):  # A broken override leaves the used rule as it was.
                rules[name] = rule, draft
        return rules

    def mask_guards(self, file: str) -> dict[str, tuple[Rule, Draft]]:
        drafts = {name: Draft(preset_rules(MASKING)[name], file, 0, MASKING) for name in MASK_GUARDS}
        return {name: (rule, one) for name, one in drafts.items() if (rule := self._rule(name, one))}

    def _read_undo(self, sections: Mapping[str, Node], file: str) -> None:
        try:
            if "undo" in sections:
                self.undo.append(values.switch(sections["undo"]))
        except ConfigError as error:
            self.complain(file, [ConfigError(f"undo: {error.message}", error.line)])

    def _rule(self, name: str, draft: Draft) -> Rule | None:
        base = Rule(name, (), "", (), file=draft.file, preset=draft.preset, personal=self._personal)
        result = read_rule(base._replace(line=draft.line), draft.given)
        if isinstance(result, Rule):
            return result
        self.complain(draft.file, result, name)
        return None

    def _inherited(self, source: Shared, users: tuple[Shared, ...]) -> dict[str, tuple[Rule, Draft]]:
        rules = self._preset(BUILT_IN, source.file, 0) if self._personal and not users else {}
        for item in values.optional_items(source.sections.get("use")):
            try:
                used = self._used(item, source, users)
            except ConfigError as error:
                self.complain(source.file, [ConfigError(error.message, item.line)])
                continue
            for name, (rule, draft) in used.items():
                earlier = rules[name][1] if name in rules else None
                if earlier and _clash(earlier, draft):
                    self.complain(source.file, [_clash_error(name, earlier, draft, item.line)])
                elif earlier is None or draft.is_overridden:
                    rules[name] = rule, draft
        return rules

    def _used(self, item: Node, source: Shared, users: tuple[Shared, ...]) -> dict[str, tuple[Rule, Draft]]:
        word = values.text(item)
        if not word.startswith(PATH_STARTS):
            if "/" in word or word.endswith((".yaml", ".yml")):
                raise ConfigError(f'"{word}" is no preset. Start the path of a file with ./, ../ or ~/.')
            preset = values.choice(item, "preset", [name for name in presets() if name != BUILT_IN])
            return self._preset(preset, source.file, item.line)
        shared, chain = source.open(word), (*users, source)
        files = [one.file for one in chain]
        if shared.file in files:
            cycle = " uses ".join([*files[files.index(shared.file) :], shared.file])
            raise ConfigError(f"the files use each other in a cycle: {cycle}. Remove one of these uses.")
        if shared.name not in self._shared:
            self._shared[shared.name] = self.rules(shared, chain)
        self.presets[shared.name] = None
        return self._shared[shared.name]

    def _preset(self, preset: str, file: str, line: int) -> dict[str, tuple[Rule, Draft]]:
        self.presets[preset] = None
        sections = sections_of(presets()[preset])
        self._read_undo(sections, file)
        given = _keys_by_rule(sections)
        draft = {name: Draft(keys_given, file, line, preset) for name, keys_given in given.items()}
        return {name: (rule, one) for name, one in draft.items() if (rule := self._rule(name, one))}


def _no_files(path: str) -> Shared:
    raise ConfigError(f"{path} cannot be used here. Name it in a nudges.yaml.")


def _clash(earlier: Draft, later: Draft) -> bool:
    """One rule may come by two ways, and be overridden on one of them."""
    if earlier.preset != later.preset:
        return True
    return earlier.is_overridden and later.is_overridden and earlier.file != later.file


def _clash_error(name: str, earlier: Draft, later: Draft, line: int) -> ConfigError:
    first, second = (
        f"the preset {one.preset}"
        if one.preset in presets() and not one.is_overridden
        else f"{one.file}:{one.line}"
        for one in (earlier, later)
    )
    return ConfigError(
        f'a rule "{name}" comes from both {first} and {second}, and only the first applies. Rename one.', line
    )


def _overridden(name: str, node: Node, source: Shared, inherited: Mapping[str, Draft]) -> Draft | None:
    """None is a rule that is turned off."""
    if not name.isprintable():
        raise ConfigError("its name contains an unprintable character. Rename it.", node.line)
    own = {} if values.is_off(node) else values.mapping(node)
    if name in inherited:
        merged = _merged(inherited[name].given, own, node.line)
        draft = Draft(merged, source.file, node.line, inherited[name].preset, is_overridden=True)
        return None if values.is_off(node) else draft
    if not own.keys() & keys.TRIGGERS.keys() and own.keys() <= keys.OPTIONS.keys():
        advice = unknown("preset rule", name, inherited) if inherited else "Add it to `use`."
        raise ConfigError(
            f"it has no trigger, and no preset in use has a rule to override: {advice}", node.line
        )
    return Draft(own, source.file, node.line, source.name)


def _merged(inherited: Mapping[str, Node], own: Mapping[str, Node], line: int) -> dict[str, Node]:
    outdated: set[str] = set()
    actions = own.keys() & keys.ACTIONS.keys()
    if actions - inherited.keys():
        # A condition stays even if the new action cannot take it: the rule would fire more widely without.
        unfit = (
            name for name, key in keys.OPTIONS.items() if key.actions and actions.isdisjoint(key.actions)
        )
        outdated |= {*keys.ACTIONS, *unfit}
    if "rewrite" in own:
        outdated.add("options")  # They were for the preset's own new command.
    if own.keys() & (keys.TRIGGERS | keys.CONDITIONS).keys():
        outdated.add("examples")
    kept = {key: node._replace(line=line) for key, node in inherited.items() if key not in outdated}
    return {key: node for key, node in {**kept, **own}.items() if not _turns_off(key, node)}


def _turns_off(key: str, node: Node) -> bool:
    """For a key that is true or false, `false` is a value and only `off` removes it."""
    if key not in keys.KEYS or not values.is_off(node):
        return False
    return keys.KEYS[key].shape != FLAG or str(node.value).lower() == "off"


def _rules_in(sections: Mapping[str, Node]) -> dict[str, Node]:
    node = sections.get("rules")
    if node is None or node.value is None:
        return {}
    if isinstance(node.value, list):
        raise ConfigError(
            "rules is a mapping from each rule's name to its keys. Remove the dashes.", node.line
        )
    return values.mapping(node)


def _misplaced(sections: Mapping[str, Node], *, is_shared: bool) -> Iterator[ConfigError]:
    for key, node in sections.items():
        if key == "packages" and is_shared:
            yield ConfigError(packages.ONLY_AT_THE_ROOT, node.line)
        elif key in (*SECTIONS, "$schema"):
            continue
        elif isinstance(node.value, dict) and node.value.keys() & keys.KEYS.keys():
            yield ConfigError(f'"{key}" looks like a rule. Indent it under `rules:`.', node.line)
        else:
            yield ConfigError(unknown("key", key, SECTIONS), node.line)
