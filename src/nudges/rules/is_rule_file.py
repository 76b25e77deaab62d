"""`edit: {is: rule-file}`, which stands for the files that the rules have come from."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from nudges.engine.matching.patterns import composed
from nudges.front.paths import real, within
from nudges.model.rule import Pattern, Rule, Trigger
from nudges.rules import literals
from nudges.system import fs

KIND = "rule-file"


def filled_in(rule: Rule, paths: Sequence[str], root: str) -> Rule:
    folder = fs.join(root, rule.area.package).rstrip("/")

    def patterns(trigger: Trigger) -> Iterator[Pattern]:
        for pattern in trigger.patterns:
            if (pattern.kind, pattern.source) == ("is", KIND):
                yield from (
                    _exactly(real(path), folder)._replace(excludes=pattern.excludes) for path in paths
                )
            else:
                yield pattern

    def filled(trigger: Trigger) -> Trigger:
        return trigger._replace(patterns=tuple(patterns(trigger)))

    followed: dict[str, Any] = {
        name: filled(one) for name in ("changed", "unchanged") if (one := getattr(rule, name))
    }
    triggers, wants = tuple(map(filled, rule.triggers)), tuple(map(filled, rule.wants))
    return rule._replace(triggers=triggers, wants=wants, **followed)


def _exactly(path: str, folder: str) -> Pattern:
    """From the rule's folder if it is in there, so that a worktree's copy matches too."""
    kind, name = (
        ("glob", fs.relpath(path, folder)) if within(path, folder) else ("absolute", path.lstrip("/"))
    )
    name = composed(name)
    return Pattern(kind, KIND, rf"\A{re.escape(name)}(?:/|\Z)", literals=literals.of_text(*name.split("/")))
