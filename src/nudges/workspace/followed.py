"""Which rules follow each file of a checkout, and how much they have to know of it."""

from collections.abc import Iterator, Sequence

from nudges.engine import features
from nudges.engine.matching.patterns import match_places, may_match
from nudges.front.literals import fold
from nudges.model.rule import Rule
from nudges.system import fs
from nudges.workspace import files
from nudges.workspace.by_folder import RulesByFolder
from nudges.workspace.facts import Workspace


class Followed:
    def __init__(self, rules: Sequence[Rule], workspace: Workspace, checkout: str) -> None:
        self.checkout = checkout
        views = {area: workspace.in_area(area) for area in {rule.area for rule in rules}}
        self._rules = RulesByFolder(
            (views[rule.area].area, (rule, features.watched(rule), views[rule.area])) for rule in rules
        )
        self._by_name: dict[str, list[Rule]] = {}
        self.is_any = any(
            view.project.git_root == checkout or view.area.contains(checkout) for view in views.values()
        )

    def path(self, name: str) -> str:
        return fs.join(self.checkout, name)

    def by(self, name: str) -> list[Rule]:
        if name not in self._by_name:
            self._by_name[name] = list(self._following(self.path(name)))
        return self._by_name[name]

    def _following(self, path: str) -> Iterator[Rule]:
        folded = fold(path)
        for rule, triggers, facts in self._rules.candidates(path):
            for trigger in triggers:
                # There may be thousands of dirty files and hundreds of rules, so literals are tried first.
                if may_match(trigger, folded) and match_places(trigger, [facts.place(path)]):
                    yield rule
                    break

    def is_worth_reading(self, name: str) -> bool:
        """A rule on a path alone needs no content. A small file is still read, so that it can be put back."""
        return bool(self.by(name)) and (self.needs_content(name) or files.is_small(self.path(name)))

    def needs_content(self, name: str) -> bool:
        if any(rule.changed or rule.unchanged for rule in self.by(name)):
            return True
        return any(rule.adds for rule in self.by(name)) and not files.is_large_binary(self.path(name))
